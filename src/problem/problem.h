// A cost to minimise, with its coordinates and its optimum. Immutable, so threads may share it.
//
// `coefficients` are always in the user's units, one for each name. `theta` is a point in the
// optimizer's coordinates, with `dimension` values: constant and dependent terms have none.
// Every loss is J in the user's units.
#pragma once

#include "model/surface.h"
#include "problem/loss/loss.h"

#include <stdint.h>

// What is minimised: a design under a loss, or a surface.
typedef struct {
    Design *design;
    Loss *loss;
    Surface *surface;
} Task;

typedef enum { SCALE_STANDARD, SCALE_RANGE, SCALE_WHITEN, SCALE_NONE, SCALE_DIVISOR } ScaleKind;

typedef struct {
    ScaleKind scale;
    double divisor;
    bool sum;
    double holdout, l1, l2;
    uint64_t seed; // chooses the rows held out
} ProblemOptions;

// coefficients = offset + matrix * theta, and the way back.
typedef struct {
    double *offset;
    double *matrix; // [coefficient][dimension]
} Coordinates;

typedef struct ProblemCore ProblemCore;

typedef struct Problem {
    Task task;
    ProblemOptions options;
    GPtrArray *notes; // short sentences: terms left out, an underdetermined fit, ...

    size_t coefficient_count;
    const char *const *names;
    size_t dimension;
    size_t *coefficient_of; // the coefficient that each coordinate stands for
    Coordinates coordinates;
    double *start; // theta

    size_t rows, holdout_rows; // a surface has 1 and 0
    double loss_option;        // the delta or tau in force
    bool smooth, convex;
    bool quadratic; // a linear model under squared or mse, with no l1

    double best;     // NaN if no optimum exists or none was found; if not convex, the lowest found
    double *optimum; // theta at `best`, or NULL
    double baseline;
    double perfect; // the loss if every row were fitted perfectly: 0, unless a typed loss says not

    ProblemCore *core;
} Problem;

Problem *problem_new(const Task *task, const ProblemOptions *options, const Job *job,
                     GError **error);
Problem *problem_ref(Problem *problem);
void problem_unref(Problem *problem);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Problem, problem_unref)

void problem_to_coefficients(const Problem *problem, const double *theta, double *coefficients);
void problem_to_theta(const Problem *problem, const double *coefficients, double *theta);

// A coefficient's name as a panel shows it.
static inline const char *problem_label(const Problem *problem, size_t coefficient) {
    const Design *design = problem->task.design;
    return design ? design_label(design, coefficient) : problem->names[coefficient];
}

// Theta at the coefficients that the user chose to start from, or at the usual start for NULL.
void problem_start_theta(const Problem *problem, const double *chosen, double *theta);

// What a distance from the best loss is measured by: the best's own height above the perfect loss,
// or for an exact fit the floor.
typedef struct {
    double perfect, floor;
} Yardstick;

Yardstick problem_yardstick(const Problem *problem, double baseline);
bool yardstick_finds_exact(Yardstick yardstick, double best);

// (loss - best) by the yardstick; NaN with no best.
double problem_excess(const Problem *problem, double loss);
double excess_of(double loss, double best, Yardstick yardstick);
double loss_at_excess(double excess, double best, Yardstick yardstick);
// An excess this far under zero is a new best, not rounding.
#define BELOW_BEST 1e-9

// The baseline of a run that begins at this loss. It is the problem's unless there is no target.
double problem_baseline(const Problem *problem, double first_loss);

// Whether a usable row of the design is held out of training.
bool problem_holds_out(const Problem *problem, size_t row);

// The loss as a command that leaves nothing to the data: "huber delta=1.9".
char *problem_loss_text(const Problem *problem);
