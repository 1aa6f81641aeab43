// The loss and its gradient. The loss is J in the user's units. The gradient is by theta, and is
// that of the cost which the optimizer sees. Arrays of theta's size come from doubles_new.
#pragma once

#include "problem/problem.h"

// The rows of a set that `indices` lists, or without it `count` rows from `first` on.
typedef struct {
    const RowSet *set;
    const uint32_t *indices;
    size_t first, count;
} Batch;

static inline Batch batch_of_all(const RowSet *set) {
    return (Batch){.set = set, .count = set->count};
}

static inline bool batch_is_all(Batch batch) {
    return !batch.indices && batch.count == batch.set->count;
}

// The rows of a batch from its `from`th on, and at most `most` of them.
static inline Batch batch_part(Batch batch, size_t from, size_t most) {
    return (Batch){batch.set, batch.indices, batch.first + from, MIN(most, batch.count - from)};
}

// Points evaluated together lie side by side in this many vectors: theta[dimension][pack_size()].
enum { PACK_VECTORS = 4, LARGEST_PACK = PACK_VECTORS * MOST_LANES };
size_t pack_size(void);
// The most rows that a pack takes at a time.
enum { PACK_ROWS = 34 };

// A long batch is cut into this many parts, whatever the number of threads.
enum { EVALUATOR_PARTS = 8 };

// One thread's working memory for one problem, which must outlive it.
typedef struct Evaluator {
    const Problem *problem;
    const struct EvaluateKernels *kernels;
    ModelPass model;
    Machine *cost, *curvature; // of a typed loss

    // A block of rows: what went into the loss, and what came out.
    double *predictions, *slopes; // [output][row]
    double *costs;
    double *targets, *loss_inputs; // copies: of the target; of r, h and y
    double *weights;               // a copy
    Matrix gathered;               // copies of the columns
    const double **model_inputs, **cost_inputs;

    double *coefficients; // at the last theta, unless the model is linear
    double *scratch;      // a pack of points
    double *point, *point_gradient;

    struct Evaluator *parts[EVALUATOR_PARTS]; // NULL where the rows are too few to share out
} Evaluator;

Evaluator *evaluator_new(const Problem *problem);
void evaluator_free(Evaluator *evaluator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Evaluator, evaluator_free)

typedef struct EvaluateKernels {
    // With the penalty. `gradient` may be NULL.
    double (*evaluate)(Evaluator *evaluator, const double *theta, Batch batch, double *gradient);
    void (*evaluate_pack)(Evaluator *evaluator, const double *thetas, Batch batch, double *losses,
                          double *gradients);

    // The next three take a block: at most PROGRAM_BLOCK rows.
    // Fills `predictions`, and if asked the derivatives of a model that is not linear.
    void (*predict)(Evaluator *evaluator, const double *theta, Batch block, bool derivatives);
    // Fills `costs` and `slopes` from `predictions`. Here and below, each is times its row's
    // weight.
    void (*score)(Evaluator *evaluator, Batch block);
    // Gives the loss's second derivative at `predictions`.
    void (*second_derivative)(Evaluator *evaluator, Batch block, double *curvatures);
} EvaluateKernels;
ISA_DECLARE(EvaluateKernels, evaluate_kernels);

// J over the training rows, and its gradient unless that is NULL.
double evaluate_training(Evaluator *evaluator, const double *theta, double *gradient);
// The same cost over the rows held out, with no penalty; NaN if there are none.
double evaluate_holdout(Evaluator *evaluator, const double *theta);

// Roughly the arithmetic operations in the loss of so many rows; of them all, if `rows` is 0.
double evaluate_work(const Problem *problem, size_t rows);
