#include "problem/scale/departure.h"

#include "problem/scale/term_summary.h"

#include <math.h>

static const double FAR_MORE = 8, ROUNDING = 1e-9;

static double departure_at(const Problem *problem, const LeftOutTerm *term, DesignBlock block,
                           size_t row) {
    double rest = block.inputs[term->coefficient][row], size = fabs(rest);
    for (size_t k = 0; k < problem->dimension; k++) {
        const double part = term->shares[k] * block.inputs[problem->coefficient_of[k]][row];
        rest -= part;
        size += fabs(part);
    }
    return fabs(rest) > ROUNDING * size ? fabs(rest) : 0;
}

size_t departure_find(const Problem *problem, const Design *later, double *spreads, size_t *term) {
    const GArray *left_out = problem->terms->left_out;
    if (!left_out || left_out->len == 0) {
        return later->rows;
    }
    g_autoptr(DesignReader) reader = design_reader_new(later);
    for (size_t first = 0; first < later->rows; first += PROGRAM_BLOCK) {
        const DesignBlock block = design_read(reader, first);
        for (size_t i = 0; i < block.count * left_out->len; i++) {
            const LeftOutTerm *each = &g_array_index(left_out, LeftOutTerm, i % left_out->len);
            const double departure = departure_at(problem, each, block, i / left_out->len);
            if (departure > FAR_MORE * spreads[each->coefficient]) {
                // That of a switch which is on half of the time.
                spreads[ *term = each->coefficient] = departure / 2;
                return first + i / left_out->len;
            }
        }
    }
    return later->rows;
}
