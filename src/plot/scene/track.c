#include "plot/scene/track.h"

#include "base/number.h"
#include "run/online.h"

#include <math.h>
#include <string.h>

enum {
    MOST_VALUES = 1 << 16,     // of theta, in one track
    MOST_CONVERSION = 1 << 20, // multiplications, to bring one track to other coordinates
    FEWEST_SAMPLES = 48,
    MOST_LABELS = 24, // older marks keep their line but lose their words
};

// A sample is astray when it is this many times as far above the best as the start was.
static const double ASTRAY = 12;

struct Ghost {
    Track track;
};

static bool same_coefficients(const Problem *a, const Problem *b) {
    bool same = a->coefficient_count == b->coefficient_count;
    for (size_t i = 0; same && i < a->coefficient_count; i++) {
        same = strcmp(a->names[i], b->names[i]) == 0;
    }
    return same;
}

static size_t sample_budget(const Problem *from, const Problem *to) {
    const size_t width = MAX(from->coefficient_count, 1);
    return MAX(from == to ? MOST_VALUES / width : MOST_CONVERSION / (width * width),
               FEWEST_SAMPLES);
}

static void append(Track *track, const Sample *sample, const double *theta, const Problem *frame) {
    double *copy = track->thetas + track->count * track->dimension;
    if (track->problem == frame) {
        for (size_t i = 0; i < track->dimension; i++) {
            copy[i] = theta[i];
        }
    } else {
        g_autofree double *coefficients = g_new(double, frame->coefficient_count);
        problem_to_coefficients(track->problem, theta, coefficients);
        problem_to_theta(frame, coefficients, copy);
    }
    track->samples[track->count++] = *sample;
    track->whole_count = track->count;
}

// Keeps the first samples, the last, and evenly spaced ones between. The spacing is odd so that
// a zigzag stays one, and it changes seldom so that the picture holds still.
static Track copy_path(Problem *problem, const History *path, const Problem *frame) {
    const size_t budget = sample_budget(problem, frame), opening = budget / 3;
    size_t stride = 1;
    while (path->count > opening + (budget - opening) * stride) {
        stride *= 3;
    }
    const size_t room = MIN(path->count, budget) + 3;
    Track track = {.problem = problem_ref(problem), .dimension = frame->dimension};
    track.samples = g_new(Sample, room);
    track.thetas = g_new(double, (room * frame->dimension + 1));
    double lowest = INFINITY, highest = -INFINITY;
    for (size_t i = 0; i < path->count; i++) {
        Sample sample = path->samples[i];
        sample.lowest = lowest = MIN(lowest, sample.lowest);
        sample.highest = highest = MAX(highest, sample.highest);
        if (stride == 1 || i < opening || i % stride == 0 || i + 1 == path->count) {
            append(&track, &sample, path->thetas + i * path->dimension, frame);
            lowest = INFINITY;
            highest = -INFINITY;
        }
    }
    return track;
}

static void append_present(Track *track, const Run *run, const Problem *frame) {
    const RunStatus *now = &track->status;
    if (track->count == 0 ||
        (isfinite(now->loss) && now->step > track->samples[track->count - 1].step)) {
        const Sample sample = {.step = now->step,
                               .epoch = now->epoch,
                               .rate = now->rate,
                               .loss = now->loss,
                               .holdout_loss = now->holdout_loss,
                               .lowest = now->loss,
                               .highest = now->loss};
        append(track, &sample, run_theta(run), frame);
    }
}

static void describe_change(Mark *mark, const RunChange *change, const RunChange *before) {
    g_autoptr(GString) words = g_string_new(NULL);
    const Optimizer *optimizer = settings_optimizer(&change->settings);
    if (optimizer != settings_optimizer(&before->settings)) {
        g_string_append_printf(words, " %s", optimizer->name);
    }
    const SettingMask changed = settings_difference(&change->settings, &before->settings);
    if (((changed | change->touched) & SETTING_BIT(SETTING_LR)) && isfinite(change->rate)) {
        g_string_append_printf(words, " lr=%s", number_brief(change->rate, 3).text);
    }
    settings_append(words, &change->settings,
                    changed & ~(SETTING_BIT(SETTING_OPTIMIZER) | SETTING_BIT(SETTING_LR)));
    const Loss *loss = change->problem->task.loss;
    if (loss && loss != before->problem->task.loss) {
        g_string_append_printf(words, " %s loss", loss->kind ? loss->kind->name : "typed");
    }
    g_strlcpy(mark->label, g_strchug(words->str), sizeof mark->label);
}

