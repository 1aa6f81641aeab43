// Lines as firmware prints them, such as `14:02:00.120 -> x=7.6, y=18`: values, and between them
// the fixed text of a printf format. That text is called a gap.
#pragma once

#include "table/field.h"

#include <glib.h>

// Reads the next value and the gap before it. At the end of the line the value is empty and
// `last`, and the cursor is at the next line.
Field serial_next(Cursor *cursor, Span *gap);

// Adds a gap to the hash of a line's format, in which blanks and separators are all alike.
guint32 serial_hash(guint32 format, Span gap);

// Each value's name and unit, or "", as in `Temp: 23.5 C, rh=40 %`. `names` stays NULL if the
// line has none, or only a prefix.
void serial_labels(Span line, char separator, GPtrArray **names, GPtrArray **units);

// The last separator in the line, which a header above it would have too.
char serial_separator(Span line);

// Of the time stamp and its arrow or brackets that the line begins with; 0 if there is none.
size_t serial_stamp_length(const char *line);

// Whether a word that `separator` has cut from a line is rather a value with a gap or other values
// stuck to it.
bool is_wrongly_split(Span word, char separator);
