// SPDX-License-Identifier: 0BSD
// A SplitMix64 generator and a shuffle.
#pragma once

#include <stdint.h>

static inline uint64_t random_next(uint64_t *state) {
    uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

// The state that begins one of a seed's many independent sequences.
static inline uint64_t random_sequence(uint64_t seed, uint64_t sequence) {
    uint64_t state = random_next(&seed) ^ sequence;
    return random_next(&state);
}

static inline uint32_t random_below(uint64_t *state, uint32_t limit) {
    return (uint32_t)(((random_next(state) >> 32) * limit) >> 32);
}

// Fills `order` with 0 to count - 1 in a random order.
static inline void random_order(uint64_t state, uint32_t *order, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t place = random_below(&state, i + 1);
        order[i] = i;
        order[i] = order[place];
        order[place] = i;
    }
}

// Epoch e is shuffled by sequence e; the sequences for batch sizes lie far from those.
static inline uint32_t random_batch_size(uint64_t seed, uint64_t step, uint32_t low,
                                         uint32_t high) {
    uint64_t state = random_sequence(seed, step | UINT64_C(1) << 62);
    return low + random_below(&state, high - low + 1);
}
