#include "firmware/firmware.h"

#include "base/number.h"
#include "firmware/check.h"
#include "firmware/source.h"
#include "optim/optimizer_list.h"
#include "run/arithmetic.h"

#include <math.h>

// An estimate for a Cortex-M at -O2, which a test compares with the truth.
static size_t stack_bytes(const Blueprint *blueprint) {
    const size_t size = (size_t)blueprint->dimension;
    const size_t verdict =
        blueprint->optimizer->rule ? 4 * (emulator_newton_numbers(blueprint) + 3 * size) + 200 : 0;
    const size_t shape = !blueprint->shape_axes       ? 0
                         : blueprint->optimizer->rule ? 450 + 4 * (size + 1) * (size + 2)
                                                      : 550;
    const size_t formula = blueprint->linear ? 0 : 100 + 8 * size;
    return (280 + formula + (blueprint->measures ? 20 : 8) * size + verdict + shape + 49) / 50 * 50;
}

static char *memory_note(const Blueprint *blueprint) {
    GString *note = g_string_new(NULL);
    g_string_printf(note, "RAM: %s bytes of state and about %s of stack, besides the rows",
                    number_count(source_state_bytes(blueprint)).text,
                    number_count(stack_bytes(blueprint)).text);
    if (blueprint_sums(blueprint)) {
        g_string_append_printf(note, "; sums in place of the rows take %s",
                               number_count(source_sums_bytes(blueprint)).text);
    }
    return g_string_free(note, FALSE);
}

static char *arithmetic_note(const Blueprint *blueprint, const Settings *run_settings,
                             DeviceFit fit) {
    static const char *const endings[] = {"converges", "is out of budget", "diverges",
                                          "is called degenerate"};
    static const char *const units[2][2] = {{"pass", "passes"}, {"step", "steps"}};
    const Problem *problem = blueprint->problem;
    Settings settings = *run_settings;
    settings_set(&settings, SETTING_OPTIMIZER, blueprint->optimizer->name, NAN, NULL);
    const bool tried = !isnan(fit.steps), has_rule = blueprint->optimizer->rule;
    const double steps = tried ? fit.steps : blueprint->steps;
    const double share = blueprint->batches ? (blueprint->batch_low + blueprint->batch_high) / 2.0 /
                                                  (double)problem->rows
                                            : 1;
    const Arithmetic count =
        arithmetic_of_run(problem, &settings, steps, tried ? fit.passes : steps * share);
    GString *note = g_string_new(NULL);
    g_string_printf(
        note,
        "on these %s rows it %s %s %s %s: about %s multiplies, %s additions, %s divides and %s roots",
        number_count(problem->rows).text, tried ? endings[fit.verdict] : "stops",
        tried ? "after" : "within", number_count((uint64_t)steps).text, units[has_rule][steps != 1],
        number_count((uint64_t)count.multiplies).text, number_count((uint64_t)count.adds).text,
        number_count((uint64_t)count.divides).text, number_count((uint64_t)count.roots).text);
    if (count.functions > 0) {
        g_string_append_printf(note, ", with %s calls such as exp",
                               number_count((uint64_t)count.functions).text);
    }
    g_string_append(note, blueprint->shape_axes ? ", before it calibrates" : "");
    return g_string_free(note, FALSE);
}

char *firmware_text(const Run *run, const Clauses *clauses, const char *path, double budget,
                    GPtrArray *notes, const Job *job, GError **error) {
    if (!check_exportable(run, error)) {
        return NULL;
    }
    const Settings *settings = run_settings(run);
    const Optimizer *chosen = settings_optimizer(settings);
    const Optimizer *optimizer = chosen->rule ? chosen : &optimizers[OPTIMIZER_newton];
    g_autoptr(Blueprint) blueprint = blueprint_new(run, clauses, optimizer);
    g_auto(Doubles) end = doubles_new(run_problem(run)->dimension);
    DeviceFit fit;
    if ((optimizer->rule && !blueprint_add_descent(blueprint, run, budget, end, job, error)) ||
        !check_in_float(blueprint, run, end, &fit, job, error)) {
        return NULL;
    }
    if (optimizer != chosen) {
        g_ptr_array_add(
            notes, g_strdup_printf("the file uses newton in place of %s; it needs no rate either",
                                   chosen->name));
    }
    if (blueprint->to_fitted.values) {
        g_ptr_array_add(
            notes,
            g_strdup("it centres the inputs before it multiplies them, to keep their digits"));
    }
    if (blueprint->loses_digits) {
        g_ptr_array_add(
            notes,
            g_strdup(
                "predict with the file's own function: as floats, the coefficients have too few digits to give this fit"));
    }
    g_ptr_array_add(notes, memory_note(blueprint));
    g_ptr_array_add(notes, arithmetic_note(blueprint, settings, fit));
    return source_text(blueprint, settings, path, notes);
}
