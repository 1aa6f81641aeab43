// The rates and decays that are searched unless the user names others.
#pragma once

#include "tune/search.h"

typedef struct {
    double low, high;
    bool coarse; // three rates a decade, not six
} RateSpan;

// Widens the span to the rates worth trying on this problem.
void rate_span_include(RateSpan *span, Problem *problem, const Settings *settings,
                       const double *start);

// A span that serves any data, so that surveys of different files share one grid.
RateSpan rate_span_for_any_data(const Search *search, const Loss *loss);

// Adds an axis of rates and one of decays, where there is none and it would matter.
void search_add_usual_axes(Search *search, RateSpan span);
