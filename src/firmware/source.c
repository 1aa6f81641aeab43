#include "config.h"

#include "firmware/source.h"

#include "base/text.h"
#include "expr/c_text.h"
#include "firmware/emulator/emulator.h"
#include "firmware/library.h"

#include <inttypes.h>
#include <string.h>

enum { NUMBERS_ON_A_LINE = 6, COMMENT_WIDTH = 76 };

// A backslash, also as the trigraph ??/, would join the next line to the comment, and a mark that
// turns the direction of text draws a compiler's warning.
static void append_comment(GString *text, const char *indent, const char *words) {
    g_autofree char *printable = text_printable(words);
    size_t width = 0;
    g_string_append_printf(text, "// %s", indent);
    for (const char *at = printable; *at; at = g_utf8_next_char(at), width++) {
        const gunichar letter = g_utf8_get_char(at);
        const bool risky = letter == '\\' || !g_unichar_isprint(letter) ||
                           (letter == '?' && text->str[text->len - 1] == '?');
        if (letter == ' ' && width > COMMENT_WIDTH) {
            g_string_append_printf(text, "\n//%s%s", indent, indent);
            width = 0;
        }
        g_string_append_unichar(text, risky ? '_' : letter);
    }
    g_string_append_c(text, '\n');
}

// A line of a list, which may hold a user's text.
G_GNUC_PRINTF(2, 3) static void append_item(GString *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *words = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    append_comment(text, "    ", words);
}

static void append_commands(GString *text, const Blueprint *blueprint, const Settings *settings) {
    const Settings usual = settings_default();
    const SettingMask rate = blueprint->optimizer->rule ? SETTING_BIT(SETTING_LR) : 0;
    const SettingMask changed = settings_difference(settings, &usual) | rate;
    g_autofree char *loss = problem_loss_text(blueprint->problem);
    g_autoptr(GString) words = g_string_new(blueprint->optimizer->name);
    settings_append(words, settings, changed & ~SETTING_BIT(SETTING_OPTIMIZER));
    append_item(text, "model %s", blueprint->problem->task.design->text);
    g_autofree char *clauses = clauses_text(blueprint->clauses);
    if (clauses) {
        append_item(text, "%s", clauses);
    }
    append_item(text, "loss %s", loss);
    append_item(text, "optimizer %s", words->str);
}

static void append_lists(GString *text, const Blueprint *blueprint) {
    const Problem *problem = blueprint->problem;
    g_string_append(text, "//\n// A row is these floats in your own units, with none missing:\n");
    for (size_t i = 0; i < blueprint->row->len; i++) {
        const RowColumn *own = blueprint_column(blueprint, i);
        g_autoptr(GString) labels = g_string_new(NULL);
        for (size_t k = 0; k < own->labels->len; k++) {
            g_string_append_printf(labels, "%s %zu for %s", k ? "," : ":", k,
                                   (const char *)own->labels->pdata[k]);
        }
        const bool has_more = own->labels->len > 0 && own->labels->len < own->column->level_count;
        append_item(text, "row[%zu]  %s%s%s", i, own->column->name, labels->str,
                    has_more ? "; a higher number if it is none of these" : "");
    }
    g_string_append(text, "//\n// The coefficients, in your own units too:\n");
    for (size_t j = 0, k = 0; j < problem->coefficient_count; j++) {
        const bool kept = k < problem->dimension && problem->coefficient_of[k] == j;
        append_item(text, "coefficients[%zu]  %s%s", j, problem->names[j],
                    kept ? "" : " (left out of the fit, so 0)");
        k += kept;
    }
    for (size_t i = 0; i < blueprint->derived->count; i++) {
        g_string_append(text, i == 0 ? "//\n// The derived values:\n" : "");
        append_item(text, "derived[%zu]  %s", i, blueprint->derived->names[i]);
    }
    if (problem->task.design->class_names[0]) {
        g_string_append(text, "//\n// A prediction is the log of the odds of class 1.\n");
    }
}

typedef struct {
    const char *declaration; // with [] for the count, if it is an array
    size_t count, bytes;
} Member;

