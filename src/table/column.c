#include "table/column.h"

#include "base/number.h"
#include "table/rows.h"

#include <math.h>
#include <time.h>

static const char DIGITS[] = "0123456789";

enum { ROWS_LOOKED_AT = 100, LONGEST_SIGN = 6, MOST_SETTINGS = 25 };

static bool is_mostly_numbers(const Column *column, size_t rows, const Levels *levels) {
    // A level's kind is remembered, since few levels fill most text columns, or long runs of them.
    struct {
        uint64_t level;
        CellKind kind;
    } known[256];
    memset(known, 0xff, sizeof known);
    size_t numbers = 0, words = 0;
    const size_t present = rows - column->missing;
    for (size_t i = 0; i < rows && 2 * words <= present; i++) {
        uint64_t level;
        CellKind kind = isnan(column->values[i]) ? CELL_MISSING : CELL_NUMBER;
        if (cell_holds_word(column->values[i], &level)) {
            const size_t slot = level % G_N_ELEMENTS(known);
            if (known[slot].level != level) {
                known[slot].level = level;
                known[slot].kind = cell_guess(levels_word(levels, level));
            }
            kind = known[slot].kind;
        }
        const bool is_number = kind == CELL_NUMBER || kind == CELL_MEASURE;
        words += !is_number && kind != CELL_MISSING;
        numbers += is_number;
    }
    return numbers > 0 && numbers >= words;
}

static char *describe_stray(const Table *table, size_t row, Span word, const char *name,
                            const CellStyle *style, const Dialect *dialect) {
    g_autofree char *complaint = cell_complaint(word, name, style);
    const bool may_be_header = row == 0 && !dialect->header && cell_guess(word) == CELL_WORD;
    return g_strdup_printf("line %zu: %s%s", table_line(table, row), complaint,
                           may_be_header ? "; if the line holds names, give header=yes" : "");
}

// If the column's numbers so far are whole, the first word that only one mark explains gives it.
static char late_decimal_mark(const Column *column, size_t rows, const Levels *levels, char mark) {
    for (size_t i = 0; i < rows; i++) {
        if (!isnan(column->values[i]) && column->values[i] != trunc(column->values[i])) {
            return mark;
        }
    }
    for (size_t i = 0; i < levels->count; i++) {
        Numeral numeral;
        if (numeral_split(levels_word(levels, i), &numeral) &&
            numeral_read(&numeral, ',').valid != numeral_read(&numeral, '.').valid) {
            return numeral_read(&numeral, ',').valid ? ',' : '.';
        }
    }
    return mark;
}

// Reads the words again, now that the whole column shows how they are meant.
static void settle_numbers(Table *table, size_t index, const Levels *levels,
                           const Dialect *dialect) {
    Column *column = &table->columns[index];
    CellStyle style = dialect->styles[index];
    style.kind = style.kind == CELL_WORD ? CELL_NUMBER : style.kind;
    for (size_t i = 0; i < levels->count && !dialect->streams; i++) {
        cell_narrow_dates(levels_word(levels, i), &style);
    }
    if (dialect->decimal_is_open && style.kind == CELL_NUMBER) {
        style.decimal = late_decimal_mark(column, table->rows, levels, style.decimal);
    }
    for (size_t i = 0; i < table->rows; i++) {
        uint64_t level;
        if (!cell_holds_word(column->values[i], &level)) {
            continue;
        }
        const Span word = levels_word(levels, level);
        const CellKind kind = cell_read(word, &style, &column->values[i]);
        column->missing += kind == CELL_MISSING;
        if (kind == CELL_WORD && !column->fault) {
            column->fault = describe_stray(table, i, word, dialect->names[index], &style, dialect);
        }
        // A stray word stays marked, so that a slice can tell whether it has any.
        column->values[i] = kind == CELL_WORD ? word_cell(level) : column->values[i];
    }
}

static bool settle_text(Column *column, size_t rows, Levels *levels) {
    for (size_t i = 0; i < rows; i++) {
        uint64_t level;
        if (cell_holds_word(column->values[i], &level)) {
            column->values[i] = (double)level;
        } else if (!isnan(column->values[i])) {
            // The first rows made this look like a numeric column.
            const NumberText number = number_exact(column->values[i]);
            size_t added;
            if (!levels_add(levels, (Span){number.text, strchr(number.text, '\0')}, &added)) {
                return false;
            }
            column->values[i] = (double)added;
        }
    }
    column->level_count = levels->count;
    column->levels = levels_finish(levels);
    return column->levels != NULL;
}

