#include "optim/optimizer.h"

#include "base/number.h"
#include "optim/descent.h"

#include <glib.h>
#include <string.h>

static size_t rule_state_rows(G_GNUC_UNUSED size_t dimension) {
    return MOST_MEMORY;
}

static double rule_iterate(const Descent *descent, Batch batch, double share) {
    return ISA_PICK(rule_kernels)->iterate(descent, batch, share);
}

static const Method rule_method = {.state_rows = rule_state_rows, .iterate = rule_iterate};

static double plain_stability(G_GNUC_UNUSED double momentum) {
    return 2;
}

static double heavy_ball_stability(double momentum) {
    return 2 * (1 + momentum);
}

static double look_ahead_stability(double momentum) {
    return 2 * (1 + momentum) / (1 + 2 * momentum);
}

#define RULE_ROW(NAME, RULE, PROBE, CORRECTS, ...)                                                 \
    {.name = #NAME,                                                                                \
     .method = &rule_method,                                                                       \
     .rule = #RULE,                                                                                \
     .probe = #PROBE,                                                                              \
     .corrects_bias = CORRECTS,                                                                    \
     __VA_ARGS__},
#define METHOD_ROW(NAME, ...) {.name = #NAME, .method = &NAME##_method, __VA_ARGS__},

const Optimizer optimizers[] = {EACH_OPTIMIZER(RULE_ROW) EACH_METHOD(METHOD_ROW){0}};

size_t optimizer_memory_count(const Optimizer *optimizer) {
    size_t count = 0;
    while (count < MOST_MEMORY && optimizer->memory[count]) {
        count++;
    }
    return count;
}

size_t optimizer_numbers_kept(const Optimizer *optimizer, size_t dimension) {
    return optimizer->numbers_kept + optimizer_memory_count(optimizer) +
           optimizer->keeps_matrix * dimension;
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
