// A table that scrolls and sorts.
#include "plot/panels/panel.h"

#include <string.h>

enum { GAP = 2, NARROWEST = 7, MOST_SUMMARY_ROWS = 3 };

static const Listing *listing_of(const Panel *panel) {
    const Listing *listing = panel->scene->listing;
    return listing && listing->row_count * listing->column_count > 0 ? listing : NULL;
}

static const char *shown_text(char *const *cells, size_t column, size_t skipped) {
    return cells[column] ? cells[column] + (column == 0 ? skipped : 0) : "";
}

// The length of the folder that every row's first cell begins with, which is left out.
static size_t shared_folder(const Listing *listing) {
    const char *first = listing->cells[0] ? listing->cells[0] : "";
    size_t length = strlen(first);
    for (size_t row = 0; row < listing->row_count; row++) {
        const char *cell = listing->cells[row * listing->column_count];
        while (length > 0 &&
               (!cell || first[length - 1] != '/' || strncmp(cell, first, length) != 0)) {
            length--;
        }
    }
    return length;
}

// The widest columns give way until all fit.
static int *column_widths(const Listing *listing, int room) {
    const size_t skipped = shared_folder(listing);
    int *widths = g_new0(int, listing->column_count), total = -GAP;
    for (size_t column = 0; column < listing->column_count; column++) {
        widths[column] = (int)g_utf8_strlen(listing->headings[column], -1) + 1;
        for (size_t row = 0; row < listing->row_count; row++) {
            const int length = (int)g_utf8_strlen(
                shown_text(&listing->cells[row * listing->column_count], column, skipped), -1);
            widths[column] = MAX(widths[column], MIN(length, room));
        }
        total += widths[column] + GAP;
    }
    for (; total > room; total--) {
        int *widest = widths;
        for (size_t column = 0; column < listing->column_count; column++) {
            widest = widths[column] >= *widest ? &widths[column] : widest;
        }
        if (*widest <= NARROWEST) {
            break;
        }
        --*widest;
    }
    return widths;
}

static Ink ink_of_cell(const char *text) {
    static const struct {
        const char *verdict;
        Ink ink;
    } verdicts[] = {
        {"keep", INK_GOOD}, {"change", INK_WARNING}, {"unreachable", INK_BAD}, {"error", INK_BAD}};
    for (size_t i = 0; i < G_N_ELEMENTS(verdicts); i++) {
        if (g_strcmp0(text, verdicts[i].verdict) == 0) {
            return verdicts[i].ink;
        }
    }
    return INK_TEXT;
}

// `cells` is NULL for the headings.
static void write_row(const Panel *panel, const int *widths, int row, char *const *cells,
                      size_t skipped) {
    const Listing *listing = panel->scene->listing;
    const View *view = &panel->scene->view;
    Writer writer = writer_in(panel->canvas, panel_inside(panel), row);
    const double end = writer.end;
    for (size_t column = 0; column < listing->column_count; column++) {
        const double left = writer.at.x;
        writer.end = MIN(left + widths[column], end);
        if (cells) {
            writer_put(&writer, ink_of_cell(cells[column]), "%s",
                       shown_text(cells, column, skipped));
        } else {
            const bool sorted = (int)column == view->sort_column;
            writer_put(&writer, sorted ? INK_STRONG : INK_FAINT, "%s%s", listing->headings[column],
                       !sorted              ? ""
                       : view->sort_falling ? "↓"
                                            : "↑");
        }
        writer.at.x = left + widths[column] + GAP;
    }
}

// Returns the rows that the summary takes at the foot of the panel.
static int write_summary(const Panel *panel, const char *summary) {
    const Rect inside = panel_inside(panel);
    g_autofree char *line = g_strdelimit(g_strdup(summary ? summary : ""), "\n", ' ');
    const double lines = canvas_text_width(panel->canvas, line, INK_ACCENT) / inside.width;
    // Breaking at spaces wastes a little of each line.
    const int needed = (int)ceil(lines > 1 ? 1.1 * lines : lines);
    const int rows = MIN(needed, MIN(MOST_SUMMARY_ROWS, inside.height / 4));
    canvas_paragraph(panel->canvas, inside, inside.height - rows, ALIGN_LEFT, INK_ACCENT, line);
    return rows;
}

