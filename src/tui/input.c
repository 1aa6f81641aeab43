#include "tui/input.h"

#include <stdio.h>
#include <string.h>

#define PASTE_BEGIN "\033[200~"
#define PASTE_END "\033[201~"

enum { ESCAPE = '\033', PASTE_MARK = sizeof PASTE_BEGIN - 1, X10_LENGTH = 6, X10_OFFSET = 32 };
enum { BUTTON_LEFT = 0, BUTTON_WHEEL_UP = 64, BUTTON_WHEEL_DOWN = 65, BUTTON_MODIFIERS = 28 };

static bool begins(const char *bytes, size_t length, const char *prefix) {
    return length >= strlen(prefix) && memcmp(bytes, prefix, strlen(prefix)) == 0;
}

static size_t letter_length(const char *bytes, size_t length) {
    const gunichar letter = *bytes ? g_utf8_get_char_validated(bytes, (gssize)length) : 0;
    if (letter == (gunichar)-2 && !memchr(bytes, 0, length)) {
        return 0;
    }
    return g_unichar_validate(letter) ? (size_t)(g_utf8_next_char(bytes) - bytes) : 1;
}

// ECMA-48: parameter and intermediate bytes, then a final one.
static size_t control_sequence_length(const char *bytes, size_t length) {
    if (begins(bytes, length, "\033[M")) {
        return length >= X10_LENGTH ? X10_LENGTH : 0;
    }
    // The Linux console's function keys have a second bracket.
    for (size_t at = begins(bytes, length, "\033[[") ? 3 : 2; at < length; at++) {
        const unsigned char byte = (unsigned char)bytes[at];
        if (byte < ' ' || byte > '~') {
            return at;
        }
        if (byte >= '@') {
            return at + 1;
        }
    }
    return 0;
}

static size_t key_length(const char *bytes, size_t length) {
    if (bytes[0] != ESCAPE) {
        return letter_length(bytes, length);
    }
    if (length == 1) {
        return 0;
    }
    if (bytes[1] == '[' || bytes[1] == 'O') {
        return control_sequence_length(bytes, length);
    }
    return g_ascii_isprint(bytes[1]) ? 2 : 1;
}

// The terminal counts cells from 1.
static void set_pointer(TerminalInput *input, int button, int column, int row) {
    button &= ~BUTTON_MODIFIERS;
    const bool wheel = button == BUTTON_WHEEL_UP || button == BUTTON_WHEEL_DOWN;
    input->kind = wheel || button == BUTTON_LEFT ? INPUT_POINTER : INPUT_IGNORED;
    input->action = !wheel                      ? POINTER_CLICK
                    : button == BUTTON_WHEEL_UP ? POINTER_WHEEL_UP
                                                : POINTER_WHEEL_DOWN;
    input->column = column - 1;
    input->row = row - 1;
}

static void recognise_pointer(TerminalInput *input) {
    const unsigned char *bytes = (const unsigned char *)input->text;
    if (input->text_length == X10_LENGTH && begins(input->text, X10_LENGTH, "\033[M")) {
        set_pointer(input, bytes[3] - X10_OFFSET, bytes[4] - X10_OFFSET, bytes[5] - X10_OFFSET);
    } else if (begins(input->text, input->text_length, "\033[<")) {
        g_autofree char *report = g_strndup(input->text, input->text_length);
        int button = 0, column = 0, row = 0;
        char press = 0;
        input->kind = INPUT_IGNORED;
        if (sscanf(report, "\033[<%5d;%5d;%5d%c", &button, &column, &row, &press) == 4 &&
            press == 'M') {
            set_pointer(input, button, column, row);
        }
    }
}

static size_t parse_paste(const char *bytes, size_t length, bool overdue, TerminalInput *input) {
    const char *text = bytes + PASTE_MARK;
    const char *end = memmem(text, length - PASTE_MARK, PASTE_END, PASTE_MARK);
    if (!end && !overdue) {
        return 0;
    }
    const size_t text_length = end ? (size_t)(end - text) : length - PASTE_MARK;
    *input = (TerminalInput){.kind = INPUT_PASTE, .text = text, .text_length = text_length};
    return end ? PASTE_MARK + text_length + PASTE_MARK : length;
}

size_t input_parse(const char *bytes, size_t length, bool overdue, TerminalInput *input) {
    if (length == 0) {
        return 0;
    }
    if (begins(bytes, length, PASTE_BEGIN)) {
        return parse_paste(bytes, length, overdue, input);
    }
    const size_t whole = key_length(bytes, length);
    const size_t taken = whole == 0 && overdue ? length : whole;
    *input = (TerminalInput){.kind = INPUT_KEY, .text = bytes, .text_length = taken};
    recognise_pointer(input);
    return taken;
}

double input_patience(const char *bytes, size_t length) {
    if (begins(bytes, length, PASTE_BEGIN)) {
        return 5;
    }
    return length == 1 ? 0.04 : 0.5;
}
