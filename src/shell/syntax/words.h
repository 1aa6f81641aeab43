// The syntax of a line: commands, words and quotes. Private to src/shell.
//
// 'Single quotes' and `backticks` hold their text as it is. "Double quotes" also take C's escapes,
// so that any name fits on one line.
#pragma once

#include "base/error.h"

// The length of `text` up to the first of `stops` outside quotes, or up to a comment.
size_t words_span(const char *text, const char *stops);

// NULL if a quote is left open.
char **words_split(const char *text, GError **error);

// One word that words_split reads back as `text`.
char *words_quote(const char *text);

// A formula is taken as it is typed, unless all of it stands in quotes.
char *words_formula(const char *text, GError **error);
char *words_quote_formula(const char *formula);

// The part of KEY=VALUE before the first `=`, and in *value the rest; NULL if there is no `=`.
char *words_key(const char *word, const char **value);

// The value of the last KEY=VALUE word with this key, or NULL.
const char *words_value(char *const *words, const char *key);

// A whole number of steps, also as 1e6 or 1,000,000.
bool words_steps(const char *word, guint64 *steps, GError **error);
