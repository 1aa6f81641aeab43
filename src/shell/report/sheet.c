#include "shell/report/sheet.h"

#include "base/number.h"
#include "shell/report/result.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct Sheet {
    Output *output;
    bool json;
    size_t row, column;
    GHashTable *taken;
    GPtrArray *headings; // as they are written
    GString *line;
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
    if (sheet->column > 0) {
        g_string_append(sheet->line, sheet->json ? ", " : ",");
    }
    if (sheet->json) {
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

bool sheet_end_row(Sheet *sheet, const Job *job, GError **error) {
    FILE *file = sheet->output->file;
    if (sheet->json) {
        (void)fprintf(file, "%s\n{%s}", sheet->row ? "," : "[", sheet->line->str);
    } else {
        for (guint i = 0; sheet->row == 0 && i < sheet->headings->len; i++) {
            (void)fprintf(file, "%s%c", (const char *)sheet->headings->pdata[i],
                          i + 1 < sheet->headings->len ? ',' : '\n');
        }
        (void)fprintf(file, "%s\n", sheet->line->str);
    }
    g_string_truncate(sheet->line, 0);
    sheet->row++;
    sheet->column = 0;
    return output_continues(sheet->output, job, error);
}
