// Limited-memory BFGS with a line search. Private to src/optim.
#pragma once

#include "linalg/bounds.h"

enum { LBFGS_PAIRS = 20, LBFGS_MEMORY_ROWS = 4 + 2 * LBFGS_PAIRS };

// Gives the cost at theta, and its gradient.
typedef double CostFunction(void *data, const double *theta, double *gradient);

typedef struct {
    const Matrix *whitening; // R, with R'R a first guess at the Hessian
    bool whitening_is_guess; // it says nothing of how long a step should be
    double *memory;          // LBFGS_MEMORY_ROWS rows like those of R; all zero is no memory
    CostFunction *cost;
    void *data;
    const Bounds *bounds; // which theta is within, and stays within
} Lbfgs;

void lbfgs_forget(const Lbfgs *lbfgs);

// Moves theta, and updates its cost and gradient. False if no lower point was found.
bool lbfgs_step(const Lbfgs *lbfgs, double *theta, double *cost, double *gradient);
