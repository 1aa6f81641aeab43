#include "table/separator.h"

#include <string.h>

// How well a separator does, over the records that have the run's width.
typedef struct {
    size_t records;
    size_t rows;   // those with a number, and no cell that looks wrongly split
    size_t spaced; // those with a blank in an unquoted word
    size_t number_bytes;
    bool headed; // the line above the run has its width
} Merit;

static bool holds_any(Span text, const char *characters) {
    for (; *characters; characters++) {
        if (memchr(text.begin, *characters, span_length(text))) {
            return true;
        }
    }
    return false;
}

// Whether an unquoted word is rather several cells, which another separator would part.
static bool is_wrongly_split(Span word, char separator) {
    if (separator_is_blank(separator) && holds_any(word, ",;|") && holds_any(word, "0123456789")) {
        return true;
    }
    if (holds_any(word, "\t") || word.end[-1] == ',' ||
        (word.end[-1] == '"' && memmem(word.begin, span_length(word), " \"", 2))) {
        return true;
    }
    for (const char *at = word.begin; at < word.end; at++) {
        if (!strchr("0123456789+-.eE ,;|\t", *at)) {
            return false;
        }
    }
    return holds_any(word, " ,;|\t");
}

static void weigh_record(Merit *merit, const Sample *sample, size_t index) {
    const Record *record = sample_record(sample, index);
    bool wrong = false, spaced = false;
    for (size_t j = 0; j < record->count; j++) {
        const SampleCell *cell = sample_cell(sample, record, j);
        merit->number_bytes += is_numeral(cell) ? span_length(cell->text) : 0;
        if (cell->kind == CELL_WORD && !cell->quoted) {
            wrong |= is_wrongly_split(cell->text, sample->separator);
            spaced |= holds_any(cell->text, " ");
        }
    }
    merit->records++;
    merit->headed |= index + 1 == sample->run_begin && !wrong;
    merit->rows += record->numbers > 0 && !wrong;
    merit->spaced += spaced;
}

static Merit merit_of(const Sample *sample) {
    const size_t width = sample_width(sample);
    Merit merit = {0};
    for (size_t i = 0; i < sample->records->len; i++) {
        if (sample_record(sample, i)->count == width) {
            weigh_record(&merit, sample, i);
        }
    }
    return merit;
}

static bool beats(Merit a, Merit b) {
    if (2 * a.rows > 3 * b.rows || 2 * b.rows > 3 * a.rows) {
        return a.rows > b.rows;
    }
    if (a.headed != b.headed && a.rows > 0) {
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
    const bool is_better = sample_width(gaps) >= 2 && rival.rows > merit.rows / 2 &&
                           rival.records > merit.records &&
                           run >= blanks->run_end - blanks->run_begin;
    return is_better ? g_steal_pointer(&gaps) : g_steal_pointer(&blanks);
}

typedef enum { NOT_ONE_COLUMN, PERHAPS_ONE_COLUMN, ONE_COLUMN } Verdict;

// Decimals are written to a fixed count of places, or else with no zero at the end.
static bool could_be_fractions(const Sample *commas) {
    size_t shortest = SIZE_MAX, longest = 0;
    bool ends_in_zero = false;
    for (size_t i = commas->run_begin; i < commas->run_end; i++) {
        const Span text = sample_cell(commas, sample_record(commas, i), 1)->text;
        shortest = MIN(shortest, span_length(text));
        longest = MAX(longest, span_length(text));
        ends_in_zero |= span_length(text) > 1 && text.end[-1] == '0';
    }
    return shortest == longest || !ends_in_zero;
}

// Split at commas, one column of decimal commas shows as pairs of whole numbers. Only a single
// name above them, a number with no pair, or the option can give it away.
static Verdict weigh_one_column(Span text, const Sample *commas, char decimal) {
    if (commas->separator != ',' || sample_width(commas) != 2 || decimal == '.') {
        return NOT_ONE_COLUMN;
    }
    bool has_single = false;
    for (size_t i = 0; i < commas->records->len; i++) {
        has_single |= sample_record(commas, i)->count == 1;
    }
    const Record *first = sample_record(commas, 0);
    const bool is_title =
        first->words > 0 && commas->records->len > 1 && first[1].line > first->line + 1;
    if ((first->count > 1 && first->words > 0) ||
        (!decimal && (!has_single || is_title || !could_be_fractions(commas)))) {
        return NOT_ONE_COLUMN;
    }
    g_autoptr(Sample) whole = sample_new(text, SEPARATOR_BLANKS);
    for (size_t i = 1; i < whole->records->len; i++) {
        if (sample_record(whole, i)->count > 1 || sample_record(whole, i)->words > 0) {
            return NOT_ONE_COLUMN;
        }
    }
    return decimal ? ONE_COLUMN : PERHAPS_ONE_COLUMN;
}

// Whether blanks need not be tried. Commas among blanks may be decimal marks.
static bool is_convincing(const Sample *sample, Merit merit) {
    const size_t considered = merit.headed ? merit.records : sample->records->len;
    return merit.rows * 2 > considered &&
           (sample->separator != ',' || merit.spaced * 2 < merit.rows);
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
    const Verdict verdict = weigh_one_column(text, best, options->decimal);
    if (verdict != NOT_ONE_COLUMN) {
        return verdict == ONE_COLUMN ? by_blanks(text) : NULL;
    }
    if (is_convincing(best, merit)) {
        return g_steal_pointer(&best);
    }
    g_autoptr(Sample) blanks = by_blanks(text);
    const Merit rival = merit_of(blanks);
    const bool has_columns = sample_width(blanks) > 1 || rival.rows > 2 * merit.rows;
    return has_columns && beats(rival, merit) ? g_steal_pointer(&blanks) : g_steal_pointer(&best);
}