// Appends them unless `text` is NULL, and returns their size. An array has one element at least.
static size_t append_members(GString *text, const Member *members, size_t count) {
    size_t bytes = 0;
    for (const Member *member = members; member < members + count; member++) {
        bytes += MAX(member->count, 1) * member->bytes;
        if (text) {
            g_autofree char *size = g_strdup_printf("[%zu]", MAX(member->count, 1));
            g_string_append_printf(text, "    %s\n", member->declaration);
            g_string_replace(text, "[]", size, 0);
        }
    }
    return bytes;
}

static size_t append_state(GString *text, const Blueprint *blueprint) {
    const size_t size = (size_t)blueprint->dimension;
    const Member common[] = {
        {"float theta[]; // the parameters, in the optimizer's coordinates", size, 4},
        {"float centre[];", blueprint->centre->len, 4},
        {"float scale[];", blueprint->scale->len, 4},
        {"float spread[];", blueprint->spread->len, 4},
        {"float statistics[];", blueprint->statistic_values->len, 4},
        {"float quality[];", blueprint->quality->len, 4},
        {"float whitening[];", blueprint->whitening->len, 4}};
    const Member newton[] = {{"float newton[];", emulator_newton_floats(), 4},
                             {"float numbers[];", emulator_newton_numbers(blueprint), 4}};
    const Member descent[] = {{"float memory[];", size * (size_t)blueprint->memory, 4},
                              {"float beta1_product, beta2_product, mean_weight;", 3, 4},
                              {"uint32_t rows, position;", 2, 4},
                              {"uint32_t order[RAVINE_FIT_MOST_ROWS];",
                               blueprint->shuffles ? blueprint->problem->task.design->rows : 1, 4}};
    const Member clock = {"uint64_t step, rows_seen, origin_step, origin_rows, epoch;", 5, 8};
    if (!blueprint->optimizer->rule) {
        const size_t bytes = append_members(text, common, G_N_ELEMENTS(common));
        return bytes + append_members(text, newton, G_N_ELEMENTS(newton));
    }
    size_t bytes = append_members(text, &clock, 1);
    bytes += append_members(text, common, G_N_ELEMENTS(common));
    bytes += append_members(text, descent, G_N_ELEMENTS(descent));
    return (bytes + 7) / 8 * 8;
}

static size_t append_sums(GString *text, const Blueprint *blueprint) {
    const size_t size = (size_t)blueprint->dimension + 1;
    const Member members[] = {{"float factor[];", size * (size + 1) / 2, 4},
                              {"float centre[];", size, 4},
                              {"float origin[];", (size_t)blueprint->shape_axes, 4},
                              {"uint32_t count;", 1, 4}};
    return append_members(text, members, G_N_ELEMENTS(members));
}

size_t source_state_bytes(const Blueprint *blueprint) {
    return append_state(NULL, blueprint);
}

size_t source_sums_bytes(const Blueprint *blueprint) {
    return append_sums(NULL, blueprint);
}

static void append_limit(GString *text, const char *comment, const char *name, size_t value) {
    g_string_append_printf(text,
                           "\n// %s\n#ifndef RAVINE_FIT_%s\n#define RAVINE_FIT_%s %zu\n#endif\n",
                           comment, name, name, value);
}

static void append_declarations(GString *text, GHashTable *written, const Blueprint *blueprint) {
    g_string_append_printf(text,
                           "#ifndef RAVINE_FIT_DECLARED\n#define RAVINE_FIT_DECLARED\n\n"
                           "#include <stdint.h>\n\n"
                           "#define RAVINE_FIT_COLUMNS %d\n#define RAVINE_FIT_COEFFICIENTS %u\n"
                           "#define RAVINE_FIT_DERIVED %u\n",
                           blueprint->columns, blueprint->parts[PART_coefficients]->len,
                           blueprint->parts[PART_derived]->len);
    append_limit(text, "The most steps in a whole fit.", "STEPS", blueprint->steps);
    if (blueprint->optimizer->rule) {
        append_limit(text,
                     blueprint->shuffles
                         ? "The most rows that can be shuffled. Each takes four bytes of the state."
                         : "No rows are shuffled, so there may be any number.",
                     "MOST_ROWS", blueprint->shuffles ? blueprint->problem->task.design->rows : 1);
    }
    g_string_append(text, "\n#ifdef __cplusplus\nextern \"C\" {\n#endif\n\ntypedef struct {\n");
    append_state(text, blueprint);
    g_string_append(text, "} ravine_fit_state;\n\n");
    library_append(text, written, "firmware/device/interface.h");
    if (blueprint_sums(blueprint)) {
        g_string_append(text, "typedef struct {\n");
        append_sums(text, blueprint);
        g_string_append(text, "} ravine_fit_sums;\n\n");
        library_append(text, written, "firmware/device/sums_interface.h");
    }
    g_string_append(text, "#ifdef __cplusplus\n}\n#endif\n\n#endif\n");
}

