#include "expr/scanner.h"

#include "base/text.h"

#include <string.h>

enum { CHARACTERS_SHOWN_EACH_SIDE = 34 };

// Marks of two characters, and the forms that come with text pasted from a document.
static const struct {
    const char *typed, *usual;
} spellings[] = {
    {"**", "^"}, {"<=", "<="}, {">=", ">="},  {"==", "=="}, {"!=", "!="}, {"−", "-"},
    {"–", "-"},  {"×", "*"},   {"·", "*"},    {"÷", "/"},   {"≤", "<="},  {"≥", ">="},
    {"≠", "!="}, {"&", "and"}, {"&&", "and"}, {"|", "or"},  {"||", "or"},
};

static const char *skip_digits(const char *at) {
    return at + strspn(at, "0123456789");
}

static const char *number_end(const char *at) {
    at = skip_digits(at);
    at = *at == '.' ? skip_digits(at + 1) : at;
    if (*at == 'e' || *at == 'E') {
        const char *power = at + 1 + (at[1] == '+' || at[1] == '-');
        return g_ascii_isdigit(*power) ? skip_digits(power) : at;
    }
    return at;
}

// Where the bare name at `start` ends: at `start` itself if there is none.
static const char *name_end(const char *start) {
    for (const char *at = start;; at = g_utf8_next_char(at)) {
        const gunichar letter = g_utf8_get_char(at);
        const bool inner = g_unichar_isalnum(letter) || g_unichar_ismark(letter) || letter == '.';
        if (!g_unichar_isalpha(letter) && letter != '_' && !(inner && at > start)) {
            return at;
        }
    }
}

// Past the closing backtick, or NULL. Two backticks stand for one.
static const char *quoted_end(const char *start) {
    const char *at = strchr(start + 1, '`');
    while (at && at[1] == '`') {
        at = strchr(at + 2, '`');
    }
    return at ? at + 1 : NULL;
}

// Past the closing quote, or NULL. As on a command line, double quotes take C's escapes.
static const char *text_end(const char *start) {
    const char *at = start + 1;
    while (*at && *at != *start) {
        at += *start == '"' && *at == '\\' && at[1] ? 2 : 1;
    }
    return *at ? at + 1 : NULL;
}

static void scan_mark(Scanner *scanner) {
    scanner->kind = TOKEN_MARK;
    scanner->end = g_utf8_next_char(scanner->start);
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        const size_t length = strlen(spellings[i].typed);
        if (strncmp(scanner->start, spellings[i].typed, length) == 0) {
            scanner->end = scanner->start + length;
            scanner->spelling = spellings[i].usual;
        }
    }
}

void scanner_next(Scanner *scanner) {
    const char *at = scanner->end;
    while (g_unichar_isspace(g_utf8_get_char(at))) {
        at = g_utf8_next_char(at);
    }
    *scanner = (Scanner){scanner->text, TOKEN_END, at, at, scanner->end, NULL};
    if (g_ascii_isdigit(at[0]) || (at[0] == '.' && g_ascii_isdigit(at[1]))) {
        scanner->kind = TOKEN_NUMBER;
        scanner->end = number_end(at);
    } else if (name_end(at) > at) {
        scanner->kind = TOKEN_NAME;
        scanner->end = name_end(at);
    } else if (*at == '`' && quoted_end(at)) {
        scanner->kind = TOKEN_QUOTED;
        scanner->end = quoted_end(at);
    } else if ((*at == '"' || *at == '\'') && text_end(at)) {
        scanner->kind = TOKEN_TEXT;
        scanner->end = text_end(at);
    } else if (*at) {
        scan_mark(scanner);
    }
}

bool scanner_start(Scanner *scanner, const char *text, GError **error) {
    const char *invalid = NULL;
    if (!g_utf8_validate(text, -1, &invalid)) {
        return fail(error, "column %ld: this is not UTF-8 text",
                    g_utf8_strlen(text, invalid - text) + 1);
    }
    *scanner = (Scanner){.text = text, .end = text};
    scanner_next(scanner);
    return true;
}

