#include "run/sampler.h"

#include <string.h>

static void order_epoch(Sampler *sampler, uint64_t epoch) {
    if (sampler->shuffle) {
        random_order(random_sequence(sampler->seed, epoch), sampler->order,
                     (uint32_t)sampler->rows);
    }
}

Sampler sampler_new(const Plan *plan, size_t rows, SamplerPlace place) {
    Sampler sampler = {.rows = rows, .seed = plan->seed, .shuffle = plan->shuffle};
    if (plan->full) {
        return sampler;
    }
    sampler.order = g_new0(uint32_t, rows + SAMPLER_LOOK_AHEAD + 1);
    sampler.joined = g_new0(uint32_t, (plan->optimizer->doubles_batch ? rows : plan->batch_high) +
                                          SAMPLER_LOOK_AHEAD);
    for (size_t i = 0; i < rows; i++) {
        sampler.order[i] = (uint32_t)i;
    }
    order_epoch(&sampler, place.epoch);
    return sampler;
}

void sampler_clear(Sampler *sampler) {
    g_clear_pointer(&sampler->order, g_free);
    g_clear_pointer(&sampler->joined, g_free);
}

const uint32_t *sampler_take_across(Sampler *sampler, SamplerPlace *place, size_t count) {
    const size_t left = sampler->rows - place->position;
    memcpy(sampler->joined, sampler->order + place->position, left * sizeof(uint32_t));
    *place = (SamplerPlace){place->epoch + 1, count - left};
    order_epoch(sampler, place->epoch);
    memcpy(sampler->joined + left, sampler->order, place->position * sizeof(uint32_t));
    return sampler->joined;
}
