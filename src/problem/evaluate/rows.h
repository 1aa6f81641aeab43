// The rows of a design, stored as the kernels read them.
#pragma once

#include "linalg/matrix.h"

// A sum of squares in a few numbers, however many the rows:
// the mean cost is floor + weight * |matrix * theta - target|^2.
typedef struct {
    Matrix matrix, transposed;
    double *target;
    double floor, weight;
} Quadratic;

typedef struct {
    size_t count;
    Matrix terms; // linear: [row][dimension]; times theta, the prediction less the target's centre
    Matrix by_term;  // its transpose, if a row's terms are too few to fill the lanes; else empty
    Matrix columns;  // [column][row]: any other model's inputs, then the columns that the loss uses
    double *target;  // less its centre
    double *weights; // over their mean; NULL if the rows count alike
    Quadratic quadratic; // where the model is linear and the loss is a square; else empty
} RowSet;

static inline double rows_weight(const RowSet *set, size_t row) {
    return set->weights ? set->weights[row] : 1;
}
