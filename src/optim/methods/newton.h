// How Newton's method treats a problem, here and in exported C.
#pragma once

#include "problem/problem.h"

typedef struct {
    bool quadratic; // the curvature is the same everywhere
    bool reweights; // see reweight.h
    bool rounds;    // and the loss's kinks are rounded off
} NewtonTraits;

// The damping is NaN where it adapts.
NewtonTraits newton_traits(const Problem *problem, double damping);
