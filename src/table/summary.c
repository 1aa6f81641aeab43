// A row may equal a statistic by chance, so the evidence is weighed, in decimal digits: 3 means
// that chance gives such a row once in a thousand.
// A row that falls a little short is kept, and the user is told of it.
#include "table/summary.h"

#include "table/labels.h"
#include "table/tally.h"

#include <float.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum {
    SEARCHED_ROWS = 1000,    // if a file has no summary among these, only its end is searched
    SHEET_ROWS = 1 << 20,    // the most that a spreadsheet holds
    FEWEST_UNMARKED = 4,     // rows above a summary that nothing sets apart
    MOST_UNLABELLED = 10000, // rows above one that has no label
    KEPT_NUMBERS = 256,      // of a group, for its median and its correlations
    QUICK_MEDIAN = 32,       // numbers so few that any row may be tried as their median
};

static const double CONVINCING = 3; // and among the rows, more by the digits of their count
static const double DOUBTFUL = 0.7; // how far short of convincing a row is still pointed out
static const double AT_THE_END = 1, UNLABELLED = 0.5;
static const double MISMATCH = 1.5; // what a number that is not the statistic takes away
// What a block's later row must bring: if it is set apart or ends the table; if it could be the
// next group's first; and if it has, besides, only one number or lacks the first row's kind of
// label.
static const double FURTHER_ROW = 1.5, FURTHER_PLAIN_ROW = 2, FURTHER_DOUBTFUL_ROW = 3.2;
static const double COMPANY = 1; // what a block that already convinces spares its next row
static const double REPEATED_ROW = 2.6, UNUSUAL = 0.7;
// What the numbers alone must bring, unless a word sets the row apart: to be left out, and to be
// pointed out.
static const double LEAST_ARITHMETIC = 1.4, SOME_ARITHMETIC = 1;

typedef struct {
    Tally group, whole; // since the last summary, and since the start
    double *numbers;    // of the group, while they are few
    Labels labels;
    size_t seen; // of the builder's rows; a column catches up only when it is asked about
} ColumnSoFar;

struct Summaries {
    const Dialect *dialect;
    Builder *builder;
    ColumnSoFar *columns;
    size_t rows, group_rows; // above the one in question
    size_t dropped, first_line;
    size_t doubtful, first_doubtful_line;
    bool has_labels;
    size_t number_columns;
};

