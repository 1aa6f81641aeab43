// What both front ends ask of Readline: saved history and completion. Private to src/tui.
#pragma once

#include "plot/scene/scene.h"

#define PROMPT "ravine> "

// Gives a new reference to the scene whose names are completed, or NULL.
typedef Scene *SceneGetter(void *owner);

void prompt_open(SceneGetter *get_scene, void *owner);

// Reads a line, adds it to the history and returns it as UTF-8. NULL at the end of input.
char *prompt_read(void);

// A copy of text in the locale's encoding as UTF-8; unchanged if it is not in that encoding.
char *prompt_to_utf8(const char *text, gssize length);
