#pragma once

#include "plot/scene/scene.h"

typedef struct {
    char **words; // NULL-terminated; those that begin with the word
    bool files;   // a file name belongs here
} Completions;

// What may stand where `word` is being typed, after the text `before`. It reads only the tables
// and the scene (which may be NULL), so any thread may call it.
Completions complete_word(const Scene *scene, const char *before, const char *word);
