// The table of optimizers.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { MOST_MEMORY = 3 };

typedef enum { BATCH_FULL, BATCH_ONE_ROW, BATCH_RANDOM_SIZE } UsualBatch;

// How the size of a step follows from the rate.
typedef enum {
    STEP_GRADIENT,   // the rate times the gradient, perhaps with momentum
    STEP_NORMALISED, // about the rate, whatever the gradient
    STEP_MIXED,      // at times like the first and at times like the second
    STEP_SEARCHED,   // there is no rate
} StepKind;

// Arithmetic for each parameter in one step.
typedef struct {
    unsigned multiplies, divides, roots;
} StepCost;

typedef struct {
    const char *name, *summary;
    const struct Method *method;
    // Of a per-parameter rule, and else NULL:
    // optim/rules/RULE.h has RULE_step, and PROBE.h has PROBE_probe ("theta" is in factors.h).
    const char *rule, *probe;
    const char *equations;           // see optimizer_list.h
    const char *symbols;             // what they stand for, where θ, g and a are not all; or NULL
    const char *published;           // its authors' defaults
    const char *settings;            // the keys that it reads besides the rate, space-separated
    const char *memory[MOST_MEMORY]; // the names of the numbers it keeps for each parameter
    // The greatest rate times curvature at which full-batch steps are stable; or NULL.
    double (*stability)(double momentum);
    double usual_rate; // `lr auto` is this share of the rate that the problem suggests
    StepKind step_kind;
    StepCost cost;
    UsualBatch usual_batch;
    unsigned numbers_kept; // for each parameter, where `memory` does not name them
    bool keeps_matrix;     // of curvatures, with a row and a column for each parameter
    bool doubles_batch;    // at each step, until it has all the rows
    bool corrects_bias;    // the argument of factors_advance
    bool classic;          // part of `race all`
} Optimizer;

// Ended by a row with no name.
extern const Optimizer optimizers[];

size_t optimizer_memory_count(const Optimizer *optimizer);
// For each of so many parameters.
size_t optimizer_numbers_kept(const Optimizer *optimizer, size_t dimension);
bool optimizer_reads(const Optimizer *optimizer, const char *setting);

// The update rule in symbols, one equation a line.
char *optimizer_equations(const Optimizer *optimizer);

// The same with numbers in it. `value` gives that of a symbol such as "g" or "v'".
char *optimizer_equations_with(const Optimizer *optimizer,
                               double (*value)(const char *symbol, void *data), void *data);
