#include "problem/loss/perfect_fit.h"

#include "problem/evaluate/evaluate.h"

#include <math.h>

enum { MOST_PROBES = 120, HALVINGS = 50 };
// A share of the target's spread. Squared, it is just over the excess's usual floor.
static const double NEAR = 2e-6;

// One row's search for its lowest cost: downhill in doubling strides, then by halving.
typedef struct {
    double place, cost; // the lowest so far
    double from, stride;
    int halvings;
} RowSearch;

static bool is_over(const RowSearch *search) {
    return search->stride == 0 || search->halvings == HALVINGS;
}

static void begin_searches(Evaluator *evaluator, const double *theta, Batch block, double near,
                           RowSearch *searches) {
    evaluator->kernels->predict(evaluator, theta, block, false);
    for (size_t i = 0; i < block.count; i++) {
        searches[i] = (RowSearch){.cost = INFINITY};
    }
    // Most losses are lowest at the target itself, which ends the search at once.
    double starts[2][PROGRAM_BLOCK];
    vector_copy(starts[0], evaluator->predictions, block.count);
    vector_copy(starts[1], block.set->target + block.first, block.count);
    for (size_t k = 0; k < G_N_ELEMENTS(starts); k++) {
        vector_copy(evaluator->predictions, starts[k], block.count);
        evaluator->kernels->score(evaluator, block);
        for (size_t i = 0; i < block.count; i++) {
            const double place = starts[k][i], slope = evaluator->slopes[i];
            if (evaluator->costs[i] <= searches[i].cost) {
                searches[i] = (RowSearch){place, evaluator->costs[i], place,
                                          slope == 0 ? 0 : copysign(near, -slope), 0};
            }
        }
    }
}

static void take_probe(RowSearch *search, double place, double cost, double slope) {
    if (cost < search->cost) {
        search->place = place;
        search->cost = cost;
    }
    const bool still_falls = isfinite(cost) && slope * search->stride < 0;
    search->from = still_falls ? place : search->from;
    search->halvings += !still_falls || search->halvings > 0;
    search->stride *= search->halvings > 0 ? 0.5 : 2;
}

// False if some row's cost falls without end.
static bool finish_searches(Evaluator *evaluator, Batch block, RowSearch *searches) {
    for (int probe = 0; probe < MOST_PROBES; probe++) {
        bool all_over = true;
        for (size_t i = 0; i < block.count; i++) {
            evaluator->predictions[i] = searches[i].from + searches[i].stride;
            all_over &= is_over(&searches[i]);
        }
        if (all_over) {
            return true;
        }
        evaluator->kernels->score(evaluator, block);
        for (size_t i = 0; i < block.count; i++) {
            if (!is_over(&searches[i])) {
                take_probe(&searches[i], searches[i].from + searches[i].stride, evaluator->costs[i],
                           evaluator->slopes[i]);
            }
        }
    }
    return false;
}

// How much the rows' costs rise at this distance from their lowest, each on its gentler side.
static double sum_rises(Evaluator *evaluator, Batch block, const RowSearch *searches, double near) {
    double costs[2][PROGRAM_BLOCK], sum = 0;
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < block.count; i++) {
            evaluator->predictions[i] = searches[i].place + (side ? near : -near);
        }
        evaluator->kernels->score(evaluator, block);
        vector_copy(costs[side], evaluator->costs, block.count);
    }
    for (size_t i = 0; i < block.count; i++) {
        sum += fmin(costs[0][i], costs[1][i]) - searches[i].cost;
    }
    return sum;
}

void perfect_fit_find(const Problem *problem, Reference *reference, const double *theta,
                      const Job *job) {
    g_autoptr(Evaluator) evaluator = evaluator_new(problem);
    const Batch all = batch_of_all(&problem->training);
    const double near = NEAR * problem_target_spread(problem);
    double costs = 0, rises = 0;
    for (size_t first = 0; first < all.count; first += PROGRAM_BLOCK) {
        const Batch block = batch_part(all, first, PROGRAM_BLOCK);
        RowSearch searches[PROGRAM_BLOCK];
        begin_searches(evaluator, theta, block, near, searches);
        if (job_cancelled(job) || !finish_searches(evaluator, block, searches)) {
            return;
        }
        for (size_t i = 0; i < block.count; i++) {
            costs += searches[i].cost;
        }
        rises += sum_rises(evaluator, block, searches, near);
    }
    const double weight = problem_row_weight(problem, all.count) / (double)all.count;
    if (isfinite(costs)) {
        reference->perfect = weight * costs;
        reference->near_perfect = weight * rises;
    }
}
