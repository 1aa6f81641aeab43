// Fills a problem's sets of rows.
#pragma once

#include "problem/evaluate/precision.h"
#include "problem/problem.h"

// From the R of terms with a last column for the target, whose R'R is a mean over rows.
Quadratic quadratic_new(const Matrix *triangle, double weight);
void quadratic_clear(Quadratic *quadratic);

// Which rows of a design go where in a set.
typedef struct {
    const Design *design;
    const bool *held_out; // for each row, or NULL
    bool wants_held_out;
    size_t position; // of the first in the set
} RowSource;

// Of those rows; 1 if they have no weights.
double row_source_mean_weight(RowSource source);
// Gives their weights over a mean.
void row_source_weights(RowSource source, double mean, double *weights);

// Multiplies each row by the root of its weight, from weights[first] on. They may be NULL.
void block_weigh(Matrix *block, const double *weights, size_t first);

bool row_set_init(RowSet *set, const Problem *problem, size_t count, GError **error);
// Makes room for `by_term`, which row_set_fill then fills too.
bool row_set_keep_by_term(RowSet *set, GError **error);
void row_set_clear(RowSet *set);

// Stores the target as it is, and the columns that the loss reads, or a model that is not linear.
void row_set_fill_columns(RowSet *set, RowSource source);
// The same, or for a linear model its terms and target in the problem's coordinates.
bool row_set_fill(RowSet *set, const Problem *problem, RowSource source, const Job *job,
                  GError **error);
// Sums up a set's own squares, as the rows held out need.
Quadratic row_set_quadratic(const RowSet *set, double weight);

// Copies `count` rows from `first` on to those from `place` on.
void row_set_copy_rows(RowSet *to, size_t place, const RowSet *from, size_t first, size_t count);

// Rounds the data, as the optimizer sees it, to the format. Returns how many values overflowed.
size_t row_set_round(RowSet *set, const Problem *problem, const Precision *precision);
// A rounded copy of the training rows.
RowSet row_set_rounded(const Problem *problem, const Precision *precision, size_t *overflows);
