// Tokens of the expression language, for parsers of text that has expressions within it.
#pragma once

#include "expr/expr.h"

typedef enum {
    TOKEN_END,
    TOKEN_NUMBER,
    TOKEN_NAME,
    TOKEN_QUOTED, // a name in backticks
    TOKEN_TEXT,   // in single or double quotes
    TOKEN_MARK,   // an operator, or any other character
} TokenKind;

// Plain data: a copy remembers a place.
typedef struct {
    const char *text;
    TokenKind kind;
    const char *start, *end; // of the current token
    const char *previous_end;
    const char *spelling; // of a mark that has several, the usual one; else NULL
} Scanner;

// Stands on the first token. Fails if the text is not UTF-8.
bool scanner_start(Scanner *scanner, const char *text, GError **error);
void scanner_next(Scanner *scanner);

// Whether the current token is that mark or bare name. scanner_take also moves past it.
bool scanner_at(const Scanner *scanner, const char *word);
bool scanner_take(Scanner *scanner, const char *word);

// The current token's text; of a quoted name or text, what it stands for.
char *scanner_word(const Scanner *scanner);

// Fails with the current token's column, the message, and the text with a caret under the token.
bool scanner_fail(const Scanner *scanner, GError **error, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
// The same, for a token that is not the `expected` one.
bool scanner_fail_expected(const Scanner *scanner, GError **error, const char *expected);

// Each reads as much as it can: of an expression, or of one with no bare sum or comparison.
const Expr *expr_scan(ExprPool *pool, Scanner *scanner, GError **error);
const Expr *expr_scan_product(ExprPool *pool, Scanner *scanner, GError **error);

// As expr_scan, but one of the `summaries` (NULL-terminated) of a bare name, such as mean(x), is
// the variable "mean(x)".
const Expr *expr_scan_summaries(ExprPool *pool, Scanner *scanner, const char *const *summaries,
                                GError **error);

// A name as it must be typed: bare if it can be, else in backticks.
char *expr_quote(const char *name);
