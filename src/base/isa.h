// Chooses among the copies of a kernel, one compiled for each instruction set.
//
// A *_kernel.c file defines `const Type ISA_NAME(name)`, its header says ISA_DECLARE(Type, name),
// and callers use ISA_PICK(name).
#pragma once

#include <stddef.h>

typedef enum { ISA_BASELINE, ISA_AVX2, ISA_AVX512 } Isa;

// The widest that this processor has, or the one that RAVINE_ISA names if that is narrower.
Isa isa_active(void);

// Doubles in one vector: under the active set, and under any.
size_t isa_lanes(void);
enum { MOST_LANES = 8 };

static inline size_t round_up(size_t count, size_t multiple) {
    return (count + multiple - 1) / multiple * multiple;
}

// Zeroed, aligned doubles, padded so that a whole vector may begin at any one. Use free().
double *doubles_new(size_t count);
// The same, but NULL when memory is short.
double *doubles_try_new(size_t count);

#define ISA_JOIN(name, isa) name##_##isa
#define ISA_EXPAND(name, isa) ISA_JOIN(name, isa)
#define ISA_NAME(name) ISA_EXPAND(name, ISA)

#ifdef __x86_64__
#define ISA_DECLARE(Type, name) extern const Type name##_baseline, name##_avx2, name##_avx512
#define ISA_PICK(name)                                                                             \
    (isa_active() == ISA_AVX512 ? &name##_avx512                                                   \
     : isa_active() == ISA_AVX2 ? &name##_avx2                                                     \
                                : &name##_baseline)
#else
#define ISA_DECLARE(Type, name) extern const Type name##_baseline
#define ISA_PICK(name) (&name##_baseline)
#endif

// Makes this thread treat denormal numbers as zero, since an optimizer's decaying memory reaches
// them and they are slow. Returns the mode to restore.
unsigned isa_flush_denormals(void);
void isa_restore_float_mode(unsigned mode);
