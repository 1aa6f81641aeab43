// A cost to minimise, with its coordinates. Immutable, so threads may share it.
//
// `coefficients` are always in the user's units, one for each name. `theta` is a point in the
// optimizer's coordinates, with `dimension` values: constant and dependent terms have none.
// Every loss is J in the user's units.
#pragma once

#include "model/surface.h"
#include "problem/evaluate/rows.h"
#include "problem/loss/loss.h"
#include "problem/scale/coordinates.h"

#include <math.h>
#include <stdint.h>

// What is minimised: a design under a loss, or a surface.
typedef struct {
    Design *design;
    Loss *loss;
    Surface *surface;
    // These two may be NULL. The first stands in for a formula's starts, which are then not
    // searched.
    const double *anchor;
    const double *spreads; // how far each term is known to depart from the others in later rows
    bool is_near_anchor; // the optimum is taken to be the minimum below the anchor, with no search
} Task;

typedef struct {
    ScaleKind scale;
    double divisor;
    bool sum;
    double holdout, l1, l2;
    uint64_t seed; // chooses the rows held out
} ProblemOptions;

typedef struct Problem {
    Task task;
    ProblemOptions options;
    GPtrArray *notes; // short sentences: terms left out, an underdetermined fit, ...
    const Hypothesis *hypothesis;

    size_t coefficient_count;
    const char *const *names;
    Bounds bounds; // of the coefficients; they belong to the design or the surface
    size_t dimension;
    size_t *coefficient_of; // the coefficient that each coordinate stands for
    Coordinates coordinates;
    double *start; // theta
    // The coefficients at which a formula starts and is scaled: those given, and those found.
    double *anchor;

    size_t rows, holdout_rows; // a surface has 1 and 0
    RowSet training, holdout;
    bool *held_out;     // for each usable row; NULL if none is
    double mean_weight; // of the training rows; 1 if they have no weights

    LossShape loss_shape; // on a surface, only whether it is smooth
    double loss_option;   // the delta or tau in force
    bool smooth, convex;
    bool quadratic; // a linear model under a square, with no l1

    struct TermSummary *terms;
    struct ReferenceSlot *reference; // see problem_reference
} Problem;

Problem *problem_new(const Task *task, const ProblemOptions *options, const Job *job,
                     GError **error);
Problem *problem_ref(Problem *problem);
void problem_unref(Problem *problem);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Problem, problem_unref)

void problem_to_coefficients(const Problem *problem, const double *theta, double *coefficients);
void problem_to_theta(const Problem *problem, const double *coefficients, double *theta);

// Theta at the coefficients that the user chose to start from, or at the usual start for NULL.
// It is within the bounds.
void problem_start_theta(const Problem *problem, const double *chosen, double *theta);

// A coefficient's name as a panel shows it.
static inline const char *problem_label(const Problem *problem, size_t coefficient) {
    const Design *design = problem->task.design;
    return design ? design_label(design, coefficient) : problem->names[coefficient];
}

static inline bool problem_is_linear(const Problem *problem) {
    return problem->hypothesis->kind->linear;
}

static inline bool problem_is_bounded(const Problem *problem) {
    return problem->bounds.low != NULL;
}

static inline bool problem_bounds_coefficient(const Problem *problem, size_t coefficient) {
    return problem_is_bounded(problem) && (isfinite(problem->bounds.low[coefficient]) ||
                                           isfinite(problem->bounds.high[coefficient]));
}

static inline bool problem_is_penalised(const Problem *problem) {
    return problem->options.l1 > 0 || problem->options.l2 > 0;
}

// How much the target varies, or 1 if it does not.
static inline double problem_target_spread(const Problem *problem) {
    return problem->coordinates.standard.sizes[problem->coefficient_count];
}

// What turns the mean cost of some rows into their share of J.
static inline double problem_row_weight(const Problem *problem, size_t rows) {
    return problem->options.sum ? (double)rows * problem->mean_weight : 1;
}

// Whether a usable row of the design is held out of training.
static inline bool problem_holds_out(const Problem *problem, size_t row) {
    return problem->held_out && problem->held_out[row];
}

// The loss as a command that leaves nothing to the data: "huber delta=1.9".
char *problem_loss_text(const Problem *problem);
