// The words of the `view` command. One row gives a verb its parsing, help and completion.
#pragma once

#include "plot/scene/scene.h"

#define ZOOM_STEP 1.5

typedef struct ViewRequest ViewRequest;
typedef bool ViewHandler(ViewRequest *request, GError **error);

typedef struct {
    const char *name, *usage, *help;
    const char *words;  // that it takes, space-separated; or NULL
    size_t least, most; // arguments
    ViewHandler *apply;
    int value; // for `apply`, where verbs share one
} ViewVerb;

// Ended by a row with no name.
extern const ViewVerb view_verbs[];

// Changes `view` as the words after `view` ask, or fails and leaves it alone. `*command` becomes
// a command to carry out next, or NULL.
bool view_apply(View *view, const Scene *scene, char *const *words, char **command, GError **error);

// What may follow the first `count` words. The scene may be NULL.
char **view_offers(const Scene *scene, char *const *words, size_t count);
