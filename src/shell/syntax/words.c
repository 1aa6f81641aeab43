#include "shell/syntax/words.h"

#include "base/number.h"

#include <math.h>
#include <string.h>

static const double MOST_STEPS = 1e15;

static bool is_quote(char letter) {
    return letter == '"' || letter == '\'' || letter == '`';
}

// The quote that closes the one at `open`, or the end of the text.
static const char *closing_quote(const char *open) {
    const char *at = open + 1;
    while (*at && *at != *open) {
        at += *open == '"' && *at == '\\' && at[1] ? 2 : 1;
    }
    return at;
}

size_t words_span(const char *text, const char *stops) {
    const char *at = text;
    while (*at && !strchr(stops, *at)) {
        if (*at == '#' && (at == text || g_ascii_isspace(at[-1]))) {
            break;
        }
        if (is_quote(*at)) {
            at = closing_quote(at);
        } else if (*at == '\\') {
            at++;
        }
        at += *at != '\0';
    }
    return (size_t)(at - text);
}

// Appends the word at *at, and moves past it.
static bool read_word(const char **at, GString *word, GError **error) {
    for (; **at && !g_ascii_isspace(**at); (*at)++) {
        if (!is_quote(**at)) {
            *at += **at == '\\' && (*at)[1];
            g_string_append_c(word, **at);
            continue;
        }
        const char *close = closing_quote(*at);
        if (!*close) {
            return fail(error, "a %c is left open; close it, or write \\%c to mean the character",
                        **at, **at);
        }
        g_autofree char *inside = g_strndup(*at + 1, (size_t)(close - *at - 1));
        g_autofree char *meant = **at == '"' ? g_strcompress(inside) : g_strdup(inside);
        g_string_append(word, meant);
        *at = close;
    }
    return true;
}

char **words_split(const char *text, GError **error) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    while (*text) {
        if (g_ascii_isspace(*text)) {
            text++;
            continue;
        }
        g_autoptr(GString) word = g_string_new(NULL);
        if (!read_word(&text, word, error)) {
            return NULL;
        }
        g_strv_builder_add(words, word->str);
    }
    return g_strv_builder_end(words);
}

static bool is_printable(const char *text) {
    if (!g_utf8_validate(text, -1, NULL)) {
        return false;
    }
    while (*text && !g_unichar_iscntrl(g_utf8_get_char(text))) {
        text = g_utf8_next_char(text);
    }
    return !*text;
}

char *words_quote(const char *text) {
    const bool printable = is_printable(text);
    if (*text && printable && !strpbrk(text, " ;#\"'`\\")) {
        return g_strdup(text);
    }
    // Given the text itself as its exceptions, g_strescape would spare the quotes too.
    g_autoptr(GString) spared = g_string_new(NULL);
    for (int byte = 0x80; printable && byte <= 0xff; byte++) {
        g_string_append_c(spared, (char)byte);
    }
    g_autofree char *escaped = g_strescape(text, spared->str);
    return g_strdup_printf("\"%s\"", escaped);
}

char *words_formula(const char *text, GError **error) {
    if (*text != '"' && *text != '\'') {
        return g_strdup(text);
    }
    g_auto(GStrv) words = words_split(text, error);
    return words ? g_strjoinv(" ", words) : NULL;
}

char *words_quote_formula(const char *formula) {
    const bool plain = is_printable(formula) && *formula != '"' && *formula != '\'' &&
                       !formula[words_span(formula, ";")];
    return plain ? g_strdup(formula) : words_quote(formula);
}

char *words_key(const char *word, const char **value) {
    const char *equals = strchr(word, '=');
    *value = equals ? equals + 1 : NULL;
    return equals ? g_strndup(word, (size_t)(equals - word)) : NULL;
}

const char *words_value(char *const *words, const char *key) {
    const char *value = NULL;
    for (; *words; words++) {
        if (g_str_has_prefix(*words, key) && (*words)[strlen(key)] == '=') {
            value = *words + strlen(key) + 1;
        }
    }
    return value;
}

bool words_steps(const char *word, guint64 *steps, GError **error) {
    g_autoptr(GString) digits = g_string_new(word);
    if (g_regex_match_simple("^[0-9]{1,3}(,[0-9]{3})+$", word, G_REGEX_RAW, 0)) {
        g_string_replace(digits, ",", "", 0);
    }
    double number = 0;
    if (!number_parse(digits->str, &number) || number < 0 || number > MOST_STEPS ||
        number != floor(number)) {
        return fail(error, "'%s' is not a number of steps; give a whole number from 0 to 1e15",
                    word);
    }
    *steps = (guint64)number;
    return true;
}
