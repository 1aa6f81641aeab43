// SPDX-License-Identifier: 0BSD
#pragma once

// Least squares that keeps no rows. Sums that are all zero, as static ones begin, are clear.
void ravine_fit_clear(ravine_fit_sums *sums);
// Returns 1, or 0 if a number is not finite, which spoils the sums until they are cleared.
int ravine_fit_add(ravine_fit_sums *sums, const float *row);
// Puts the fit to the rows so far in the state, and returns as ravine_fit_run does. With no
// rows to look at, it cannot see a shape's strays.
int ravine_fit_solve(const ravine_fit_sums *sums, ravine_fit_state *state);
