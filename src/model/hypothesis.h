// What a model computes: predictions for a block of rows, and the gradient back through them.
// A kind of model is a file in kinds/ that fills in a ModelKind.
#pragma once

#include "expr/guess.h"
#include "expr/program.h"

typedef struct ModelKind ModelKind;

// Immutable.
typedef struct {
    const ModelKind *kind;
    size_t coefficient_count, input_count, output_count;
    // Of a kind that is typed. Their inputs are the coefficients, then the row's.
    Program *value;    // gives the prediction
    Program *gradient; // gives it, then its derivative by each coefficient
    Program *hessian;  // gives the upper triangle, row by row; or NULL
    bool has_kinks;    // its slope by a coefficient may jump

    // For a search of a formula's minima; NULL for any other kind.
    Guesser *guesser;
    bool *is_linear; // the prediction is linear in all these coefficients together
} Hypothesis;

void hypothesis_clear(Hypothesis *hypothesis);

// One thread's working memory for a hypothesis, which must outlive it.
typedef struct {
    const Hypothesis *hypothesis;
    size_t count;                     // rows of the last block
    const double *const *derivatives; // [output][coefficient], each with a value for every row
    void *own;                        // the kind's
} ModelPass;

ModelPass model_pass_new(const Hypothesis *hypothesis);
void model_pass_clear(ModelPass *pass);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ModelPass, model_pass_clear)

// A block has at most PROGRAM_BLOCK rows, and each array of rows has room for that many.
struct ModelKind {
    // The prediction is the sum of the inputs times the coefficients. Its derivatives then never
    // change, so a problem stores them once, scaled, and is convex if its loss is.
    bool linear;
    double work; // arithmetic operations for each coefficient and row

    void (*begin)(ModelPass *pass); // these two may be NULL
    void (*end)(ModelPass *pass);
    // Fills outputs[output * PROGRAM_BLOCK + row]. With `differentiate`, the pass then has the
    // `derivatives`, and is ready to go backward.
    void (*predict)(ModelPass *pass, const double *coefficients, const double *const *inputs,
                    size_t count, double *outputs, bool differentiate);
    // From a cost's slopes by the outputs, laid out as those are, gives its gradient by the
    // coefficients, summed over the rows.
    void (*backward)(const ModelPass *pass, const double *slopes, double *gradient);

    // A model with no inputs may have these two, whose coefficients come from doubles_new.
    // The exact Hessian's upper triangle, row by row.
    void (*hessian)(ModelPass *pass, const double *coefficients, double *triangle);
    // Predicts at points[coefficient][point], and gives `gradients` likewise unless that is NULL.
    void (*predict_points)(ModelPass *pass, const double *points, size_t count, double *outputs,
                           double *gradients);
};

static inline void model_predict(ModelPass *pass, const double *coefficients,
                                 const double *const *inputs, size_t count, double *outputs,
                                 bool differentiate) {
    pass->count = count;
    pass->hypothesis->kind->predict(pass, coefficients, inputs, count, outputs, differentiate);
}
