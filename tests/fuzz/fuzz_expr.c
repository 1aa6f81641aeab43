// Any text as an expression, and as a model on a small table.
#include "base/isa.h"
#include "expr/c_text.h"
#include "model/design/design.h"

#include <glib/gstdio.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static Table *small_table(void) {
    static const char csv[] = "id,a,b,c d,k,t,y\n"
                              "1,1,0.5,3,u,no,0\n"
                              "2,2,NA,-1,v,yes,1\n"
                              "3,3,2.5,0,w,no,1\n"
                              "4,4,1e9,2,u,yes,0\n";
    static Table *table;
    if (!table) {
        g_autofree char *path = NULL;
        g_close(g_file_open_tmp("ravine-XXXXXX.csv", &path, NULL), NULL);
        g_file_set_contents(path, csv, -1, NULL);
        table = table_read(path, &(TableOptions){0}, NULL, NULL);
        g_unlink(path);
    }
    return table;
}

static char *any_name(Symbol symbol, void *data) {
    (void)data;
    return g_strdup(symbol.quoted ? "q" : "v");
}

static void try_expression(const char *text) {
    g_autoptr(ExprPool) pool = expr_pool_new();
    g_autoptr(GError) error = NULL;
    const Expr *outputs[3] = {expr_parse(pool, text, &error)};
    g_assert_true(!outputs[0] != !error);
    if (error) {
        g_assert_true(g_utf8_validate(error->message, -1, NULL));
        return;
    }
    g_autoptr(GArray) symbols = expr_symbols(outputs[0]);
    const Symbol *inputs = (const Symbol *)(void *)symbols->data;
    const Symbol by = symbols->len ? inputs[symbols->len - 1] : (Symbol){"x", false};
    outputs[1] = expr_derivative(pool, outputs[0], by);
    outputs[2] = expr_derivative(pool, outputs[1], by);

    g_autoptr(Program) program =
        program_compile(outputs, 3, inputs, symbols->len, symbols->len / 2);
    g_autoptr(Machine) machine = machine_new(program);
    const double points[MOST_LANES] = {1.5, 0, -2, 1e300, 1e-300};
    double results[3][MOST_LANES];
    g_autofree const double **values = g_new(const double *, symbols->len);
    for (size_t i = 0; i < symbols->len; i++) {
        values[i] = points;
    }
    machine_run(machine, values, (double *[]){results[0], results[1], results[2]}, 5);
    g_free(expr_c_statements(outputs, (const char *[]){"f", "g"}, 2, any_name, NULL));
}

static void try_model(const char *text, bool two_classes) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Model) model = model_parse(text, &error);
    const DesignNeeds needs = {.two_classes = two_classes};
    g_autoptr(Design) design = model ? design_new(model, small_table(), needs, NULL, &error) : NULL;
    g_assert_true(!design != !error);
    if (design) {
        g_autoptr(Design) again = design_rebind(design, small_table(), true, &error);
        g_assert_no_error(error);
        g_autofree double *coefficients = g_new0(double, design->coefficient_count);
        g_autofree double *predictions = g_new(double, again->rows);
        design_predict(again, coefficients, predictions);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *text = g_strndup(size ? (const char *)data : "", size);
    try_expression(text);
    try_model(text, size % 2);
    return 0;
}
