#include "plot/panels/bars.h"

#include "base/number.h"

#include <string.h>

// The state of a race is that of its least finished runner.
static RunState state_of(const Scene *scene) {
    static const int urgency[] = {
        [RUN_PAUSED] = 6,  [RUN_RUNNING] = 6,    [RUN_READY] = 5,     [RUN_UNFINISHED] = 4,
        [RUN_STALLED] = 3, [RUN_DEGENERATE] = 3, [RUN_CONVERGED] = 2, [RUN_DIVERGED] = 1};
    RunState state = RUN_DIVERGED;
    for (size_t i = 0; i < scene->track_count; i++) {
        const RunState own = scene->tracks[i].status.state;
        state = urgency[own] > urgency[state] ? own : state;
    }
    return scene->running && state != RUN_DIVERGED ? RUN_RUNNING : state;
}

// Returns where it begins. The step has a place of its own, so that the word holds still.
static double write_state(Canvas *canvas, Rect area, const Scene *scene) {
    static const struct {
        const char *sign;
        Ink ink;
    } looks[] = {
        [RUN_READY] = {"", INK_TEXT},         [RUN_RUNNING] = {"▶ ", INK_GOOD},
        [RUN_PAUSED] = {"‖ ", INK_WARNING},   [RUN_CONVERGED] = {"✓ ", INK_GOOD},
        [RUN_STALLED] = {"", INK_WARNING},    [RUN_DEGENERATE] = {"", INK_WARNING},
        [RUN_UNFINISHED] = {"", INK_WARNING}, [RUN_DIVERGED] = {"× ", INK_BAD},
    };
    const RunState state = state_of(scene);
    const bool over = scene->race && state >= RUN_CONVERGED && state != RUN_DIVERGED;
    g_autofree char *word =
        g_strconcat(over ? "" : looks[state].sign, over ? "finished" : run_state_name(state), NULL);
    g_autofree char *step = g_strconcat("step ", number_count(scene_last_step(scene)).text, NULL);
    Point at = rect_row(area, 0);
    at.x += area.width - MAX((double)strlen(step), 8);
    canvas_text(canvas, at, ALIGN_LEFT, area.width, INK_TEXT, step);
    at.x -= 2;
    return at.x - canvas_text(canvas, at, ALIGN_RIGHT, area.width,
                              over ? INK_GOOD : looks[state].ink, word);
}

// Returns where they begin.
static double write_counts(Canvas *canvas, Rect area, const Fits *fits) {
    Point at = rect_row(area, 0);
    at.x += area.width + 2;
    for (int state = FIT_STATE_COUNT; state-- > 0;) {
        g_autofree char *text = g_strdup_printf("%s %s", number_count(fits->counts[state]).text,
                                                fit_state_names[state]);
        if (fits->counts[state] > 0) {
            at.x -= 2;
            at.x -= canvas_text(canvas, at, ALIGN_RIGHT, area.width,
                                state == FIT_CONVERGED  ? INK_GOOD
                                : state == FIT_DOUBTFUL ? INK_WARNING
                                                        : INK_BAD,
                                text);
        }
    }
    return at.x;
}

static GPtrArray *fits_parts(const Fits *fits) {
    GPtrArray *parts = g_ptr_array_new_with_free_func(g_free);
    if (fits_are_of_one_file(fits)) {
        g_ptr_array_add(parts, g_path_get_basename(fits_set(fits, 0)->file));
    }
    if (fits->model) {
        g_ptr_array_add(parts, g_strdup(fits->model));
    }
    return parts;
}

