#include "problem/optimum/direct.h"

#include <math.h>

static char not_worked_out[] = "the optimum has not been worked out";
static const Reference unknown = {.best = NAN, .reason = not_worked_out, .limit = NAN};

bool reference_work_out(const Problem *problem, double *loss_option, const Job *job,
                        GError **error) {
    Reference *reference = &problem->reference->reference;
    *reference =
        (Reference){.best = NAN, .limit = NAN, .notes = g_ptr_array_new_with_free_func(g_free)};
    Problem view;
    const bool is_found = problem_view(&view, problem, direct_method(problem)->scale, job, error) &&
                          optimum_find(&view, reference, job, error);
    *loss_option = view.loss_option;
    problem_view_clear(&view);
    if (!is_found) {
        reference_clear(reference);
    }
    return is_found;
}

void reference_clear(Reference *reference) {
    g_clear_pointer(&reference->theta, free);
    g_clear_pointer(&reference->coefficients, free);
    g_clear_pointer(&reference->reason, g_free);
    g_clear_pointer(&reference->notes, g_ptr_array_unref);
}

bool problem_prepare_reference(const Problem *problem, const Job *job, GError **error) {
    ReferenceSlot *slot = problem->reference;
    if (slot->is_known) {
        return true;
    }
    Reference *reference = &slot->reference;
    g_mutex_lock(&slot->lock);
    if (!slot->is_known &&
        (reference->notes || reference_work_out(problem, &(double){0}, job, error))) {
        if (reference->coefficients) {
            reference->theta = doubles_new(problem->dimension);
            problem_to_theta(problem, reference->coefficients, reference->theta);
        }
        slot->is_known = true;
    }
    g_mutex_unlock(&slot->lock);
    return slot->is_known;
}

const Reference *problem_known_reference(const Problem *problem) {
    return problem->reference->is_known ? &problem->reference->reference : &unknown;
}

const Reference *problem_reference(const Problem *problem, const Job *job) {
    problem_prepare_reference(problem, job, NULL);
    return problem_known_reference(problem);
}

// Under a loss as steep as cosh(r) or r^10, a trillionth of the baseline is far from exact.
ExcessScale excess_scale(const Problem *problem, double first_loss) {
    const Reference *reference = problem_known_reference(problem);
    const bool has_target = problem->task.design && !problem->task.design->constant_target;
    const double baseline = has_target ? reference->baseline : fabs(first_loss);
    const double near = reference->near_perfect > 0 ? reference->near_perfect : INFINITY;
    return (ExcessScale){baseline, reference->perfect + reference->outliers,
                         fmin(1e-12 * baseline, near)};
}

bool excess_scale_finds_exact(ExcessScale scale, double best) {
    return fabs(best - scale.constant) <= scale.floor;
}

static double unit_of(ExcessScale scale, double best) {
    return fmax(fabs(best - scale.constant), scale.floor);
}

// A constant in the loss hides differences smaller than this.
static double rounding_of(ExcessScale scale) {
    return 1e-14 * fabs(scale.constant);
}

double excess_of(double loss, double best, ExcessScale scale) {
    return fabs(loss - best) <= rounding_of(scale) ? 0 : (loss - best) / unit_of(scale, best);
}

double loss_at_excess(double excess, double best, ExcessScale scale) {
    return best + fmax(excess * unit_of(scale, best), rounding_of(scale));
}

double problem_excess(const Problem *problem, double loss) {
    const Reference *reference = problem_known_reference(problem);
    return excess_of(loss, reference->best, excess_scale(problem, reference->baseline));
}
