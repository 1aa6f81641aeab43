// Uses an exported fit.c as firmware would, on the rows of rows.h.
#define RAVINE_FIT_HEADER
#include "fit.c" // NOLINT(bugprone-suspicious-include): the file is its own header

#include "board.h"
#include "rows.h"

static ravine_fit_state state;

static void report_coefficients(void) {
    float coefficients[RAVINE_FIT_COEFFICIENTS];
    ravine_fit_coefficients(&state, coefficients);
    report(coefficients, RAVINE_FIT_COEFFICIENTS);
}

int main(void) {
    ravine_fit_init(&state, rows, MEASURED_ROWS);
    for (int step = 0; step < STEPS; step++) {
        ravine_fit_step(&state, rows, ROWS);
    }
    report_coefficients();

    ravine_fit_init_fitted(&state);
    report_coefficients();
    report_one(ravine_fit_loss(&state, rows, ROWS));
    for (size_t i = 0; i < ROWS; i++) {
        report_one(ravine_fit_predict(&state, rows + i * RAVINE_FIT_COLUMNS));
    }
    return board_finish();
}
