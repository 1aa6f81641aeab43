#include "base/parallel.h"
#include "table/rows.h"
#include "table/storage.h"

#include <math.h>
#include <string.h>

StoredTable *stored_table_new(const char *path, size_t column_count) {
    StoredTable *stored = g_atomic_rc_box_new0(StoredTable);
    stored->table = (Table){.path = g_strdup(path),
                            .column_count = column_count,
                            .columns = g_new0(Column, column_count),
                            .notes = g_ptr_array_new_with_free_func(g_free),
                            .warnings = g_ptr_array_new()};
    return stored;
}

void column_clear(Column *column) {
    g_free(column->name);
    g_free(column->unit);
    g_free(column->values);
    g_free(column->levels);
    g_free(column->fault);
}

static void clear_table(void *data) {
    StoredTable *stored = data;
    Table *table = &stored->table;
    for (Column *column = table->columns; column < table->columns + table->column_count; column++) {
        if (stored->whole) {
            g_free(stored->gathered ? column->values : NULL);
            g_free(column->fault);
        } else {
            column_clear(column);
        }
    }
    g_free(stored->numbers);
    g_free(stored->gathered);
    g_clear_pointer(&stored->whole, table_unref);
    g_free(table->columns);
    g_free(table->path);
    g_ptr_array_unref(table->notes);
    g_ptr_array_unref(table->warnings);
    g_free(stored->marks);
}

Table *table_ref(Table *table) {
    return g_atomic_rc_box_acquire(table);
}

void table_unref(Table *table) {
    g_atomic_rc_box_release_full(table, clear_table);
}

// Its columns are the whole's, and have yet to be given their own values.
static StoredTable *part_new(Table *whole, size_t rows) {
    StoredTable *part = stored_table_new(whole->path, whole->column_count);
    part->whole = table_ref(whole);
    part->first_numbered = ((const StoredTable *)whole)->first_numbered;
    part->table.rows = rows;
    memcpy(part->table.columns, whole->columns, whole->column_count * sizeof(Column));
    return part;
}

// The whole's fault tells of its first stray word, which may not be among these rows.
static char *fault_at(const Table *part, const Column *column, size_t row, const char *of_whole) {
    g_autofree char *place = g_strdup_printf("line %zu:", table_line(part, row));
    return g_str_has_prefix(of_whole, place)
               ? g_strdup(of_whole)
               : g_strdup_printf("%s the cell in column %s is not a number; correct it, or write "
                                 "NA for a missing value",
                                 place, column->name);
}

static void find_gaps(const Table *part, Column *column) {
    const char *fault = g_steal_pointer(&column->fault);
    const size_t rows = fault || column->missing > 0 ? part->rows : 0;
    column->missing = 0;
    for (size_t row = 0; row < rows; row++) {
        if (!fault || !cell_holds_word(column->values[row], &(uint64_t){0})) {
            column->missing += isnan(column->values[row]) ? 1 : 0;
        } else if (!column->fault) {
            column->fault = fault_at(part, column, row, fault);
        }
    }
}

Table *table_slice(Table *table, size_t first, size_t count) {
    StoredTable *slice = part_new(table, count);
    slice->first_row = first;
    for (size_t j = 0; j < table->column_count; j++) {
        slice->table.columns[j].values += first;
        find_gaps(&slice->table, &slice->table.columns[j]);
    }
    return &slice->table;
}

void slice_read_as_numbers(Table *slice, size_t column) {
    Column *labels = &slice->columns[column];
    double *numbers = ((StoredTable *)slice)->numbers = g_new(double, slice->rows);
    for (size_t row = 0; row < slice->rows; row++) {
        const double level = labels->values[row];
        numbers[row] = row > 0 && level == labels->values[row - 1] ? numbers[row - 1]
                       : isnan(level)                              ? NAN
                                      : g_ascii_strtod(labels->levels[(size_t)level], NULL);
    }
    labels->values = numbers;
    labels->levels = NULL;
    labels->level_count = 0;
}

static void gather_column(size_t index, void *data) {
    const StoredTable *part = data;
    Column *column = &part->table.columns[index];
    double *values = g_new(double, part->table.rows);
    for (size_t row = 0; row < part->table.rows; row++) {
        values[row] = column->values[part->gathered[row]];
    }
    column->values = values;
    find_gaps(&part->table, column);
}

Table *table_gather(Table *table, size_t *rows, size_t count) {
    StoredTable *part = part_new(table, count);
    part->gathered = rows;
    parallel_for(table->column_count, gather_column, part);
    return &part->table;
}

// Without letter case, spacing or differences of Unicode form.
static char *loose_form(const char *name) {
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *folded = g_utf8_casefold(valid, -1);
    char *form = g_utf8_normalize(folded, -1, G_NORMALIZE_ALL);
    char *out = form;
    for (const char *at = form; *at; at++) {
        if (!g_ascii_isspace(*at) && *at != '_') {
            *out++ = *at;
        }
    }
    *out = '\0';
    return form;
}

const Column *table_find(const Table *table, const char *name) {
    for (size_t j = 0; j < table->column_count; j++) {
        if (strcmp(table->columns[j].name, name) == 0) {
            return &table->columns[j];
        }
    }
    g_autofree char *wanted = loose_form(name);
    const Column *found = NULL;
    for (size_t j = 0; j < table->column_count; j++) {
        g_autofree char *form = loose_form(table->columns[j].name);
        if (strcmp(form, wanted) == 0) {
            if (found) {
                return NULL;
            }
            found = &table->columns[j];
        }
    }
    const size_t first = ((const StoredTable *)table)->first_numbered;
    guint64 place = 0;
    if (!found && first > 0 && first <= table->column_count && name[0] == 'c' &&
        g_ascii_string_to_unsigned(name + 1, 10, 1, table->column_count + 1 - first, &place,
                                   NULL)) {
        return &table->columns[first + place - 2];
    }
    return found;
}

const Column *table_require(const Table *table, const char *name, GError **error) {
    const Column *column = table_find(table, name);
    if (!column) {
        g_autofree const char **names = g_new0(const char *, table->column_count + 1);
        for (size_t j = 0; j < table->column_count; j++) {
            names[j] = table->columns[j].name;
        }
        (void)fail_unknown(error, "column", name, names);
        g_prefix_error(error, "%s: ", table->path);
    }
    return column;
}

size_t table_line(const Table *table, size_t row) {
    const StoredTable *stored = (const StoredTable *)table;
    if (stored->whole) {
        return table_line(stored->whole,
                          stored->gathered ? stored->gathered[row] : stored->first_row + row);
    }
    size_t low = 0, high = stored->mark_count;
    while (high - low > 1) {
        const size_t middle = low + (high - low) / 2;
        *(stored->marks[middle].row <= row ? &low : &high) = middle;
    }
    return stored->marks[low].line + (row - stored->marks[low].row);
}
