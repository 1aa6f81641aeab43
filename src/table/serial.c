#include "table/serial.h"

#include "table/cell.h"
#include "table/decimal.h"

static bool is_among(char c, const char *characters) {
    return c != '\0' && strchr(characters, c);
}

static bool ends_token(const char *at) {
    return (unsigned char)*at <= ' ' ||
           (!g_ascii_isalnum(*at) && is_among(*at, ",;|:=()[]{}<>\"'\\"));
}

static bool begins_number(const char *at) {
    at += *at == '-' || *at == '+';
    return decimal_is_digit(at[*at == '.']);
}

static const char *token_end(const char *at, char separator) {
    const bool keeps_commas = separator == SEPARATOR_MIXED_BUT_COMMAS && begins_number(at);
    while (!ends_token(at) || (keeps_commas && *at == ',' && decimal_is_digit(at[1]))) {
        at++;
    }
    return at;
}

static const char *skip(const char *at, const char *characters) {
    return at + strspn(at, characters);
}

// A word is a value if it fills a field of its own or follows a name, as in `1,ON,2` or `fan=ON`.
static bool is_text_value(Span gap, Span word) {
    while (gap.end > gap.begin && is_among(gap.end[-1], " \"'")) {
        gap.end--;
    }
    const char before = gap.end > gap.begin ? gap.end[-1] : '\0', *after = skip(word.end, " \"'");
    if (is_among(*after, ":=")) {
        return false;
    }
    if (is_line_end(*after) || is_among(*after, ",;|\t]})")) {
        return is_among(before, ",;|\t:=>");
    }
    return before == '=' || (before == ':' && g_ascii_isalpha(*after));
}

// As in `Sensor 2: 7.6`.
static bool numbers_label(Span gap, Span number) {
    return span_length(number) <= 2 && is_among(*number.end, ":=") && span_length(gap) >= 2 &&
           gap.end[-1] == ' ' && g_ascii_isalpha(gap.end[-2]);
}

// Past the start of a line, 1:20 is more likely a channel and its reading than a time.
static const char *moment_end(const Cursor *cursor, const char *at) {
    const char *line_end = at + strcspn(at, "\r\n");
    Moment moment;
    const char *end = moment_scan((Span){at, line_end}, ANY_ORDER, &moment);
    return end && ends_token(end) && (!cursor->in_line || (size_t)(end - at) > strlen("00:00"))
               ? end
               : NULL;
}

Field serial_next(Cursor *cursor, Span *gap) {
    *gap = (Span){cursor->at, cursor->at};
    for (const char *at = gap->end; !is_line_end(*at); at = gap->end) {
        if (at[0] == '\033' && at[1] == '[') { // a colour
            gap->end = skip(at + 2, "0123456789;");
            continue;
        }
        const bool is_number = begins_number(at);
        if (!is_number && !g_ascii_isalpha(*at) && (unsigned char)*at < 0x80) {
            gap->end++;
            continue;
        }
        Span token = {at, token_end(at, cursor->separator)};
        const char *stamp_end = NULL;
        if (is_number && (*token.end == ':' || cell_guess(token) == CELL_TIME)) {
            stamp_end = moment_end(cursor, at);
            token.end = stamp_end ? stamp_end : token.end;
        }
        if (is_number ? stamp_end || !numbers_label(*gap, token)
                      : is_text_value(*gap, token) || (cell_guess(token) != CELL_WORD &&
                                                       !is_among(*skip(token.end, " \"'"), ":="))) {
            cursor->at = token.end;
            cursor->in_line = true;
            return (Field){.text = token};
        }
        gap->end = token.end;
    }
    cursor->at = line_next(gap->end, cursor->end);
    cursor->lines++;
    cursor->in_line = false;
    return (Field){.text = {gap->end, gap->end}, .last = true};
}

guint32 serial_hash(guint32 format, Span gap) {
    const guint32 prime = 16777619; // of the FNV hash
    for (const char *at = gap.begin; at < gap.end; at++) {
        // The first and last rows of a printed matrix have a second bracket.
        const bool counts = !is_among(*at, " \t,;|") && (at == gap.begin || *at != at[-1]);
        format = counts ? (format ^ (unsigned char)*at) * prime : format;
    }
    return (format ^ '\n') * prime;
}

