// Rows written to a file as they are made: CSV, or a JSON array of objects, by its extension.
// Private to src/shell.
#pragma once

#include "shell/report/output.h"

// For an export's row.
#define SHEET_FORMATS "csv json"

typedef struct Sheet Sheet;

Sheet *sheet_new(Output *output);

// Ends the file's text.
void sheet_free(Sheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sheet, sheet_free)

// Each row gives the same headings in the same order; a heading that is taken gets a `_` after it.
// NULL and numbers that are not finite leave the cell empty.
void sheet_text(Sheet *sheet, const char *heading, const char *text);
void sheet_number(Sheet *sheet, const char *heading, double number);

// False once a write has failed or the job is cancelled.
bool sheet_end_row(Sheet *sheet, const Job *job, GError **error);

// Writes a whole sheet, whose rows `fill` may be asked for on any thread. It does not end them.
typedef void SheetRow(Sheet *sheet, size_t row, const void *data);
bool sheet_write(Output *output, size_t rows, SheetRow *fill, const void *data, const Job *job,
                 GError **error);
