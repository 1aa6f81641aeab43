// A row may equal a statistic by chance, so the evidence is weighed, in decimal digits: 3 means
// that chance gives such a row once in a thousand. A label counts by its form, never its meaning.
#include "table/summary.h"

#include "table/tally.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum {
    LONGEST_BLOCK = 12,      // of summary rows
    SEARCHED_ROWS = 1000,    // if a file has no summary among these, only its end is searched
    SHEET_ROWS = 1 << 20,    // the most that a spreadsheet holds
    FEWEST_UNMARKED = 4,     // rows above a summary that nothing sets apart
    MOST_UNLABELLED = 10000, // rows above one that has no label
    LONGEST_CODE = 2,
    MOST_FOR_MEDIAN = 256, // numbers in a group
};

static const double CONVINCING = 3; // and among the rows, more by the digits of their count
static const double SET_APART = 2.5, BREAKS_GROUP = 2.2; // what a label adds
static const double AT_THE_END = 1, UNLABELLED = 0.5;
static const double MISMATCH = 1.5; // what a number that is not the statistic takes away
// What a block's later row must bring: if it is set apart or ends the table; if it could be the
// next group's first; and if it has, besides, only one number or lacks the first row's kind of
// label.
static const double FURTHER_ROW = 1.5, FURTHER_PLAIN_ROW = 2, FURTHER_DOUBTFUL_ROW = 3.2;
static const double REPEATED_ROW = 2.6, UNUSUAL = 0.7;
static const double LEAST_ARITHMETIC = 1.4; // for a first row that is not plainly set apart

// What a column's labels have been like, which a summary's label departs from.
typedef struct {
    bool has_blanks, has_names; // a name is any label but a code such as `b` or `n12`
    bool group_varies;
    guint32 summaries[LONGEST_BLOCK]; // the hashes of the last block's labels
    guint32 last;                     // the hash of the last label
} Labels;

typedef struct {
    Tally group, whole; // since the last summary, and since the start
    double *numbers;    // of the group, while they are few
    Labels labels;
    size_t seen; // of the builder's rows; a column catches up only when it is asked about
} History;

struct Summaries {
    const Dialect *dialect;
    Builder *builder;
    History *columns;
    size_t rows, group_rows; // above the one in question
    size_t dropped, first_line;
    bool has_labels;
    size_t number_columns;
};

Summaries *summaries_new(const Dialect *dialect) {
    Summaries *summaries = g_new0(Summaries, 1);
    summaries->dialect = dialect;
    summaries->columns = g_new0(History, dialect->width);
    for (size_t j = 0; j < dialect->width; j++) {
        summaries->has_labels |= dialect->styles[j].kind == CELL_WORD;
        summaries->number_columns += dialect->styles[j].kind == CELL_NUMBER;
    }
    return summaries;
}

void summaries_free(Summaries *summaries) {
    for (size_t j = 0; j < summaries->dialect->width; j++) {
        g_free(summaries->columns[j].numbers);
    }
    g_free(summaries->columns);
    g_free(summaries);
}

size_t summaries_count(const Summaries *summaries, size_t *first_line) {
    *first_line = summaries->first_line;
    return summaries->dropped;
}

static double cell_at(const Summaries *summaries, size_t row, size_t column) {
    return summaries->builder->stored->table.columns[column].values[row];
}

// Empty if the cell is missing or a number.
static Span word_at(const Summaries *summaries, size_t row, size_t column) {
    uint64_t level;
    return cell_holds_word(cell_at(summaries, row, column), &level)
               ? levels_word(&summaries->builder->levels[column], level)
               : span_of("");
}

static bool is_name(Span label) {
    return span_length(label) > LONGEST_CODE && !span_has_digit(label);
}

static void take_labels(const Summaries *summaries, History *history, size_t column, size_t end) {
    Labels *labels = &history->labels;
    for (size_t row = history->seen; row < end; row++) {
        // The first labels of a long group show its form well enough.
        row = history->group.count >= SEARCHED_ROWS && labels->group_varies ? end - 1 : row;
        const Span label = word_at(summaries, row, column);
        const guint32 hash = labels->group_varies && row + 1 < end ? 0 : g_str_hash(label.begin);
        if (history->group.count < SEARCHED_ROWS) {
            labels->has_blanks |= span_length(label) == 0;
            labels->has_names = labels->has_names || is_name(label);
        }
        labels->group_varies |= history->group.count++ > 0 && hash != labels->last;
        labels->last = hash;
    }
}

