#include "plot/view/view_verbs.h"

#include "base/number.h"
#include "plot/panels/panel.h"
#include "plot/view/view_request.h"

const int direction_across[4] = {-1, 1, 0, 0}, direction_up[4] = {0, 0, 1, -1};

const ViewVerb view_verbs[] = {
    {"usual", "", "The usual layout", NULL, 0, 0, view_show_usual, 0},
    {"next", "", "The next of a few good layouts", NULL, 0, 0, view_show_next, 0},
    {"log", "", "The loss on a log axis", NULL, 0, 0, view_set_loss_axis, LOSS_AXIS_LOG},
    {"linear", "", "The loss on a linear axis", NULL, 0, 0, view_set_loss_axis, LOSS_AXIS_LINEAR},
    {"excess", "", "The loss above the best, on a log axis", NULL, 0, 0, view_set_loss_axis,
     LOSS_AXIS_EXCESS},
    {"steps", "", "Count time in steps", NULL, 0, 0, view_set_time_axis, false},
    {"passes", "", "Count time in passes over the rows", NULL, 0, 0, view_set_time_axis, true},
    {"cursor", "STEP|left|right|off", "Read a step off the curves", "left right off", 1, 1,
     view_move_cursor, 0},
    {"contours", "[on|off]", "Contour lines on the surface", "on off", 0, 1, view_set_switch,
     offsetof(View, contours)},
    {"plane", "A B|path", "The plane of two parameters, or of the path's main directions", "path",
     1, 2, view_set_plane, 0},
    {"zoom", "in|out|off|FACTOR", "Zoom the surface, about the optimum", "in out off", 1, 1,
     view_zoom, 0},
    {"pan", "DIRECTION|DX DY", "Move over the surface, by shares of the panel", DIRECTIONS, 1, 2,
     view_pan, 0},
    {"turn", "DIRECTION|TURN [TILT]", "Stop the 3D surface and turn it, in degrees", DIRECTIONS, 1,
     2, view_turn, 0},
    {"spin", "[on|off]", "Let the 3D surface turn by itself", "on off", 0, 1, view_set_switch,
     offsetof(View, spin)},
    {"cell", "DIRECTION|COLUMN ROW", "Move over the heat map; 1 1 is at the bottom left",
     DIRECTIONS, 1, 2, view_move_cell, 0},
    {"row", "up|down|N", "Move through the table of a survey or of fits", "up down", 1, 1,
     view_move_row, 0},
    {"sort", "COLUMN|left|right", "Sort the table; the same column again reverses it", "left right",
     1, 1, view_sort, 0},
    {"open", "[cell|row]", "Run the cell or the row under the cursor", "cell row", 0, 1, view_open,
     0},
    {"braille", "[on|off]", "Off draws lines in plain characters, for a font without braille",
     "on off", 0, 1, view_set_switch, offsetof(View, braille)},
    {"paper", "light|dark", "The background of exported pictures", "light dark", 1, 1,
     view_set_switch, offsetof(View, light_paper)},
    {0},
};

bool request_fail_usage(const ViewRequest *request, GError **error) {
    return fail(error, "usage: view %s %s", request->verb->name, request->verb->usage);
}

bool request_number(const ViewRequest *request, size_t index, double low, double high,
                    double *number, GError **error) {
    if (index >= request->count || !number_parse(request->arguments[index], number)) {
        return request_fail_usage(request, error);
    }
    if (*number < low || *number > high) {
        return fail(error, "view %s takes a number from %s to %s, not %s", request->verb->name,
                    number_brief(low, 6).text, number_brief(high, 6).text,
                    request->arguments[index]);
    }
    return true;
}

GPtrArray *request_parameter_names(const Scene *scene) {
    GPtrArray *names = g_ptr_array_new();
    const Problem *problem = scene ? scene->problem : NULL;
    for (size_t i = 0; problem && i < problem->dimension; i++) {
        g_ptr_array_add(names, (char *)problem->names[problem->coefficient_of[i]]);
    }
    g_ptr_array_add(names, NULL);
    return names;
}

static const ViewVerb *find_verb(const char *name) {
    const ViewVerb *verb = view_verbs;
    while (verb->name && !g_str_equal(verb->name, name)) {
        verb++;
    }
    return verb->name ? verb : NULL;
}

static char **words_of(const ViewVerb *verb) {
    return g_strsplit(verb->words ? verb->words : "", " ", -1);
}

static bool apply_verb(ViewRequest *request, GError **error) {
    const ViewVerb *verb = request->verb;
    if (request->count < verb->least || request->count > verb->most) {
        return request_fail_usage(request, error);
    }
    g_auto(GStrv) words = words_of(verb);
    for (int i = 0; request->count == 1 && words[i]; i++) {
        request->word = g_str_equal(words[i], request->arguments[0]) ? i : request->word;
    }
    return verb->apply(request, error);
}

static bool apply_panels(View *view, char *const *words, GError **error) {
    view_show(view, NULL, 0);
    for (char *const *word = words; *word; word++) {
        PanelKind kind = 0;
        while (kind < PANEL_COUNT && g_ascii_strcasecmp(panel_types[kind]->name, *word) != 0) {
            kind++;
        }
        if (find_verb(*word)) {
            return fail(error, "'%s' is not a panel: give `view %s` as a command of its own", *word,
                        *word);
        }
        if (kind == PANEL_COUNT) {
            g_auto(GStrv) known = view_offers(NULL, words, (size_t)(word - words));
            return fail_unknown(error, word == words ? "view" : "panel", *word,
                                (const char *const *)known);
        }
        if (!view_names(view, kind)) {
            view->panels[view->panel_count++] = kind;
        }
    }
    return true;
}

bool view_apply(View *view, const Scene *scene, char *const *words, char **command,
                GError **error) {
    ViewRequest request = {.verb = find_verb(words[0]),
                           .view = *view,
                           .scene = scene,
                           .arguments = words + 1,
                           .count = g_strv_length((char **)words) - 1,
                           .word = VIEW_UNSET};
    if (!(request.verb ? apply_verb(&request, error) : apply_panels(&request.view, words, error))) {
        return false;
    }
    *view = request.view;
    *command = request.command;
    return true;
}

char **view_offers(const Scene *scene, char *const *words, size_t count) {
    g_autoptr(GStrvBuilder) offers = g_strv_builder_new();
    const ViewVerb *verb = count > 0 ? find_verb(words[0]) : NULL;
    for (int i = 0; !verb && i < PANEL_COUNT; i++) {
        g_strv_builder_add(offers, panel_types[i]->name);
    }
    for (const ViewVerb *each = view_verbs; count == 0 && each->name; each++) {
        g_strv_builder_add(offers, each->name);
    }
    g_auto(GStrv) own = verb && count == 1 ? words_of(verb) : NULL;
    for (char **word = own; word && *word; word++) {
        g_strv_builder_add(offers, *word);
    }
    g_autoptr(GPtrArray) names =
        request_parameter_names(verb && verb->apply == view_set_plane && count <= 2 ? scene : NULL);
    for (guint i = 0; names->pdata[i]; i++) {
        g_strv_builder_add(offers, names->pdata[i]);
    }
    const Listing *listing = scene && own && verb->apply == view_sort ? scene->listing : NULL;
    for (size_t i = 0; listing && i < listing->column_count; i++) {
        g_strv_builder_add(offers, listing->headings[i]);
    }
    return g_strv_builder_end(offers);
}
