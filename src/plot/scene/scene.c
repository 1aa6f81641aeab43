#include "plot/scene/scene_parts.h"

#include <math.h>

// Rows times parameters up to which a pass over the rows is too quick to slow a run.
static const double QUICK_PASS = 1e5;

// Each racer keeps its optimizer's ink unless another has taken it.
static void share_out_inks(Scene *scene) {
    bool taken[INK_COUNT] = {false};
    for (size_t i = 0; i < scene->track_count; i++) {
        Track *track = &scene->tracks[i];
        Ink ink = track->marks[0].ink;
        while (taken[ink]) {
            ink = ink_of_run(ink - INK_RUN + 1);
        }
        taken[ink] = true;
        track_set_ink(track, ink);
    }
}

static void add_runs(Scene *scene, const SceneSource *source) {
    const Problem *problem = scene->problem = problem_ref(run_problem(source->runs[0]));
    scene->track_count = MIN(source->run_count, MOST_RUNS);
    scene->race = source->run_labels != NULL;
    const bool quick = (double)problem->rows * (double)problem->dimension <= QUICK_PASS;
    for (size_t i = 0; i < scene->track_count; i++) {
        Run *run = source->runs[i];
        scene->tracks[i] =
            track_of_run(run, quick || !scene->running ? run_status(run) : run_glance(run), problem,
                         scene->race ? source->run_labels[i] : NULL);
    }
    if (scene->race) {
        share_out_inks(scene);
    }
    for (guint i = source->ghosts ? source->ghosts->len : 0;
         i > 0 && scene->ghost_count < MOST_GHOSTS; i--) {
        scene->ghost_count += track_of_ghost(source->ghosts->pdata[i - 1], problem,
                                             &scene->ghosts[scene->ghost_count]);
    }
    const Track *leader = scene_leader(scene);
    if (view_names(&scene->view, PANEL_STEP) && (quick || !scene->running) &&
        leader->status.state != RUN_DIVERGED) {
        scene->preview = preview_new(source->runs[leader - scene->tracks]);
    }
}

Scene *scene_new(const SceneSource *source) {
    Scene *scene = g_atomic_rc_box_new0(Scene);
    scene->view = source->view ? *source->view : view_default();
    scene->table = source->table ? table_ref(source->table) : NULL;
    scene->running = source->running;
    scene->heat_map = heat_map_ref(source->heat_map);
    scene->listing = listing_ref(source->listing);
    scene->fits = fits_ref(source->fits);
    scene->group = g_strdup(source->group);
    if (source->run_count > 0) {
        add_runs(scene, source);
    }
    return scene;
}

static void take_back(Track *track, uint64_t step) {
    RunStatus *status = &track->status;
    track->count = track_sample_at(track, (double)step) + 1;
    const Sample *sample = &track->samples[track->count - 1];
    status->state = RUN_PAUSED;
    status->step = sample->step;
    status->epoch = sample->epoch;
    status->rate = sample->rate;
    status->loss = sample->loss;
    status->holdout_loss = sample->holdout_loss;
    status->excess = problem_excess(track->problem, sample->loss);
    if (status->target_step > (double)step) {
        status->target_step = status->target_epoch = NAN;
    }
    while (track->mark_count > 1 && track->marks[track->mark_count - 1].step > step) {
        track->mark_count--;
        status->stable_rate = NAN;
    }
    track->settings = track->marks[track->mark_count - 1].settings;
}

Scene *scene_at_step(Scene *scene, uint64_t step) {
    Scene *earlier = g_atomic_rc_box_dup(sizeof *scene, scene);
    earlier->whole = scene_ref(scene);
    for (size_t i = 0; i < scene->track_count; i++) {
        if (step < scene->tracks[i].status.step) {
            take_back(&earlier->tracks[i], step);
            earlier->running = true;
            earlier->preview = NULL;
        }
    }
    return earlier;
}

Scene *scene_ref(Scene *scene) {
    return g_atomic_rc_box_acquire(scene);
}

static void clear_scene(void *data) {
    Scene *scene = data;
    if (scene->whole) {
        scene_unref(scene->whole);
        return;
    }
    for (size_t i = 0; i < scene->track_count; i++) {
        track_clear(&scene->tracks[i]);
    }
    for (size_t i = 0; i < scene->ghost_count; i++) {
        track_clear(&scene->ghosts[i]);
    }
    g_clear_pointer(&scene->preview, preview_free);
    g_clear_pointer(&scene->problem, problem_unref);
    g_clear_pointer(&scene->table, table_unref);
    heat_map_unref(scene->heat_map);
    listing_unref(scene->listing);
    fits_unref(scene->fits);
    g_free(scene->group);
}

void scene_unref(Scene *scene) {
    if (scene) {
        g_atomic_rc_box_release_full(scene, clear_scene);
    }
}

const Table *scene_table(const Scene *scene) {
    return scene->table;
}

const Problem *scene_problem(const Scene *scene) {
    return scene->problem;
}

const View *scene_view(const Scene *scene) {
    return &scene->view;
}

uint64_t scene_last_step(const Scene *scene) {
    uint64_t step = 0;
    for (size_t i = 0; i < scene->track_count; i++) {
        step = MAX(step, scene->tracks[i].status.step);
    }
    return step;
}

static double distance_to_go(RunStatus status) {
    const double distance = isnan(status.excess) ? status.loss : status.excess;
    return status.state == RUN_DIVERGED || isnan(distance) ? INFINITY : distance;
}

bool racer_is_ahead(RunStatus racer, RunStatus other) {
    return distance_to_go(racer) < distance_to_go(other);
}

const Track *scene_leader(const Scene *scene) {
    const Track *leader = &scene->tracks[0];
    for (size_t i = 1; i < scene->track_count; i++) {
        if (racer_is_ahead(scene->tracks[i].status, leader->status)) {
            leader = &scene->tracks[i];
        }
    }
    return leader;
}
