// Reads rows, fits them with an exported fit.c, and prints the coefficients at every step from
// the 1,000th to the 2,000th.
#define RAVINE_FIT_HEADER
#include "fit.c" // NOLINT(bugprone-suspicious-include): the file is its own header

#include <stdio.h>

enum { BUDGET = 1000, MOST_ROWS = 200 };

int main(void) {
    static ravine_fit_state state;
    static float rows[MOST_ROWS * RAVINE_FIT_COLUMNS];
    const uint32_t count =
        (uint32_t)fread(rows, RAVINE_FIT_COLUMNS * sizeof(float), MOST_ROWS, stdin);
    ravine_fit_init(&state, rows, count);
    for (int step = 1; step <= 2 * BUDGET; step++) {
        float coefficients[RAVINE_FIT_COEFFICIENTS];
        if (!ravine_fit_step(&state, rows, count)) {
            return 1;
        }
        ravine_fit_coefficients(&state, coefficients);
        if (step >= BUDGET && fwrite(coefficients, sizeof coefficients, 1, stdout) != 1) {
            return 1;
        }
    }
    return 0;
}