static void take_numbers(History *history, const double *values, size_t end) {
    history->numbers = history->numbers ? history->numbers : g_new(double, MOST_FOR_MEDIAN);
    Tally tally = history->group;
    for (size_t row = history->seen; row < end; row++) {
        if (isnan(values[row])) {
            history->labels.has_blanks = true;
            continue;
        }
        if (tally.count < MOST_FOR_MEDIAN) {
            history->numbers[tally.count] = values[row];
        }
        tally_add(&tally, values[row]);
    }
    history->group = tally;
}

static const History *history_above(Summaries *summaries, size_t row, size_t column) {
    History *history = &summaries->columns[column];
    if (summaries->dialect->styles[column].kind == CELL_WORD) {
        take_labels(summaries, history, column, row);
    } else {
        take_numbers(history, summaries->builder->stored->table.columns[column].values, row);
    }
    history->seen = MAX(history->seen, row);
    return history;
}

// How far a cell that is no number departs from its column. `place` is its row's in the block.
static double weigh_label(const Summaries *summaries, const Labels *above, size_t column,
                          Span label, size_t place) {
    const CellKind kind = summaries->dialect->styles[column].kind;
    if (span_length(label) == 0) {
        const bool is_label = kind == CELL_WORD || kind == CELL_TIME;
        return above->has_blanks ? 0 : is_label ? SET_APART : column == 0 ? BREAKS_GROUP : 0;
    }
    if (kind != CELL_WORD) {
        const CellKind guess = cell_guess(label);
        return guess == CELL_WORD || guess == CELL_SUFFIXED ? SET_APART : 0;
    }
    const guint32 hash = g_str_hash(label.begin);
    if (!is_name(label) || hash == above->last) {
        return 0;
    }
    if (!above->has_names || hash == above->summaries[place]) {
        return SET_APART;
    }
    return !above->group_varies && summaries->group_rows > 1 ? BREAKS_GROUP : 0;
}

// The evidence of the row's cells that are not numbers. `top` is the first row of its block.
static double weigh_labels(Summaries *summaries, size_t top, size_t row) {
    double evidence = 0;
    for (size_t j = 0; j < summaries->dialect->width; j++) {
        if (isnan(cell_at(summaries, row, j))) {
            const Labels *above = &history_above(summaries, top, j)->labels;
            evidence = fmax(
                evidence, weigh_label(summaries, above, j, word_at(summaries, row, j), row - top));
        }
    }
    return evidence;
}

// A real row may repeat an extreme or a median, and the less usual statistics are many to try.
static double discounted(Statistic statistic, double evidence) {
    if (statistic == STATISTIC_MINIMUM || statistic == STATISTIC_MAXIMUM ||
        statistic == STATISTIC_MEDIAN) {
        return MIN(evidence, REPEATED_ROW);
    }
    const bool is_usual = statistic == STATISTIC_SUM || statistic == STATISTIC_MEAN;
    return is_usual ? evidence : MAX(evidence - UNUSUAL, evidence / 2);
}

