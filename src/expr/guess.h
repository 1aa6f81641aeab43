// Draws plausible values for the parameters of a formula, from its shape and its data.
//
// A parameter matters only at the sizes where it changes the formula's character: where the two
// sides of a sum are of like size or cancel, or where a function's argument spans a few units. So
// each is drawn near such a size, whatever the units and offsets of the data.
#pragma once

#include "expr/expr.h"

#include <stdint.h>

// Immutable, and independent of the pool.
typedef struct Guesser Guesser;

// `symbols` are the parameters, then the inputs.
Guesser *guesser_new(const Expr *formula, const Symbol *symbols, size_t parameter_count,
                     size_t input_count);
void guesser_free(Guesser *guesser);

// The first two rows have each input's lowest and highest value, and the others are any.
enum { GUESS_ROWS = 6 };

typedef struct {
    const double *inputs; // [input][GUESS_ROWS]
    double target[GUESS_ROWS];
    double places; // how many distinct ones the data has, which limits the detail that it can show
    bool is_tame;  // take the middle of every choice, as a person's first guess would
} GuessRows;

// Draws each value that is NaN. A parameter that the formula is linear in should be given as 1.
void guesser_draw(const Guesser *guesser, const GuessRows *rows, uint64_t *random, double *values);
