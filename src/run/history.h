// A run's past in bounded memory: every step at first, then ever fewer.
#pragma once

#include "problem/problem.h"

typedef struct {
    uint64_t step;
    double epoch, rate;
    double loss, holdout_loss; // the second is NaN without a hold-out
    double lowest, highest;    // of the losses since the sample before, so that no spike is lost
} Sample;

typedef struct {
    size_t count, capacity, dimension;
    Sample *samples; // by rising step; only finite ones
    double *thetas;  // [count][dimension]
} History;

History *history_new(size_t dimension);
History *history_copy(const History *history);
void history_free(History *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(History, history_free)

void history_add(History *history, const Sample *sample, const double *theta);
void history_forget_after(History *history, uint64_t step);

// Moves the path to the coordinates of another problem with the same coefficients.
void history_convert(History *history, const Problem *from, const Problem *to);
