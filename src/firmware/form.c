#include "firmware/form.h"

#include "base/text.h"
#include "expr/c_text.h"
#include "firmware/library.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { NUMBERS_ON_A_LINE = 6, COMMENT_WIDTH = 76 };

static const char *const template_lines[] = {
#include "firmware_template.inc"
    NULL};

struct Form {
    GHashTable *fields;
    const char *unfit_key; // of the first number that no float holds
    double unfit_value;
};

Form *form_new(void) {
    Form *form = g_new0(Form, 1);
    form->fields = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    return form;
}

void form_free(Form *form) {
    g_hash_table_unref(form->fields);
    g_free(form);
}

static void take(Form *form, const char *key, char *text) {
    g_hash_table_insert(form->fields, (gpointer)key, text);
}

void form_set(Form *form, const char *key, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    take(form, key, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void form_flag(Form *form, const char *key, bool flag) {
    take(form, key, g_strdup(flag ? "yes" : ""));
}

void form_take_lines(Form *form, const char *key, char *lines) {
    take(form, key, g_strchomp(lines));
}

static NumberText literal(Form *form, const char *key, double value) {
    if (!(fabs(value) <= FLT_MAX) && !form->unfit_key) {
        form->unfit_key = key;
        form->unfit_value = value;
    }
    return c_float(value);
}

void form_number(Form *form, const char *key, double value) {
    take(form, key, g_strdup(literal(form, key, value).text));
}

static void append_list(GString *text, Form *form, const char *key, const double *values,
                        size_t count, bool whole) {
    g_string_append_c(text, '{');
    for (size_t i = 0; i < count; i++) {
        const bool wraps = count > NUMBERS_ON_A_LINE / 2 && i % NUMBERS_ON_A_LINE == 0;
        const NumberText number = whole ? number_exact(values[i]) : literal(form, key, values[i]);
        g_string_append_printf(text, "%s%s%s", i ? "," : "",
                               wraps ? "\n    "
                               : i   ? " "
                                     : "",
                               number.text);
    }
    g_string_append_c(text, '}');
}

void form_numbers(Form *form, const char *key, const double *values, size_t count) {
    GString *text = g_string_new(NULL);
    append_list(text, form, key, values, count, false);
    take(form, key, g_string_free(text, FALSE));
}

void form_whole_numbers(Form *form, const char *key, const double *values, size_t count) {
    GString *text = g_string_new(NULL);
    append_list(text, form, key, values, count, true);
    take(form, key, g_string_free(text, FALSE));
}

void form_square(Form *form, const char *key, const double *values, size_t size, size_t stride) {
    GString *text = g_string_new("{");
    for (size_t row = 0; row < size; row++) {
        g_string_append(text, row ? ", " : "");
        append_list(text, form, key, values + row * stride, size, false);
    }
    take(form, key, g_string_free(g_string_append_c(text, '}'), FALSE));
}

// A backslash, also as the trigraph ??/, would join the next line to the comment, and a mark that
// turns the direction of text draws a compiler's warning.
void form_append_comment(GString *lines, const char *text) {
    g_autofree char *printable = text_printable(text);
    size_t width = 0;
    g_string_append(lines, "//     ");
    for (const char *at = printable; *at; at = g_utf8_next_char(at), width++) {
        const gunichar letter = g_utf8_get_char(at);
        const bool risky = letter == '\\' || !g_unichar_isprint(letter) ||
                           (letter == '?' && lines->str[lines->len - 1] == '?');
        if (letter == ' ' && width > COMMENT_WIDTH) {
            g_string_append(lines, "\n//        ");
            width = 0;
        }
        g_string_append_unichar(lines, risky ? '_' : letter);
    }
    g_string_append_c(lines, '\n');
}

static const char *field(const Form *form, const char *key) {
    const char *value = g_hash_table_lookup(form->fields, key);
    if (!value) {
        g_error("the form has no field '%s'", key);
    }
    return value;
}

static void append_filled(GString *text, const Form *form, const char *line) {
    const size_t before = text->len;
    g_auto(GStrv) parts = g_strsplit(line, "@", -1);
    for (size_t i = 0; parts[i]; i++) {
        g_string_append(text, i % 2 ? field(form, parts[i]) : parts[i]);
    }
    if (text->len > before || *line == '\0') {
        g_string_append_c(text, '\n');
    }
}

static char *fill(const Form *form) {
    GString *text = g_string_new(NULL);
    // Ifs that are open, and how many of them, from the outermost, hold.
    size_t open = 0, holding = 0;
    for (const char *const *line = template_lines; *line; line++) {
        if (g_str_has_prefix(*line, "@if ")) {
            holding += holding == open && *field(form, *line + strlen("@if "));
            open++;
        } else if (g_str_equal(*line, "@else")) {
            holding = holding == open ? open - 1 : holding + (holding == open - 1);
        } else if (g_str_equal(*line, "@end")) {
            open--;
            holding = MIN(holding, open);
        } else if (holding == open) {
            append_filled(text, form, *line);
        }
    }
    return g_string_free(text, FALSE);
}

char *form_text(Form *form, GError **error) {
    if (form->unfit_key) {
        fail(error, "cannot export the %s as C: %s is too large for a float; use smaller units",
             form->unfit_key, number_brief(form->unfit_value, 3).text);
        return NULL;
    }
    form_set(form, "definitions", "%s", "");
    g_autofree char *without_definitions = fill(form);
    take(form, "definitions", library_definitions(without_definitions));
    return fill(form);
}
