#include "table/numeral.h"

#include "table/decimal.h"

static bool is_known_unit(Span text) {
    static const char *const units[] = {
        "%",   "s",    "ms",   "us",    "µs",  "ns",   "sec",   "min", "h",   "hr",   "day",
        "yr",  "m",    "km",   "cm",    "mm",  "um",   "µm",    "nm",  "in",  "ft",   "mi",
        "g",   "kg",   "mg",   "lb",    "lbs", "oz",   "l",     "ml",  "v",   "mv",   "a",
        "ma",  "w",    "kw",   "kwh",   "hp",  "j",    "n",     "pa",  "kpa", "hpa",  "bar",
        "psi", "hz",   "khz",  "mhz",   "rpm", "k",    "°c",    "°f",  "°",   "degc", "deg",
        "rad", "m/s",  "km/h", "mph",   "ohm", "ut",   "µt",    "nt",  "db",  "ppm",  "kb",
        "mb",  "gb",   "usd",  "eur",   "$",   "€",    "£",     "m2",  "m²",  "m/s2", "m/s^2",
        "lsb", "sqft", "m/s²", "rad/s", "-",   "days", "years", NULL};
    return span_is_among(text, units);
}

bool looks_like_unit(Span text) {
    // TS and RN are what Campbell's loggers call a time stamp and a record number.
    static const char *const logged[] = {"volt",  "volts",  "amps", "ohms",    "second",  "seconds",
                                         "deg c", "deg f",  "degf", "degrees", "celsius", "lux",
                                         "mbar",  "mpa",    "kn",   "mw",      "wh",      "ua",
                                         "µa",    "uv",     "µv",   "ppb",     "%rh",     "bpm",
                                         "gauss", "counts", "ts",   "rn",      NULL};
    if (span_length(text) < 2) {
        return span_length(text) == 1 && span_holds_any(text, "%$-smghAVNKWJCF");
    }
    return *text.begin == '[' || *text.begin == '(' || is_known_unit(text) ||
           span_is_among(text, logged) ||
           (span_holds_any(text, "/^\xb0") && !span_holds_any(text, "([_"));
}

// The ASCII that a character of a number stands for, or 0.
static char plain_form(gunichar letter) {
    if (letter < 0x80) {
        return g_ascii_isdigit(letter) || (letter && strchr("+-.,' ", (int)letter)) ? (char)letter
                                                                                    : '\0';
    }
    switch (letter) {
    case 0x2212: // minus sign
    case 0x2013: // en dash
    case 0xff0d: // full-width hyphen
        return '-';
    case 0xff0e: // full-width point
        return '.';
    case 0x2019: // curly apostrophe
        return '\'';
    default:
        if (g_unichar_isdigit(letter)) {
            return (char)('0' + g_unichar_digit_value(letter));
        }
        return g_unichar_isspace(letter) ? ' ' : '\0';
    }
}

static bool is_currency(const char *at) {
    return g_unichar_type(g_utf8_get_char(at)) == G_UNICODE_CURRENCY_SYMBOL;
}

// Fortran writes 1.5D+03.
static bool is_exponent(const char *at) {
    const bool has_sign = *at && (at[1] == '+' || at[1] == '-');
    const char letter = g_ascii_tolower(*at);
    return (letter == 'e' || (letter == 'd' && has_sign)) && g_ascii_isdigit(at[1 + has_sign]);
}

// Accounts write a negative number as (12.50) or 12.50-, and nothing as $ -. Rewrites these.
static void move_sign(char *text) {
    char *last = text + strlen(text) - 1, *open = strchr(text, '(');
    const size_t before_digits = strcspn(text, "0123456789");
    if (!text[before_digits] && *last == '-' && is_currency(text)) {
        *last = '0';
    }
    if (strcspn(text, "+-") < before_digits || !text[before_digits]) {
        return;
    }
    if (open && open < text + before_digits && *last == ')') {
        *open = '-';
        *last = '\0';
    } else if (*last == '-' && g_ascii_isdigit(last[-1])) {
        memmove(text + 1, text, (size_t)(last - text));
        *text = '-';
    }
}

