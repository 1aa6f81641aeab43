// The terms as found in the training rows. Those of a model that is not linear are its derivatives
// at its start. Private to src/problem.
#pragma once

#include "problem/problem.h"

typedef struct {
    size_t coefficient;
    double *shares; // how much of each term in use makes it up
} LeftOutTerm;

typedef struct TermSummary {
    double *weights; // of the training rows, as a RowSet has them. All that follows is weighted
    Frame standard;
    double *low, *high;
    double target_mean, target_spread;
    // The R of a QR factorisation of the standardised terms in use and the target, over root n.
    // A model that is not linear has one only under whitening.
    Matrix factor;
    bool singular;    // the terms in use depend on each other, as a penalty allows
    GArray *left_out; // LeftOutTerm; or NULL
    double *spreads;  // the task's
} TermSummary;

// Fills `terms`, and chooses those in use: `dimension` and `coefficient_of`.
bool term_summary_make(Problem *problem, const Job *job, GError **error);
void term_summary_free(TermSummary *summary);
