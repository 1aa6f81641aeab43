// A table that scrolls and sorts.
#include "base/number.h"
#include "plot/panel.h"

enum { GAP = 2, NARROWEST = 7, MOST_SUMMARY_ROWS = 3 };

static const Listing *listing_of(const Panel *panel) {
    const Listing *listing = panel->scene->listing;
    return listing && listing->row_count * listing->column_count > 0 ? listing : NULL;
}

static int length_of(const char *text) {
    int length = 0;
    for (const char *at = text; at && *at; at++) {
        length += (*at & 0xc0) != 0x80;
    }
    return length;
}

// The widest columns give way until all fit.
static int *column_widths(const Listing *listing, int room) {
    int *widths = g_new0(int, listing->column_count), total = -GAP;
    for (size_t column = 0; column < listing->column_count; column++) {
        widths[column] = length_of(listing->headings[column]) + 1;
        for (size_t row = 0; row < listing->row_count; row++) {
            const int length = length_of(listing->cells[row * listing->column_count + column]);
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
static void write_row(const Panel *panel, const int *widths, int row, char *const *cells) {
    const Listing *listing = panel->scene->listing;
    const View *view = &panel->scene->view;
    Writer writer = writer_in(panel->canvas, panel_inside(panel), row);
    const double end = writer.end;
    for (size_t column = 0; column < listing->column_count; column++) {
        const double left = writer.at.x;
        writer.end = MIN(left + widths[column], end);
        if (cells) {
            writer_put(&writer, ink_of_cell(cells[column]), "%s",
                       cells[column] ? cells[column] : "");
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
    const int needed =
        (int)ceil(canvas_text_width(panel->canvas, line, INK_TEXT) * 1.1 / inside.width);
    const int rows = MIN(needed, MIN(MOST_SUMMARY_ROWS, inside.height / 4));
    canvas_paragraph(panel->canvas, inside, inside.height - rows, ALIGN_LEFT, INK_ACCENT, line);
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
    const int shown = MIN(inside.height - 1 - write_summary(panel, listing->summary), all);
    const int cursor = (int)listing_cursor(listing, &panel->scene->view);
    int *first = &panel->memory->first_row;
    *first = MIN(CLAMP(*first, cursor - shown + 1, cursor), all - shown);
    panel->chart.plot = (Rect){inside.x - 1, inside.y + 1, inside.width + 2, shown};

    g_autoptr(GArray) order = listing_order(listing, &panel->scene->view);
    g_autofree int *widths = column_widths(listing, inside.width);
    write_row(panel, widths, 0, NULL);
    canvas_bar(panel->canvas,
               (Rect){inside.x - 1, inside.y + 1 + cursor - *first, inside.width + 2, 1});
    for (int i = 0; i < shown; i++) {
        const size_t row = g_array_index(order, size_t, *first + i);
        write_row(panel, widths, i + 1, &listing->cells[row * listing->column_count]);
    }
    panel_note(panel, INK_FAINT, "%d of %d · %s", cursor + 1, all, listing->title);
    Writer footer = writer_in(panel->canvas, inside, inside.height);
    writer_put(&footer, INK_FAINT, " ↑ ↓ move · ← → sort · Enter opens ");
}

static char *pointer(const Panel *panel, PointerAction action, Point at) {
    const Listing *listing = listing_of(panel);
    const Rect rows = panel->chart.plot;
    if (!listing) {
        return NULL;
    }
    if (action != POINTER_CLICK) {
        return g_strdup(action == POINTER_WHEEL_UP ? "view row up" : "view row down");
    }
    if (rect_holds(rows, at)) {
        const int row = panel->memory->first_row + (int)at.y - rows.y;
        const bool again = (size_t)row == listing_cursor(listing, &panel->scene->view);
        return again ? g_strdup("view open row") : g_strdup_printf("view row %d", row + 1);
    }
    g_autofree int *widths = column_widths(listing, panel_inside(panel).width);
    int right = rows.x;
    for (size_t column = 0; (int)at.y == rows.y - 1 && column < listing->column_count; column++) {
        right += widths[column] + GAP;
        if (at.x < right) {
            return g_strdup_printf("view sort %zu", column + 1);
        }
    }
    return NULL;
}

static char *arrow(const Panel *panel, ArrowKey key) {
    if (!listing_of(panel)) {
        return NULL;
    }
    const bool sideways = key == ARROW_LEFT || key == ARROW_RIGHT;
    return key == ARROW_ENTER
               ? g_strdup("view open row")
               : g_strdup_printf("view %s %s", sideways ? "sort" : "row", arrow_name(key));
}

const PanelType survey_panel = {
    .name = "survey",
    .title = "survey",
    .help = "the last `survey` as a table whose rows open",
    .draw = draw,
    .pointer = pointer,
    .arrow = arrow,
};
