// A column's distinct words, numbered in order of appearance. There may be as many as there are
// rows, and GLib's containers abort when memory runs out, so this one is ours.
#pragma once

#include "table/field.h"

#include <stdint.h>

typedef struct {
    size_t count;
    char *text; // each word with its NUL
    size_t text_length, text_capacity;
    size_t *offsets; // of each word, and of the end of the last
    struct LevelSlot *slots;
    size_t slot_count;
} Levels;

// Finds or adds a word. False if memory is short.
bool levels_add(Levels *levels, Span word, size_t *index);

// DECIMAL_OVERREAD bytes follow it.
Span levels_word(const Levels *levels, size_t index);

// The words as a NULL-terminated list in one block for g_free, or NULL if memory is short.
// DECIMAL_OVERREAD bytes follow the last. `levels` is left empty.
char **levels_finish(Levels *levels);

void levels_clear(Levels *levels);
