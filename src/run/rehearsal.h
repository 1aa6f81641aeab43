// Curvature cannot foresee a pole or a cliff that a run is about to be thrown over. Trying can.
// Private to src/run.
#pragma once

#include "run/run.h"

// The share of its rate with which a run that has just begun gets under way safely.
double rehearsal_safe_share(const Run *run);
