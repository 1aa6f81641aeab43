// How plainly a fit's residuals follow one of its inputs, in time that grows only as the rows do.
// Private to src/sets.
#pragma once

#include "model/design/design.h"

// One thread's working memory, for any rebinding of one design.
typedef struct PatternMeter PatternMeter;

PatternMeter *pattern_meter_new(const Design *design);
void pattern_meter_free(PatternMeter *meter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PatternMeter, pattern_meter_free)

// The highest residual_pattern along any input, and at least 0.
double pattern_measure(PatternMeter *meter, const Design *design, const double *coefficients);
