#pragma once

#include "problem/core.h"

// Fills core->terms, and chooses the terms in use: `dimension` and `coefficient_of`.
bool term_summary_make(Problem *problem, const Job *job, GError **error);
void term_summary_clear(TermSummary *summary);

Frame frame_new(size_t coefficient_count);
void frame_clear(Frame *frame);
