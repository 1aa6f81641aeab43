// `tune` and `apply`.
#include "base/number.h"
#include "shell/session/change.h"
#include "shell/session/display.h"
#include "shell/session/task.h"
#include "shell/session/tuning.h"
#include "shell/syntax/command.h"
#include "tune/lasting.h"
#include "tune/search_words.h"

#include <math.h>

static void describe_score(GString *text, json_t *trial) {
    trial_describe(text, trial);
    const double steps = result_number(trial, "steps"), epochs = result_number(trial, "epochs");
    if (json_is_true(json_object_get(trial, "lapses"))) {
        g_string_append(text, ": reaches the target, but does not last\n");
        return;
    }
    if (isnan(steps)) {
        g_string_append_printf(text, ": misses the target, at an excess of %s\n",
                               number_brief(result_number(trial, "excess"), 2).text);
        return;
    }
    g_string_append_printf(text, ": on target from step %s", number_count((uint64_t)steps).text);
    if (epochs != steps) {
        g_string_append_printf(text, " (%s passes)", number_brief(epochs, 3).text);
    }
    g_string_append_c(text, '\n');
}

static void describe(GString *text, json_t *result) {
    g_string_append_printf(text, "%s trials, of which %s reach an excess of %s and %s diverge\n",
                           number_count((uint64_t)result_number(result, "trials")).text,
                           number_count((uint64_t)result_number(result, "reached")).text,
                           number_brief(result_number(result, "target"), 3).text,
                           number_count((uint64_t)result_number(result, "diverged")).text);
    const json_t *groups = json_object_get(result, "groups");
    for (size_t i = 0; i < json_array_size(groups); i++) {
        describe_score(g_string_append(text, "  "), json_array_get(groups, i));
    }
    describe_score(g_string_append(text, "best: "), json_object_get(result, "best"));
}

static json_t *winner_to_json(const Search *search, Winner winner) {
    json_t *object = trial_to_json(search, winner.trial);
    result_set_count(object, "steps", winner.score.steps);
    result_set_number(object, "epochs", winner.score.epochs);
    result_set_number(object, "excess", winner.score.excess);
    if (winner.lapses) {
        json_object_set_new(object, "lapses", json_true());
    }
    return object;
}

static int compare_winners(const void *a, const void *b) {
    return score_compare(&((const Winner *)a)->score, &((const Winner *)b)->score);
}

// The winner of each optimizer, batch kind and the like, the best first.
static json_t *groups_to_json(Sweep *sweep, const Job *job) {
    enum { MOST_LISTED = 64 };
    const Search *search = sweep->search;
    const size_t groups = sweep->group_count;
    g_autoptr(GArray) winners = g_array_new(FALSE, FALSE, sizeof(Winner));
    for (size_t group = 0; groups > 1 && groups <= MOST_LISTED && group < groups; group++) {
        const Winner winner =
            tune_winner(sweep, group * search->group_size, search->group_size, job);
        g_array_append_vals(winners, &winner, winner.trial != SIZE_MAX);
    }
    g_array_sort(winners, compare_winners);
    json_t *array = json_array();
    for (guint i = 0; i < winners->len; i++) {
        json_array_append_new(array, winner_to_json(search, g_array_index(winners, Winner, i)));
    }
    return array;
}

static json_t *result_of(Sweep *sweep, Winner winner, const Job *job) {
    const Search *search = sweep->search;
    double reached = 0, diverged = 0;
    for (size_t trial = 0; trial < search->size; trial++) {
        reached += isfinite(sweep->scores[trial].steps) != 0;
        diverged += isinf(sweep->scores[trial].excess) != 0;
    }
    json_t *result = result_new("tune");
    result_set_count(result, "trials", (double)search->size);
    result_set_count(result, "reached", reached);
    result_set_count(result, "diverged", diverged);
    result_set_number(result, "target", search->target);
    const TrialGroup *group = sweep_group(sweep, winner.trial);
    result_set_text(result, "scored_against",
                    group->best_is_lowest_trial ? "lowest trial" : "optimum");
    result_set_number(result, "best_loss", group->best);
    json_object_set_new(result, "best", winner_to_json(search, winner));
    json_object_set_new(result, "groups", groups_to_json(sweep, job));
    return result;
}

static void show_scores(Session *session, const Sweep *sweep, size_t winner) {
    heat_map_unref(session->heat_map);
    session->heat_map = heat_map_of(sweep, winner);
}

