// The rates and decays that are searched unless the user names others.
#pragma once

#include "tune/sweep.h"

typedef struct {
    double low, high;
    bool coarse; // three rates a decade, not six
} RateSpan;

// The rates worth trying on the problems of a sweep.
RateSpan rate_span_for_sweep(const Sweep *sweep);

// The same, and far past the ends of the sweep's own: for when its `best` trial does not last, or
// lies at an end. Higher rates may serve with a strong decay, however badly the last few did.
RateSpan rate_span_beyond(const Sweep *sweep, size_t best);

// A span that serves any data, so that surveys of different files share one grid.
RateSpan rate_span_for_any_data(const Search *search, const Loss *loss);

// Adds an axis of rates and one of decays, where there is none and it would matter.
void search_add_usual_axes(Search *search, RateSpan span);

// The same search with those rates of the span that it lacks, in place of its own; or NULL.
Search *search_of_other_rates(const Search *search, RateSpan span);