// Copies the sign to `digits`, and a currency to `unit`; returns what follows them.
static const char *split_prefix(const char *at, Numeral *numeral) {
    for (; *at; at = g_utf8_next_char(at)) {
        const char plain = plain_form(g_utf8_get_char(at));
        if ((plain == '-' || plain == '+') && !numeral->digits[0]) {
            numeral->digits[0] = plain;
        } else if (is_currency(at) && strlen(numeral->unit) < 4) {
            g_utf8_strncpy(numeral->unit + strlen(numeral->unit), at, 1);
        } else if (plain != ' ') {
            break;
        }
    }
    return at;
}

// Copies up to the last digit, and returns what follows it.
static const char *split_digits(const char *at, Numeral *numeral) {
    char *out = numeral->digits + strlen(numeral->digits), *kept = numeral->digits;
    const char *rest = at;
    for (; *at; at = g_utf8_next_char(at)) {
        const char plain = is_exponent(at) ? 'e' : plain_form(g_utf8_get_char(at));
        if (!plain) {
            break;
        }
        *out++ = plain;
        if (g_ascii_isdigit(plain) || (plain == '.' && rest == at)) {
            kept = out;
            rest = g_utf8_next_char(at);
        }
    }
    *kept = '\0';
    return rest;
}

// A word after a whole number more often makes a label (1st, 3A, 4 beds) than a measure.
static bool may_follow_number(Span suffix, bool joined, const char *digits) {
    const size_t length = span_length(suffix);
    if (length == 0 || is_currency(suffix.begin)) {
        return true;
    }
    const bool is_word =
        g_ascii_isalpha(*suffix.begin) && !strpbrk(suffix.begin, " 0123456789:=,;|)]}>");
    if (is_word && strchr(digits, '.')) {
        return true;
    }
    return is_known_unit(suffix) && !(is_word && joined && length == 1);
}

// Or the semicolon that some loggers end each row with.
static bool is_one_word(const char *suffix) {
    const char *at = suffix;
    while (g_ascii_isalpha(*at)) {
        at++;
    }
    return !*at || g_str_equal(suffix, ";");
}

bool numeral_split(Span text, Numeral *numeral) {
    const size_t length = span_length(text);
    if (length == 0 || length >= LONGEST_NUMERAL || g_ascii_isalpha(*text.begin) ||
        memchr(text.begin, ':', length) || !g_utf8_validate_len(text.begin, length, NULL)) {
        return false;
    }
    char copy[LONGEST_NUMERAL] = {0};
    memcpy(copy, text.begin, length);
    if (copy[length - 1] == ')' || copy[length - 1] == '-') {
        move_sign(copy);
    }
    *numeral = (Numeral){0};
    const char *rest = split_digits(split_prefix(copy, numeral), numeral);
    const Span suffix = span_trim(span_of(rest));
    numeral->may_be_label = !may_follow_number(suffix, suffix.begin == rest, numeral->digits);
    return numeral->digits[0] && (!numeral->may_be_label || is_one_word(suffix.begin)) &&
           g_strlcat(numeral->unit, suffix.begin, LONGEST_UNIT) < LONGEST_UNIT;
}

Reading numeral_read(const Numeral *numeral, char decimal) {
    static const char digits[] = "0123456789";
    const char *at = numeral->digits + strspn(numeral->digits, "+-");
    const size_t leading = strspn(at, digits);
    const bool may_group = leading >= 1 && leading <= 3 && *at != '0';
    at += leading;

    Reading reading = {.ambiguous = may_group && (*at == '.' || *at == ',') &&
                                    strspn(at + 1, digits) == 3 && !at[4]};
    char plain[LONGEST_NUMERAL + DECIMAL_OVERREAD] = {0};
    char *out = mempcpy(plain, numeral->digits, (size_t)(at - numeral->digits));
    if (may_group && *at && *at != decimal && strchr(".,' ", *at)) {
        reading.group_mark = *at;
        for (; *at == reading.group_mark && strspn(at + 1, digits) == 3; at += 4) {
            out = mempcpy(out, at + 1, 3);
        }
    }
    reading.has_decimal = *at == decimal;
    reading.valid = stpcpy(out, at) == decimal_scan(plain, decimal, &reading.value);
    return reading;
}

bool numeral_is_readable(const Numeral *numeral) {
    return numeral_read(numeral, '.').valid || numeral_read(numeral, ',').valid;
}
