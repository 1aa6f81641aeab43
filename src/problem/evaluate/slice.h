// The cost over a plane of the optimizer's coordinates, for drawing. One thread uses a slice.
#pragma once

#include "problem/problem.h"

typedef struct Slice Slice;

// The plane is origin + x * across + y * up. Making it may take a pass over the rows.
Slice *slice_new(Problem *problem, const double *origin, const double *across, const double *up);
void slice_free(Slice *slice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Slice, slice_free)

// Roughly the arithmetic operations that one point costs.
double slice_work(const Slice *slice);

// The arrays need no padding.
void slice_losses(Slice *slice, const double *x, const double *y, size_t count, double *losses);
