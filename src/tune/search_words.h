#pragma once

#include "tune/search.h"

// steps, epochs, target and seeds; NULL-terminated.
extern const char *const search_budget_names[];

// Adds the words of `tune` (NULL-terminated): optimizers, `all`, KEY=A,B, KEY=LO..HI[:N], and the
// budget.
bool search_read_words(Search *search, char *const *words, GError **error);
