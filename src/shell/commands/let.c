#include "expr/scanner.h"
#include "model/derived.h"
#include "shell/session/clause_edit.h"
#include "shell/syntax/command.h"
#include "shell/syntax/words.h"

static const char OFF[] = "off";

static void describe(GString *text, json_t *result) {
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(json_object_get(result, "lets"), name, value) {
        g_string_append_printf(text, "let %s = %s\n", name, json_string_value(value));
    }
    g_string_append(text, text->len > 0 ? "" : "let off");
}

static bool show(Session *session) {
    const Clauses *clauses = model_clauses(session->model);
    json_t *result = result_new("let"), *lets = json_object();
    for (size_t i = 0; i < clauses->let_count; i++) {
        result_set_text(lets, clauses->lets[i].name, clauses->lets[i].text);
    }
    json_object_set_new(result, "lets", lets);
    session_report(session, result, describe);
    return true;
}

static bool remove_all(Clauses *clauses, GError **error) {
    while (clauses->let_count > 0) {
        clauses_set_let(clauses, clauses->lets[clauses->let_count - 1].name, NULL, error);
    }
    return true;
}

static bool edit(Clauses *clauses, const char *text, GError **error) {
    Scanner scanner;
    if (g_str_equal(text, OFF)) {
        return remove_all(clauses, error);
    }
    if (!scanner_start(&scanner, text, error)) {
        return false;
    }
    if (scanner.kind != TOKEN_NAME || scanner_at(&scanner, "pi")) {
        return scanner_fail(&scanner, error, "a let begins with a new name, as in `let k = 1/tau`");
    }
    g_autofree char *name = scanner_word(&scanner);
    scanner_next(&scanner);
    const bool has_equals = scanner_take(&scanner, "=");
    if (g_str_equal(scanner.start, OFF)) {
        return clauses_set_let(clauses, name, NULL, error);
    }
    return has_equals ? clauses_set_let(clauses, name, scanner.start, error)
                      : scanner_fail_expected(&scanner, error, "'=' and an expression");
}

static bool handle(Session *session, const Call *call, GError **error) {
    if (!*call->text) {
        return show(session);
    }
    g_autofree char *text = words_formula(call->text, error);
    if (!text || !clauses_edit(session, edit, text, error)) {
        return false;
    }
    session_confirm(session, "let %s", text);
    // Until there is a model, the names may be those of one that is still to come.
    if (model_text(session->model)) {
        g_autoptr(Derived) derived =
            derived_new(session->solo.design, model_clauses(session->model));
        session_note_once(session, derived->notes);
    }
    return true;
}

static void complete(Typing *typing) {
    if (typing->count == 0) {
        offer(typing, OFF);
    } else {
        offer_columns(typing);
    }
}

const Command command_let = {
    .name = "let",
    .usage = "[NAME = EXPRESSION | NAME off | off]",
    .summary = "Name an expression",
    .help = "The name then stands for the expression in the model, a typed loss, `where`, "
            "`weights`, `expect` and other lets. Backticks reach a column of the same name.\n"
            "One in coefficients alone, such as `let half_life = log(2)/k`, is a derived value: "
            "it is shown and exported with the coefficients, and `solve` gives its standard error. "
            "The run goes on, unless it depends on the let that has changed.\n"
            "With nothing after it, the lets are shown.",
    .takes_text = true,
    .handle = handle,
    .complete = complete,
};
