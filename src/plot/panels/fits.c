// The fits of many data sets, one a row. The columns scroll to keep the chosen one in view.
#include "base/number.h"
#include "plot/panels/panel.h"

#include <string.h>

enum {
    GAP = 2,
    MARK_WIDTH = 2,
    NUMBER_WIDTH = 6,
    WIDEST_NUMBER = 16,
    MOST_DECIMALS = 6,
    DETAIL_ROWS = 2,
    ROOMY_HEIGHT = 9
};

static const FitTable *table_of(const Panel *panel) {
    if (!panel->scene->fits) {
        return NULL;
    }
    fit_table_follow(&panel->memory->fits, panel->scene->fits, &panel->scene->view);
    return &panel->memory->fits;
}

// The cells in which the table's parts stand.
typedef struct {
    int name_width;
    size_t first, end; // the columns of numbers in view
} Columns;

// A column's numbers have their points in line: four digits of the usual size, and more where the
// sets differ only in later ones.
static NumberText cell_text(const ColumnSpread *spread, double value) {
    const double size = fmax(fabs(spread->median), spread->deviation);
    const double finest = fmin(size / 1000, spread->deviation > 0 ? spread->deviation / 10 : size);
    const double decimals = fmax(ceil(-log10(finest)), 0);
    NumberText number = {"-"};
    if (decimals <= MOST_DECIMALS && fabs(value) < 1e7) {
        g_snprintf(number.text, sizeof number.text, "%%.%df", (int)decimals);
        const NumberText format = number;
        g_ascii_formatd(number.text, sizeof number.text, format.text, value);
    } else if (!isnan(value)) {
        number = number_brief(value, 4);
    }
    return number;
}

static int width_of(const FitTable *table, size_t column) {
    const ColumnSpread *spread = &table->spreads[column];
    const double extremes[] = {spread->lowest, spread->median, spread->highest};
    int width = MAX((int)g_utf8_strlen(fit_table_heading(table->columns->pdata[column]), -1) + 1,
                    NUMBER_WIDTH);
    for (size_t i = 0; i < G_N_ELEMENTS(extremes); i++) {
        width = MAX(width, (int)strlen(cell_text(spread, extremes[i]).text));
    }
    return GAP + MIN(width, WIDEST_NUMBER);
}

static Columns columns_of(const Panel *panel, const FitTable *table) {
    const int width = panel_inside(panel).width;
    Columns columns = {CLAMP(table->name_width, 4, width * 2 / 5) + MARK_WIDTH, 1, 1};
    const size_t chosen = fit_table_chosen(table);
    int room = width - columns.name_width;
    for (; columns.end < table->columns->len; columns.end++) {
        room -= width_of(table, columns.end);
        if (room < 0 && columns.end > chosen) {
            break;
        }
        while (room < 0 && columns.first < columns.end) {
            room += width_of(table, columns.first++);
        }
    }
    return columns;
}

// Writes at the right of a column, and moves on to the next.
static void write_cell(Writer *writer, int width, Ink ink, const char *text) {
    const double right = MIN(writer->at.x + width, writer->end);
    canvas_text(writer->canvas, (Point){right, writer->at.y}, ALIGN_RIGHT, right - writer->at.x - 1,
                ink, text);
    writer->at.x += width;
}

static void write_headings(const Panel *panel, const FitTable *table, Columns columns) {
    Writer writer = writer_in(panel->canvas, panel_inside(panel), 0);
    const double left = writer.at.x;
    const char *arrow = table->sort_falling ? "↓" : "↑";
    writer.at.x += MARK_WIDTH;
    writer_put(&writer, INK_FAINT, "%s%s", fit_table_heading(NULL),
               table->sort_column == 0 ? arrow : "");
    writer.at.x = left + columns.name_width;
    if (columns.first > 1) {
        canvas_text(panel->canvas, writer.at, ALIGN_LEFT, 1, INK_FAINT, "…");
    }
    for (size_t column = columns.first; column < columns.end; column++) {
        g_autofree char *heading =
            g_strconcat((int)column == table->sort_column ? arrow : "",
                        fit_table_heading(table->columns->pdata[column]), NULL);
        write_cell(&writer, width_of(table, column),
                   column == fit_table_chosen(table) ? INK_STRONG : INK_FAINT, heading);
    }
    if (columns.end < table->columns->len) {
        canvas_text(panel->canvas, (Point){writer.end, writer.at.y}, ALIGN_LEFT, 1, INK_FAINT, "…");
    }
}

