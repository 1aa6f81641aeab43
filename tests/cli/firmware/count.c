// Reports a whole fit's verdict, instructions, bytes of state and of stack, and coefficients.
#define RAVINE_FIT_HEADER
#include "fit.c" // NOLINT(bugprone-suspicious-include): the file is its own header

#include "board.h"
#include "rows.h"

enum { PAINTED = 2048 };
static const uint32_t PAINT = 0xdeadbeef;

int main(void) {
    static ravine_fit_state state;
    static float coefficients[RAVINE_FIT_COEFFICIENTS], derived[RAVINE_FIT_DERIVED + 1];
    volatile uint32_t *top = __builtin_frame_address(0);
#ifdef __arm__
    __asm__ volatile("mov %0, sp" : "=r"(top));
#endif
    for (int i = 1; i <= PAINTED; i++) {
        top[-i] = PAINT;
    }
    const uint32_t began = board_instructions();
    const int verdict = ravine_fit_run(&state, rows, ROWS);
    ravine_fit_coefficients(&state, coefficients);
    ravine_fit_derived(&state, derived);
    const uint32_t instructions = board_instructions() - began;
    int used = PAINTED;
    while (top[-used] == PAINT) {
        used--;
    }
    const float figures[] = {(float)verdict, (float)instructions, sizeof state, (float)(4 * used)};
    report(figures, 4);
    report(coefficients, RAVINE_FIT_COEFFICIENTS);
    return board_finish();
}
