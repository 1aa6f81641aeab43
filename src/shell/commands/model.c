#include "model/shapes/shape.h"
#include "shell/session/task.h"
#include "shell/syntax/command.h"
#include "shell/syntax/words.h"

static const char DEFAULT[] = "default";

static void describe(GString *text, json_t *result) {
    const char *model = result_text(result, "model");
    g_string_append_printf(text, "model %s", model ? model : DEFAULT);
}

static const char *text_in_force(const Session *session) {
    if (session->solo.design) {
        return session->solo.design->text;
    }
    return model_text(session->model);
}

static bool show(Session *session) {
    json_t *result = result_new("model");
    result_set_text(result, "model", text_in_force(session));
    if (session->solo.design) {
        const char *const *names = (const char *const *)session->solo.design->names;
        json_object_set_new(result, "names", result_from_words(names));
    }
    session_report(session, result, describe);
    return true;
}

static bool handle(Session *session, const Call *call, GError **error) {
    if (!*call->text) {
        return show(session);
    }
    g_autofree char *formula = words_formula(call->text, error);
    if (!formula) {
        return false;
    }
    g_autoptr(Model) model = model_new(g_str_equal(formula, DEFAULT) ? NULL : formula,
                                       model_clauses(task_choices(session).model), error);
    if (!model) {
        return false;
    }
    g_autoptr(Design) design = NULL;
    if (session->table) {
        design = design_new(model, session->table, loss_needs(task_choices(session).loss),
                            session_job(session), error);
        if (!design) {
            if (session->users_choices) {
                session_confirm(session, "a model for other data follows `load` or `forget`");
            }
            return false;
        }
        task_change_subject(session);
    }
    g_autoptr(Table) table = session->table ? table_ref(session->table) : NULL;
    task_end_lesson(session);
    task_replace(session, table, model, design, NULL);
    if (design) {
        session_note(session, "model %s", design->text);
        session_note_once(session, design->notes);
    }
    return true;
}

static void complete(Typing *typing) {
    offer_columns(typing);
    for (size_t k = 0; typing->count == 0 && shape_names[k]; k++) {
        g_autofree char *opening = g_strconcat(shape_names[k], "(", NULL);
        offer(typing, opening);
    }
    if (typing->count > 1 && g_str_has_prefix(typing->words[0], "ellips")) {
        offer(typing, "aligned)");
    }
}

const Command command_model = {
    .name = "model",
    .usage = "[y ~ TERMS | y = FORMULA with NAME[=START]... | SHAPE(x, y...) | default]",
    .summary = "Choose what to fit",
    .help =
        "`model y ~ a + a^2 + a*b + log(c)` has one coefficient for each term, and "
        "`intercept`. Terms are plain arithmetic. `.` is every other numeric column, `- name` "
        "drops one, `- 1` drops the intercept, and `poly(x,3)` is `x + x^2 + x^3`. A constant "
        "target, as in `1 ~ x^2 + y^2`, has no intercept. Backticks quote a name.\n"
        "`model y = a*(1-exp(-b*x)) with a b` is any formula; `with` names its "
        "parameters. A start may follow a name, as in a=500 or a=max(y), and a search finds the others.\n"
        "`model ellipsoid(x, y, z)` calibrates a sensor: it gives the offsets and the matrix "
        "that put the points on a sphere. There are also `sphere`, `ellipse(x, y)` and "
        "`circle`, and `aligned` after the columns leaves out the cross terms.\n"
        "A model also applies to each file that is read later. `default` returns to the last "
        "numeric column on the others. With nothing after it, the model is shown.",
    .takes_text = true,
    .handle = handle,
    .complete = complete,
};
