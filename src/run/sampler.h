// Deals out batches. Each epoch's order and each step's size follow from the seed alone, so a place
// in the sequence is two numbers.
#pragma once

#include "base/random.h"
#include "problem/evaluate/evaluate.h"
#include "run/plan.h"

typedef struct {
    uint64_t epoch;
    size_t position;
} SamplerPlace;

// `order` may be read this far past the place, to fetch rows early.
enum { SAMPLER_LOOK_AHEAD = 12 };

typedef struct {
    size_t rows;
    uint64_t seed;
    bool shuffle;
    uint32_t *order;  // of the place's epoch; NULL under a full batch
    uint32_t *joined; // a batch that runs on into the next epoch
} Sampler;

Sampler sampler_new(const Plan *plan, size_t rows, SamplerPlace place);
void sampler_clear(Sampler *sampler);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sampler, sampler_clear)

// The size of the batch for a step, counted from 0.
static inline size_t sampler_size(const Plan *plan, uint64_t step) {
    if (plan->batch_low == plan->batch_high) {
        return plan->batch_low;
    }
    return random_batch_size(plan->seed, step, (uint32_t)plan->batch_low,
                             (uint32_t)plan->batch_high);
}

const uint32_t *sampler_take_across(Sampler *sampler, SamplerPlace *place, size_t count);

static inline Batch sampler_take(Sampler *sampler, SamplerPlace *place, const RowSet *set,
                                 size_t count) {
    if (place->position + count > sampler->rows) {
        return (Batch){set, sampler_take_across(sampler, place, count), 0, count};
    }
    place->position += count;
    return (Batch){set, sampler->order, place->position - count, count};
}