// The evidence that the row's numbers are one statistic of the rows above `top`; negative if they
// are not. Columns go together, so all but the most telling count half.
static double weigh_numbers(Summaries *summaries, size_t top, size_t row, bool of_whole,
                            size_t mismatches_allowed) {
    double most[STATISTICS] = {0}, sum[STATISTICS] = {0};
    size_t mismatches[STATISTICS] = {0}, fewest = 0, numbers = 0;
    for (size_t j = 0; j < summaries->dialect->width && fewest <= mismatches_allowed; j++) {
        const double value = cell_at(summaries, row, j);
        if (isnan(value) || summaries->dialect->styles[j].kind == CELL_TIME) {
            continue;
        }
        const History *history = history_above(summaries, top, j);
        const Tally tally = of_whole ? tally_join(history->whole, history->group) : history->group;
        double surprise[STATISTICS];
        // Sorting is too slow for every row, so only one that is already suspect may be a median.
        const bool has_median = mismatches_allowed > 0 && !of_whole && tally.count > 0 &&
                                tally.count <= MOST_FOR_MEDIAN;
        const double median = has_median ? gsl_stats_median(history->numbers, 1, tally.count) : NAN;
        if (!tally_compare(&tally, median, value, surprise) && mismatches_allowed == 0) {
            return -MISMATCH;
        }
        numbers++;
        fewest = SIZE_MAX;
        for (int s = 0; s < STATISTICS; s++) {
            mismatches[s] += surprise[s] < 0;
            most[s] = MAX(most[s], surprise[s]);
            sum[s] += MAX(surprise[s], 0);
            fewest = MIN(fewest, mismatches[s]);
        }
    }
    double best = -MISMATCH;
    for (Statistic s = 0; s < STATISTICS; s++) {
        if (mismatches[s] <= mismatches_allowed && mismatches[s] < numbers) {
            const double evidence = (most[s] + sum[s]) / 2 - MISMATCH * (double)mismatches[s];
            best = MAX(best, discounted(s, evidence));
        }
    }
    return best;
}

static double weigh_arithmetic(Summaries *summaries, size_t top, size_t row, bool is_lenient) {
    const size_t allowed = is_lenient ? summaries->dialect->width : 0;
    const double of_group = weigh_numbers(summaries, top, row, false, allowed);
    return summaries->dropped == 0
               ? of_group
               : fmax(of_group, weigh_numbers(summaries, top, row, true, allowed));
}

// A row with the labels of the one above it is of the same group.
static bool repeats_labels(Summaries *summaries, size_t row) {
    for (size_t j = 0; j < summaries->dialect->width; j++) {
        if (summaries->dialect->styles[j].kind == CELL_WORD &&
            g_str_hash(word_at(summaries, row, j).begin) !=
                history_above(summaries, row, j)->labels.last) {
            return false;
        }
    }
    return summaries->has_labels;
}

// Whether a cell that is no number differs from the one above it: a quick look that most rows fail.
static bool changes_labels(const Summaries *summaries, size_t row) {
    for (size_t j = 0; j < summaries->dialect->width; j++) {
        const double *cell = &summaries->builder->stored->table.columns[j].values[row];
        uint64_t level, above;
        if (isnan(*cell) && (row == 0 || !cell_holds_word(*cell, &level) ||
                             !cell_holds_word(cell[-1], &above) || level != above)) {
            return true;
        }
    }
    return false;
}

// A quick look at the first column of numbers.
static bool begins_with_total(Summaries *summaries, size_t row) {
    for (size_t j = 0; j < summaries->dialect->width; j++) {
        if (summaries->dialect->styles[j].kind == CELL_NUMBER) {
            return fabs(tally_total(&history_above(summaries, row, j)->group) -
                        cell_at(summaries, row, j)) < 1;
        }
    }
    return false;
}

// Whether a block of summaries could begin at `top`. With no label it is likely only at the
// end of a modest table, or as a total.
static bool may_begin_block(Summaries *summaries, size_t top, size_t end, double apart) {
    const bool is_apart = apart > 0, is_plain = apart == SET_APART;
    const bool is_likely =
        is_apart ? summaries->rows >= 2
                 : summaries->rows >= FEWEST_UNMARKED &&
                       (summaries->has_labels ||
                        (summaries->rows <= MOST_UNLABELLED &&
                         (top + LONGEST_BLOCK >= end || begins_with_total(summaries, top))));
    return is_likely && (is_apart || !repeats_labels(summaries, top)) &&
           weigh_arithmetic(summaries, top, top, is_plain) >
               (is_apart && !is_plain ? LEAST_ARITHMETIC : 0);
}

