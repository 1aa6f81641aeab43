// Fills in descent.c.in. There @key@ stands for a field, and the lines `@if key`, `@else` and
// `@end` choose by a flag.
#pragma once

#include "base/error.h"

typedef struct Form Form;
Form *form_new(void);
void form_free(Form *form);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Form, form_free)

void form_flag(Form *form, const char *key, bool flag);
void form_set(Form *form, const char *key, const char *format, ...) G_GNUC_PRINTF(3, 4);
// Takes lines that end in newlines, for a field that stands on a line of its own.
void form_take_lines(Form *form, const char *key, char *lines);

// As float literals: one, an array's initialiser, and a square matrix's.
void form_number(Form *form, const char *key, double value);
void form_numbers(Form *form, const char *key, const double *values, size_t count);
void form_square(Form *form, const char *key, const double *values, size_t size, size_t stride);
void form_whole_numbers(Form *form, const char *key, const double *values, size_t count);

// Appends a user's text as comment lines that nothing in it can end, and wraps it.
void form_append_comment(GString *lines, const char *text);

// The whole file. Fails if a number is beyond a float.
char *form_text(Form *form, GError **error);
