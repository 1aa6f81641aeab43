#include "plot/scene/row_sample.h"

#include "base/isa.h"
#include "base/random.h"

enum { MOST_ROWS = 1024, MOST_VALUES_READ = 1 << 20, FEWEST_BLOCKS = 8 };

static void keep_row(ShownRows *rows, DesignBlock block, size_t first, size_t index) {
    const Design *design = rows->problem->task.design;
    const size_t place = rows->count++, table_row = design_table_row(design, first + index);
    for (size_t j = 0; j < design->input_count; j++) {
        rows->inputs[j * rows->room + place] = block.inputs[j][index];
    }
    for (size_t j = 0; j < rows->predictor_count; j++) {
        rows->predictors[j][place] = design->predictors[j]->values[table_row];
    }
    rows->target[place] = block.target[index];
    rows->numbers[place] = (double)table_row + 1;
    rows->held_out[place] = problem_holds_out(rows->problem, first + index);
}

// Rows come in blocks, so a long table gives a few rows from each of many blocks.
static void read_rows(ShownRows *rows, const Design *design) {
    const size_t all_blocks = (design->rows + PROGRAM_BLOCK - 1) / PROGRAM_BLOCK;
    const size_t affordable = MOST_VALUES_READ / (PROGRAM_BLOCK * (design->input_count + 1));
    const size_t blocks = MIN(all_blocks, CLAMP(affordable, FEWEST_BLOCKS, MOST_ROWS));
    g_autoptr(DesignReader) reader = design_reader_new(design);
    for (size_t i = 0; i < blocks; i++) {
        const size_t first = i * all_blocks / blocks * PROGRAM_BLOCK;
        const DesignBlock block = design_read(reader, first);
        const size_t wanted = MIN(block.count, MOST_ROWS / blocks);
        // At random, since evenly spaced rows could all fall on one phase of a cycle.
        uint32_t order[PROGRAM_BLOCK];
        random_order(i, order, (uint32_t)block.count);
        for (size_t k = 0; k < wanted; k++) {
            keep_row(rows, block, first, order[k]);
        }
    }
}

void shown_rows_follow(ShownRows *rows, Problem *problem) {
    if (rows->problem == problem) {
        return;
    }
    shown_rows_clear(rows);
    const Design *design = problem->task.design;
    const size_t room = round_up(MIN(design->rows, MOST_ROWS), PROGRAM_BLOCK);
    *rows = (ShownRows){.problem = problem_ref(problem), .room = room};
    rows->target = g_new0(double, ((design->input_count + 4) * room));
    rows->numbers = rows->target + room;
    rows->predictors[0] = rows->numbers + room;
    rows->predictors[1] = rows->predictors[0] + room;
    rows->inputs = rows->predictors[1] + room;
    rows->held_out = g_new(bool, room);
    bool numeric = design->predictor_count <= 2;
    for (size_t j = 0; numeric && j < design->predictor_count; j++) {
        numeric = design->predictors[j]->levels == NULL;
    }
    rows->predictor_count = numeric ? design->predictor_count : 0;
    read_rows(rows, design);
}

void shown_rows_clear(ShownRows *rows) {
    g_clear_pointer(&rows->problem, problem_unref);
    g_clear_pointer(&rows->target, g_free);
    g_clear_pointer(&rows->held_out, g_free);
}

Range shown_rows_range(const ShownRows *rows, const double *values) {
    Range range = RANGE_EMPTY;
    for (size_t i = 0; i < rows->count; i++) {
        range_include(&range, values[i]);
    }
    return range;
}

double *shown_rows_coefficients(const ShownRows *rows, const Track *track) {
    double *coefficients = g_new(double, rows->problem->coefficient_count + 1);
    problem_to_coefficients(rows->problem, track_last_good(track), coefficients);
    return coefficients;
}

double *shown_rows_predict(const ShownRows *rows, const Track *track) {
    const Design *design = rows->problem->task.design;
    g_autofree double *coefficients = shown_rows_coefficients(rows, track);
    double *predictions = g_new0(double, rows->room);
    g_auto(ModelPass) pass = model_pass_new(&design->hypothesis);
    g_autofree const double **inputs = g_new(const double *, design->input_count);
    for (size_t first = 0; first < rows->count; first += PROGRAM_BLOCK) {
        for (size_t j = 0; j < design->input_count; j++) {
            inputs[j] = rows->inputs + j * rows->room + first;
        }
        model_predict(&pass, coefficients, inputs, MIN(rows->count - first, PROGRAM_BLOCK),
                      predictions + first, false);
    }
    for (size_t i = 0; design_has_classes(design) && i < rows->count; i++) {
        predictions[i] = probability_of(predictions[i]);
    }
    return predictions;
}
