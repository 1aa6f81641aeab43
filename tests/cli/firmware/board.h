// What a test program has of the machine that it runs on. Each machine's file defines the first
// two.
#pragma once

#include <stdint.h>
#include <string.h>

void board_write(char letter);
int board_finish(void); // gives main's result, where main returns at all
// So far, to the nearest 40; on a Cortex-M only.
uint32_t board_instructions(void);

// Writes the floats' bits, which needs no printf.
static inline void report(const float *values, int count) {
    for (int i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        board_write('=');
        for (int shift = 28; shift >= 0; shift -= 4) {
            board_write("0123456789abcdef"[bits >> shift & 15]);
        }
        board_write('\n');
    }
    board_write(';');
    board_write('\n');
}

static inline void report_one(float value) {
    report(&value, 1);
}
