// A `view` command at work, and the verbs that carry it out. Private to src/plot/view.
#pragma once

#include "plot/scene/scene_parts.h"
#include "plot/view/view_verbs.h"

// A verb whose words begin with these takes them as directions.
#define DIRECTIONS "left right up down"
extern const int direction_across[4], direction_up[4];

struct ViewRequest {
    const ViewVerb *verb;
    View view;
    const Scene *scene;
    char *const *arguments;
    size_t count;
    int word; // which of the verb's words the only argument is, or VIEW_UNSET
    char *command;
};

bool request_fail_usage(const ViewRequest *request, GError **error);
bool request_number(const ViewRequest *request, size_t index, double low, double high,
                    double *number, GError **error);

// Borrowed names, then NULL. The scene may be NULL.
GPtrArray *request_parameter_names(const Scene *scene);

ViewHandler view_show_usual, view_show_next, view_set_loss_axis, view_set_time_axis,
    view_set_switch, view_set_plane, view_zoom, view_pan, view_turn, view_move_cursor;
ViewHandler view_move_cell, view_move_row, view_sort, view_open;
