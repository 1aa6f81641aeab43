// `race` and `racer`.
#include "shell/report/result.h"
#include "shell/session/change.h"
#include "shell/syntax/command.h"
#include "shell/syntax/words.h"
#include "tune/best_rate.h"

#include <string.h>

typedef struct {
    Racer at[MOST_RUNS];
    size_t count;
} Entrants;

static void entrants_clear(Entrants *entrants) {
    while (entrants->count > 0) {
        racer_clear(&entrants->at[--entrants->count]);
    }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Entrants, entrants_clear)

static bool enter(Session *session, Entrants *entrants, const char *optimizer, GError **error) {
    if (entrants->count == MOST_RUNS) {
        return fail(error, "a race has room for %d runs", MOST_RUNS);
    }
    entrants->at[entrants->count] = racer_copy(&session->solo);
    return settings_set(&entrants->at[entrants->count++].next_settings, SETTING_OPTIMIZER,
                        optimizer, 0, error);
}

static bool enter_classics(Session *session, Entrants *entrants, GError **error) {
    for (const Optimizer *optimizer = optimizers; optimizer->name; optimizer++) {
        // A surface has no rows to draw batches from.
        const bool is_twin = session->surface && optimizer->usual_batch != BATCH_FULL;
        if (optimizer->classic && !is_twin && !enter(session, entrants, optimizer->name, error)) {
            return false;
        }
    }
    return true;
}

// A name enters a racer, or `all` several, and each KEY=VALUE goes to those entered last.
static bool enter_words(Session *session, Entrants *entrants, char *const *words, GError **error) {
    size_t first = entrants->count;
    for (; *words; words++) {
        if (!strchr(*words, '=')) {
            first = entrants->count;
            if (!(g_str_equal(*words, "all") ? enter_classics(session, entrants, error)
                                             : enter(session, entrants, *words, error))) {
                return false;
            }
            continue;
        }
        if (first == entrants->count) {
            return fail(error, "name an optimizer before '%s'", *words);
        }
        for (size_t i = first; i < entrants->count; i++) {
            if (!change_entrant(session, &entrants->at[i], (char *[]){*words, NULL}, error)) {
                return false;
            }
        }
    }
    return true;
}

static bool enter_all(Session *session, Entrants *entrants, const char *text, GError **error) {
    while (*text) {
        const size_t length = words_span(text, ",");
        g_autofree char *entry = g_strndup(text, length);
        g_auto(GStrv) words = words_split(entry, error);
        if (!words || !enter_words(session, entrants, words, error)) {
            return false;
        }
        text += length + (text[length] != '\0');
    }
    return entrants->count > 0 || fail_usage(&command_race, error);
}

static bool tune_rates(Session *session, Entrants *entrants, GError **error) {
    for (size_t i = 0; i < entrants->count; i++) {
        Racer *racer = &entrants->at[i];
        if (!racer_prepare_problem(session, racer, (Racers){entrants->at, i}, error)) {
            return false;
        }
        g_autofree double *shared = racers_shared_start((Racers){entrants->at, entrants->count});
        const double *start = session->start_chosen && session->start ? session->start : shared;
        const Optimizer *optimizer = settings_optimizer(&racer->next_settings);
        bool lasts = true;
        if (optimizer->rule && !tune_best_rate(racer->problem, &racer->next_settings, start, &lasts,
                                               session_job(session), error)) {
            return false;
        }
        if (!lasts) {
            session_note(session,
                         "no rate keeps %s on target, so it has the one that comes nearest",
                         optimizer->name);
        }
    }
    return true;
}

static bool handle_race(Session *session, const Call *call, GError **error) {
    if (!*call->text) {
        return session->racer_count ? command_execute(session, "status", error)
                                    : fail_usage(&command_race, error);
    }
    const bool off = g_str_equal(call->text, "off");
    if (off && session->racer_count == 0) {
        return true;
    }
    const size_t length = strcspn(call->text, " \t,");
    const bool tuned = length == strlen("tuned") && g_str_has_prefix(call->text, "tuned");
    const char *entries = !tuned ? call->text : call->text[length] ? call->text + length : "all";
    g_auto(Entrants) entrants = {0};
    if (!racers_can_repeat(session, error) ||
        (!off && !enter_all(session, &entrants, entries, error)) ||
        (tuned && !tune_rates(session, &entrants, error))) {
        return false;
    }
    session_script(session)->then_run |= racers_should_restart(session);
    session->start_chosen &= session->start != NULL;
    racers_reset(session);
    racers_end_race(session);
    g_ptr_array_set_size(session->ghosts, 0);
    memcpy(session->racers, entrants.at, sizeof entrants.at);
    session->racer_count = entrants.count;
    entrants.count = 0;
    return true;
}

static bool handle_racer(Session *session, const Call *call, GError **error) {
    char *rest = NULL;
    const guint64 number = g_ascii_strtoull(call->text, &rest, 10);
    if (rest == call->text || !g_ascii_isspace(*rest)) {
        return fail_usage(&command_racer, error);
    }
    if (session->racer_count == 0) {
        return fail(error, "there is no race; begin one with `race`");
    }
    if (number < 1 || number > session->racer_count) {
        return fail(error, "the racers are numbered from 1 to %zu", session->racer_count);
    }
    g_auto(GStrv) words = words_split(rest, NULL);
    if (words && g_strv_length(words) == 2 && g_str_equal(words[0], "name")) {
        g_free(session->racers[number - 1].name);
        session->racers[number - 1].name = g_strdup(words[1]);
        return true;
    }
    session_script(session)->racer = number;
    return command_execute(session, rest, error);
}

static void complete(Typing *typing) {
    if (typing->count == 0) {
        offer_all(typing, (const char *[]){"all", "tuned", "off", NULL});
    }
    const char *last = typing->count > 0 ? typing->words[typing->count - 1] : ",";
    const bool is_entry = g_str_has_suffix(last, ",") || g_str_equal(last, "tuned");
    (is_entry ? offer_optimizers : offer_assignments)(typing);
}

const Command command_race = {
    .name = "race",
    .usage = "[tuned] NAME [KEY=VALUE...], ... | all | tuned | off",
    .summary = "Compare optimizers",
    .help =
        "Sets up as many as 8 runs from one start, as in `race gd scale=none, gd, adam "
        "lr=0.1`. Each takes the present settings and then its own, `loss=` among them. `all` "
        "is the classic optimizers, and `tuned` first gives each its best rate.\n"
        "If they differ in `scale`, the start is the first one's. "
        "`run`, `step` and `back` move them together, each stops at its own end, and a change "
        "goes to all. The standings show the steps and the passes over the data from which "
        "the excess has stayed under 0.001 (where the best is zero, the loss under a millionth of "
        "the baseline), all the arithmetic until then, and the bytes of memory.",
    .takes_text = true,
    .handle = handle_race,
    .complete = complete,
};

const Command command_racer = {
    .name = "racer",
    .usage = "K COMMAND | K name TEXT",
    .summary = "Address one racer",
    .help = "Gives a command to one racer alone, counted from 1: `racer 2 lr *2`, "
            "`racer 1 params`. `name` labels it, until its settings or its loss next change.",
    .takes_text = true,
    .handle = handle_racer,
};
