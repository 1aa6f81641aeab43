#include "tune/pack.h"

#include "problem/evaluate/row_set.h"

#include <math.h>

bool pack_can_run(const Settings *settings) {
    return settings_optimizer(settings)->rule &&
           settings->values[SETTING_SCHEDULE].word != SCHEDULE_plateau &&
           !isnan(settings_number(settings, SETTING_LR));
}

// Spare lanes repeat the last trial's settings, and count as diverged so that a formula skips them.
static void fill_lanes(Pack *pack, const Search *search, const size_t *trials, size_t count,
                       Replicate replicate, const double *theta) {
    const size_t size = pack_size();
    for (size_t lane = 0; lane < size; lane++) {
        const Settings settings =
            replicate_settings(search, trials[MIN(lane, count - 1)], replicate);
        for (int key = 0; key < SETTING_COUNT; key++) {
            pack->settings[key][lane] = settings.values[key].number;
        }
        for (size_t k = 0; k < pack->problem->dimension; k++) {
            pack->theta[k * size + lane] = theta[k];
        }
        pack->loss[lane] = lane < count ? 0 : NAN;
        pack->loss_at_budget[lane] = NAN;
    }
}

static Score score_of(const Pack *pack, size_t lane, const TrialGroup *group) {
    const double loss = pack->loss_at_budget[lane];
    if (isnan(loss)) {
        return SCORE_DIVERGED;
    }
    const bool is_sound = !isnan(pack->loss[lane]);
    Score score = {NAN, NAN, loss, group_excess(group, loss),
                   is_sound ? group_excess(group, pack->peak[lane]) : INFINITY};
    if (is_sound && pack->settled_step[lane] <= (double)pack->budget) {
        score.steps = pack->settled_step[lane];
        score.epochs = pack->settled_rows[lane] / (double)pack->problem->rows;
    }
    return score;
}

// A full batch of squares is summed up once more, so that its steps need not go over the rows.
static RowSet rounded_rows(const Problem *problem, const Plan *plan) {
    RowSet rounded = row_set_rounded(problem, plan->precision, &(size_t){0});
    const Quadratic *exact = &problem->training.quadratic;
    if (plan->full && exact->target) {
        rounded.quadratic = row_set_quadratic(&rounded, exact->weight);
    }
    return rounded;
}

void pack_run(const TrialGroup *group, const size_t *trials, size_t count, Replicate replicate,
              const Job *job, Score *scores) {
    const Problem *problem = group->problem;
    const Settings settings = replicate_settings(group->search, trials[0], replicate);
    g_autoptr(Evaluator) evaluator = evaluator_new(problem);
    g_auto(Matrix) vectors = matrix_new(3 + MOST_MEMORY, problem->dimension * pack_size());
    g_auto(Doubles) theta = doubles_new(problem->dimension);
    problem_start_theta(problem, group->start, theta);
    precision_round(settings_precision(&settings), theta, problem->dimension);
    bounds_project(&problem->coordinates.bounds, theta);
    Pack pack = {.problem = problem,
                 .job = job,
                 .count = count,
                 .plan = plan_of(problem, &settings),
                 .schedule = plan_schedule(&settings, NAN),
                 .evaluator = evaluator,
                 .target_loss = group_target_loss(group),
                 .theta = matrix_row(&vectors, 0),
                 .gradient = matrix_row(&vectors, 1),
                 .probe = matrix_row(&vectors, 2),
                 .memory = matrix_row(&vectors, 3)};
    pack.sampler = sampler_new(&pack.plan, problem->rows, (SamplerPlace){0});
    pack.budget = trial_steps(group, &pack.plan);
    pack.steps = replicate.extent == TO_BUDGET ? pack.budget : 2 * pack.budget;
    pack.first_check = replicate.extent == PEAK_ALONE ? pack.budget : 0;
    pack.check_every = trial_check_every(group, &pack.plan);
    pack.ceiling = plan_ceiling(&pack.plan, problem, evaluate_training(evaluator, theta, NULL));
    fill_lanes(&pack, group->search, trials, count, replicate, theta);
    RowSet rounded = {0};
    pack.rows = &problem->training;
    if (pack.plan.precision && problem->task.design) {
        rounded = rounded_rows(problem, &pack.plan);
        pack.rows = &rounded;
    }
    const unsigned float_mode = isa_flush_denormals();
    ISA_PICK(pack_kernels)->descend(&pack);
    isa_restore_float_mode(float_mode);
    sampler_clear(&pack.sampler);
    row_set_clear(&rounded);
    for (size_t lane = 0; lane < count; lane++) {
        scores[lane] = score_of(&pack, lane, group);
    }
}