Summaries *summaries_new(const Dialect *dialect) {
    Summaries *summaries = g_new0(Summaries, 1);
    summaries->dialect = dialect;
    summaries->columns = g_new0(ColumnSoFar, dialect->width);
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

char *summaries_doubt(const Summaries *summaries) {
    if (summaries->doubtful == 0) {
        return NULL;
    }
    g_autofree char *others =
        summaries->doubtful > 1 ? g_strdup_printf(" and %zu more", summaries->doubtful - 1) : NULL;
    return g_strdup_printf(
        "kept line %zu%s, which may summarise other rows or match them by chance; put # before a summary, or give summaries=keep if there is none",
        summaries->first_doubtful_line, others ? others : "");
}

static void doubt_row(Summaries *summaries, size_t row) {
    if (summaries->doubtful++ == 0) {
        summaries->first_doubtful_line = table_line(&summaries->builder->stored->table, row);
    }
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

static void take_labels(const Summaries *summaries, ColumnSoFar *history, size_t column,
                        size_t end) {
    Labels *labels = &history->labels;
    for (size_t row = history->seen; row < end; row++) {
        // The first labels of a long group show its form well enough.
        row = history->group.count >= SEARCHED_ROWS && labels->group_varies ? end - 1 : row;
        const Span label = word_at(summaries, row, column);
        const bool is_early = labels->first_count < KEPT_LABELS;
        const guint32 hash =
            labels->group_varies && row + 1 < end && !is_early ? 0 : g_str_hash(label.begin);
        if (is_early) {
            labels->first[labels->first_count++] = hash;
        }
        if (history->group.count < SEARCHED_ROWS) {
            labels->has_blanks |= span_length(label) == 0;
            labels->has_names = labels->has_names || label_is_name(label);
        }
        labels->group_varies |= history->group.count++ > 0 && hash != labels->last;
        labels->last = hash;
    }
}

static void take_numbers(ColumnSoFar *history, const double *values, size_t end) {
    history->numbers = history->numbers ? history->numbers : g_new(double, KEPT_NUMBERS);
    Tally tally = history->group;
    for (size_t row = history->seen; row < end; row++) {
        if (isnan(values[row])) {
            history->labels.has_blanks = true;
            continue;
        }
        if (tally.count < KEPT_NUMBERS) {
            history->numbers[tally.count] = values[row];
        }
        tally_add(&tally, values[row]);
    }
    history->group = tally;
}

static const ColumnSoFar *history_above(Summaries *summaries, size_t row, size_t column) {
    ColumnSoFar *history = &summaries->columns[column];
    if (summaries->dialect->styles[column].kind == CELL_WORD) {
        take_labels(summaries, history, column, row);
    } else {
        take_numbers(history, summaries->builder->stored->table.columns[column].values, row);
    }
    history->seen = MAX(history->seen, row);
    return history;
}

// The evidence of the row's cells that are not numbers. `top` is the first row of its block.
static double weigh_labels(Summaries *summaries, size_t top, size_t row) {
    double evidence = 0;
    for (size_t j = 0; j < summaries->dialect->width; j++) {
        const Labels *so_far = &summaries->columns[j].labels;
        uint64_t level;
        // Among varied names no word stands out, which spares most rows a closer look.
        const bool is_lost_in_names = so_far->has_names && so_far->group_varies &&
                                      summaries->dropped == 0 &&
                                      cell_holds_word(cell_at(summaries, row, j), &level);
        if (isnan(cell_at(summaries, row, j)) && !is_lost_in_names) {
            const Labels *above = &history_above(summaries, top, j)->labels;
            evidence = fmax(evidence, label_evidence(above, summaries->dialect->styles[j].kind, j,
                                                     word_at(summaries, row, j), row - top,
                                                     summaries->group_rows));
        }
    }
    return evidence;
}

// A real row may repeat an extreme or a median, and the less usual statistics are many to try.
static double discounted(SummaryKind statistic, double evidence) {
    if (statistic == STATISTIC_MINIMUM || statistic == STATISTIC_MAXIMUM ||
        statistic == STATISTIC_MEDIAN) {
        return MIN(evidence, REPEATED_ROW);
    }
    const bool is_usual = statistic == STATISTIC_SUM || statistic == STATISTIC_MEAN;
    return is_usual || evidence < 0 ? evidence : MAX(evidence - UNUSUAL, evidence / 2);
}

// For a row that is not already suspect, NaN if several real rows have that value.
static double median_of(const ColumnSoFar *history, bool is_suspect) {
    double numbers[KEPT_NUMBERS]; // a copy, since GSL reorders them
    memcpy(numbers, history->numbers, history->group.count * sizeof *numbers);
    const double median = gsl_stats_median(numbers, 1, history->group.count);
    size_t equals = 0;
    for (size_t i = 0; i < history->group.count; i++) {
        equals += numbers[i] == median;
    }
    return equals > 1 && !is_suspect ? NAN : median;
}

// The digits of a column that another gives away: on a straight line, a row at the mean of x is at
// the mean of y too.
static double shared_digits(const ColumnSoFar *one, const ColumnSoFar *other) {
    const size_t count = MIN(one->group.count, KEPT_NUMBERS);
    if (!other || other->group.count != one->group.count || count < 3) {
        return 0;
    }
    const double r = gsl_stats_correlation(one->numbers, 1, other->numbers, 1, count);
    const double unexplained = (1 - r * r) * (double)(count - 1) / (double)(count - 2);
    return unexplained < 1 ? -log10(fmax(unexplained, DBL_EPSILON)) / 2 : 0;
}

// The evidence that the row's numbers are one statistic of the rows above `top`; negative if they
// are not. Columns go together in more ways than a line, so all but the most telling count half.
static double weigh_numbers(Summaries *summaries, size_t top, size_t row, bool of_whole,
                            size_t mismatches_allowed) {
    double most[STATISTICS] = {0}, sum[STATISTICS] = {0};
    size_t mismatches[STATISTICS] = {0}, fewest = 0, numbers = 0;
    const ColumnSoFar *previous = NULL;
    double counted[STATISTICS] = {0}; // the surprise in that column
    for (size_t j = 0; j < summaries->dialect->width && fewest <= mismatches_allowed; j++) {
        const double value = cell_at(summaries, row, j);
        if (isnan(value) || summaries->dialect->styles[j].kind == CELL_TIME) {
            continue;
        }
        const ColumnSoFar *history = history_above(summaries, top, j);
        const Tally tally = of_whole ? tally_join(history->whole, history->group) : history->group;
        double surprise[STATISTICS];
        // Sorting many numbers is too slow for a row that is not already suspect.
        const size_t sortable = mismatches_allowed > 0  ? KEPT_NUMBERS
                                : summaries->has_labels ? QUICK_MEDIAN
                                                        : 0;
        const double median = !of_whole && tally.count > 0 && tally.count <= sortable
                                  ? median_of(history, mismatches_allowed > 0)
                                  : NAN;
        if (!tally_compare(&tally, median, value, surprise) && mismatches_allowed == 0) {
            return -MISMATCH;
        }
        const double shared = shared_digits(history, previous);
        previous = history;
        numbers++;
        fewest = SIZE_MAX;
        for (int s = 0; s < STATISTICS; s++) {
            mismatches[s] += surprise[s] < 0;
            const double fresh = fmax(surprise[s] - fmin(shared, counted[s]), 0);
            counted[s] = MAX(surprise[s], 0);
            most[s] = MAX(most[s], fresh);
            sum[s] += fresh;
            fewest = MIN(fewest, mismatches[s]);
        }
    }
    double best = -MISMATCH;
    for (SummaryKind s = 0; s < STATISTICS; s++) {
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

// A row with the labels of real rows is one of them.
static bool repeats_labels(Summaries *summaries, size_t row) {
    for (size_t j = 0; j < summaries->dialect->width; j++) {
        if (summaries->dialect->styles[j].kind == CELL_WORD &&
            !labels_include(&history_above(summaries, row, j)->labels,
                            g_str_hash(word_at(summaries, row, j).begin))) {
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

static bool has_words(const Summaries *summaries, size_t row) {
    for (size_t j = 0; j < summaries->dialect->width; j++) {
        if (span_length(word_at(summaries, row, j)) > 0) {
            return true;
        }
    }
    return false;
}

// Whether a block of summaries could begin at `top`. With no label it is likely only at the
// end of a modest table, or as a total.
static bool may_begin_block(Summaries *summaries, size_t top, size_t end, bool is_apart) {
    const bool is_likely =
        is_apart ? summaries->rows >= 2
                 : summaries->rows >= FEWEST_UNMARKED &&
                       (summaries->has_labels ||
                        (summaries->rows <= MOST_UNLABELLED &&
                         (top + LONGEST_BLOCK >= end || begins_with_total(summaries, top))));
    return is_likely && (is_apart || !repeats_labels(summaries, top));
}

// How many rows from `top` on are summaries, or SIZE_MAX if that depends on rows yet to come.
// They are judged together, since a mean below a minimum and a maximum vouches for both.
static size_t find_block(Summaries *summaries, size_t top, size_t end, bool is_last) {
    const bool changes = changes_labels(summaries, top);
    const double first_apart = changes ? weigh_labels(summaries, top, top) : 0;
    const bool is_apart = first_apart > 0;
    if ((summaries->has_labels && !changes) || !may_begin_block(summaries, top, end, is_apart)) {
        return 0;
    }
    // Labels go missing and groups end in real rows too.
    const bool needs_arithmetic =
        is_apart && (first_apart < SET_APART || !has_words(summaries, top));
    const double opening = weigh_arithmetic(summaries, top, top, first_apart == SET_APART);
    if (opening <= (needs_arithmetic ? SOME_ARITHMETIC : 0)) {
        return 0;
    }
    const bool may_convince = !needs_arithmetic || opening > LEAST_ARITHMETIC;
    const double doubt = is_apart || summaries->has_labels   ? 0
                         : begins_with_total(summaries, top) ? CONVINCING
                                                             : INFINITY;
    const double among_rows = CONVINCING + doubt + log10((double)MAX(summaries->group_rows, 1));
    const double plain_cost = is_apart || !summaries->has_labels || summaries->number_columns == 1
                                  ? FURTHER_DOUBTFUL_ROW
                                  : FURTHER_PLAIN_ROW;
    double evidence = 0, best = 0;
    size_t length = 0, odd_labels = 0, blank_labels = 0;
    bool next_is_doubtful = false;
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
        odd_labels += apart > 0;
        blank_labels += apart > 0 && !has_words(summaries, row);
        const bool ends = row + 1 == end;
        const double arithmetic = weigh_arithmetic(summaries, top, row, apart > 0 || length > 0);
        const double gain = apart + arithmetic;
        const bool has_company =
            length > 0 && row == top + length && plain_cost == FURTHER_PLAIN_ROW;
        evidence += gain - (row == top          ? 0
                            : apart > 0 || ends ? FURTHER_ROW
                                                : plain_cost - has_company * COMPANY);
        const double ease = apart == SET_APART      ? AT_THE_END
                            : summaries->has_labels ? 0
                                                    : -UNLABELLED;
        const double needed = ends ? CONVINCING - ease : among_rows;
        if (may_convince && evidence >= needed &&
            (evidence > best || (ends && gain >= AT_THE_END))) {
            best = evidence;
            length = row + 1 - top;
            next_is_doubtful = false;
        } else {
            next_is_doubtful |=
                length == 0 ? evidence >= needed - DOUBTFUL : row == top + length && arithmetic > 0;
        }
        if (gain <= 0 && (length == 0 || row > top + length)) {
            break;
        }
    }
    // A kind of label sets nothing apart if most of the rows that have it must be real.
    if (blank_labels > 2 * MAX(length, 1) ||
        (odd_labels == LONGEST_BLOCK && summaries->rows < LONGEST_BLOCK / 2)) {
        return 0;
    }
    if (next_is_doubtful) {
        doubt_row(summaries, top + length);
    }
    return length;
}

// The evidence that the first row is the total of all the others. A first row at their mean proves
// nothing, since experiments often begin at their centre.
static double weigh_total_above(const Summaries *summaries, size_t end) {
    double most = 0, all = 0;
    for (size_t j = 0; j < summaries->dialect->width; j++) {
        const double *values = summaries->builder->stored->table.columns[j].values;
        if (isnan(values[0]) || summaries->dialect->styles[j].kind != CELL_NUMBER) {
            continue;
        }
        Tally below = {0};
        for (size_t row = 1; row < end; row++) {
            if (!isnan(values[row])) {
                tally_add(&below, values[row]);
            }
        }
        double surprise[STATISTICS];
        tally_compare(&below, NAN, values[0], surprise);
        if (surprise[STATISTIC_SUM] < 0) {
            return 0;
        }
        most = MAX(most, surprise[STATISTIC_SUM]);
        all += surprise[STATISTIC_SUM];
    }
    return (most + all) / 2;
}

// For a whole table that has lost its other summaries. False if memory is short.
static bool drop_total_above(Summaries *summaries) {
    const Table *table = &summaries->builder->stored->table;
    const bool is_likely = table->rows > FEWEST_UNMARKED && table->rows <= MOST_UNLABELLED;
    const double evidence = is_likely ? weigh_total_above(summaries, table->rows) : 0;
    const double needed = CONVINCING + DOUBTFUL; // as no label speaks for it
    if (evidence < needed) {
        if (evidence >= CONVINCING) {
            doubt_row(summaries, 0);
        }
        return true;
    }
    summaries->dropped++;
    summaries->first_line = table_line(table, 0);
    return builder_drop_rows(summaries->builder, (const size_t[]){0}, 1);
}

static void close_group(Summaries *summaries, size_t top, size_t length) {
    for (size_t j = 0; j < summaries->dialect->width; j++) {
        history_above(summaries, top, j);
        ColumnSoFar *history = &summaries->columns[j];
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
    return builder_drop_rows(builder, (const size_t *)(const void *)found->data, found->len) &&
           (summaries->dialect->streams || drop_total_above(summaries));
}
