#include "table/separator.h"

#include <string.h>

// How well a separator does, over the records that have the run's width.
typedef struct {
    size_t records;
    size_t number_bytes;
    size_t stuck; // cells that are several numbers, which some other separator would part
    bool headed;  // the line above the run has its width
} Merit;

static bool is_stuck(const SampleCell *cell) {
    if (cell->kind != CELL_WORD || cell->quoted) {
        return false;
    }
    bool parted = false;
    for (const char *at = cell->text.begin; at < cell->text.end; at++) {
        if (!strchr("0123456789+-.eE ,;|\t", *at)) {
            return false;
        }
        parted |= strchr(" ,;|\t", *at) != NULL;
    }
    return parted;
}

static Merit merit_of(const Sample *sample) {
    const size_t width = sample_width(sample), begin = sample->run_begin;
    Merit merit = {.headed = begin > 0 && sample_record(sample, begin - 1)->count == width};
    for (size_t i = 0; i < sample->records->len; i++) {
        const Record *record = sample_record(sample, i);
        merit.records += record->count == width;
        for (size_t j = 0; record->count == width && j < width; j++) {
            const SampleCell *cell = sample_cell(sample, record, j);
            merit.number_bytes += is_numeral(cell) ? span_length(cell->text) : 0;
            merit.stuck += is_stuck(cell);
        }
    }
    return merit;
}

static bool is_sound(Merit merit) {
    return merit.number_bytes > 0 && merit.stuck * 2 < merit.records;
}

static bool beats(Merit a, Merit b) {
    if (a.headed != b.headed && is_sound(a) && is_sound(b)) {
        return a.headed;
    }
    return a.number_bytes != b.number_bytes ? a.number_bytes > b.number_bytes
                                            : a.records > b.records;
}

// The character that makes the best table of two columns or more, if any does.
static Sample *by_character(Span text, const char *candidates, Merit *best_merit) {
    Sample *best = NULL;
    for (const char *candidate = candidates; *candidate; candidate++) {
        if (!memchr(text.begin, *candidate, span_length(text))) {
            continue;
        }
        g_autoptr(Sample) sample = sample_new(text, *candidate);
        const Merit merit = merit_of(sample);
        if (sample_width(sample) >= 2 && (!best || beats(merit, *best_merit))) {
            g_clear_pointer(&best, sample_free);
            best = g_steal_pointer(&sample);
            *best_merit = merit;
        }
    }
    return best;
}

// Wide gaps serve where aligned text has spaces inside its cells.
static Sample *by_blanks(Span text) {
    g_autoptr(Sample) blanks = sample_new(text, SEPARATOR_BLANKS);
    const Merit merit = merit_of(blanks);
    if (merit.records == blanks->records->len) {
        return g_steal_pointer(&blanks);
    }
    g_autoptr(Sample) gaps = sample_new(text, SEPARATOR_GAPS);
    const Merit rival = merit_of(gaps);
    const size_t run = gaps->run_end - gaps->run_begin;
    const bool is_better = sample_width(gaps) >= 2 && rival.stuck == 0 &&
                           rival.records > merit.records && rival.number_bytes > 0 &&
                           run >= blanks->run_end - blanks->run_begin;
    return is_better ? g_steal_pointer(&gaps) : g_steal_pointer(&blanks);
}

// Whether the lines, after one name at most, are each one number such as 1,5 or 2.
static bool is_one_column(const Sample *blanks) {
    for (size_t i = 0; i < blanks->records->len; i++) {
        const Record *record = sample_record(blanks, i);
        if (i > 0 && (record->count > 1 || record->words > 0)) {
            return false;
        }
    }
    return true;
}

// Under commas, one column of decimal commas shows as pairs of whole numbers.
static bool may_be_one_column(const Sample *commas, Merit merit) {
    const Record *first = sample_record(commas, 0);
    return commas->separator == ',' && sample_width(commas) == 2 &&
           merit.records < commas->records->len && (first->count == 1 || first->words == 0);
}

Sample *separator_choose(Span text, const TableOptions *options) {
    if (options->separator) {
        return options->separator == SEPARATOR_BLANKS ? by_blanks(text)
                                                      : sample_new(text, options->separator);
    }
    Merit merit = {0};
    g_autoptr(Sample) best = by_character(text, "\t;,|", &merit);
    if (!best) {
        return by_blanks(text);
    }
    const bool doubtful_commas = may_be_one_column(best, merit);
    const bool convinces = is_sound(merit) && merit.records * 2 > best->records->len;
    if (convinces && !doubtful_commas) {
        return g_steal_pointer(&best);
    }
    g_autoptr(Sample) blanks = by_blanks(text);
    if (doubtful_commas && is_one_column(blanks)) {
        const Record *first = sample_record(blanks, 0);
        const bool all_pairs = merit.records + (first->words > 0) == best->records->len;
        if (options->decimal == ',' || (options->decimal == '.' && !all_pairs)) {
            return g_steal_pointer(&blanks);
        }
        if (!options->decimal && (first->count == 1 || !all_pairs)) {
            return NULL;
        }
        return g_steal_pointer(&best);
    }
    const Merit rival = merit_of(blanks);
    const bool prefers_blanks =
        !convinces && beats(rival, merit) && (rival.records > merit.records || merit.stuck > 0);
    return prefers_blanks ? g_steal_pointer(&blanks) : g_steal_pointer(&best);
}
