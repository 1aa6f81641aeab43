#include "table/field.h"

#include "table/cell.h"

#include <glib.h>
#include <string.h>

static const char no_break_space[] = "\u00a0";

// The bytes of padding that begin at `at`, given room for so many.
static size_t padding_at(const char *at, size_t room) {
    if (room >= 2 && memcmp(at, no_break_space, 2) == 0) {
        return 2;
    }
    return room >= 1 && is_blank(*at);
}

Span span_trim(Span span) {
    for (size_t size; (size = padding_at(span.begin, span_length(span))) > 0;) {
        span.begin += size;
    }
    while (span.end > span.begin) {
        if (is_blank(span.end[-1])) {
            span.end--;
        } else if (span_length(span) >= 2 && padding_at(span.end - 2, 2) == 2) {
            span.end -= 2;
        } else {
            break;
        }
    }
    return span;
}

size_t span_count(Span text, char c) {
    size_t count = 0;
    for (const char *at = text.begin; at < text.end; at++) {
        count += *at == c;
    }
    return count;
}

bool span_has_digit(Span text) {
    while (text.begin < text.end && (unsigned char)(*text.begin - '0') > 9) {
        text.begin++;
    }
    return text.begin < text.end;
}

bool span_is_among(Span span, const char *const *words) {
    const size_t length = span_length(span);
    for (; length > 0 && *words; words++) {
        if ((**words | 0x20) == (*span.begin | 0x20) && strlen(*words) == length &&
            g_ascii_strncasecmp(*words, span.begin, length) == 0) {
            return true;
        }
    }
    return false;
}

const char *line_next(const char *at, const char *end) {
    while (!is_line_end(*at)) {
        at++;
    }
    // CR CR LF is what comes of writing CR LF in Windows' text mode.
    for (const char *feed = at; feed < end && feed <= at + 2 && is_line_end(*feed); feed++) {
        if (*feed == '\n') {
            return feed + 1;
        }
    }
    return at + 1;
}

static bool is_rule(const char *at) {
    if (strncmp(at, "```", 3) == 0) {
        return true;
    }
    const char *end = at + strspn(at, "-=+|: \t");
    const size_t length = (size_t)(end - at);
    return is_line_end(*end) && (memmem(at, length, "---", 3) || memmem(at, length, "===", 3));
}

// Spreadsheet errors, colours and numbered labels begin with # too.
static bool begins_comment(const char *hash, char separator, bool numbered) {
    const char *end = hash;
    while (*end != separator && !is_blank(*end) && !is_line_end(*end)) {
        end++;
    }
    const size_t length = (size_t)(end - hash) - 1;
    const bool is_label = (length == 6 && strspn(hash + 1, "0123456789abcdefABCDEF") == length) ||
                          (numbered && length > 0 && strspn(hash + 1, "0123456789") == length);
    const bool is_field = *end == separator || separator == SEPARATOR_GAPS;
    return !(is_label && is_field) && !cell_is_missing((Span){hash, end});
}

LineKind line_kind(const char *at, char separator, bool numbered) {
    while (is_blank(*at) && *at != separator) {
        at++;
    }
    const char *content = at;
    while (is_blank(*content) || *content == separator) {
        content++;
    }
    if (is_line_end(*content)) {
        return LINE_EMPTY;
    }
    if (*content == '#' && (content == at || separator == SEPARATOR_BLANKS)) {
        return begins_comment(content, separator, numbered) ? LINE_COMMENT : LINE_FIELDS;
    }
    const bool may_be_rule = !g_ascii_isalnum(content[0]) && !g_ascii_isalnum(content[1]);
    return may_be_rule && is_rule(at) ? LINE_RULE : LINE_FIELDS;
}

static const char *skip_padding(const char *at, char separator) {
    while (*at == ' ' || (*at == '\t' && separator != '\t')) {
        at++;
    }
    return at;
}

static inline bool ends_field(const char *at, char separator) {
    if (!separator_is_blank(separator)) {
        return *at == separator || is_line_end(*at);
    }
    return is_line_end(*at) || *at == '\t' ||
           (*at == ' ' && (separator == SEPARATOR_BLANKS || is_blank(at[1])));
}

// False if what begins with a quote is no quoted field, as in `"5" nails`; it then stands as typed.
static bool scan_quoted(Cursor *cursor, Field *field) {
    size_t lines = 0;
    const char *at = cursor->at + 1;
    while (at < cursor->end && (*at != '"' || at[1] == '"')) {
        if ((unsigned char)*at > '"') {
            at++;
        } else if (!is_line_end(*at)) {
            at += *at == '"' ? 2 : 1;
        } else if (cursor->single_line) {
            return false;
        } else {
            at = line_next(at, cursor->end);
            lines++;
        }
    }
    if (at == cursor->end) {
        cursor->unclosed = true;
        return false;
    }
    const char *after = at + 1;
    if (!ends_field(after, cursor->separator)) {
        after = skip_padding(after, cursor->separator);
        if (!ends_field(after, cursor->separator)) {
            return false;
        }
    }
    *field = (Field){.text = {cursor->at + 1, at}, .quoted = true};
    cursor->at = after;
    cursor->lines += lines;
    return true;
}

// A # after a number and a blank begins a comment; after a word, as in `flat #4`, it does not.
static bool comments_on_number(const char *begin, const char *hash) {
    return hash > begin && is_blank(hash[-1]) &&
           cell_guess(span_trim((Span){begin, hash})) == CELL_NUMBER;
}

// Only these can end a field or begin a comment.
static bool is_notable(char c, char separator) {
    return (unsigned char)c <= '#' || c == separator;
}

static void scan_bare(Cursor *cursor, Field *field) {
    const char separator = cursor->separator;
    const char *at = cursor->at;
    for (bool past_hash = false;; at++) {
        while (!is_notable(*at, separator)) {
            at++;
        }
        if (ends_field(at, separator)) {
            break;
        }
        if (*at == '#' && !past_hash && comments_on_number(cursor->at, at)) {
            field->last = true;
            break;
        }
        past_hash |= *at == '#';
    }
    field->text = (Span){cursor->at, at};
    cursor->at = at;
}

static bool may_be_padded(Span text) {
    return text.end > text.begin &&
           ((signed char)text.begin[0] <= ' ' || (signed char)text.end[-1] <= ' ');
}

static void finish_line(Cursor *cursor) {
    cursor->at = line_next(cursor->at, cursor->end);
    cursor->lines++;
}

bool field_ends_record(Cursor *cursor) {
    cursor->at = skip_padding(cursor->at, cursor->separator);
    const bool ends =
        is_line_end(*cursor->at) || (*cursor->at == '#' && begins_comment(cursor->at, ' ', true));
    if (ends) {
        finish_line(cursor);
    }
    return ends;
}

Field field_next(Cursor *cursor) {
    Field field = {0};
    cursor->at = skip_padding(cursor->at, cursor->separator);
    if (*cursor->at != '"' || !scan_quoted(cursor, &field)) {
        scan_bare(cursor, &field);
    }
    if (may_be_padded(field.text)) {
        field.text = span_trim(field.text);
    }
    if (field.last || is_line_end(*cursor->at)) {
        field.last = true;
        finish_line(cursor);
    } else if (separator_is_blank(cursor->separator)) {
        field.last = field_ends_record(cursor);
    } else {
        cursor->at++;
    }
    return field;
}

size_t field_unescape(char *text, size_t length) {
    size_t kept = 0;
    for (size_t i = 0; i < length; i += text[i] == '"' ? 2 : 1) {
        text[kept++] = text[i];
    }
    return kept;
}