// An optimizer has its own ink, unless the one before it had the same.
static Ink ink_of_mark(const Mark *mark, const Mark *before) {
    const Optimizer *optimizer = settings_optimizer(&mark->settings);
    if (before && optimizer == settings_optimizer(&before->settings)) {
        return before->ink;
    }
    const size_t place = (size_t)(optimizer - optimizers), choice = place + place / RUN_INK_COUNT;
    return ink_of_run(choice + (before && before->ink == ink_of_run(choice)));
}

// What `lr auto` changes by itself leaves no mark.
static void copy_marks(Track *track, const Run *run) {
    const size_t changes = run_change_count(run);
    size_t count = 1;
    for (size_t i = 1; i < changes; i++) {
        count += !run_change_at(run, i)->automatic;
    }
    track->marks = g_new(Mark, count);
    for (size_t i = 0; i < changes; i++) {
        const RunChange *change = run_change_at(run, i);
        if (i == 0 || !change->automatic) {
            Mark *mark = &track->marks[track->mark_count++];
            *mark = (Mark){.step = change->step, .settings = change->settings};
            mark->ink = ink_of_mark(mark, i > 0 ? mark - 1 : NULL);
            if (i > 0 && track->mark_count + MOST_LABELS > count) {
                describe_change(mark, change, run_change_at(run, i - 1));
            }
        }
    }
}

Track track_of_run(const Run *run, RunStatus status, const Problem *frame, const char *label) {
    Track track = copy_path(run_problem(run), run_history(run), frame);
    track.settings = *run_settings(run);
    track.status = status;
    track.streams = run_is_online(run);
    track.rows_seen = track.streams ? online_rows(run) : frame->rows + frame->holdout_rows;
    track.label = g_strdup(label ? label : settings_optimizer(&track.settings)->name);
    append_present(&track, run, frame);
    copy_marks(&track, run);
    return track;
}

bool track_of_ghost(const Ghost *ghost, const Problem *frame, Track *track) {
    const Track *kept = &ghost->track;
    if (kept->count < 2 || !same_coefficients(kept->problem, frame)) {
        return false;
    }
    const History path = {.count = kept->count,
                          .dimension = kept->dimension,
                          .samples = kept->samples,
                          .thetas = kept->thetas};
    *track = copy_path(kept->problem, &path, frame);
    return true;
}

void track_clear(Track *track) {
    problem_unref(track->problem);
    g_free(track->label);
    g_free(track->samples);
    g_free(track->thetas);
    g_free(track->marks);
}

void track_set_ink(Track *track, Ink ink) {
    for (size_t i = 0; i < track->mark_count; i++) {
        track->marks[i].ink = ink;
    }
}

Ink track_ink_at(const Track *track, uint64_t step) {
    if (track->mark_count == 0) {
        return INK_GHOST;
    }
    size_t low = 0, high = track->mark_count;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(track->marks[middle].step < step ? &low : &high) = middle;
    }
    return track->marks[low].ink;
}

size_t track_sample_at(const Track *track, double step) {
    size_t low = 0, high = track->count;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *((double)track->samples[middle].step <= step ? &low : &high) = middle;
    }
    return low;
}

bool sample_is_astray(const Track *track, size_t sample) {
    const double first = track->samples[0].loss, best = problem_best(track->problem);
    const double height = isfinite(best) ? first - best : fabs(first);
    const double reach =
        ASTRAY * MAX(height, 0.01 * fabs(problem_known_reference(track->problem)->baseline));
    return sample > 0 && !(fabs(track->samples[sample].loss - first) <= reach);
}

const double *track_last_good(const Track *track) {
    size_t sample = track->count - 1;
    if (track->status.state == RUN_DIVERGED) {
        for (size_t i = 0; i < track->count; i++) {
            sample = track->samples[i].loss < track->samples[sample].loss ? i : sample;
        }
    }
    return track_theta(track, sample);
}

Ghost *ghost_new(const Run *run) {
    Ghost *ghost = g_atomic_rc_box_new0(Ghost);
    ghost->track = copy_path(run_problem(run), run_history(run), run_problem(run));
    return ghost;
}

static void clear_ghost(void *data) {
    track_clear(&((Ghost *)data)->track);
}

void ghost_unref(Ghost *ghost) {
    if (ghost) {
        g_atomic_rc_box_release_full(ghost, clear_ghost);
    }
}