static GPtrArray *title_parts(const Scene *scene) {
    GPtrArray *parts = g_ptr_array_new_with_free_func(g_free);
    const Problem *problem = scene->problem;
    const Surface *surface = problem ? problem->task.surface : NULL;
    if (surface) {
        g_ptr_array_add(parts, g_strconcat("surface ", surface->text, NULL));
        if (surface->kind->name) {
            g_ptr_array_add(parts, g_strdup(surface->kind->formula));
        }
        return parts;
    }
    const Table *table = problem ? problem->task.design->table : scene->table;
    if (table) {
        g_autofree char *file = g_path_get_basename(table->path);
        g_ptr_array_add(parts, g_strjoin(": ", file, scene->group, NULL));
        const uint64_t rows = problem ? scene->tracks[0].rows_seen : table->rows;
        g_ptr_array_add(parts,
                        g_strdup_printf("%s row%s", number_count(rows).text, rows == 1 ? "" : "s"));
    }
    if (problem) {
        const Loss *loss = problem->task.loss;
        g_autofree char *scale = settings_text(&scene->tracks[0].settings, SETTING_SCALE);
        g_ptr_array_add(parts, g_strdup(problem->task.design->text));
        if (problem->task.design->conditions) {
            g_ptr_array_add(parts, g_strdup(problem->task.design->conditions));
        }
        g_ptr_array_add(parts, loss->kind ? g_strconcat(loss->kind->name, " loss", NULL)
                                          : g_strconcat("loss ", loss->text, NULL));
        g_ptr_array_add(parts, g_strconcat("scale ", scale, NULL));
    }
    return parts;
}

void bars_draw_title(Canvas *canvas, Rect area, const Scene *scene, bool of_fits) {
    canvas_bar(canvas, area);
    area = rect_inset(area, 1, 0);
    Writer writer = writer_in(canvas, area, 0);
    writer.end = of_fits          ? write_counts(canvas, area, scene->fits) - 2
                 : scene->problem ? write_state(canvas, area, scene) - 2
                                  : writer.end;
    writer_put(&writer, INK_ACCENT, "ravine  ");
    g_autoptr(GPtrArray) parts = of_fits ? fits_parts(scene->fits) : title_parts(scene);
    double wanted = 0;
    for (guint i = 0; i < parts->len; i++) {
        wanted += canvas_text_width(canvas, parts->pdata[i], INK_TEXT) + 3;
    }
    if (wanted - 3 > writer.end - writer.at.x && parts->len > 2) {
        g_ptr_array_remove_index(parts, 1); // the count of rows matters least
    }
    // A long part is cut to leave some room for the rest; a short one is shown whole or not at all.
    const double longest = MAX((writer.end - writer.at.x) * 0.45, 24);
    for (guint i = 0; i < parts->len; i++) {
        const double gap = i ? canvas_text_width(canvas, " · ", INK_FAINT) : 0;
        const double room = writer.end - writer.at.x - gap;
        const double width = canvas_text_width(canvas, parts->pdata[i], INK_TEXT);
        if (width > room && room < 16) {
            break;
        }
        writer_put(&writer, INK_FAINT, "%s", i ? " · " : "");
        writer.at.x +=
            canvas_text(canvas, writer.at, ALIGN_LEFT,
                        i + 1 < parts->len ? MIN(room, longest) : room, INK_TEXT, parts->pdata[i]);
    }
}

void bars_draw_welcome(Canvas *canvas, Rect area, const Scene *scene) {
    static const char *const offers[][2] = {
        {"model y ~ x", "choose what to fit; `data` lists the columns"},
        {"load FILE", "fit a table of your own"},
        {"surface rosenbrock", "descend a classic function"},
        {"lesson", "take a short guided tour"},
        {"help", "see every command"},
    };
    enum { COMMAND_WIDTH = 21, WIDTH = 66 };
    const int first = scene->table ? 0 : 1, count = (int)G_N_ELEMENTS(offers) - first;
    area =
        rect_inset(area, MAX((area.width - WIDTH) / 2, 1), MAX((area.height - count - 2) / 2, 0));
    Writer heading = writer_in(canvas, area, 0);
    writer_put(&heading, INK_STRONG, "Nothing to minimise yet. Type one of these:");
    for (int i = 0; i < count && i + 2 < area.height; i++) {
        Writer writer = writer_in(canvas, area, i + 2);
        writer_put(&writer, INK_ACCENT, "%s", offers[first + i][0]);
        writer.at.x = area.x + COMMAND_WIDTH;
        writer_put(&writer, INK_FAINT, "%s", offers[first + i][1]);
    }
}
