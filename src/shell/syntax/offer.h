// What a command's row uses to complete its words.
#pragma once

#include "plot/scene/scene.h"

typedef struct {
    const Scene *scene; // or NULL
    char *const *words; // the whole words between the command's name and this one
    size_t count;
    const char *word; // as much of it as has been typed
    GPtrArray *offers;
    bool files; // set it if a file name belongs here
} Typing;

// Each keeps only what begins with the word.
void offer(Typing *typing, const char *candidate);
void offer_all(Typing *typing, const char *const *candidates);
void offer_key(Typing *typing, const char *key); // as KEY=
void offer_coefficients(Typing *typing);         // as keys
void offer_optimizers(Typing *typing);

// KEY= for every setting, or after the `=` the words that it takes.
void offer_assignments(Typing *typing);

// Columns and functions, wherever in a formula the word ends.
void offer_columns(Typing *typing);

// A file, and then the options of `load`.
void offer_table_file(Typing *typing);
