#include "shell/session/racers.h"

#include "base/number.h"
#include "run/online.h"
#include "shell/report/result.h"
#include "shell/session/task.h"

#include <math.h>

enum { MOST_GHOSTS = MOST_RUNS };

Racers racers_all(Session *session) {
    return session->racer_count ? (Racers){session->racers, session->racer_count}
                                : (Racers){&session->solo, 1};
}

Racers racers_addressed(Session *session) {
    const size_t number = session_script(session)->racer;
    return number && number <= session->racer_count ? (Racers){&session->racers[number - 1], 1}
                                                    : racers_all(session);
}

const Settings *racer_settings(const Racer *racer) {
    return racer->run ? run_settings(racer->run) : &racer->next_settings;
}

// A saved script has one `model` line, so racers and the changes of a run share one set of starts.
static const double *shared_anchor(Session *session, Racers others) {
    const Racers all = racers_all(session);
    const Problem *first = racers_furthest_step(all) > 0 ? all.at->problem
                           : others.count                ? others.at->problem
                                                         : NULL;
    return first ? first->anchor : NULL;
}

bool racer_prepare_problem(Session *session, Racer *racer, Racers others, GError **error) {
    if (!task_is_ready(session, racer, error)) {
        return false;
    }
    Problem *known = racer->problem || others.count == 0 ? racer->problem : others.at->problem;
    for (size_t i = 0; i < others.count; i++) {
        const Racer *other = &others.at[i];
        if (other->problem && other->design == racer->design && other->loss == racer->loss &&
            !(settings_difference(racer_settings(other), racer_settings(racer)) & PROBLEM_KEYS)) {
            known = other->problem;
        }
    }
    const Task task = session->surface
                          ? (Task){.surface = session->surface}
                          : (Task){.design = racer->design,
                                   .loss = racer->loss,
                                   .anchor = shared_anchor(session, others),
                                   .spreads = racer->problem ? racer->problem->task.spreads : NULL};
    Problem *problem =
        settings_problem(racer_settings(racer), &task, known, session_job(session), error);
    if (!problem) {
        return false;
    }
    g_clear_pointer(&racer->problem, problem_unref);
    racer->problem = problem;
    session_note_once(session, task.design ? task.design->notes : NULL);
    session_note_once(session, problem->notes);
    session_note_once(session, problem_known_reference(problem)->notes);
    return true;
}

double *racers_shared_start(Racers racers) {
    SettingMask contested = 0;
    for (size_t i = 1; i < racers.count; i++) {
        contested |= settings_difference(racer_settings(racers.at), racer_settings(&racers.at[i]));
    }
    if (!(contested & SETTING_BIT(SETTING_SCALE))) {
        return NULL;
    }
    const Problem *first = racers.at->problem;
    double *start = g_new(double, first->coefficient_count);
    problem_to_coefficients(first, first->start, start);
    return start;
}

bool racers_prepare(Session *session, GError **error) {
    const Racers all = racers_all(session);
    for (size_t i = 0; i < all.count; i++) {
        Racer *racer = &all.at[i];
        if (racer->run) {
            continue;
        }
        if (!racer_prepare_problem(session, racer, (Racers){all.at, i}, error)) {
            return false;
        }
        if (i == 0 && !session->start_chosen) {
            g_free(session->start);
            session->start = racers_shared_start(all);
        }
        racer->run = run_new(racer->problem, racer_settings(racer), session->start);
    }
    return true;
}

Racer *racers_leader(Racers racers) {
    Racer *leader = racers.at;
    for (size_t i = 1; i < racers.count; i++) {
        if (racer_is_ahead(run_status(racers.at[i].run), run_status(leader->run))) {
            leader = &racers.at[i];
        }
    }
    return leader;
}

uint64_t racers_furthest_step(Racers racers) {
    uint64_t furthest = 0;
    for (size_t i = 0; i < racers.count; i++) {
        furthest = MAX(furthest, racers.at[i].run ? run_step(racers.at[i].run) : 0);
    }
    return furthest;
}

Run *session_run(Session *session, GError **error) {
    return racers_prepare(session, error) ? racers_leader(racers_addressed(session))->run : NULL;
}

Run *session_sound_run(Session *session, GError **error) {
    Run *run = session_run(session, error);
    if (run && run_status(run).state == RUN_DIVERGED) {
        (void)fail(error, "the run has diverged, so its coefficients mean nothing; "
                          "`why` says what to change, and `back good` returns to before it");
        return NULL;
    }
    return run;
}

static const double *solution_in_place_of_run(Session *session) {
    const Racer *leader = racers_leader(racers_addressed(session));
    return run_step(leader->run) == 0 ? leader->solution : NULL;
}

double *session_fitted_coefficients(Session *session, const Run *run) {
    const double *solution = solution_in_place_of_run(session);
    const size_t size = run_problem(run)->coefficient_count * sizeof *solution;
    return solution ? g_memdup2(solution, size) : run_coefficients(run);
}

void racers_note_fit(Session *session) {
    if (solution_in_place_of_run(session)) {
        session_note(session,
                     "the run is still at its start, so the coefficients are those of `solve`");
    } else {
        racers_note_source(session);
    }
}

