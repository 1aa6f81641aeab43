#include "problem/scale/term_scan.h"

#include "base/parallel.h"

#include <math.h>

enum { VALUES_WORTH_A_PART = 100000 };

size_t term_scan_parts(const Design *design) {
    const size_t by_work = design->rows * design->coefficient_count / VALUES_WORTH_A_PART;
    // Each part keeps a triangle, which should stay small beside its rows.
    const size_t by_memory = design->rows / (8 * design->coefficient_count);
    return CLAMP(MIN(by_work, by_memory), 1, SCAN_PARTS);
}

static const double *const *terms_of(ModelPass *model, const double *anchor, DesignBlock rows) {
    if (!anchor) {
        return model->hypothesis->kind->linear ? rows.inputs : NULL;
    }
    model_predict(model, anchor, rows.inputs, rows.count, (double[PROGRAM_BLOCK]){0}, true);
    // A start that the search found may lie where a slope has no value.
    for (size_t j = 0; j < model->hypothesis->coefficient_count; j++) {
        double *slopes = (double *)model->derivatives[j];
        for (size_t i = 0; i < rows.count; i++) {
            slopes[i] = isfinite(slopes[i]) ? slopes[i] : 0;
        }
    }
    return model->derivatives;
}

static bool is_wanted(const TermScan *scan, size_t row) {
    return (scan->held_out && scan->held_out[row]) == scan->wants_held_out;
}

static void fill_block(const TermScan *scan, size_t first, DesignBlock rows,
                       const double *const *terms, Matrix *block) {
    size_t wanted[PROGRAM_BLOCK], count = 0;
    for (size_t i = 0; i < rows.count; i++) {
        if (is_wanted(scan, first + i)) {
            wanted[count++] = i;
        }
    }
    block->rows = count;
    for (size_t j = 0; j < block->columns; j++) {
        static const double zeros[PROGRAM_BLOCK];
        const double *values = j + 1 == block->columns ? rows.target : terms ? terms[j] : zeros;
        const double centre = scan->frame ? scan->frame->centres[j] : 0;
        const double factor = scan->frame ? 1 / scan->frame->sizes[j] : 1;
        for (size_t i = 0; i < count; i++) {
            matrix_row(block, i)[j] = (values[wanted[i]] - centre) * factor;
        }
    }
}

typedef struct {
    const TermScan *scan;
    const Job *job;
    size_t part_rows;
    size_t positions[SCAN_PARTS];
} Pass;

static void scan_part(size_t part, void *data) {
    const Pass *pass = data;
    const TermScan *scan = pass->scan;
    const Design *design = scan->design;
    g_autoptr(DesignReader) reader = design_reader_new(design);
    g_auto(Matrix) block = matrix_new(PROGRAM_BLOCK, design->coefficient_count + 1);
    g_auto(ModelPass) model = model_pass_new(&design->hypothesis);
    size_t position = pass->positions[part];
    const size_t end = MIN(design->rows, (part + 1) * pass->part_rows);
    for (size_t first = part * pass->part_rows; first < end && !job_cancelled(pass->job);
         first += PROGRAM_BLOCK) {
        const DesignBlock rows = design_read(reader, first);
        fill_block(scan, first, rows, terms_of(&model, scan->anchor, rows), &block);
        if (block.rows > 0) {
            scan->visit(part, position, &block, scan->data);
            position += block.rows;
        }
        if (first % ((size_t)64 * PROGRAM_BLOCK) == 0 && first > 0) {
            job_progress(pass->job, "preparing the terms", (double)first / (double)design->rows);
        }
    }
}

bool term_scan(const TermScan *scan, const Job *job, GError **error) {
    const size_t parts = term_scan_parts(scan->design), rows = scan->design->rows;
    Pass pass = {scan, job, round_up(rows / parts + 1, PROGRAM_BLOCK), {0}};
    size_t row = 0;
    for (size_t part = 1; part < parts; part++) {
        pass.positions[part] = pass.positions[part - 1];
        for (; row < MIN(rows, part * pass.part_rows); row++) {
            pass.positions[part] += is_wanted(scan, row);
        }
    }
    parallel_for(parts, scan_part, &pass);
    return job_continues(job, error);
}