bool column_settle(Table *table, size_t index, Levels *levels, const Dialect *dialect) {
    Column *column = &table->columns[index];
    const CellStyle *style = &dialect->styles[index];
    if (dialect->streams && style->kind == CELL_WORD) {
        return settle_text(column, table->rows, levels);
    }
    if (levels->count == 0) {
        return true;
    }
    if (style->is_label ||
        (style->kind != CELL_TIME && !is_mostly_numbers(column, table->rows, levels))) {
        return settle_text(column, table->rows, levels);
    }
    settle_numbers(table, index, levels, dialect);
    return true;
}

// Such as 12.5, <0.5, 123* or 41 ± 2; but not a class such as 3A or <25, or a date.
static bool resembles_number(Span text) {
    const char *digit = text.begin + strcspn(text.begin, DIGITS),
               *rest = digit + strspn(digit, DIGITS);
    if (!*digit || digit - text.begin >= LONGEST_SIGN) {
        return false;
    }
    const CellKind kind = cell_guess(text);
    const bool has_fraction = (*rest == '.' || *rest == ',') && g_ascii_isdigit(rest[1]);
    const char *mark = rest + (*rest == ' ');
    const bool is_annotated =
        digit == text.begin && *mark &&
        (strchr("*?!(", *mark) || g_str_has_prefix(mark, "±") || g_str_has_prefix(mark, "+/-"));
    return kind == CELL_NUMBER || kind == CELL_MEASURE || is_annotated ||
           (has_fraction && kind != CELL_TIME);
}

void column_warn_of_text(const Table *table, const Column *column, Dialect *dialect) {
    size_t numbers = 0, others = 0, example = SIZE_MAX;
    for (size_t row = 0; row < table->rows; row += table->rows / ROWS_LOOKED_AT + 1) {
        if (isnan(column->values[row])) {
            continue;
        }
        const Span text = span_of(column->levels[(size_t)column->values[row]]);
        const bool resembles = resembles_number(text);
        numbers += resembles;
        others += !resembles;
        if (example == SIZE_MAX && (!resembles || cell_guess(text) != CELL_NUMBER)) {
            example = row;
        }
    }
    if (numbers > 0 && 4 * numbers >= others && example < SIZE_MAX) {
        g_autofree char *word = line_quote(column->levels[(size_t)column->values[example]]);
        dialect_warn(
            dialect,
            "column %s is read as text and stays out of the default model, since many of its cells are not numbers, such as %s on line %zu",
            column->name, word, table_line(table, example));
    }
}

// Some oscilloscopes write no header, and list their settings beside the first rows.
static bool holds_settings(const Table *table, const Column *column, const Dialect *dialect) {
    if (dialect->header || table->rows < ROWS_LOOKED_AT || column->missing == table->rows ||
        table->rows - column->missing > MOST_SETTINGS) {
        return false;
    }
    size_t row = MOST_SETTINGS;
    while (row < table->rows && isnan(column->values[row])) {
        row++;
    }
    return row == table->rows;
}

static bool is_constant(const Table *table, const Column *column) {
    size_t row = 1;
    while (row < table->rows && column->values[row] == column->values[0]) {
        row++;
    }
    return row > 1 && row == table->rows;
}

// In `Mar 14 13:00:00 host sensor[812]: t=0.8`, the 14 and the 812 stand around the time.
static bool is_of_syslog_stamp(const Table *table, size_t index, const Dialect *dialect) {
    if (!separator_is_mixed(dialect->separator) || dialect->width < 3 ||
        dialect->styles[1].kind != CELL_TIME) {
        return false;
    }
    const char *month_end = strptime(dialect->names[0], "%b", &(struct tm){0});
    return month_end && !*month_end &&
           (index == 0 ||
            (index == 2 && dialect->width > 3 && is_constant(table, &table->columns[index])));
}

bool column_is_aside(const Table *table, size_t index, const Dialect *dialect) {
    const Column *column = &table->columns[index];
    return holds_settings(table, column, dialect) || is_of_syslog_stamp(table, index, dialect);
}
