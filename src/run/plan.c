#include "run/plan.h"

#include "problem/evaluate/evaluate.h"

#include <float.h>
#include <math.h>
#include <string.h>

// The loss over all rows is taken once in this many times its own work.
static const double WORK_BETWEEN_CHECKS = 25;

static const double LARGEST_STREAM_BATCH = 100000;

static void choose_batch(Plan *plan, size_t rows, const Settings *settings) {
    const SettingValue *batch = &settings->values[SETTING_BATCH];
    const UsualBatch usual =
        batch->word == BATCH_WORD_AUTO ? settings_optimizer(settings)->usual_batch : BATCH_FULL;
    size_t low = rows, high = rows;
    if (batch->word < 0) {
        low = (size_t)batch->number;
        high = (size_t)batch->upper;
    } else if (usual == BATCH_ONE_ROW) {
        low = high = 1;
    } else if (usual == BATCH_RANDOM_SIZE) {
        low = rows / 10;
        high = rows / 3;
    }
    plan->batch_low = CLAMP(low, 1, rows);
    plan->batch_high = CLAMP(high, 1, rows);
    plan->full = plan->batch_low == rows;
}

Plan plan_of(const Problem *problem, const Settings *settings) {
    const Optimizer *optimizer = settings_optimizer(settings);
    const Precision *precision = settings_precision(settings);
    Plan plan = {.optimizer = optimizer,
                 .code = (OptimizerCode)(optimizer - optimizers),
                 .probes = optimizer->probe && strcmp(optimizer->probe, "theta") != 0,
                 .shuffle = settings->values[SETTING_SHUFFLE].word == SHUFFLE_ON,
                 .seed = (uint64_t)settings_number(settings, SETTING_SEED),
                 .clip = settings_number(settings, SETTING_CLIP),
                 .damping = settings_number(settings, SETTING_DAMPING),
                 .tolerance = settings_number(settings, SETTING_TOL),
                 .precision = precision == &precisions[0] ? NULL : precision,
                 .bounds = problem_is_bounded(problem) ? &problem->coordinates.bounds : NULL,
                 .check_every = 1};
#define READ_FACTOR(field, key) plan.field = settings->values[key].number;
    EACH_FACTOR(READ_FACTOR)
    choose_batch(&plan, problem->rows, settings);
    const bool noisy = !plan.full && !optimizer->doubles_batch;
    if (isnan(plan.tolerance)) {
        plan.tolerance = noisy || !problem->smooth ? 1e-4 : 1e-10;
    }
    if (noisy) {
        const double step = 2 * evaluate_work(problem, (plan.batch_low + plan.batch_high) / 2);
        plan.check_every = (uint64_t)ceil(WORK_BETWEEN_CHECKS * evaluate_work(problem, 0) / step);
    }
    return plan;
}

Plan plan_of_stream(const Problem *problem, const Settings *settings) {
    Plan plan = plan_of(problem, settings);
    const SettingValue *batch = &settings->values[SETTING_BATCH];
    if (batch->word < 0) {
        plan.batch_low = (size_t)fmin(batch->number, LARGEST_STREAM_BATCH);
        plan.batch_high = (size_t)fmin(batch->upper, LARGEST_STREAM_BATCH);
    } else if (batch->word == BATCH_WORD_AUTO && !plan.optimizer->doubles_batch && plan.full) {
        plan.batch_low = plan.batch_high = 1;
    }
    plan.full = plan.batch_low >= problem->rows;
    plan.endless = true;
    plan.check_every = 1;
    return plan;
}

double plan_step_work(const Plan *plan, const Problem *problem) {
    return evaluate_work(problem, plan->full ? 0 : plan->batch_high);
}

Schedule plan_schedule(const Settings *settings, double rate) {
    const ScheduleCode code = (ScheduleCode)settings->values[SETTING_SCHEDULE].word;
    return (Schedule){
        .code = code,
        .base = rate,
        .decay = settings_number(settings, SETTING_DECAY),
        .length = settings_number(settings, code == SCHEDULE_step ? SETTING_EVERY : SETTING_PERIOD),
        .warmup = settings_number(settings, SETTING_WARMUP),
        .per_epoch = settings->values[SETTING_DECAY_PER].word == DECAY_PER_EPOCH};
}

double plan_ceiling(const Plan *plan, const Problem *problem, double first_loss) {
    // A step that does not grow with the gradient can overshoot very far and still come back.
    const double growth = plan->optimizer->step_kind == STEP_NORMALISED ? 1e40 : 1e10;
    const double usual = fmax(fabs(first_loss), problem_known_reference(problem)->baseline);
    return fmin(growth * (usual > 0 ? usual : 1), DBL_MAX);
}
