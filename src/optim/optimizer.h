// The table of optimizers.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { MOST_MEMORY = 3 };

typedef enum { BATCH_FULL, BATCH_ONE_ROW, BATCH_RANDOM_SIZE } UsualBatch;

// How the size of a step follows from the rate.
typedef enum {
    STEP_GRADIENT,   // the rate times the gradient
    STEP_HEAVY_BALL, // the same, with momentum
    STEP_LOOK_AHEAD, // the same, with Nesterov's momentum
    STEP_NORMALISED, // about the rate, whatever the gradient
    STEP_SEARCHED,   // there is no rate
} StepKind;

// Arithmetic for each parameter in one step.
typedef struct {
    unsigned multiplies, divides, roots;
} StepCost;

typedef struct {
    const char *name, *summary;
    const char *rule;      // its file in optim/rules/, and the prefix of the functions there
    const char *equations; // a template for equations.h
    const char *published; // its authors' defaults
    const char *settings;  // the keys that it reads besides the rate, space-separated
    const char *memory[MOST_MEMORY]; // the names of the numbers it keeps for each parameter
    StepKind step_kind;
    UsualBatch usual_batch;
    double usual_rate; // `lr auto` is this share of the rate that the problem suggests
    StepCost cost;
    bool classic; // part of `race all`
} Optimizer;

// Ended by a row with no name.
extern const Optimizer optimizers[];

size_t optimizer_memory_count(const Optimizer *optimizer);
bool optimizer_reads(const Optimizer *optimizer, const char *setting);

// The update rule in symbols, one equation a line.
char *optimizer_equations(const Optimizer *optimizer);
