// Fits the rows of rows.h in one call, and reports the verdict, the coefficients and what is
// derived.
#define RAVINE_FIT_HEADER
#include "fit.c" // NOLINT(bugprone-suspicious-include): the file is its own header

#include "board.h"
#include "rows.h"

int main(void) {
    static ravine_fit_state state;
    report_one((float)ravine_fit_run(&state, rows, ROWS));
    float values[RAVINE_FIT_COEFFICIENTS + RAVINE_FIT_DERIVED];
    ravine_fit_coefficients(&state, values);
    report(values, RAVINE_FIT_COEFFICIENTS);
    ravine_fit_derived(&state, values);
    report(values, RAVINE_FIT_DERIVED);
    return board_finish();
}
