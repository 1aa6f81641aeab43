// How sharply the cost that the optimizer sees bends, in its coordinates.
#pragma once

#include "problem/problem.h"

// The extreme eigenvalues of the Hessian. Only on a surface can they be negative: with rows it is
// Gauss and Newton's, and a loss with kinks counts as the parabola through its present slopes.
typedef struct {
    double steepest, flattest;
} Curvature;

Curvature curvature_at(const Problem *problem, const double *theta);

// The steepest that a descent from theta to the optimum is likely to meet.
double curvature_ahead(const Problem *problem, const double *theta);

// The steepest in a single row's loss, as a multiple of the mean's; 1 on a surface.
double curvature_of_one_row(const Problem *problem);

// R, with R'R the Hessian of the mean loss in the user's units and with no penalty.
Matrix curvature_factor(const Problem *problem, const double *theta);

// R, with R'R about the Hessian, and never singular. Whitened coordinates are R theta.
Matrix curvature_whitening(const Problem *problem, const double *theta);

// Gives the move from theta towards the optimum, as far as is worth looking, and returns its
// longest coordinate.
double curvature_way_ahead(const Problem *problem, const double *theta, double *way);
