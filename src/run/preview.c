#include "run/preview.h"

#include "base/number.h"
#include "run/state.h"

#include <math.h>
#include <string.h>

// One coordinate of a run before and after a step.
typedef struct {
    const Run *before;
    Run *after;
    const double *gradient;
    size_t coordinate;
} StepOfCoordinate;

static double memory_of(const Run *run, size_t coordinate, size_t slot) {
    const size_t lanes = isa_lanes(), vector = coordinate / lanes;
    return run_vector(run,
                      VECTOR_STATE)[(vector * MOST_MEMORY + slot) * lanes + coordinate % lanes];
}

static double value_of(const char *symbol, void *data) {
    const StepOfCoordinate *moment = data;
    const Method *method = moment->after->plan.optimizer->method;
    const Descent descent = run_descent(moment->after);
    const double own =
        method->value_of ? method->value_of(&descent, symbol, moment->coordinate) : NAN;
    if (!isnan(own)) {
        return own;
    }
    const Settings *settings = &moment->before->settings;
    const Counters *after = &moment->after->counters;
    const double averaged = (double)after->step - settings_number(settings, SETTING_AVERAGE_FROM);
    const struct {
        const char *symbol;
        double value;
    } known[] = {
        {"a", run_rate(moment->before)},
        {"g", moment->gradient[moment->coordinate]},
        {"θ", run_theta(moment->before)[moment->coordinate]},
        {"θ'", run_theta(moment->after)[moment->coordinate]},
        {"γ", settings_number(settings, SETTING_MOMENTUM)},
        {"ρ", settings_number(settings, SETTING_RHO)},
        {"β₁", settings_number(settings, SETTING_BETA1)},
        {"β₂", settings_number(settings, SETTING_BETA2)},
        {"ε", settings_number(settings, SETTING_EPS)},
        {"λ", settings_number(settings, SETTING_WEIGHT_DECAY)},
        {"∏β₁", after->beta1_product},
        {"∏β₂", after->beta2_product},
        {"n", fmax(1, fmin(after->count, averaged))},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
        if (strcmp(known[i].symbol, symbol) == 0) {
            return known[i].value;
        }
    }
    const Optimizer *optimizer = settings_optimizer(settings);
    for (size_t slot = 0; slot < optimizer_memory_count(optimizer); slot++) {
        if (symbol[0] == optimizer->memory[slot][0]) {
            return memory_of(symbol[1] ? moment->after : moment->before, moment->coordinate, slot);
        }
    }
    return NAN;
}

// Each equation with its numbers, and what it comes to.
static char *equations_of(StepOfCoordinate *moment) {
    const Optimizer *optimizer = settings_optimizer(&moment->before->settings);
    g_autofree char *filled = optimizer_equations_with(optimizer, value_of, moment);
    g_auto(GStrv) lines = g_strsplit(filled, "\n", -1);
    GString *text = g_string_new(NULL);
    for (size_t i = 0; lines[i]; i++) {
        g_autofree char *name = g_strndup(lines[i], strcspn(lines[i], " "));
        g_autofree char *primed = g_strconcat(name, "'", NULL);
        g_autoptr(GString) line = g_string_new(lines[i]);
        const NumberText before = number_brief(value_of(name, moment), 4);
        g_autofree char *less = g_strdup_printf(" = %s − ", before.text);
        g_autofree char *more = g_strdup_printf(" = %s + ", before.text);
        g_string_replace(line, " −= ", less, 1);
        g_string_replace(line, " += ", more, 1);
        g_string_append_printf(text, "%s%s = %s", i ? "\n" : "", line->str,
                               number_brief(value_of(primed, moment), 4).text);
    }
    return g_string_free(text, FALSE);
}

static double *move_of(const Run *before, const Run *after) {
    double *move = doubles_new(before->problem->dimension);
    vector_copy(move, run_theta(after), before->problem->dimension);
    vector_add(move, -1, run_theta(before), before->problem->dimension);
    return move;
}

StepPreview *preview_new(const Run *run) {
    const size_t dimension = run->problem->dimension;
    StepPreview *preview = g_new0(StepPreview, 1);
    preview->dimension = dimension;
    preview->gradient = doubles_new(dimension);
    g_autoptr(Run) stepped = run_twin(run);
    g_autoptr(Run) coasted = run_twin(run);
    run_iterate(stepped, run_next_batch(stepped), 1);
    vector_copy(preview->gradient, run_vector(stepped, VECTOR_GRADIENT), dimension);
    if (optimizer_memory_count(run->plan.optimizer) > 0) {
        run_iterate(coasted, run_next_batch(coasted), 0);
    }
    preview->step = move_of(run, stepped);
    preview->carried = move_of(run, coasted);
    preview->equations = g_new0(char *, dimension + 1);
    for (size_t k = 0; k < dimension; k++) {
        preview->equations[k] =
            equations_of(&(StepOfCoordinate){run, stepped, preview->gradient, k});
    }
    return preview;
}

void preview_free(StepPreview *preview) {
    free(preview->gradient);
    free(preview->step);
    free(preview->carried);
    g_strfreev(preview->equations);
    g_free(preview);
}