static void show_progress(const Sweep *sweep, void *data) {
    if (display_is_due(data)) {
        show_scores(data, sweep, SIZE_MAX);
        display_refresh(data);
    }
}

static void note_doubts(Session *session, const Sweep *sweep, Winner winner, bool rates_given) {
    const char *doubts[] = {group_doubt(sweep_group(sweep, winner.trial)),
                            lasting_doubt(sweep, winner.trial)};
    for (size_t i = 0; i < G_N_ELEMENTS(doubts); i++) {
        if (doubts[i]) {
            session_note(session, "%s", doubts[i]);
        }
    }
    if (winner.lapses) {
        session_note(session, "no setting stays on target to twice the budget, under fresh seeds "
                              "and in float; give it more steps=, a decay or larger batches");
    } else if (winner.on_edge) {
        session_note(session, "every good setting fails at a rate a quarter higher; search lower "
                              "rates, or give it more steps=");
    } else if ((winner.score.steps > 0 || (isnan(winner.score.steps) && rates_given)) &&
               search_is_at_end_of_rates(sweep->search, winner.trial)) {
        session_note(session, "the best rate is at the end of those searched; widen lr=LO..HI");
    } else if (isnan(winner.score.steps)) {
        session_note(session, "give it more steps=, or try `apply; step 100; why`");
    }
    session_confirm(session, "`apply` adopts it; the arrows and Enter pick another cell");
}

static void keep(Session *session, Search *search, Sweep *sweep, size_t winner) {
    show_scores(session, sweep, winner);
    trial_offer(session, search, winner);
    g_clear_pointer(&session->tuning, tuning_free);
    session->tuning = g_new(Tuning, 1);
    *session->tuning =
        (Tuning){search, g_steal_pointer(&sweep->scores), g_steal_pointer(&sweep->lasting), winner};
}

static bool find_winner(Session *session, Sweep *sweep, Winner *winner, GError **error) {
    const Job *job = session_job(session);
    sweep->on_scores = show_progress;
    sweep->data = session;
    if (!sweep_run(sweep, job, error)) {
        return false;
    }
    *winner = tune_winner(sweep, 0, sweep->search->size, job);
    return job_continues(job, error);
}

// Takes the wider search in place of the first only if its winner lasts, or comes much closer.
static bool search_wider(Session *session, Search **search, Sweep **sweep, Winner *winner,
                         GError **error) {
    g_autoptr(Search) wider = tune_wider_search(*sweep, *winner);
    g_autoptr(Sweep) again = wider ? sweep_with_other_rates(*sweep, wider) : NULL;
    Winner other = {.score = SCORE_DIVERGED};
    if (again && !find_winner(session, again, &other, error)) {
        return false;
    }
    if (!isnan(other.score.steps) || score_is_much_closer(&other.score, &winner->score)) {
        sweep_free(*sweep);
        search_free(*search);
        *sweep = g_steal_pointer(&again);
        *search = g_steal_pointer(&wider);
        *winner = other;
    }
    return true;
}

static bool check_winner(Winner winner, GError **error) {
    return winner.trial != SIZE_MAX ||
           fail(error, "every trial diverged; search lower rates, or leave out lr= for rates that "
                       "suit the problem");
}

static bool handle_tune(Session *session, const Call *call, GError **error) {
    Racer *solo = &session->solo;
    g_autoptr(Search) search = search_new(racer_settings(solo));
    if (!search_read_words(search, call->words, error) || !racers_can_repeat(session, error) ||
        !racer_prepare_problem(session, solo, (Racers){0}, error)) {
        return false;
    }
    const bool rates_given = search_axis(search, SETTING_LR) != NULL;
    g_autoptr(Sweep) sweep = tune_prepare(search, &solo->problem->task, solo->problem,
                                          session->start, session_job(session), error);
    if (!sweep) {
        return false;
    }
    const View view = session->view;
    HeatMap *earlier = heat_map_ref(session->heat_map);
    view_feature(&session->view, PANEL_TUNE);
    Winner winner = {0};
    if (!find_winner(session, sweep, &winner, error) ||
        (!rates_given && !search_wider(session, &search, &sweep, &winner, error)) ||
        !check_winner(winner, error)) {
        heat_map_unref(session->heat_map);
        session->heat_map = earlier;
        session->view = view;
        return false;
    }
    heat_map_unref(earlier);
    session_report(session, result_of(sweep, winner, session_job(session)), describe);
    note_doubts(session, sweep, winner, rates_given);
    keep(session, g_steal_pointer(&search), sweep, winner.trial);
    return true;
}

