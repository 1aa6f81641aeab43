#include "table/column.h"

#include "base/number.h"
#include "table/rows.h"

#include <math.h>

static bool is_mostly_numbers(const Column *column, size_t rows, const Levels *levels) {
    // The kinds of the first levels are remembered, since few levels fill most text columns.
    CellKind kinds[256];
    for (size_t level = 0; level < MIN(levels->count, G_N_ELEMENTS(kinds)); level++) {
        kinds[level] = cell_guess(levels_word(levels, level));
    }
    size_t numbers = 0, words = 0;
    const size_t present = rows - column->missing;
    for (size_t i = 0; i < rows && 2 * words <= present; i++) {
        uint64_t level;
        CellKind kind = isnan(column->values[i]) ? CELL_MISSING : CELL_NUMBER;
        if (cell_holds_word(column->values[i], &level)) {
            kind = level < MIN(levels->count, G_N_ELEMENTS(kinds))
                       ? kinds[level]
                       : cell_guess(levels_word(levels, level));
        }
        words += kind == CELL_WORD;
        numbers += kind == CELL_NUMBER || kind == CELL_MEASURE;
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

// Whether the column has only whole numbers, but for some that only a decimal comma explains.
static bool shows_decimal_commas(const Column *column, size_t rows, const Levels *levels) {
    for (size_t i = 0; i < rows; i++) {
        if (!isnan(column->values[i]) && column->values[i] != trunc(column->values[i])) {
            return false;
        }
    }
    for (size_t i = 0; i < levels->count; i++) {
        Numeral numeral;
        if (numeral_split(levels_word(levels, i), &numeral) && numeral_read(&numeral, ',').valid &&
            !numeral_read(&numeral, '.').valid) {
            return true;
        }
    }
    return false;
}

static void settle_numbers(Table *table, size_t index, const Levels *levels,
                           const Dialect *dialect) {
    Column *column = &table->columns[index];
    CellStyle style = dialect->styles[index];
    style.is_text = false;
    if (dialect->decimal_is_open && shows_decimal_commas(column, table->rows, levels)) {
        style.decimal = ',';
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
    if (dialect->streams) {
        return !dialect->styles[index].is_text || settle_text(column, table->rows, levels);
    }
    if (levels->count == 0) {
        return true;
    }
    if (dialect->styles[index].is_label || !is_mostly_numbers(column, table->rows, levels)) {
        return settle_text(column, table->rows, levels);
    }
    settle_numbers(table, index, levels, dialect);
    return true;
}