static void write_set(const Panel *panel, const FitTable *table, Columns columns, int row,
                      size_t set) {
    const Fit *fit = &fits_set(table->fits, set)->fit;
    const size_t chosen = fit_table_chosen(table);
    const bool failed = !fit_has_values(fit);
    const bool odd = fit->state == FIT_DOUBTFUL ||
                     stands_out(&table->spreads[chosen], fit_table_value(table, set, chosen));
    const Ink ink = failed ? INK_BAD : odd ? INK_WARNING : INK_TEXT;
    Writer writer = writer_in(panel->canvas, panel_inside(panel), row);
    const double left = writer.at.x;
    if (failed || odd) {
        writer_marker(&writer, failed ? MARKER_CROSS : MARKER_DIAMOND, ink);
    }
    g_autofree char *name = fits_set_name(table->fits, set);
    canvas_text(panel->canvas, (Point){left + MARK_WIDTH, writer.at.y}, ALIGN_LEFT,
                columns.name_width - MARK_WIDTH, ink, name);
    writer.at.x = left + columns.name_width;
    if (failed) {
        writer.at.x += GAP;
        writer_put(&writer, INK_BAD, "%s", fit_state_names[fit->state]);
        writer_put(&writer, INK_FAINT, "  %s", fit->reason);
        return;
    }
    for (size_t column = columns.first; column < columns.end; column++) {
        const double value = fit_table_value(table, set, column);
        write_cell(&writer, width_of(table, column),
                   stands_out(&table->spreads[column], value) ? INK_WARNING
                   : column == chosen                         ? INK_DATA
                                                              : INK_TEXT,
                   cell_text(&table->spreads[column], value).text);
    }
}

// What the row under the cursor has no room for.
static char *detail_of(const FitTable *table, size_t set) {
    const Fit *fit = &fits_set(table->fits, set)->fit;
    if (fit->state != FIT_CONVERGED) {
        return g_strdup(fit->reason);
    }
    const FitColumn *column = table->columns->pdata[fit_table_chosen(table)];
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s rows", number_count((uint64_t)fit->rows).text);
    if (column) {
        const double error = fit_error(fit, column);
        g_string_append_printf(
            text, " · %s %s%s%s", column->name, number_brief(fit_value(fit, column), 7).text,
            isnan(error) ? "" : " ± ", isnan(error) ? "" : number_brief(error, 2).text);
    }
    for (guint i = 0; fit->notes && i < fit->notes->len; i++) {
        g_string_append_printf(text, " · %s", (const char *)fit->notes->pdata[i]);
    }
    return g_string_free(text, FALSE);
}

static void draw(Panel *panel) {
    const FitTable *table = table_of(panel);
    if (!table) {
        panel_message(panel, "`solve FILES` or `solve by=COLUMN` fills this in.");
        return;
    }
    const Rect inside = panel_inside(panel);
    const int all = (int)table->order->len;
    const int cursor = (int)fit_table_cursor(table, &panel->scene->view);
    const int detail_rows =
        inside.height < ROOMY_HEIGHT ? 0 : DETAIL_ROWS + (inside.height > 2 * ROOMY_HEIGHT);
    const int shown = MIN(inside.height - 1 - detail_rows, all);
    int *first = &panel->memory->first_row;
    *first = MIN(CLAMP(*first, cursor - shown + 1, cursor), all - shown);
    panel->chart.plot = (Rect){inside.x - 1, inside.y + 1, inside.width + 2, shown};
    const Columns columns = columns_of(panel, table);
    write_headings(panel, table, columns);
    canvas_bar(panel->canvas,
               (Rect){inside.x - 1, inside.y + 1 + cursor - *first, inside.width + 2, 1});
    for (int i = 0; i < shown; i++) {
        write_set(panel, table, columns, i + 1,
                  fit_table_set_at(table, (size_t)*first + (size_t)i));
    }
    g_autofree char *detail = detail_of(table, fit_table_set_at(table, (size_t)cursor));
    const bool is_short = canvas_text_width(panel->canvas, detail, INK_STRONG) <= inside.width;
    canvas_paragraph(panel->canvas, inside,
                     inside.height - (is_short ? MIN(detail_rows, 1) : detail_rows), ALIGN_LEFT,
                     INK_STRONG, detail);
    panel_note(panel, INK_FAINT, "%s of %s", number_count((uint64_t)cursor + 1).text,
               number_count((uint64_t)all).text);
    if (!canvas_is_picture(panel->canvas)) {
        Writer footer = writer_in(panel->canvas, inside, inside.height);
        writer_put(&footer, INK_FAINT, " ↑↓ move · ←→ sort · Enter opens ");
    }
}

static char *pointer(const Panel *panel, PointerAction action, Point at) {
    const FitTable *table = table_of(panel);
    if (!table || action != POINTER_CLICK || (int)at.y != panel->chart.plot.y - 1) {
        return table
                   ? table_pointer(panel, action, at, fit_table_cursor(table, &panel->scene->view))
                   : NULL;
    }
    const Columns columns = columns_of(panel, table);
    size_t column = 0;
    int right = panel_inside(panel).x + columns.name_width;
    for (size_t next = columns.first; at.x > right && next < columns.end; next++) {
        column = next;
        right += width_of(table, column);
    }
    return g_strdup_printf("view sort %zu", column + 1);
}

static char *arrow(const Panel *panel, ArrowKey key) {
    return panel->scene->fits ? table_arrow(key) : NULL;
}

const PanelType fits_panel = {
    .name = "fits",
    .title = "fits",
    .help = "the last `solve` of many data sets, as a table whose rows open; alone, with `sets`",
    .draw = draw,
    .pointer = pointer,
    .arrow = arrow,
};
