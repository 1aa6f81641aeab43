// The cost as a solid that turns, with the paths lying on it.

#include "plot/panels/panel.h"
#include "plot/surface/paths.h"

static const double DEGREES_A_SECOND = 12;

enum { SMALLEST_MESH = 40, LARGEST_MESH = 256, MOST_PIECES = 24 };

typedef struct {
    const Solid *solid;
    Box box;
} Ground;

static Point on_ground(const Ground *ground, Point at, bool *hidden) {
    return solid_place(ground->solid, 2 * range_share(ground->box.x, at.x) - 1,
                       2 * range_share(ground->box.y, at.y) - 1, hidden);
}

static Point place(const PathStyle *style, Point on_plane, G_GNUC_UNUSED double loss) {
    return on_ground(style->data, on_plane, NULL);
}

// A step follows the ground, and is dashed where it goes behind a hill.
static void join(const PathStyle *style, Pen *pen, Point from, Point to) {
    const Ground *ground = style->data;
    const double length = fabs(to.x - from.x) / range_size(ground->box.x) +
                          fabs(to.y - from.y) / range_size(ground->box.y);
    const int pieces = length < 1 ? (int)(length * MOST_PIECES) + 1 : MOST_PIECES;
    for (int i = 1; i <= pieces; i++) {
        const double share = (double)i / pieces;
        bool hidden = false;
        const Point at = on_ground(
            ground, (Point){from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)},
            &hidden);
        const Stroke stroke = hidden                  ? STROKE_DASHED
                              : pen->ink == INK_GHOST ? STROKE_THIN
                                                      : STROKE_PATH;
        if (stroke != pen->stroke) {
            pen_finish(pen);
            pen->stroke = stroke;
        }
        pen_to(pen, at);
    }
}

static double turn_now(Panel *panel) {
    PanelMemory *memory = panel->memory;
    if (panel->scene->view.spin) {
        // After a long gap the panel was out of sight, and takes up where it was.
        const double passed = panel->seconds - memory->spun_at;
        memory->spun += passed > 0 && passed < 1 ? passed * DEGREES_A_SECOND : 0;
        panel->moving = true;
    }
    memory->spun_at = panel->seconds;
    return fmod(panel->scene->view.turn + memory->spun, 360);
}

// The quarter turns that put the start on a far wall, from where its path is in full view.
static double turn_to_face(const Landscape *landscape, const double *start) {
    const Point at = plane_project(&landscape->plane, start);
    const double bearing =
        atan2(range_share(landscape->box.x, at.x) - 0.5, range_share(landscape->box.y, at.y) - 0.5);
    return 90 * round((bearing * 180 / G_PI - view_default().turn) / 90);
}

static Point on_floor(const Camera *camera, double u, double v) {
    double depth = 0;
    return camera_project(camera, (Place){u, v, 0}, &depth);
}

static void draw_floor(const Panel *panel, const Camera *camera) {
    Pen pen = pen_new(panel->canvas, INK_FRAME, STROKE_THIN);
    for (int corner = 0; corner <= 4; corner++) {
        pen_to(&pen, on_floor(camera, corner % 4 < 2 ? -1 : 1, (corner + 1) % 4 < 2 ? -1 : 1));
    }
    pen_finish(&pen);
}

// Each axis is named outside whichever of its two edges is nearer, or as near that as fits.
static void name_axes(const Panel *panel, const Camera *camera, const Plane *plane) {
    const Rect inside = panel_inside(panel);
    const Point places[2] = {on_floor(camera, 0, camera->turn_cos > 0 ? -1.12 : 1.12),
                             on_floor(camera, camera->turn_sin > 0 ? -1.12 : 1.12, 0)};
    for (int i = 0; i < 2 && plane->axes[0] != VIEW_UNSET; i++) {
        const Problem *problem = plane->problem;
        const char *name = problem_label(problem, problem->coefficient_of[plane->axes[i]]);
        const double width =
            fmin(canvas_text_width(panel->canvas, name, INK_FAINT), inside.width / 2.0);
        const double x = places[i].x - (places[i].x < camera->centre.x ? width : 0);
        const Point at = {CLAMP(x, inside.x, inside.x + inside.width - width),
                          CLAMP(places[i].y, inside.y + 0.5, inside.y + inside.height - 0.5)};
        canvas_text(panel->canvas, at, ALIGN_LEFT, width, INK_FAINT, name);
    }
}

static void draw(Panel *panel) {
    const Scene *scene = panel->scene;
    if (scene->problem->dimension < 2) {
        panel_message(panel, "A solid needs two parameters; `view surface` shows one.");
        return;
    }
    const Rect area = rect_inset(panel->frame, 1, 1);

    const int pixels = MIN(area.width / 2, area.height * 2) * panel->canvas->pixels_across;
    const int side = CLAMP(pixels, SMALLEST_MESH, LARGEST_MESH);
    Landscape *landscape = &panel->memory->solid;
    const bool is_new = landscape->plane.problem != scene->problem;
    landscape_update(landscape, scene, SOLID_ASPECT, side, side, panel->deadline);
    if (is_new) {
        panel->memory->spun = turn_to_face(landscape, scene->tracks[0].thetas);
    }
    const double turn = turn_now(panel);
    panel->moving |= !landscape->whole;
    g_autofree char *plane = plane_description(&landscape->plane);
    const bool named = landscape->plane.axes[0] != VIEW_UNSET;
    panel_note(panel, INK_FAINT, "%s",
               !named                            ? plane
               : plane_is_scaled(scene->problem) ? "scaled"
                                                 : "");
    const Relief *relief = &landscape->relief;
    if (!relief->losses) {
        return;
    }
    panel->canvas->clip = area;
    panel_loss_key(panel, landscape);
    g_auto(Solid) solid = solid_new(relief, panel->canvas, area, turn, scene->view.tilt);
    panel->memory->camera = solid.camera;
    draw_floor(panel, &solid.camera);
    canvas_image(panel->canvas, area, solid.pixels);
    name_axes(panel, &solid.camera, &landscape->plane);
    paths_draw(&(PathStyle){panel->canvas, place, join, &(Ground){&solid, landscape->box}},
               &landscape->plane, scene);
}

static char *pointer(const Panel *panel, PointerAction action, Point at) {
    const Landscape *landscape = &panel->memory->solid;
    Place picked;
    if (action != POINTER_CLICK) {
        return wheel_zoom_command(action);
    }
    if (landscape->plane.problem != panel->scene->problem || !landscape->relief.losses ||
        !solid_pick(&landscape->relief, &panel->memory->camera, at, &picked)) {
        return NULL;
    }
    return plane_start_command(&landscape->plane,
                               (Point){range_at(landscape->box.x, (picked.u + 1) / 2),
                                       range_at(landscape->box.y, (picked.v + 1) / 2)});
}

// Up and down are left to the prompt's history until the solid has been stopped.
static char *arrow(const Panel *panel, ArrowKey key) {
    const bool sideways = key == ARROW_LEFT || key == ARROW_RIGHT;
    if (key == ARROW_ENTER || (!sideways && (!panel->alone || panel->scene->view.spin))) {
        return NULL;
    }
    return g_strdup_printf("view turn %s", arrow_name(key));
}

const PanelType solid_panel = {
    .name = "3d",
    .title = "cost in 3D",
    .help = "the cost as a solid that turns, with the path on it",
    .needs_run = true,
    .draw = draw,
    .pointer = pointer,
    .arrow = arrow,
};
