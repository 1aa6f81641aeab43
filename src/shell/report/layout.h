// Text in columns and paragraphs, for a terminal of 80 columns. Private to src/shell.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Grid Grid;

// One letter a column: `l` or `r` for its alignment, or `w` for a last column that wraps.
Grid *grid_new(const char *columns);
void grid_free(Grid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grid, grid_free)

// Cells fill the rows from left to right.
void grid_add(Grid *grid, const char *text);
void grid_add_all(Grid *grid, const char *const *texts);
void grid_add_code(Grid *grid, const char *text, bool markdown);
// These show NaN as a dash.
void grid_add_number(Grid *grid, double number, int digits);
void grid_add_count(Grid *grid, double count);

bool grid_fits(const Grid *grid);

// Appends indented lines, or a Markdown table headed by the first row.
void grid_write(const Grid *grid, GString *text);
void grid_write_markdown(const Grid *grid, GString *text);

// Appends a paragraph and a newline. It begins at column `indent`, where the text already stands.
void layout_wrap(GString *text, const char *paragraph, size_t indent);

// Appends ", LABEL NUMBER", without the comma at the start of a line, unless the number is NaN.
void layout_figure(GString *text, const char *label, double number, int digits);
