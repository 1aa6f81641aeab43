// Passes over a design's terms, a block of rows at a time, without keeping them.
// Private to src/problem.
#pragma once

#include "problem/problem.h"

enum { SCAN_PARTS = 16 };

typedef struct {
    const Design *design;
    const bool *held_out; // for each row, or NULL
    bool wants_held_out;  // else the training rows
    const Frame *frame;   // in which the values are given; NULL for as they are
    // `block` has a column for each coefficient and one for the target, and may be spoilt.
    // Blocks of one part come in order on one thread. `position` counts the wanted rows before it.
    void (*visit)(size_t part, size_t position, Matrix *block, void *data);
    void *data;
    const double *anchor; // where a formula's derivatives are taken; NULL for terms of zero
} TermScan;

// How many parts a scan of the design has. It depends on the size alone.
size_t term_scan_parts(const Design *design);

bool term_scan(const TermScan *scan, const Job *job, GError **error);
