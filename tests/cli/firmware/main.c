// Uses an exported fit.c as firmware would, on the rows of rows.h.
#define RAVINE_FIT_HEADER
#include "fit.c" // NOLINT(bugprone-suspicious-include): the file is its own header
#include "rows.h"

#include <stdio.h>

static void print_coefficients(const ravine_fit_state *state) {
    float coefficients[RAVINE_FIT_COEFFICIENTS];
    ravine_fit_coefficients(state, coefficients);
    for (int j = 0; j < RAVINE_FIT_COEFFICIENTS; j++) {
        printf("%.9g ", (double)coefficients[j]);
    }
    printf("\n");
}

int main(void) {
    static ravine_fit_state state;
    ravine_fit_init(&state, rows, MEASURED_ROWS);
    for (int step = 0; step < STEPS; step++) {
        if (!ravine_fit_step(&state, rows, ROWS)) {
            return 1;
        }
    }
    print_coefficients(&state);

    ravine_fit_init_fitted(&state);
    print_coefficients(&state);
    printf("%.9g\n", (double)ravine_fit_loss(&state, rows, ROWS));
    for (size_t i = 0; i < ROWS; i++) {
        printf("%.9g ", (double)ravine_fit_predict(&state, rows + i * RAVINE_FIT_COLUMNS));
    }
    printf("\n");
    return 0;
}
