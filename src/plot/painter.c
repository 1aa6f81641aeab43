#include "plot/painter.h"

#include "plot/canvas/cell_canvas.h"
#include "plot/panels/arrangement.h"
#include "plot/panels/bars.h"
#include "plot/panels/panel.h"

enum { LEAST_COLUMNS = 24, LEAST_ROWS = 7, WAIT_MICROSECONDS = 6000 };

struct Painter {
    PanelMemory memory;
    Scene *scene; // of the last frame, as are the panels
    Panel panels[PANEL_COUNT];
    int panel_count;
};

Painter *painter_new(void) {
    return g_new0(Painter, 1);
}

void painter_free(Painter *painter) {
    if (painter) {
        landscape_clear(&painter->memory.flat);
        landscape_clear(&painter->memory.solid);
        shown_rows_clear(&painter->memory.rows);
        fit_table_clear(&painter->memory.fits);
        scene_unref(painter->scene);
        g_free(painter);
    }
}

// Lets go of a problem that is no longer shown, and of the table behind it.
static void forget_other_problems(PanelMemory *memory, const Problem *problem) {
    Landscape *landscapes[] = {&memory->flat, &memory->solid};
    for (size_t i = 0; i < G_N_ELEMENTS(landscapes); i++) {
        if (landscapes[i]->plane.problem != problem) {
            landscape_forget(landscapes[i]);
        }
    }
    if (memory->rows.problem != problem) {
        shown_rows_clear(&memory->rows);
    }
}

static bool paint(Painter *painter, Scene *scene, Canvas *canvas, double seconds,
                  Deadline deadline) {
    Scene *before = painter->scene;
    painter->scene = scene_ref(scene);
    scene_unref(before);
    forget_other_problems(&painter->memory, scene->problem);
    painter->panel_count = 0;
    const Rect whole = canvas->whole;
    if (whole.width < LEAST_COLUMNS || whole.height < LEAST_ROWS) {
        canvas_paragraph(canvas, whole, 0, ALIGN_LEFT, INK_FAINT,
                         "Too small to draw in: enlarge the window.");
        return false;
    }
    const Arrangement arrangement = arrangement_of(scene, whole);
    bars_draw_title(canvas, arrangement.title, scene, arrangement.only_fits);
    if (arrangement.count == 0) {
        bars_draw_welcome(canvas, rect_inset(whole, 0, 1), scene);
    }
    bool moving = false;
    for (int i = 0; i < arrangement.count; i++) {
        Panel *panel = &painter->panels[painter->panel_count];
        *panel = (Panel){.kind = arrangement.kinds[i],
                         .frame = arrangement.frames[i],
                         .alone = arrangement.count == 1,
                         .scene = scene,
                         .memory = &painter->memory,
                         .canvas = canvas,
                         .deadline = deadline,
                         .seconds = seconds};
        painter->panel_count += panel_draw(panel);
        moving |= panel->moving;
    }
    if (arrangement.status.height > 0) {
        bars_draw_status(canvas, arrangement.status, scene, arrangement.has_standings);
    }
    return moving;
}

bool painter_draw(Painter *painter, Scene *scene, CellGrid *grid, double seconds) {
    g_autoptr(Canvas) canvas = cell_canvas_new(grid, scene->view.braille);
    return paint(painter, scene, canvas, seconds,
                 (Deadline){.time = g_get_monotonic_time() + WAIT_MICROSECONDS});
}

void painter_draw_whole(Painter *painter, Scene *scene, Canvas *canvas, double seconds,
                        const Job *job) {
    paint(painter, scene, canvas, seconds, (Deadline){.job = job});
}

char *painter_pointer_command(const Painter *painter, PointerAction action, int column, int row) {
    const Point at = {column + 0.5, row + 0.5};
    for (const Panel *panel = painter->panels; panel < painter->panels + painter->panel_count;
         panel++) {
        if (rect_holds(panel->frame, at) && panel_types[panel->kind]->pointer) {
            return panel_types[panel->kind]->pointer(panel, action, at);
        }
    }
    return NULL;
}

// The first panel that has a use for the key takes it.
char *painter_arrow_command(const Painter *painter, ArrowKey key) {
    char *command = NULL;
    for (int i = 0; !command && i < painter->panel_count; i++) {
        const PanelType *type = panel_types[painter->panels[i].kind];
        command = type->arrow ? type->arrow(&painter->panels[i], key) : NULL;
    }
    return command;
}
