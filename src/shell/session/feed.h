// Hands a stream's rows to the session's online run, which it makes from the first of them.
// Private to src/shell.
#pragma once

#include "shell/session/state.h"
#include "table/stream.h"

typedef struct {
    TableStream *stream;
    Design *design;  // of the first rows; NULL until they have come
    Problem *first;  // made of them, with every term left out that they do not fix
    double *spreads; // how far later rows have departed from that; see departure_find
    Table *arrived;  // or NULL
    size_t taken;    // of the rows that have arrived
    size_t unfit;    // rows to which the model gives no value
    size_t missing;  // rows that lack a value in use
    bool told_of_garbled;
    size_t rows_told;    // of the first rows
    double next_telling; // of those, by seconds_now
} Feed;

// Takes over the stream.
Feed *feed_new(TableStream *stream);
void feed_free(Feed *feed);

// Learns from up to `most` rows, and sets *count to how many there were. It never blocks.
bool feed_rows(Feed *feed, Session *session, size_t most, size_t *count, GError **error);

bool feed_is_degenerate(const Feed *feed); // its first rows fix no shape
bool feed_is_over(const Feed *feed);
bool feed_has_diverged(const Feed *feed, const Session *session);