// A rate means nothing without the model, loss and settings that it was found under.
static char *words_of_merge(const Session *session, GError **error) {
    const Survey *survey = session->survey;
    const Choices choices = task_choices(session);
    const bool other_loss = !g_str_equal(survey->loss, choices.loss->text);
    if (other_loss || (survey->model && g_strcmp0(survey->model, model_text(choices.model)) != 0)) {
        fail(error, "these shards were surveyed under `%s %s`; give that first",
             other_loss ? "loss" : "model", other_loss ? survey->loss : survey->model);
        return NULL;
    }
    g_autofree char *theirs = clauses_text(&survey->clauses);
    g_autofree char *ours = clauses_text(model_clauses(choices.model));
    if (theirs && g_strcmp0(theirs, ours) != 0) {
        fail(error, "these shards were surveyed under `%s`; give that first", theirs);
        return NULL;
    }
    const Settings found =
        search_settings(survey->search, g_array_index(survey->cover, Coverage, 0).trial);
    Settings applied = choices.settings;
    settings_assign(&applied, session->offered);
    GString *words = g_string_new(session->offered);
    settings_append(words, &found, settings_difference(&found, &applied));
    return g_string_free(words, FALSE);
}

static char *words_to_apply(const Session *session, const Call *call, GError **error) {
    const Search *search = session->tuning ? session->tuning->search : NULL;
    if (call->count ? !search : !session->offered) {
        fail(error, "there is nothing to apply; `tune` or `survey` finds a setting");
        return NULL;
    }
    if (call->count == 0) {
        return session->offered_by_merge ? words_of_merge(session, error)
                                         : g_strdup(session->offered);
    }
    guint64 number = 0;
    if (!g_ascii_string_to_unsigned(call->words[0], 10, 1, search->size, &number, NULL)) {
        fail(error, "'%s' is not a trial of the last `tune`; give a number from 1 to %zu",
             call->words[0], search->size);
        return NULL;
    }
    return trial_words(search, number - 1);
}

static bool handle_apply(Session *session, const Call *call, GError **error) {
    g_autofree char *words = words_to_apply(session, call, error);
    if (!words || !command_execute(session, "reset", error)) {
        return false;
    }
    racers_end_race(session);
    g_auto(GStrv) assignments = g_strsplit(words, " ", -1);
    if (!change_apply(session, assignments, error)) {
        return false;
    }
    view_unfeature(&session->view);
    session_confirm(session, "%s", words);
    session_script(session)->then_run |=
        session_has_screen(session) && session_script(session)->typed &&
        script_is_spent(session_script(session)) && (session->surface || session->solo.design);
    return true;
}

const Command command_tune = {
    .name = "tune",
    .usage = "[OPTIMIZER...|all] [KEY=LO..HI[:N]] [KEY=A,B] [steps=|epochs=] [target=] [seeds=]",
    .summary = "Search the settings",
    .help =
        "Tries rates against decays from the start, and with them any optimizers or settings "
        "that are named. `LO..HI:N` is N values (12 unless given), spaced by ratio for rates; "
        "one value fixes a setting, as in `decay=0`. Batch kinds are a list: "
        "`batch=full,1,10..30`.\n"
        "A trial has `steps` (1000) or `epochs`. Its score is how many rows it evaluates before "
        "its excess stays at or under `target` (0.001); failing that, its last excess. A noisy "
        "one scores the worst of `seeds` (3). The winner must last: stay on target to twice the budget, under fresh seeds and in float. It should also work at a rate a quarter "
        "higher. The run and the settings stay as they are until `apply`.",
    .most = ANY_NUMBER,
    .handle = handle_tune,
    .complete = offer_search_words,
};

const Command command_apply = {
    .name = "apply",
    .usage = "[TRIAL]",
    .summary = "Adopt the best settings found",
    .help =
        "Adopts the winner of the last `tune`, or the setting that serves most files of the last "
        "`survey`, and returns to the start. `step` then gives the result that was reported. "
        "TRIAL picks another of the last `tune`, by its row in `export tune`.",
    .most = 1,
    .handle = handle_apply,
};
