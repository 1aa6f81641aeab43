#include "shell/session/change.h"
#include "shell/syntax/command.h"
#include "shell/syntax/words.h"

static void describe(GString *text, json_t *result) {
    g_string_append_printf(text, "loss %s", result_text(result, "cost"));
}

// With the delta that came from the data, once that is known.
static char *text_in_force(Session *session) {
    const Racer *racer = racers_addressed(session).at;
    return racer->run && racer->design ? problem_loss_text(racer->problem)
                                       : g_strdup(racer->loss->text);
}

static bool show(Session *session, GError **error) {
    if (session->solo.design && !racers_prepare(session, error)) {
        return false;
    }
    g_autofree char *text = text_in_force(session);
    json_t *result = result_new("loss");
    result_set_text(result, "cost", text);
    session_report(session, result, describe);
    return true;
}

static bool handle(Session *session, const Call *call, GError **error) {
    if (!*call->text) {
        return show(session, error);
    }
    g_autofree char *text = words_formula(call->text, error);
    g_autofree char *assignment = g_strconcat("loss=", text, NULL);
    if (!text || !change_apply(session, (char *[]){assignment, NULL}, error)) {
        return false;
    }
    g_autofree char *chosen = text_in_force(session);
    session_confirm(session, "loss %s", chosen);
    return true;
}

static void complete(Typing *typing) {
    for (const LossKind *kind = loss_kinds; kind->name; kind++) {
        if (typing->count == 0) {
            offer(typing, kind->name);
        } else if (kind->option && g_str_equal(kind->name, typing->words[0])) {
            offer_key(typing, kind->option);
        }
    }
    if (typing->count > 0 && typing->words[0][0] == '=') {
        offer_columns(typing);
    }
}

const Command command_loss = {
    .name = "loss",
    .usage = "[NAME [delta= tau=] | = EXPRESSION]",
    .summary = "Choose the cost of a row",
    .help = "Takes one of the costs that `help losses` lists, or an expression in the residual "
            "`r`, the prediction `h`, the target `y` and any column, as in `loss = w*r^2`. "
            "Backticks reach a column that is named r, h or y.\n"
            "In mid-run the coefficients stay as they are, and the optimizer's memory is cleared.",
    .takes_text = true,
    .per_racer = true,
    .handle = handle,
    .complete = complete,
};
