// The next step, taken apart without being taken.
#pragma once

#include "run/run.h"

typedef struct {
    size_t dimension;
    double *gradient;
    double *step;     // the change in theta
    double *carried;  // the part of the step that the optimizer's memory gives with no gradient
    char **equations; // for each coordinate, the update rule with its numbers, one equation a line
} StepPreview;

StepPreview *preview_new(const Run *run);
void preview_free(StepPreview *preview);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StepPreview, preview_free)
