#include "base/isa.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#ifdef __x86_64__
#include <pmmintrin.h>
#endif

static Isa active = ISA_BASELINE;

__attribute__((constructor)) static void choose_isa(void) {
#ifdef __x86_64__
    const char *wanted = g_getenv("RAVINE_ISA");
    __builtin_cpu_init();
    if (g_strcmp0(wanted, "baseline") == 0 || !__builtin_cpu_supports("avx2") ||
        !__builtin_cpu_supports("fma")) {
        return;
    }
    const gboolean wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq");
    active = wide && g_strcmp0(wanted, "avx2") != 0 ? ISA_AVX512 : ISA_AVX2;
#endif
}

Isa isa_active(void) {
    return active;
}

size_t isa_lanes(void) {
    return (size_t)2 << active;
}

double *doubles_try_new(size_t count) {
    const size_t bytes = round_up(count + MOST_LANES, MOST_LANES) * sizeof(double);
    double *doubles = aligned_alloc(MOST_LANES * sizeof(double), bytes);
    return doubles ? memset(doubles, 0, bytes) : NULL;
}

double *doubles_new(size_t count) {
    double *doubles = doubles_try_new(count);
    if (!doubles) {
        g_error("out of memory");
    }
    return doubles;
}

#ifdef __x86_64__
unsigned isa_flush_denormals(void) {
    const unsigned mode = _mm_getcsr();
    _mm_setcsr(mode | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
    return mode;
}

void isa_restore_float_mode(unsigned mode) {
    _mm_setcsr(mode);
}
#else
unsigned isa_flush_denormals(void) {
    return 0;
}

void isa_restore_float_mode(G_GNUC_UNUSED unsigned mode) {
}
#endif
