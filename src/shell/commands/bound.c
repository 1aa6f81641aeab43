#include "shell/session/clause_edit.h"
#include "shell/syntax/command.h"
#include "shell/syntax/words.h"

#include <math.h>
#include <string.h>

static const char OFF[] = "off";

static void describe(GString *text, json_t *result) {
    g_string_append(text, "bound");
    const char *name = NULL;
    json_t *ends = NULL;
    json_object_foreach(json_object_get(result, "bounds"), name, ends) {
        const double low = result_number(ends, "low"), high = result_number(ends, "high");
        g_autofree char *range = bound_range_text(
            &(Bound){NULL, isnan(low) ? -INFINITY : low, isnan(high) ? INFINITY : high});
        g_string_append_printf(text, " %s=%s", name, range);
    }
    g_string_append(text, json_object_size(json_object_get(result, "bounds")) > 0 ? "" : " off");
}

static bool show(Session *session) {
    const Clauses *clauses = model_clauses(session->model);
    json_t *result = result_new("bound"), *bounds = json_object();
    for (size_t i = 0; i < clauses->bound_count; i++) {
        const Bound *bound = &clauses->bounds[i];
        g_autofree char *name = g_utf8_make_valid(bound->name, -1);
        json_object_set_new(bounds, name,
                            result_from_values((const char *[]){"low", "high", NULL},
                                               (double[]){bound->low, bound->high}));
    }
    json_object_set_new(result, "bounds", bounds);
    session_report(session, result, describe);
    return true;
}

// The words, with `a = 0..1` as one.
static char **split(const char *text, GError **error) {
    g_auto(GStrv) words = words_split(text, error);
    g_autoptr(GStrvBuilder) joined = g_strv_builder_new();
    g_autoptr(GString) word = g_string_new(NULL);
    for (char **at = words; words && *at; at++) {
        g_string_append(word, *at);
        if (!at[1] || (!g_str_has_suffix(*at, "=") && *at[1] != '=')) {
            g_strv_builder_add(joined, word->str);
            g_string_truncate(word, 0);
        }
    }
    return words ? g_strv_builder_end(joined) : NULL;
}

static bool edit_one(Clauses *clauses, const char *word, GError **error) {
    while (g_str_equal(word, OFF)) {
        if (clauses->bound_count == 0) {
            return true;
        }
        clauses_set_bound(clauses, clauses->bounds->name, NULL, NULL);
    }
    // A name may hold a `=`, as an indicator's does.
    const char *equals = strrchr(word, '=');
    if (!equals || equals == word || strchr("<>", equals[-1])) {
        return fail(error, "'%s' is not NAME=LO..HI; write a=0..1, a=0.., a=..1, or a=1 to fix it",
                    word);
    }
    g_autofree char *name = g_strndup(word, (size_t)(equals - word));
    return clauses_set_bound(clauses, name, g_str_equal(equals + 1, OFF) ? NULL : equals + 1,
                             error);
}

static bool edit(Clauses *clauses, const char *text, GError **error) {
    g_auto(GStrv) words = split(text, error);
    for (char **word = words; words && *word; word++) {
        if (!edit_one(clauses, *word, error)) {
            return false;
        }
    }
    return words != NULL;
}

// Bounds that were meant for data may stand, but a new one must be on an axis.
static bool check_axes(const Surface *surface, const Clauses *before, const char *text,
                       GError **error) {
    g_auto(Clauses) after = clauses_copy(before);
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (const char *const *axis = surface->names; *axis; axis++) {
        g_ptr_array_add(known, (gpointer)*axis);
    }
    for (size_t i = 0; i < before->bound_count; i++) {
        g_ptr_array_add(known, before->bounds[i].name);
    }
    g_ptr_array_add(known, NULL);
    return edit(&after, text, error) &&
           clauses_check_bounds(&after, (const char *const *)known->pdata, error);
}

static bool handle(Session *session, const Call *call, GError **error) {
    if (!*call->text) {
        return show(session);
    }
    if ((session->surface &&
         !check_axes(session->surface, model_clauses(session->model), call->text, error)) ||
        !clauses_edit(session, edit, call->text, error)) {
        return false;
    }
    session_confirm(session, "bound %s", call->text);
    return true;
}

static void complete(Typing *typing) {
    offer_coefficients(typing);
    if (typing->count == 0) {
        offer(typing, OFF);
    }
}

const Command command_bound = {
    .name = "bound",
    .usage = "[NAME=LO..HI... | NAME=VALUE... | off]",
    .summary = "Limit or fix coefficients",
    .help = "Keeps each coefficient in its range, in your own units, as in `bound k=0.. a=1..5`, "
            "and begins again. Either end may be left off, `NAME=VALUE` fixes the coefficient, and "
            "`NAME=off` frees it. A step that would leave the range stops at its end, and `solve` "
            "gives the best fit within it. On a surface the names are x and y.\n"
            "Like the model, bounds also apply to each file that is fitted later. With nothing "
            "after it, they are shown.",
    .takes_text = true,
    .handle = handle,
    .complete = complete,
};
