// A term that is constant in a stream's first rows, or made up of the others, may part from them
// later.
#pragma once

#include "problem/problem.h"

// Finds the first usable row of `later` in which a term that the problem left out departs from what
// the others make of it, far more than its entry of `spreads` allows for. It then raises that
// entry and sets *term. Returns the count of rows if there is none.
size_t departure_find(const Problem *problem, const Design *later, double *spreads, size_t *term);
