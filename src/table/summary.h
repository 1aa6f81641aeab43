// Finds the rows that a spreadsheet has worked out from other rows: a sum, mean,
// deviation, minimum, maximum or count. It takes the rows in order and keeps none of them.
#pragma once

#include "table/builder.h"

typedef struct Summaries Summaries;

Summaries *summaries_new(const Dialect *dialect);
void summaries_free(Summaries *summaries);

// Drops the summaries among the builder's rows, which follow those of the last call. The
// `undecided` rows at the end cannot be judged until more come, and must lead the next call.
// False if memory is short.
bool summaries_drop(Summaries *summaries, Builder *builder, bool is_last, size_t *undecided);

// How many have been dropped, and the line of the first.
size_t summaries_count(const Summaries *summaries, size_t *first_line);

// A warning of the rows that were kept although they may be summaries, or NULL.
char *summaries_doubt(const Summaries *summaries);
