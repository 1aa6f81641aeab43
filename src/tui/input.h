// Cuts the terminal's bytes into whole keys, pastes and mouse reports. Readline must never see a
// part of a key, and must never see the other two at all.
#pragma once

#include "plot/painter.h"

typedef enum { INPUT_KEY, INPUT_PASTE, INPUT_POINTER, INPUT_IGNORED } InputKind;

typedef struct {
    InputKind kind;
    const char *text; // of a key or a paste, inside the bytes given
    size_t text_length;
    PointerAction action;
    int column, row;
} TerminalInput;

// Reads the first input in `bytes` and returns how many it took, or 0 if it is not whole yet.
// When no more are coming, `overdue` makes do with a part: this tells Esc from an arrow.
size_t input_parse(const char *bytes, size_t length, bool overdue, TerminalInput *input);

// How long to wait for the rest of bytes that were not whole.
double input_patience(const char *bytes, size_t length);
