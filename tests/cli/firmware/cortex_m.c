// Starts newlib on QEMU's MPS2 boards, which have RAM at 0 and at 0x20000000.
#include "host.c" // NOLINT(bugprone-suspicious-include): newlib gives it the same stdio

// Control, reload and the present count, which falls at 25 MHz.
#define SYSTICK ((volatile uint32_t *)0xe000e010)

void start_newlib(void) __asm__("_start");

uint32_t board_instructions(void) {
    return (0xffffff - SYSTICK[2]) * 40;
}

static void reset(void) {
#ifdef __ARM_FP
    // CPACR: full access to the floating-point unit.
    *(volatile uint32_t *)0xe000ed88 |= UINT32_C(0xf) << 20;
    __asm__ volatile("dsb; isb");
#endif
    SYSTICK[1] = 0xffffff;
    SYSTICK[2] = 0;
    SYSTICK[0] = 5;
    start_newlib();
}

__attribute__((section(".vectors"), used)) static const struct {
    uint32_t stack_top;
    void (*reset)(void);
} vectors = {0x20400000, reset};
