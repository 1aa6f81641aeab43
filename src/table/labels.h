// How a row's label sets it apart as a summary: by its form, never its meaning. Evidence is in
// decimal digits, as in summary.c. Private to src/table.
#pragma once

#include "table/summary.h"

enum {
    LONGEST_BLOCK = 12, // of summary rows
    KEPT_LABELS = 32,
};

static const double SET_APART = 2.5, BREAKS_GROUP = 2.2; // what a label adds

// What a column's labels have been like, which a summary's label departs from.
typedef struct {
    bool has_blanks, has_names; // a name is any label but a code such as `b` or `n12`
    bool group_varies;
    guint32 summaries[LONGEST_BLOCK]; // the hashes of the last block's labels
    guint32 last;                     // the hash of the last label
    guint32 first[KEPT_LABELS];       // and of the first rows'
    size_t first_count;
} Labels;

bool label_is_name(Span label);

// Whether a real row is known to have had this label.
bool labels_include(const Labels *labels, guint32 hash);

// How far a cell that is no number departs from its column, which has `group_rows` since the last
// summary. `place` is its row's in the block.
double label_evidence(const Labels *above, CellKind kind, size_t column, Span label, size_t place,
                      size_t group_rows);