// How many rows from `top` on are summaries, or SIZE_MAX if that depends on rows yet to come.
// They are judged together, since a mean below a minimum and a maximum vouches for both.
static size_t find_block(Summaries *summaries, size_t top, size_t end, bool is_last) {
    const bool changes = changes_labels(summaries, top);
    const double first_apart = changes ? weigh_labels(summaries, top, top) : 0;
    const bool is_apart = first_apart > 0;
    if ((summaries->has_labels && !changes) || !may_begin_block(summaries, top, end, first_apart)) {
        return 0;
    }
    const double doubt = is_apart || summaries->has_labels   ? 0
                         : begins_with_total(summaries, top) ? CONVINCING
                                                             : INFINITY;
    const double among_rows = CONVINCING + doubt + log10((double)MAX(summaries->group_rows, 1));
    const double plain_cost = is_apart || !summaries->has_labels || summaries->number_columns == 1
                                  ? FURTHER_DOUBTFUL_ROW
                                  : FURTHER_PLAIN_ROW;
    double evidence = 0, best = 0;
    size_t length = 0;
    for (size_t row = top; row < top + LONGEST_BLOCK; row++) {
        if (row + 1 >= end && !is_last) {
            return SIZE_MAX;
        }
        const double apart = row < end ? weigh_labels(summaries, top, row) : 0;
        // A label that recurs on the next row is a group's, unless it is already a summary's.
        const bool opens_group = summaries->has_labels && row + 1 < end &&
                                 !changes_labels(summaries, row + 1) &&
                                 !(apart == SET_APART && summaries->dropped > 0);
        if (row == end || opens_group || (apart > 0 && !is_apart)) {
            break;
        }
        const bool ends = row + 1 == end;
        const double arithmetic = weigh_arithmetic(summaries, top, row, apart > 0 || length > 0);
        const double gain = apart + arithmetic;
        evidence += gain - (row == top ? 0 : apart > 0 || ends ? FURTHER_ROW : plain_cost);
        const double ease = apart == SET_APART      ? AT_THE_END
                            : summaries->has_labels ? 0
                                                    : -UNLABELLED;
        const double needed = ends ? CONVINCING - ease : among_rows;
        if (evidence >= needed && (evidence > best || (ends && gain >= AT_THE_END))) {
            best = evidence;
            length = row + 1 - top;
        }
        if (gain <= 0 && (length == 0 || row > top + length)) {
            break;
        }
    }
    return length;
}

static void close_group(Summaries *summaries, size_t top, size_t length) {
    for (size_t j = 0; j < summaries->dialect->width; j++) {
        history_above(summaries, top, j);
        History *history = &summaries->columns[j];
        history->whole = tally_join(history->whole, history->group);
        history->group = (Tally){0};
        history->labels.group_varies = false;
        for (size_t i = 0; i < length; i++) {
            const guint32 label = g_str_hash(word_at(summaries, top + i, j).begin);
            history->labels.summaries[i] = label == history->labels.last ? 0 : label;
        }
        history->seen = top + length;
    }
    if (summaries->dropped == 0) {
        summaries->first_line = table_line(&summaries->builder->stored->table, top);
    }
    summaries->dropped += length;
    summaries->group_rows = 0;
}

bool summaries_drop(Summaries *summaries, Builder *builder, bool is_last, size_t *undecided) {
    *undecided = 0;
    const size_t end = builder->stored->table.rows;
    if (summaries->dialect->keeps_summaries ||
        summaries->rows + (summaries->dialect->streams ? 0 : end) > SHEET_ROWS) {
        return true;
    }
    summaries->builder = builder;
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(size_t));
    size_t row = 0;
    while (row < end && summaries->rows <= SHEET_ROWS) {
        const bool passes = !summaries->dialect->streams && row >= SEARCHED_ROWS &&
                            found->len == 0 && row + LONGEST_BLOCK < end;
        const size_t length = passes ? 0 : find_block(summaries, row, end, is_last);
        if (length == SIZE_MAX) {
            break;
        }
        if (length == 0) {
            const size_t step = passes ? end - LONGEST_BLOCK - row : 1;
            row += step;
            summaries->rows += step;
            summaries->group_rows += step;
            continue;
        }
        close_group(summaries, row, length);
        for (const size_t past = row + length; row < past; row++) {
            g_array_append_val(found, row);
        }
    }
    for (size_t j = 0; j < summaries->dialect->width && !is_last; j++) {
        history_above(summaries, row, j);
        summaries->columns[j].seen = 0;
    }
    *undecided = summaries->rows > SHEET_ROWS ? 0 : end - row;
    return builder_drop_rows(builder, (const size_t *)(const void *)found->data, found->len);
}
