#include "sets/pattern.h"

#include "linalg/matrix.h"
#include "problem/optimum/quality.h"

#include <math.h>
#include <string.h>

struct PatternMeter {
    ModelPass pass;
    DesignReader *reader;
    double *predictions;
    size_t room;             // rows that the arrays below can hold
    double *residuals;       // [row]
    double *inputs;          // [input][row]
    size_t *order, *buckets; // [row]
    size_t *firsts;          // [bucket], and one more
};

PatternMeter *pattern_meter_new(const Design *design) {
    PatternMeter *meter = g_new(PatternMeter, 1);
    *meter = (PatternMeter){.pass = model_pass_new(&design->hypothesis),
                            .reader = design_reader_new(design),
                            .predictions = doubles_new(PROGRAM_BLOCK)};
    return meter;
}

void pattern_meter_free(PatternMeter *meter) {
    model_pass_clear(&meter->pass);
    design_reader_free(meter->reader);
    free(meter->predictions);
    g_free(meter->residuals);
    g_free(meter->inputs);
    g_free(meter->order);
    g_free(meter->buckets);
    g_free(meter->firsts);
    g_free(meter);
}

static void read_rows(PatternMeter *meter, const Design *design, const double *coefficients) {
    const size_t rows = design->rows;
    if (rows > meter->room) {
        meter->room = rows;
        meter->residuals = g_renew(double, meter->residuals, rows);
        meter->inputs = g_renew(double, meter->inputs, (design->input_count * rows));
        meter->order = g_renew(size_t, meter->order, rows);
        meter->buckets = g_renew(size_t, meter->buckets, rows);
        meter->firsts = g_renew(size_t, meter->firsts, rows + 1);
    }
    design_reader_move(meter->reader, design);
    for (size_t first = 0; first < rows; first += PROGRAM_BLOCK) {
        const DesignBlock block = design_read(meter->reader, first);
        model_predict(&meter->pass, coefficients, block.inputs, block.count, meter->predictions,
                      false);
        for (size_t i = 0; i < block.count; i++) {
            meter->residuals[first + i] = (block.target[i] - meter->predictions[i]) *
                                          (block.weights ? sqrt(block.weights[i]) : 1);
        }
        for (size_t k = 0; k < design->input_count; k++) {
            vector_copy(meter->inputs + k * rows + first, block.inputs[k], block.count);
        }
    }
}

// By as many buckets as rows, since an exact sort would take longer than the fit.
static void sort_roughly(PatternMeter *meter, const double *values, size_t rows) {
    double low = values[0], high = values[0];
    for (size_t i = 1; i < rows; i++) {
        low = MIN(low, values[i]);
        high = MAX(high, values[i]);
    }
    const double last = (double)(rows - 1), scale = last / (high - low);
    memset(meter->firsts, 0, (rows + 1) * sizeof *meter->firsts);
    for (size_t i = 0; i < rows; i++) {
        const double place = (values[i] - low) * scale + 0.5;
        meter->buckets[i] = place < last ? (size_t)place : rows - 1;
        meter->firsts[meter->buckets[i] + 1]++;
    }
    for (size_t i = 1; i < rows; i++) {
        meter->firsts[i] += meter->firsts[i - 1];
    }
    for (size_t i = 0; i < rows; i++) {
        meter->order[meter->firsts[meter->buckets[i]]++] = i;
    }
}

double pattern_measure(PatternMeter *meter, const Design *design, const double *coefficients) {
    const size_t rows = design->rows;
    read_rows(meter, design, coefficients);
    const double size = vector_norm(meter->residuals, rows);
    double pattern = 0;
    for (size_t k = 0; k < design->input_count; k++) {
        sort_roughly(meter, meter->inputs + k * rows, rows);
        pattern = fmax(pattern, residual_pattern(meter->residuals, size, meter->order, rows));
    }
    return pattern;
}
