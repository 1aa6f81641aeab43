#include "tune/pack.h"

#include "problem/evaluate/row_set.h"

#include <math.h>

bool pack_can_run(const Settings *settings) {
    return settings_optimizer(settings)->rule &&
           settings->values[SETTING_SCHEDULE].word != SCHEDULE_plateau &&
           !isnan(settings_number(settings, SETTING_LR));
}

// Spare lanes repeat the last trial.
static void fill_lanes(Pack *pack, const Search *search, size_t first, size_t count,
                       const double *theta) {
    const size_t size = pack_size();
    for (size_t lane = 0; lane < size; lane++) {
        const Settings settings = search_settings(search, first + MIN(lane, count - 1));
        for (int key = 0; key < SETTING_COUNT; key++) {
            pack->settings[key][lane] = settings.values[key].number;
        }
        for (size_t k = 0; k < pack->problem->dimension; k++) {
            pack->theta[k * size + lane] = theta[k];
        }
    }
}

static Score score_of(const Pack *pack, size_t lane, ExcessScale scale) {
    if (isnan(pack->loss[lane])) {
        return (Score){NAN, NAN, INFINITY};
    }
    const double excess = fmax(0, excess_of(pack->loss[lane], problem_best(pack->problem), scale));
    if (isinf(pack->settled_step[lane])) {
        return (Score){NAN, NAN, excess};
    }
    return (Score){pack->settled_step[lane], pack->settled_rows[lane] / (double)pack->problem->rows,
                   excess};
}

void pack_run(const Search *search, size_t first, size_t count, const Problem *problem,
              uint64_t seed, const double *start, const Job *job, Score *scores) {
    const Settings settings = search_settings(search, first);
    g_autoptr(Evaluator) evaluator = evaluator_new(problem);
    g_auto(Matrix) vectors = matrix_new(3 + MOST_MEMORY, problem->dimension * pack_size());
    g_auto(Doubles) theta = doubles_new(problem->dimension);
    problem_start_theta(problem, start, theta);
    precision_round(settings_precision(&settings), theta, problem->dimension);
    const double first_loss = evaluate_training(evaluator, theta, NULL);
    const ExcessScale scale = excess_scale(problem, first_loss);
    Pack pack = {.problem = problem,
                 .job = job,
                 .plan = plan_of(problem, &settings),
                 .schedule = plan_schedule(&settings, NAN),
                 .evaluator = evaluator,
                 .target_loss = loss_at_excess(search->target, problem_best(problem), scale),
                 .theta = matrix_row(&vectors, 0),
                 .gradient = matrix_row(&vectors, 1),
                 .probe = matrix_row(&vectors, 2),
                 .memory = matrix_row(&vectors, 3)};
    pack.plan.seed = seed;
    pack.sampler = sampler_new(&pack.plan, problem->rows, (SamplerPlace){0});
    pack.steps = trial_steps(search, problem, &pack.plan);
    pack.check_every = trial_check_every(search, problem, &pack.plan);
    pack.ceiling = plan_ceiling(&pack.plan, problem, first_loss);
    fill_lanes(&pack, search, first, count, theta);
    RowSet rounded = {0};
    pack.rows = &problem->training;
    if (pack.plan.precision && problem->task.design) {
        rounded = row_set_rounded(problem, pack.plan.precision, &(size_t){0});
        pack.rows = &rounded;
    }
    const unsigned float_mode = isa_flush_denormals();
    ISA_PICK(pack_kernels)->descend(&pack);
    isa_restore_float_mode(float_mode);
    sampler_clear(&pack.sampler);
    row_set_clear(&rounded);
    for (size_t lane = 0; lane < count; lane++) {
        scores[lane] = score_of(&pack, lane, scale);
    }
}