void racers_note_source(Session *session) {
    const Racers racers = racers_addressed(session);
    if (racers_furthest_step(racers) == 0 && !session->start_chosen) {
        session_note(session, "the run is still at its start; `run` fits the coefficients, "
                              "and `start best` takes those of `solve`");
    } else if (racers.count > 1) {
        const Racer *leader = racers_leader(racers);
        g_autofree char *label = racer_label(session, leader);
        session_note(session, "this is the leader, racer %td (%s); put `racer K` first for another",
                     leader - racers.at + 1, label);
    }
}

void racers_confirm_written(Session *session, const char *path) {
    if (activity_is_moving(session)) {
        session_confirm(session, "wrote %s at step %s; the run is still moving", path,
                        number_count(racers_furthest_step(racers_all(session))).text);
    } else {
        session_confirm(session, "wrote %s", path);
    }
}

double *run_coefficients(const Run *run) {
    const Problem *problem = run_problem(run);
    double *coefficients = g_new(double, problem->coefficient_count);
    problem_to_coefficients(problem, run_theta(run), coefficients);
    return coefficients;
}

bool racers_can_repeat(Session *session, GError **error) {
    return !session->solo.run || !run_is_online(session->solo.run) ||
           fail(error, "a stream's rows are not kept; `stream` or `load` a file to go on");
}

bool racers_have_ended(Session *session) {
    const Racers all = racers_all(session);
    for (size_t i = 0; i < all.count; i++) {
        if (!all.at[i].run || !run_state_is_end(run_status(all.at[i].run).state)) {
            return false;
        }
    }
    return true;
}

bool racers_should_restart(Session *session) {
    return session_has_screen(session) && session_script(session)->typed &&
           racers_can_repeat(session, NULL) && !activity_is_moving(session) &&
           racers_have_ended(session);
}

char *racer_label(Session *session, const Racer *racer) {
    if (racer->name) {
        return g_strdup(racer->name);
    }
    const Racers all = racers_all(session);
    SettingMask contested = 0;
    bool loss_is_contested = false, has_twin = false;
    for (const Racer *other = all.at; other < all.at + all.count; other++) {
        const SettingMask differs =
            settings_difference(racer_settings(other), racer_settings(racer));
        const bool same_loss = g_str_equal(other->loss->text, racer->loss->text);
        contested |= differs;
        loss_is_contested |= !same_loss;
        has_twin |= other != racer && !differs && same_loss;
    }
    contested &= settings_difference(racer_settings(&session->solo), racer_settings(racer));
    GString *label = g_string_new(settings_optimizer(racer_settings(racer))->name);
    for (SettingKey key = SETTING_LR; key < SETTING_COUNT; key++) {
        if (contested & SETTING_BIT(key)) {
            g_autofree char *value = settings_text(racer_settings(racer), key);
            double number = 0;
            const bool rounded = !setting_table[key].whole && number_parse(value, &number);
            g_string_append_printf(label, " %s=%s", setting_table[key].name,
                                   rounded ? number_brief(number, 4).text : value);
        }
    }
    if (loss_is_contested) {
        g_string_append_printf(label, " %s", racer->loss->text);
    }
    if (has_twin) {
        g_string_append_printf(label, " #%td", racer - all.at + 1);
    }
    return g_string_free(label, FALSE);
}

Racer racer_copy(const Racer *racer) {
    return (Racer){
        .next_settings = *racer_settings(racer),
        .loss = loss_ref(racer->loss),
        .design = racer->design ? design_ref(racer->design) : NULL,
        .problem = racer->problem ? problem_ref(racer->problem) : NULL,
    };
}

void racer_clear(Racer *racer) {
    g_clear_pointer(&racer->run, run_free);
    g_clear_pointer(&racer->problem, problem_unref);
    g_clear_pointer(&racer->design, design_unref);
    g_clear_pointer(&racer->loss, loss_unref);
    g_clear_pointer(&racer->solution, g_free);
    g_clear_pointer(&racer->name, g_free);
}

void racer_follow_run(Racer *racer) {
    Run *run = g_steal_pointer(&racer->run);
    Problem *problem = run_problem(run);
    const Racer followed = racer_copy(&(Racer){
        .loss = problem->task.design ? problem->task.loss : racer->loss,
        .design = problem->task.design,
        .problem = problem,
    });
    racer_clear(racer);
    *racer = followed;
    racer->run = run;
}

void racers_leave_ghosts(Session *session) {
    const Racers all = racers_all(session);
    for (size_t i = 0; i < all.count && !session->path_is_ghost; i++) {
        if (all.at[i].run && run_step(all.at[i].run) > 0) {
            g_ptr_array_add(session->ghosts, ghost_new(all.at[i].run));
        }
    }
    if (session->ghosts->len > MOST_GHOSTS) {
        g_ptr_array_remove_range(session->ghosts, 0, session->ghosts->len - MOST_GHOSTS);
    }
    session->path_is_ghost = true;
}

void racers_reset(Session *session) {
    racers_leave_ghosts(session);
    const Racers all = racers_all(session);
    for (size_t i = 0; i < all.count; i++) {
        all.at[i].next_settings = *racer_settings(&all.at[i]);
        g_clear_pointer(&all.at[i].run, run_free);
        g_clear_pointer(&all.at[i].solution, g_free);
        all.at[i].stopped = false;
    }
    if (!session->start_chosen) {
        g_clear_pointer(&session->start, g_free);
    }
    g_array_set_size(session->race_log, 0);
    session->ending = STATUS_FINE;
    session->pace.watched = 0;
}

void racers_end_race(Session *session) {
    while (session->racer_count > 0) {
        racer_clear(&session->racers[--session->racer_count]);
    }
}
