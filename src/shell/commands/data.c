#include "base/number.h"
#include "shell/report/layout.h"
#include "shell/syntax/command.h"

#include <math.h>

static json_t *summarise(const Column *column, size_t rows) {
    double low = NAN, high = NAN, mean = 0;
    // The numbers of a faulty column are only some of them.
    for (size_t row = 0; row < rows && !column->levels && !column->fault; row++) {
        const double value = column->values[row];
        low = fmin(low, value);
        high = fmax(high, value);
        mean += isnan(value) ? 0 : value / (double)(rows - column->missing);
    }
    json_t *object = json_object();
    result_set_text(object, "name", column->name);
    result_set_text(object, "type",
                    column->is_index  ? "index"
                    : column->levels  ? "text"
                    : column->is_time ? "time"
                                      : "number");
    result_set_text(object, "unit", column->unit);
    result_set_count(object, "missing", (double)column->missing);
    result_set_number(object, "min", low);
    result_set_number(object, "mean", isnan(low) ? NAN : mean);
    result_set_number(object, "max", high);
    result_set_count(object, "levels", column->levels ? (double)column->level_count : NAN);
    result_set_text(object, "fault", column->fault);
    return object;
}

static void describe(GString *text, json_t *result) {
    g_string_append_printf(text, "%s: %s rows\n", result_text(result, "file"),
                           number_count((uint64_t)result_number(result, "rows")).text);
    g_autoptr(Grid) grid = grid_new("llrrrr");
    g_autoptr(GString) faults = g_string_new(NULL);
    grid_add_all(grid, (const char *[]){"column", "type", "min", "mean", "max", "missing", NULL});
    size_t index = 0;
    json_t *column = NULL;
    json_array_foreach(json_object_get(result, "columns"), index, column) {
        g_autoptr(GString) type = g_string_new(result_text(column, "type"));
        layout_figure(type, "levels", result_number(column, "levels"), 9);
        if (result_text(column, "unit")) {
            g_string_append_printf(type, ", in %s", result_text(column, "unit"));
        }
        grid_add(grid, result_text(column, "name"));
        grid_add(grid, type->str);
        grid_add_number(grid, result_number(column, "min"), 6);
        grid_add_number(grid, result_number(column, "mean"), 6);
        grid_add_number(grid, result_number(column, "max"), 6);
        grid_add_count(grid, result_number(column, "missing"));
        if (result_text(column, "fault")) {
            layout_wrap(faults, result_text(column, "fault"), 0);
        }
    }
    grid_write(grid, text);
    g_string_append(text, faults->str);
}

static bool handle(Session *session, G_GNUC_UNUSED const Call *call, GError **error) {
    const Table *table = session->table;
    if (!table) {
        return fail(error, "there is no data yet; `load` a file");
    }
    json_t *result = result_new("data"), *columns = json_array();
    for (size_t i = 0; i < table->column_count; i++) {
        json_array_append_new(columns, summarise(&table->columns[i], table->rows));
    }
    result_set_text(result, "file", table->path);
    result_set_count(result, "rows", (double)table->rows);
    json_object_set_new(result, "columns", columns);
    session_report(session, result, describe);
    return true;
}

const Command command_data = {
    .name = "data",
    .usage = "",
    .summary = "Show the columns",
    .help = "Shows each column's type, range, mean and count of missing cells.",
    .handle = handle,
};
