// Readline with no terminal of its own: the screen hands it keys and draws its line.
// Private to src/tui.
#pragma once

#include "tui/prompt.h"

// Called when Readline wants a key. It runs the screen until editor_key or editor_abandon.
typedef void EditorPump(void *owner);

void editor_open(EditorPump *pump, SceneGetter *get_scene, void *owner);

// The next line; NULL if it was abandoned, or after Ctrl-D on an empty one.
char *editor_read(void);
bool editor_was_abandoned(void);

// Hands over one whole key.
void editor_key(const char *bytes, size_t length);
void editor_paste(const char *bytes, size_t length);

// Drops the line, whatever search or half-typed command it is in.
void editor_abandon(void);

// True if the line is empty and Readline is not in the middle of anything.
bool editor_is_idle(void);
bool editor_is_vi(void);

// What to draw. The prompt changes during a search.
typedef struct {
    const char *prompt, *line;
    size_t point;         // in bytes
    char *const *matches; // completions to list, or NULL
    bool vi_command;
} EditorState;

EditorState editor_state(void);
