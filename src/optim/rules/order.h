// SPDX-License-Identifier: 0BSD
// The order of a step, for runs, trials and exported C alike. The schedule and then the warm-up
// give the rate. The gradient is clipped, the rule applied and theta put within its bounds. Then
// the clock moves on. Whoever includes this has defined the types and the functions that it calls.
#pragma once

KERNEL real schedule_rate(const Schedule *schedule, real base, real decay, Clock clock) {
    const uint64_t t = schedule->per_epoch ? (clock.rows_seen - schedule->origin_rows) / clock.rows
                                           : clock.step - schedule->origin_step;
    const real rate = schedule_decayed(schedule, base, decay, real_of_count(t));
    if (schedule->warmup == 0) {
        return rate;
    }
    const real steps = real_of_count(clock.step - schedule->warmup_origin);
    return rate * warmup_share(steps, real_of(schedule->warmup));
}

KERNEL void rule_update(const Plan *plan, StepFactors *k, Parameters p, void *counters) {
    if (plan->clip > 0) {
        clip_gradient(plan->clip, p);
    }
    rule_apply(plan, k, p, counters);
    if (plan->bounds) {
        project(plan->bounds, p, p.theta);
    }
}

// After a step of so many rows. During a warm-up the schedule's time stands still.
KERNEL void clock_advance(Clock *clock, Schedule *schedule, uint64_t rows) {
    if (schedule->warmup > 0 &&
        clock->step < schedule->warmup_origin + (uint64_t)schedule->warmup) {
        schedule->origin_step++;
        schedule->origin_rows += rows;
    }
    clock->step++;
    clock->rows_seen += rows;
}
