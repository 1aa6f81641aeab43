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
    for (size_t j = 0; j < table->column_count && !stored->whole; j++) {
        column_clear(&table->columns[j]);
    }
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

Table *table_slice(Table *table, size_t first, size_t count) {
    StoredTable *slice = stored_table_new(table->path, table->column_count);
    slice->whole = table_ref(table);
    slice->first_row = first;
    slice->guessed_names = ((const StoredTable *)table)->guessed_names;
    slice->table.rows = count;
    for (size_t j = 0; j < table->column_count; j++) {
        Column *column = &slice->table.columns[j];
        *column = table->columns[j];
        column->values += first;
        column->missing = 0;
        for (size_t i = 0; i < count && table->columns[j].missing > 0; i++) {
            column->missing += isnan(column->values[i]) ? 1 : 0;
        }
    }
    return &slice->table;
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
    guint64 place = 0;
    if (!found && ((const StoredTable *)table)->guessed_names && name[0] == 'c' &&
        g_ascii_string_to_unsigned(name + 1, 10, 1, table->column_count, &place, NULL)) {
        return &table->columns[place - 1];
    }
    return found;
}

size_t table_line(const Table *table, size_t row) {
    const StoredTable *stored = (const StoredTable *)table;
    if (stored->whole) {
        return table_line(stored->whole, stored->first_row + row);
    }
    size_t low = 0, high = stored->mark_count;
    while (high - low > 1) {
        const size_t middle = low + (high - low) / 2;
        *(stored->marks[middle].row <= row ? &low : &high) = middle;
    }
    return stored->marks[low].line + (row - stored->marks[low].row);
}
