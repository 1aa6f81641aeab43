#include "shell/report/sheet.h"

#include "base/number.h"
#include "base/parallel.h"
#include "shell/report/result.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS_IN_PART = 128, PARTS_AT_ONCE = 16 };

struct Sheet {
    Output *output;
    bool json;
    size_t row, column;
    GHashTable *taken;
    GPtrArray *headings; // as they are written
    GString *line;       // the rows that are not yet written
};

Sheet *sheet_new(Output *output) {
    Sheet *sheet = g_new(Sheet, 1);
    *sheet = (Sheet){
        .output = output,
        .json = g_str_equal(output->extension, "json"),
        .taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .headings = g_ptr_array_new_with_free_func(g_free),
        .line = g_string_new(NULL),
    };
    return sheet;
}

void sheet_free(Sheet *sheet) {
    if (sheet->json) {
        (void)fputs(sheet->row ? "\n]\n" : "[]\n", sheet->output->file);
    }
    g_hash_table_unref(sheet->taken);
    g_ptr_array_unref(sheet->headings);
    g_string_free(sheet->line, TRUE);
    g_free(sheet);
}

static char *json_cell(const char *text) {
    g_autoptr(json_t) string = result_from_text(text);
    char *dumped = json_dumps(string, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
    char *cell = g_strdup(dumped);
    free(dumped);
    return cell;
}

static char *csv_cell(const char *text) {
    GString *cell = g_string_new(text);
    // A spreadsheet would run this as a formula; after an apostrophe it is text.
    if (*text && strchr("=+-@\t\r", *text)) {
        g_string_prepend_c(cell, '\'');
    }
    if (strpbrk(text, ",;\"\r\n\t")) {
        g_string_replace(cell, "\"", "\"\"", 0);
        g_string_append_c(g_string_prepend_c(cell, '"'), '"');
    }
    return g_string_free(cell, FALSE);
}

static char *written(const Sheet *sheet, const char *text) {
    return sheet->json ? json_cell(text) : csv_cell(text);
}

static void add_heading(Sheet *sheet, const char *heading) {
    GString *unique = g_string_new(heading);
    while (g_hash_table_contains(sheet->taken, unique->str)) {
        g_string_append_c(unique, '_');
    }
    g_ptr_array_add(sheet->headings, written(sheet, unique->str));
    g_hash_table_add(sheet->taken, g_string_free(unique, FALSE));
}

static void add_cell(Sheet *sheet, const char *heading, const char *cell) {
    if (sheet->row == 0) {
        add_heading(sheet, heading);
    }
    if (!sheet->json && sheet->column > 0) {
        g_string_append_c(sheet->line, ',');
    } else if (sheet->json) {
        g_string_append(sheet->line, sheet->column > 0 ? ", " : sheet->row > 0 ? ",\n{" : "[\n{");
        g_string_append(g_string_append(sheet->line, sheet->headings->pdata[sheet->column]), ": ");
    }
    g_string_append(sheet->line, cell ? cell : sheet->json ? "null" : "");
    sheet->column++;
}

void sheet_text(Sheet *sheet, const char *heading, const char *text) {
    g_autofree char *cell = text ? written(sheet, text) : NULL;
    add_cell(sheet, heading, cell);
}

void sheet_number(Sheet *sheet, const char *heading, double number) {
    add_cell(sheet, heading, isfinite(number) ? number_exact(number).text : NULL);
}

static void close_row(Sheet *sheet) {
    g_string_append_c(sheet->line, sheet->json ? '}' : '\n');
    sheet->row++;
    sheet->column = 0;
}

static void flush(Sheet *sheet) {
    (void)fwrite(sheet->line->str, 1, sheet->line->len, sheet->output->file);
    g_string_truncate(sheet->line, 0);
}

bool sheet_end_row(Sheet *sheet, const Job *job, GError **error) {
    for (guint i = 0; !sheet->json && sheet->row == 0 && i < sheet->headings->len; i++) {
        (void)fprintf(sheet->output->file, "%s%c", (const char *)sheet->headings->pdata[i],
                      i + 1 < sheet->headings->len ? ',' : '\n');
    }
    close_row(sheet);
    flush(sheet);
    return output_continues(sheet->output, job, error);
}

// Each part is the sheet again, with its own text and its own place among the rows.
typedef struct {
    Sheet parts[PARTS_AT_ONCE];
    size_t first, rows;
    SheetRow *fill;
    const void *data;
} SheetParts;

static void fill_part(size_t index, void *data) {
    const SheetParts *work = data;
    Sheet part = work->parts[index];
    part.row = work->first + index * ROWS_IN_PART;
    for (const size_t end = MIN(part.row + ROWS_IN_PART, work->rows); part.row < end;) {
        work->fill(&part, part.row, work->data);
        close_row(&part);
    }
}

bool sheet_write(Output *output, size_t rows, SheetRow *fill, const void *data, const Job *job,
                 GError **error) {
    g_autoptr(Sheet) sheet = sheet_new(output);
    if (rows == 0) {
        return true;
    }
    fill(sheet, 0, data);
    bool continues = sheet_end_row(sheet, job, error);
    SheetParts work = {.first = 1, .rows = rows, .fill = fill, .data = data};
    for (size_t i = 0; i < PARTS_AT_ONCE; i++) {
        work.parts[i] = *sheet;
        work.parts[i].line = g_string_new(NULL);
    }
    for (; continues && work.first < rows; work.first += (size_t)ROWS_IN_PART * PARTS_AT_ONCE) {
        parallel_for(PARTS_AT_ONCE, fill_part, &work);
        for (size_t i = 0; i < PARTS_AT_ONCE; i++) {
            flush(&work.parts[i]);
        }
        continues = output_continues(output, job, error);
    }
    for (size_t i = 0; i < PARTS_AT_ONCE; i++) {
        g_string_free(work.parts[i].line, TRUE);
    }
    return continues;
}
