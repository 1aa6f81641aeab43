#include "sets/groups.h"

#include "base/number.h"
#include "sets/data_sets.h"

#include <math.h>

// For a numeric column: each row's group as a text column would give it, and the labels.
static double *number_the_values(const Column *column, size_t rows, Groups *groups) {
    g_autoptr(GHashTable) code_of = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *labels = g_ptr_array_new();
    double *codes = g_new0(double, rows);
    groups->text = g_string_chunk_new(4096);
    for (size_t row = 0; row < rows && labels->len <= MOST_GROUPS; row++) {
        const double value = column->values[row];
        if (isnan(value) || (row > 0 && value == column->values[row - 1])) {
            codes[row] = isnan(value) ? NAN : codes[row - 1];
            continue;
        }
        const NumberText label = number_exact(value);
        const double *known = g_hash_table_lookup(code_of, label.text);
        codes[row] = known ? *known : labels->len;
        if (!known) {
            g_ptr_array_add(labels, g_string_chunk_insert(groups->text, label.text));
            g_hash_table_insert(code_of, labels->pdata[labels->len - 1], &codes[row]);
        }
    }
    groups->count = labels->len;
    groups->labels = (const char **)g_ptr_array_free(labels, FALSE);
    return codes;
}

// A counting sort. True if the rows are in that order already, with none to leave out.
static bool find_starts(Groups *groups, const double *codes, size_t rows) {
    bool sorted = true;
    groups->starts = g_new0(size_t, groups->count + 1);
    for (size_t row = 0; row < rows;) {
        const size_t first = row;
        while (++row < rows && codes[row] == codes[first]) {
        }
        sorted &= codes[first] >= (first > 0 ? codes[first - 1] : 0);
        if (!isnan(codes[first])) {
            groups->starts[(size_t)codes[first] + 1] += row - first;
        }
    }
    for (size_t group = 0; group < groups->count; group++) {
        groups->starts[group + 1] += groups->starts[group];
    }
    return sorted;
}

static Table *gather(const Groups *groups, Table *table, const double *codes) {
    const size_t labelled = groups->starts[groups->count];
    size_t *order = g_new(size_t, labelled);
    g_autofree size_t *next = g_memdup2(groups->starts, groups->count * sizeof *next);
    for (size_t row = 0; row < table->rows; row++) {
        if (!isnan(codes[row])) {
            order[next[(size_t)codes[row]]++] = row;
        }
    }
    return table_gather(table, order, labelled);
}

// A label whose rows the reader left out, as it does a row of totals, has no group.
static void drop_empty(Groups *groups) {
    size_t kept = 0;
    for (size_t group = 0; group < groups->count; group++) {
        const size_t end = groups->starts[group + 1];
        if (end > groups->starts[kept]) {
            groups->labels[kept] = groups->labels[group];
            groups->starts[++kept] = end;
        }
    }
    groups->count = kept;
}

static bool labels_are_numbers(const Groups *groups) {
    for (size_t group = 0; group < groups->count; group++) {
        if (!number_parse(groups->labels[group], &(double){0})) {
            return false;
        }
    }
    return true;
}

static bool sort_rows(Groups *groups, Table *table, GError **error) {
    const Column *column = &table->columns[groups->column];
    g_autofree double *numbered = NULL;
    if (column->fault) {
        return fail(error, "%s", column->fault);
    }
    if (column->levels) {
        groups->count = column->level_count;
        groups->labels = g_memdup2(column->levels, groups->count * sizeof(char *));
    } else {
        numbered = number_the_values(column, table->rows, groups);
    }
    if (groups->count == 0) {
        return fail(error, "%s: the column %s is empty, so it labels no rows", table->path,
                    column->name);
    }
    if (groups->count > MOST_GROUPS) {
        return fail(error, "%s: %s makes more groups than the limit of %s; split the file",
                    table->path, column->name, number_count(MOST_GROUPS).text);
    }
    const double *codes = numbered ? numbered : column->values;
    groups->table =
        find_starts(groups, codes, table->rows) ? table_ref(table) : gather(groups, table, codes);
    drop_empty(groups);
    groups->are_numbers = column->levels && labels_are_numbers(groups);
    return true;
}

Groups *groups_new(Table *table, const char *by, GError **error) {
    const Column *column = table_require(table, by, error);
    if (!column) {
        return NULL;
    }
    Groups *groups = g_new0(Groups, 1);
    groups->column = (size_t)(column - table->columns);
    if (!sort_rows(groups, table, error)) {
        g_clear_pointer(&groups, groups_free);
    }
    return groups;
}

void groups_free(Groups *groups) {
    g_clear_pointer(&groups->table, table_unref);
    g_clear_pointer(&groups->text, g_string_chunk_free);
    g_free(groups->labels);
    g_free(groups->starts);
    g_free(groups);
}

Table *groups_rows(const Groups *groups, size_t first, size_t count) {
    const size_t start = groups->starts[first];
    Table *rows = table_slice(groups->table, start, groups->starts[first + count] - start);
    rows->columns[groups->column].is_index = true;
    if (groups->are_numbers) {
        slice_read_as_numbers(rows, groups->column);
    }
    return rows;
}