static void append_constant(GString *text, const char *name, const char *value,
                            const char *comment) {
    g_autofree char *line =
        g_strdup_printf(*value == '-' ? "#define %s (%s)" : "#define %s %s", name, value);
    g_string_append_printf(text, "%-*s%s%s\n", comment ? 32 : 0, line, comment ? " // " : "",
                           comment ? comment : "");
}

static void append_table(GString *text, const char *name, GArray *table, const char *comment) {
    if (comment) {
        g_string_append_printf(text, "\n// %s.\n", comment);
    }
    g_string_append_printf(text, "static const real %s[%u] = {%s", name, MAX(table->len, 1),
                           table->len ? "" : "0");
    for (size_t i = 0; i < table->len; i++) {
        const bool wraps = table->len > NUMBERS_ON_A_LINE / 2 && i % NUMBERS_ON_A_LINE == 0;
        g_string_append_printf(text, "%s%s%s", i ? "," : "",
                               wraps ? "\n    "
                               : i   ? " "
                                     : "",
                               c_float(table_values(table)[i]).text);
    }
    g_string_append(text, "};\n");
}

#define WHOLE(field, name, comment)                                                                \
    append_constant(text, #name, number_exact(blueprint->field).text, comment);
#define NUMBER(field, name, comment)                                                               \
    append_constant(text, #name, c_float(blueprint->field).text, comment);
#define TABLE(field, name, comment) append_table(text, #name, blueprint->field, comment);

static void append_descent_constants(GString *text, const Blueprint *blueprint,
                                     const Settings *settings) {
    g_autofree char *schedule = settings_text(settings, SETTING_SCHEDULE);
    g_string_append_printf(text,
                           "\n#define RULE %s_step\n#define PROBE %s_probe\n"
                           "#define SCHEDULE %s_schedule\n#define SEED UINT64_C(%" PRIu64 ")\n",
                           blueprint->optimizer->rule, blueprint->optimizer->probe, schedule,
                           blueprint->seed);
    EACH_DESCENT_CHOICE(WHOLE)
    EACH_DESCENT_COUNT(WHOLE)
    EACH_DESCENT_NUMBER(NUMBER)
    EACH_DESCENT_TABLE(TABLE)
}

static char *own_name(Symbol symbol, G_GNUC_UNUSED void *data) {
    return g_strdup(symbol.name);
}

static void append_part(GString *text, const char *name, const GPtrArray *outputs,
                        const char *comment) {
    g_autoptr(GPtrArray) targets = g_ptr_array_new_with_free_func(g_free);
    for (size_t k = 0; k < outputs->len; k++) {
        g_ptr_array_add(targets, g_strdup_printf("out[%zu]", k));
    }
    g_autofree char *code =
        expr_c_statements((const Expr *const *)outputs->pdata, (const char *const *)targets->pdata,
                          outputs->len, own_name, NULL);
    g_string_append_printf(
        text,
        "\n// %s.\nKERNEL void %s_part(const real *b, const float *row, real *out) {\n"
        "    (void)b, (void)row%s;\n%s}\n",
        comment, name, outputs->len ? "" : ", (void)out", code);
}

// A typed loss calls no named one, but the source that could must compile.
static const char *loss_name(const Blueprint *blueprint) {
    const LossKind *kind = blueprint->problem->task.loss->kind;
    return (kind ? kind : loss_kinds)->name;
}

static void append_own_parts(GString *text, const Blueprint *blueprint, const Settings *settings) {
    g_string_append_printf(
        text,
        "// ---- This fit\n\n#define CONSTANT static const\n#define FINDS_STATISTICS 1\n"
        "#define NAMED_LOSS(what) %s_##what\n",
        loss_name(blueprint));
    EACH_CHOICE(WHOLE)
    EACH_NUMBER(NUMBER)
    EACH_TABLE(TABLE)
    if (blueprint->optimizer->rule) {
        append_descent_constants(text, blueprint, settings);
    }
#define PART(name, comment) append_part(text, #name, blueprint->parts[PART_##name], comment);
    EACH_PART(PART)
    g_string_append_c(text, '\n');
}

static void append_named(GString *text, GHashTable *written, const char *folder, const char *name) {
    g_autofree char *path = g_strdup_printf("%s/%s.h", folder, name);
    library_append(text, written, path);
}

static void append_definitions(GString *text, GHashTable *written, const Blueprint *blueprint,
                               const Settings *settings) {
    const Optimizer *optimizer = blueprint->optimizer;
    g_string_append(text,
                    "#ifndef RAVINE_FIT_HEADER\n\n#include <math.h>\n\n"
                    "// The files below are whole, and no one fit uses all of them.\n"
                    "#ifdef __clang__\n#pragma clang diagnostic ignored \"-Wunused-function\"\n"
                    "#pragma clang diagnostic ignored \"-Warray-bounds\"\n#endif\n\n");
    library_append(text, written, "firmware/device/real.h");
    append_own_parts(text, blueprint, settings);
    append_named(text, written, "problem/loss/named", loss_name(blueprint));
    if (optimizer->rule) {
        library_append(text, written, "optim/rules/factors.h");
        append_named(text, written, "optim/rules", optimizer->rule);
    }
    if (optimizer->rule && !g_str_equal(optimizer->probe, "theta")) {
        append_named(text, written, "optim/rules", optimizer->probe);
    }
    append_named(text, written, "firmware/device", blueprint->shape_axes ? "shape" : "shapeless");
    append_named(text, written, "firmware/device", optimizer->rule ? "descent" : "newton_fit");
    library_append(text, written, "firmware/device/results.h");
    if (blueprint_sums(blueprint)) {
        library_append(text, written, "firmware/device/sums.h");
    }
    g_string_append(text, "#endif\n");
}

// Names begin with the file's, so that one program can hold several models.
static void rename_after(GString *code, const char *file) {
    g_autofree char *stem = g_ascii_strdown(file, strrchr(file, '.') - file);
    g_autofree char *name =
        g_strconcat("ravine_", g_strcanon(stem, G_CSET_a_2_z G_CSET_DIGITS, '_'), "_", NULL);
    g_autofree char *capitals = g_ascii_strup(name, -1);
    g_string_replace(code, "ravine_fit_", name, 0);
    g_string_replace(code, "RAVINE_FIT_", capitals, 0);
}

char *source_text(const Blueprint *blueprint, const Settings *settings, const char *path,
                  const GPtrArray *remarks) {
    g_autofree char *file = g_path_get_basename(path);
    g_autoptr(GHashTable) written = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) code = g_string_new(
        "//\n// Compile this file with your program. To use it from another file as a header:\n"
        "//\n//     #define RAVINE_FIT_HEADER\n//     #include \"@\"\n\n");
    append_declarations(code, written, blueprint);
    append_definitions(code, written, blueprint, settings);
    rename_after(code, file);
    g_string_replace(code, "@",
                     g_strcanon(file, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-. ", '_'), 1);

    GString *text = g_string_new(
        "// SPDX-License-Identifier: 0BSD\n"
        "// A fit in float, with no heap. Written by ravine " PACKAGE_VERSION " from:\n//\n");
    append_commands(text, blueprint, settings);
    append_lists(text, blueprint);
    g_string_append(text, "//\n");
    for (size_t i = 0; i < remarks->len; i++) {
        append_comment(text, "", remarks->pdata[i]);
    }
    return g_string_free(g_string_append(text, code->str), FALSE);
}
