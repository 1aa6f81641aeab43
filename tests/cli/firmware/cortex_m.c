// Starts newlib on QEMU's MPS2 boards, which have RAM at 0 and at 0x20000000.
#include <stdint.h>

void start_newlib(void) __asm__("_start");

static void reset(void) {
#ifdef __ARM_FP
    // CPACR: full access to the floating-point unit.
    *(volatile uint32_t *)0xe000ed88 |= UINT32_C(0xf) << 20;
    __asm__ volatile("dsb; isb");
#endif
    start_newlib();
}

__attribute__((section(".vectors"), used)) static const struct {
    uint32_t stack_top;
    void (*reset)(void);
} vectors = {0x20400000, reset};