// A word that follows a value after a space, and is no name for the next. Takes it from the gap.
static char *take_unit(Span *gap) {
    if (*gap->begin != ' ') {
        return g_strdup("");
    }
    const char *begin = gap->begin + 1;
    const Span word = {begin,
                       MAX(begin, MIN(begin + strcspn(begin, " \t,;|:=)]}>\r\n"), gap->end))};
    const char *next = skip(word.end, " ");
    const bool is_unit =
        word.end > begin && *begin != '-' && !is_among(*next, ":=") &&
        (is_among(*next, ",;|\t\r\n") || (next < gap->end && looks_like_unit(word)));
    gap->begin = is_unit ? word.end : gap->begin;
    return g_utf8_make_valid(begin, is_unit ? word.end - begin : 0);
}

// The words that end a gap.
static char *label_in(Span gap) {
    while (gap.end > gap.begin && is_among(gap.end[-1], ":=([{- \t\"'")) {
        gap.end--;
    }
    const char *begin = gap.end;
    while (begin > gap.begin && !is_among(begin[-1], ",;|\t:=>{\"'\033") &&
           strncmp(begin - 1, "- ", 2) != 0) {
        begin--;
    }
    const char *colour_end = skip(begin, "[0123456789");
    begin = colour_end > begin && *colour_end == 'm' ? MIN(colour_end + 1, gap.end) : begin;
    while (begin < gap.end && (unsigned char)*begin < 0x80 && !g_ascii_isalpha(*begin)) {
        begin++;
    }
    return g_utf8_make_valid(begin, gap.end - begin);
}

void serial_labels(Span line, char separator, GPtrArray **names, GPtrArray **units) {
    Cursor cursor = {.at = line.begin, .end = line.end, .separator = separator};
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
    *units = g_ptr_array_new_with_free_func(g_free);
    const size_t stamps = serial_stamp_length(line.begin) > 0;
    size_t labels = 0;
    Span gap;
    for (bool last = serial_next(&cursor, &gap).last; !last;) {
        g_autofree char *label = label_in(gap);
        labels += *label != '\0';
        // The values of `accel: 1,2,3` share their label, and are told apart like repeated names.
        g_ptr_array_add(found,
                        g_strdup(*label || found->len == 0 ? label : found->pdata[found->len - 1]));
        last = serial_next(&cursor, &gap).last;
        g_ptr_array_add(*units, take_unit(&gap));
    }
    if (labels > 1 || (labels == 1 && found->len == 1 + stamps)) {
        *names = g_steal_pointer(&found);
    }
}

char serial_separator(Span line) {
    while (line.end > line.begin && !g_ascii_isalnum(line.end[-1])) {
        line.end--;
    }
    while (line.end > line.begin && !is_among(line.end[-1], ",;|\t")) {
        line.end--;
    }
    return line.end > line.begin ? line.end[-1] : SEPARATOR_BLANKS;
}

size_t serial_stamp_length(const char *line) {
    const char *end = moment_end(&(Cursor){0}, line + (*line == '['));
    return end ? (size_t)(skip(end, "]->:| \t") - line) : 0;
}

bool is_wrongly_split(Span word, char separator) {
    if (!span_has_digit(word)) {
        return separator_is_blank(separator) ? is_among(word.end[-1], ":=>,|[]")
                                             : memchr(word.begin, '\t', span_length(word)) != NULL;
    }
    bool has_letters = false, has_fraction = false;
    char before = '\0'; // the last character but for blanks and signs
    for (const char *at = word.begin; at < word.end; at++) {
        const bool is_digit = decimal_is_digit(*at), after_digit = decimal_is_digit(before);
        const bool is_bound = before == '>' && *word.begin == '>'; // as in >100
        if ((is_digit && !after_digit && !is_bound && is_among(before, ":=>[]({\"'")) ||
            *at == '\t' || (after_digit && !is_digit && is_among(*at, "]}>\\"))) {
            return true;
        }
        has_letters |= g_ascii_isalpha(*at) && (*at | 0x20) != 'e';
        has_fraction |= *at == '.' && after_digit;

        before = *at == ' ' || *at == '+' || *at == '-' ? before : *at;
    }
    if (has_letters) {
        return separator_is_blank(separator)
                   ? span_holds_any(word, ",;|")
                   : has_fraction && decimal_is_digit(word.end[-1]) && span_holds_any(word, " ");
    }
    return span_holds_any(word, " ,;|)") && !span_holds_any(word, "<>~\xb1");
}