// Where the last column is cut short, the cursor's row has it in full. Returns the rows taken.
static int write_detail(const Panel *panel, const int *widths, int bottom, size_t row) {
    const Listing *listing = panel->scene->listing;
    const size_t last = listing->column_count - 1;
    Rect area = panel_inside(panel);
    int total = -GAP;
    for (size_t column = 0; column <= last; column++) {
        total += widths[column] + GAP;
    }
    const int rows = total < area.width ? 0 : MIN(area.height / 6, MOST_SUMMARY_ROWS);
    area.height = bottom;
    canvas_paragraph(panel->canvas, area, bottom - rows, ALIGN_LEFT, INK_DATA,
                     shown_text(&listing->cells[row * listing->column_count], last, 0));
    return rows;
}

static void draw(Panel *panel) {
    const Listing *listing = listing_of(panel);
    if (!listing) {
        panel_message(panel, "`survey FILES` fills this in.");
        return;
    }
    const Rect inside = panel_inside(panel);
    const int all = (int)listing->row_count;
    const int cursor = (int)listing_cursor(listing, &panel->scene->view);
    g_autoptr(GArray) order = listing_order(listing, &panel->scene->view);
    g_autofree int *widths = column_widths(listing, inside.width);
    int bottom = inside.height - write_summary(panel, listing->summary);
    bottom -= write_detail(panel, widths, bottom, g_array_index(order, size_t, cursor));
    const int shown = MIN(bottom - 1, all);
    int *first = &panel->memory->first_row;
    *first = MIN(CLAMP(*first, cursor - shown + 1, cursor), all - shown);
    panel->chart.plot = (Rect){inside.x - 1, inside.y + 1, inside.width + 2, shown};
    const size_t skipped = shared_folder(listing);
    write_row(panel, widths, 0, NULL, 0);
    canvas_bar(panel->canvas,
               (Rect){inside.x - 1, inside.y + 1 + cursor - *first, inside.width + 2, 1});
    for (int i = 0; i < shown; i++) {
        const size_t row = g_array_index(order, size_t, *first + i);
        write_row(panel, widths, i + 1, &listing->cells[row * listing->column_count], skipped);
    }
    panel_note(panel, INK_FAINT, "%d of %d · %s", cursor + 1, all, listing->title);
    if (!canvas_is_picture(panel->canvas)) {
        Writer footer = writer_in(panel->canvas, inside, inside.height);
        writer_put(&footer, INK_FAINT, " Up, Down move · Left, Right sort · Enter opens ");
    }
}

static char *pointer(const Panel *panel, PointerAction action, Point at) {
    const Listing *listing = listing_of(panel);
    const Rect rows = panel->chart.plot;
    if (!listing) {
        return NULL;
    }
    if (action != POINTER_CLICK || (int)at.y != rows.y - 1) {
        return table_pointer(panel, action, at, listing_cursor(listing, &panel->scene->view));
    }
    g_autofree int *widths = column_widths(listing, panel_inside(panel).width);
    int right = rows.x;
    for (size_t column = 0; column < listing->column_count; column++) {
        right += widths[column] + GAP;
        if (at.x < right) {
            return g_strdup_printf("view sort %zu", column + 1);
        }
    }
    return NULL;
}

static char *arrow(const Panel *panel, ArrowKey key) {
    return listing_of(panel) ? table_arrow(key) : NULL;
}

const PanelType survey_panel = {
    .name = "survey",
    .title = "survey",
    .help = "the last `survey` as a table whose rows open",
    .draw = draw,
    .pointer = pointer,
    .arrow = arrow,
};
