// What a problem is made of, for the code that builds and evaluates it.
#pragma once

#include "linalg/matrix.h"
#include "problem/loss/loss_list.h"
#include "problem/problem.h"

typedef enum { PROBLEM_LINEAR, PROBLEM_FORMULA, PROBLEM_SURFACE } ProblemKind;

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
    Matrix by_term; // its transpose, if a row's terms are too few to fill the lanes; else empty
    Matrix columns; // [column][row]: a formula's inputs, then the columns that the loss uses
    double *target; // less its centre
    Quadratic quadratic; // where the model is linear and the loss is a square; else empty
} RowSet;

// How values are seen: as (value - centre) / size. There is one of each for every coefficient's
// term, and a last one for the target.
typedef struct {
    double *centres, *sizes;
} Frame;

// The terms as found in the training rows. A formula's terms are its derivatives at its start.
typedef struct {
    Frame standard;
    double *low, *high;
    double target_mean, target_spread;
    // The R of a QR factorisation of the standardised terms in use and the target, over root n.
    Matrix factor;
    bool singular; // the terms in use depend on each other, as a penalty allows
    Matrix fold;   // [dimension][coefficient]: moves terms left out onto those that make them up
} TermSummary;

struct ProblemCore {
    ProblemKind kind;
    LossCode loss_code;
    int loss_degree; // as LossKind.degree
    bool smooth_loss;
    RowSet training, holdout;
    bool *held_out; // for each usable row; NULL if none is
    TermSummary terms;

    // The optimizer sees terms and target in `frame`, then whitened by `mixing` if that has values,
    // and sees the cost as J / loss_unit.
    Frame frame;
    Matrix mixing;
    double target_centre, target_size, loss_unit;

    Matrix to_coefficients; // what Coordinates.matrix holds
    Matrix to_theta;        // theta = to_theta * (coefficients - offset)

    // Times theta, the coefficients of standardised terms, which l1 and l2 act on.
    Matrix penalised;
    double *penalised_diagonal; // the same, or NULL if it is not diagonal

    Matrix gram; // R, with R'R the mean outer product of a row's terms

    double *best_coefficients; // or NULL, and then `no_optimum` says why
    const char *no_optimum;
    double bulk_share; // of `best`, that is not owed to a few gross outliers; 1 under a smooth loss
    double near_perfect; // how far above `perfect` a nearly exact fit lies; 0 if that is not known
    bool optimum_is_loose; // a formula's parameters can move together with no change in the fit
};

static inline bool problem_is_penalised(const Problem *problem) {
    return problem->options.l1 > 0 || problem->options.l2 > 0;
}

// How much the target varies, or 1 if it does not.
static inline double problem_target_spread(const Problem *problem) {
    return problem->core->terms.standard.sizes[problem->coefficient_count];
}

// What turns the mean cost of some rows into their share of J.
static inline double problem_row_weight(const Problem *problem, size_t rows) {
    return problem->options.sum ? (double)rows : 1;
}

// Adds a sentence to the notes.
void problem_note(Problem *problem, const char *format, ...) G_GNUC_PRINTF(2, 3);
