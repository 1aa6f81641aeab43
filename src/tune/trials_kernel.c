// The steps of a pack of trials, with the trials in the lanes.
#include "optim/rule_lanes.h"
#include "tune/pack.h"

enum { PACK = PACK_VECTORS * LANES, STEPS_BETWEEN_SWEEPS = 16 };

KERNEL real lanes_of(const Pack *pack, SettingKey key, size_t vector) {
    return ((const real *)pack->settings[key])[vector];
}

KERNEL Parameters parameters_of(const Pack *pack, size_t vector) {
    return (Parameters){(real *)pack->theta + vector, (real *)pack->gradient + vector,
                        (real *)pack->memory + vector * MOST_MEMORY, pack->problem->dimension,
                        PACK_VECTORS};
}

KERNEL void note_losses(Pack *pack, const double *losses, Clock clock) {
    real *kept = (real *)pack->loss;
    real *step = (real *)pack->settled_step, *rows = (real *)pack->settled_rows;
    UNROLLED
    for (size_t v = 0; v < PACK_VECTORS; v++) {
        const real loss = ((const real *)losses)[v];
        const mask sound = (real_abs(loss) < pack->ceiling) & (real_abs(kept[v]) < pack->ceiling);
        const mask under = loss <= pack->target_loss;
        kept[v] = real_select(sound, loss, real_of(NAN));
        step[v] = real_select(under, real_min(step[v], real_of((double)(int64_t)clock.step)),
                              real_of(INFINITY));
        rows[v] = real_select(under, real_min(rows[v], real_of((double)(int64_t)clock.rows_seen)),
                              real_of(INFINITY));
    }
}

static void note_peaks(Pack *pack, uint64_t step) {
    for (size_t v = 0; v < PACK_VECTORS; v++) {
        const real loss = ((const real *)pack->loss)[v];
        real *peak = (real *)pack->peak + v;
        if (step == pack->budget) {
            *peak = ((real *)pack->loss_at_budget)[v] = loss;
        }
        *peak = real_max(*peak, loss);
    }
}

KERNEL bool is_checked(const Pack *pack, uint64_t step) {
    return step >= pack->first_check && (pack->check_every == 1 || step % pack->check_every == 0 ||
                                         step == pack->budget || step == pack->steps);
}

// Marks diverged trials so that a formula can skip them. False if none is left.
static bool sweep_away_diverged(Pack *pack) {
    bool any = false;
    for (size_t lane = 0; lane < PACK; lane++) {
        any |= !isnan(pack->loss[lane]);
        pack->theta[lane] = isnan(pack->loss[lane]) ? NAN : pack->theta[lane];
    }
    return any;
}

KERNEL void set_rates(const Pack *pack, StepFactors *factors, Clock clock) {
    UNROLLED
    for (size_t v = 0; v < PACK_VECTORS; v++) {
        factors[v].rate = schedule_rate(&pack->schedule, lanes_of(pack, SETTING_LR, v),
                                        lanes_of(pack, SETTING_DECAY, v), clock);
    }
}

// `plain` is a constant: where it is set, the compiler drops all but the rule.
KERNEL void update(Pack *pack, const Plan *plan, StepFactors *factors, bool plain) {
    const Plan rule_alone = {.code = plan->code};
    for (size_t v = 0; v < (plain ? PACK_VECTORS : vectors_for(pack->count)); v++) {
        rule_update(plain ? &rule_alone : plan, &factors[v], parameters_of(pack, v), NULL);
    }
}

static void descend(Pack *pack) {
    const Plan plan = pack->plan;
    const RowSet *rows = pack->rows;
    const Batch all = batch_of_all(&pack->problem->training);
    const __typeof__(pack->evaluator->kernels->evaluate_pack) evaluate =
        pack->evaluator->kernels->evaluate_pack;
    const bool gradient_gives_loss = plan.full && !plan.probes && !plan.precision;
    StepFactors factors[PACK_VECTORS];
    for (size_t v = 0; v < PACK_VECTORS; v++) {
#define LANE_FACTOR(field, key) .field = lanes_of(pack, key, v),
        factors[v] = (StepFactors){EACH_FACTOR(LANE_FACTOR).beta1_product = real_of(1),
                                   .beta2_product = real_of(1)};
        ((real *)pack->settled_step)[v] = ((real *)pack->settled_rows)[v] = real_of(INFINITY);
    }
    SamplerPlace place = {0};
    double losses[PACK];
    for (Clock clock = {0, 0, rows->count};;) {
        // Early, so that the schedule's division goes on beside the evaluation.
        set_rates(pack, factors, clock);
        if (gradient_gives_loss || is_checked(pack, clock.step)) {
            evaluate(pack->evaluator, pack->theta, all, losses,
                     gradient_gives_loss ? pack->gradient : NULL);
            note_losses(pack, losses, clock);
            if (clock.step >= pack->budget) {
                note_peaks(pack, clock.step);
            }
        }
        if (clock.step == pack->steps || job_cancelled(pack->job) ||
            (clock.step % STEPS_BETWEEN_SWEEPS == 0 && !sweep_away_diverged(pack))) {
            return;
        }
        const size_t count = sampler_size(&plan, clock.step);
        if (!gradient_gives_loss) {
            for (size_t v = 0; plan.probes && v < PACK_VECTORS; v++) {
                rule_probe_within(&plan, &factors[v], parameters_of(pack, v),
                                  (real *)pack->probe + v);
            }
            evaluate(pack->evaluator, plan.probes ? pack->probe : pack->theta,
                     plan.full ? batch_of_all(rows)
                               : sampler_take(&pack->sampler, &place, rows, count),
                     losses, pack->gradient);
        }
        if (!plan_is_plain(&plan)) {
            update(pack, &plan, factors, false);
        } else {
            update(pack, &plan, factors, true);
        }
        clock_advance(&clock, &pack->schedule, count);
    }
}

const PackKernels ISA_NAME(pack_kernels) = {descend};
