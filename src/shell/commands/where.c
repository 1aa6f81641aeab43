// `where` and `weights`.
#include "shell/session/clause_edit.h"
#include "shell/syntax/command.h"
#include "shell/syntax/words.h"

static const char OFF[] = "off";

// The key has the command's name.
static void describe(GString *text, json_t *result) {
    const char *command = result_text(result, "command"), *clause = result_text(result, command);
    g_string_append_printf(text, "%s %s", command, clause ? clause : OFF);
}

static bool show(Session *session, const char *command, const char *clause) {
    json_t *result = result_new(command);
    result_set_text(result, command, clause);
    session_report(session, result, describe);
    return true;
}

static bool change(Session *session, const char *command, ClauseEdit *edit, const char *typed,
                   GError **error) {
    g_autofree char *text = words_formula(typed, error);
    if (!text || !clauses_edit(session, edit, g_str_equal(text, OFF) ? NULL : text, error)) {
        return false;
    }
    session_confirm(session, "%s %s", command, text);
    return true;
}

static bool handle_where(Session *session, const Call *call, GError **error) {
    return *call->text ? change(session, "where", clauses_set_where, call->text, error)
                       : show(session, "where", model_clauses(session->model)->where);
}

static bool handle_weights(Session *session, const Call *call, GError **error) {
    return *call->text ? change(session, "weights", clauses_set_weights, call->text, error)
                       : show(session, "weights", model_clauses(session->model)->weights);
}

static void complete(Typing *typing) {
    if (typing->count == 0) {
        offer(typing, OFF);
    }
    offer_columns(typing);
}

const Command command_where = {
    .name = "where",
    .usage = "[CONDITION | off]",
    .summary = "Choose the rows to fit",
    .help = "Keeps the rows where the condition holds, as in `where t > 10 and unit == \"A17\"`, "
            "and begins again. Text goes in quotes. A row with a missing value in the condition "
            "is left out.\n"
            "Like the model, it also applies to each file that is fitted later, but `predict` "
            "takes every row. With nothing after it, the condition is shown.",
    .takes_text = true,
    .handle = handle_where,
    .complete = complete,
};

const Command command_weights = {
    .name = "weights",
    .usage = "[EXPRESSION | off]",
    .summary = "Make some rows count more",
    .help =
        "Gives each row a weight, as in `weights 1/sigma^2`, and begins again. The loss is then "
        "the weighted mean, and the scaling, the standard errors, RMSE and R^2 follow it. A "
        "row whose weight is 0 or missing is left out, and a negative weight is an error.\n"
        "Like the model, it also applies to each file that is fitted later. With nothing after "
        "it, the expression is shown.",
    .takes_text = true,
    .handle = handle_weights,
    .complete = complete,
};
