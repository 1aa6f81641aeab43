#include "optim/optimizer.h"

#include "base/number.h"
#include "optim/lbfgs.h"
#include "optim/optimizer_list.h"

#include <glib.h>
#include <string.h>

#define OPTIMIZER_ROW(NAME, RULE, PROBE, CORRECTS, ...)                                            \
    {.name = #NAME, .rule = #RULE, .probe = #PROBE, .corrects_bias = CORRECTS, __VA_ARGS__},

// clang-format off
const Optimizer optimizers[] = {
    EACH_OPTIMIZER(OPTIMIZER_ROW)
    {.name = "auto",
     .summary = "needs no rate: L-BFGS in whitened coordinates, with a line search",
     .equations = "θ −= t·H·g, with H learnt from past gradients and t found by search",
     .published = "none", .settings = "", .step_kind = STEP_SEARCHED, .cost = {80, 1, 0}},
    {0},
};
// clang-format on

size_t optimizer_memory_count(const Optimizer *optimizer) {
    size_t count = 0;
    while (count < MOST_MEMORY && optimizer->memory[count]) {
        count++;
    }
    return count;
}

size_t optimizer_numbers_kept(const Optimizer *optimizer) {
    return optimizer->step_kind == STEP_SEARCHED ? LBFGS_MEMORY_ROWS
                                                 : optimizer_memory_count(optimizer);
}

bool optimizer_reads(const Optimizer *optimizer, const char *setting) {
    g_auto(GStrv) names = g_strsplit(optimizer->settings, " ", -1);
    return g_strv_contains((const char *const *)names, setting);
}

char *optimizer_equations_with(const Optimizer *optimizer,
                               double (*value)(const char *symbol, void *data), void *data) {
    // Every second piece stood in braces.
    g_auto(GStrv) pieces = g_strsplit_set(optimizer->equations, "{}", -1);
    GString *text = g_string_new(NULL);
    for (size_t i = 0; pieces[i]; i++) {
        if (i % 2 == 0) {
            g_string_append(text, pieces[i]);
        } else if (!value) {
            g_string_append_len(text, pieces[i], (gssize)strcspn(pieces[i], "'"));
        } else {
            const double number = value(pieces[i], data);
            g_string_append_printf(text, number < 0 ? "(%s)" : "%s", number_brief(number, 3).text);
        }
    }
    return g_string_free(text, FALSE);
}

char *optimizer_equations(const Optimizer *optimizer) {
    return optimizer_equations_with(optimizer, NULL, NULL);
}
