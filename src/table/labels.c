#include "table/labels.h"

#include <math.h>

enum { LONGEST_CODE = 2 };
static const double RUN_ENDS = 3; // a run of n like labels ends next once in about 3n times

bool label_is_name(Span label) {
    return span_length(label) > LONGEST_CODE && !span_has_digit(label);
}

bool labels_include(const Labels *labels, guint32 hash) {
    bool is_found = hash == labels->last;
    for (size_t i = 0; i < labels->first_count && !is_found; i++) {
        is_found = labels->first[i] == hash;
    }
    return is_found;
}

double label_evidence(const Labels *above, CellKind kind, size_t column, Span label, size_t place,
                      size_t group_rows) {
    if (span_length(label) == 0) {
        const bool is_label = kind == CELL_WORD || kind == CELL_TIME;
        return above->has_blanks ? 0 : is_label ? SET_APART : column == 0 ? BREAKS_GROUP : 0;
    }
    if (kind != CELL_WORD) {
        const CellKind guess = cell_guess(label);
        return guess == CELL_WORD || guess == CELL_SUFFIXED ? SET_APART : 0;
    }
    const guint32 hash = g_str_hash(label.begin);
    if (!label_is_name(label) || labels_include(above, hash)) {
        return 0;
    }
    if (!above->has_names || hash == above->summaries[place]) {
        return SET_APART;
    }
    // The shorter a label's run, the less it says that the run ends.
    return !above->group_varies && group_rows > 1
               ? fmin(BREAKS_GROUP, log10(RUN_ENDS * (double)group_rows))
               : 0;
}