bool scanner_at(const Scanner *scanner, const char *word) {
    if (scanner->spelling) {
        return strcmp(scanner->spelling, word) == 0;
    }
    const size_t length = (size_t)(scanner->end - scanner->start);
    return strlen(word) == length && memcmp(scanner->start, word, length) == 0;
}

bool scanner_take(Scanner *scanner, const char *word) {
    const bool found = scanner_at(scanner, word);
    if (found) {
        scanner_next(scanner);
    }
    return found;
}

char *scanner_word(const Scanner *scanner) {
    if (scanner->kind == TOKEN_TEXT) {
        g_autofree char *inside =
            g_strndup(scanner->start + 1, (size_t)(scanner->end - scanner->start) - 2);
        return *scanner->start == '"' ? g_strcompress(inside) : g_steal_pointer(&inside);
    }
    if (scanner->kind != TOKEN_QUOTED) {
        return g_strndup(scanner->start, (size_t)(scanner->end - scanner->start));
    }
    GString *name = g_string_new(NULL);
    for (const char *at = scanner->start + 1; at < scanner->end - 1; at += 1 + (*at == '`')) {
        g_string_append_c(name, *at);
    }
    return g_string_free(name, FALSE);
}

char *expr_quote(const char *name) {
    const bool bare = *name && g_utf8_validate(name, -1, NULL) && *name_end(name) == '\0';
    if (bare && strcmp(name, "pi") != 0) {
        return g_strdup(name);
    }
    g_auto(GStrv) parts = g_strsplit(name, "`", -1);
    g_autofree char *doubled = g_strjoinv("``", parts);
    return g_strconcat("`", doubled, "`", NULL);
}

// The text around character `place`, and a line with a caret under that character.
static char *excerpt(const char *text, glong place) {
    const glong length = g_utf8_strlen(text, -1);
    const glong first = MAX(place - CHARACTERS_SHOWN_EACH_SIDE, 0);
    const glong last = MIN(first + 2L * CHARACTERS_SHOWN_EACH_SIDE, length);
    g_autofree char *part = g_utf8_substring(text, first, last);
    g_autofree char *shown = text_printable(g_strdelimit(part, "\n", ' '));
    const char *lead = first > 0 ? "..." : "";
    int width = (int)strlen(lead);
    const char *at = shown;
    for (glong i = first; i < place; i++, at = g_utf8_next_char(at)) {
        width += letter_columns(g_utf8_get_char(at));
    }
    return g_strdup_printf("  %s%s%s\n  %*s^", lead, shown, last < length ? "..." : "", width, "");
}

bool scanner_fail(const Scanner *scanner, GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const glong place = g_utf8_pointer_to_offset(scanner->text, scanner->start);
    g_autofree char *shown = excerpt(scanner->text, place);
    return fail(error, "column %ld: %s\n%s", place + 1, message, shown);
}

bool scanner_fail_expected(const Scanner *scanner, GError **error, const char *expected) {
    if (scanner->kind == TOKEN_END) {
        return scanner_fail(scanner, error, "expected %s, but the text ends", expected);
    }
    if (scanner_at(scanner, "`")) {
        return scanner_fail(scanner, error, "this backtick is never closed");
    }
    if (scanner_at(scanner, "\"") || scanner_at(scanner, "'")) {
        return scanner_fail(scanner, error, "this quote is never closed");
    }
    const bool follows_operand =
        scanner->previous_end > scanner->text && !strchr("+-*/^(,=~<>", scanner->previous_end[-1]);
    const bool begins_operand = scanner->kind != TOKEN_MARK || scanner_at(scanner, "(");
    g_autofree char *word = scanner_word(scanner);
    return scanner_fail(scanner, error, "expected %s, not '%s'%s", expected, word,
                        follows_operand && begins_operand
                            ? "; multiply with *, and put a name with spaces in `backticks`"
                            : "");
}
