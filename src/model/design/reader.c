// Reads a design a block at a time. A plain column is read where it lies in the table.
#include "base/isa.h"
#include "model/design/plan.h"
#include "model/shapes/shape.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct DesignReader {
    const Design *design;
    Machine *machine;
    double *storage; // blocks: one for each source, then one for each value, then the classes
    const double **sources, **values;
    double **outputs;
};

static double *source_block(const DesignReader *reader, size_t index) {
    return reader->storage + index * PROGRAM_BLOCK;
}

static double *value_block(const DesignReader *reader, size_t index) {
    return source_block(reader, reader->design->plan->sources->len + index);
}

DesignReader *design_reader_new(const Design *design) {
    const DesignPlan *plan = design->plan;
    DesignReader *reader = g_new(DesignReader, 1);
    *reader = (DesignReader){
        .design = design,
        .machine = machine_new(plan->program),
        .storage = doubles_new((plan->sources->len + plan->values->len + 1UL) * PROGRAM_BLOCK),
        .sources = g_new0(const double *, plan->sources->len),
        .values = g_new0(const double *, plan->values->len),
        .outputs = g_new0(double *, plan->output_count),
    };
    for (size_t j = 0; j < plan->values->len; j++) {
        const PlanValue *value = plan_value(plan, j);
        double *block = value_block(reader, j);
        double number = 0;
        reader->values[j] = block;
        if (value->from == FROM_PROGRAM) {
            reader->outputs[value->index] = block;
        } else if (expr_is_number(value->expr, &number)) {
            for (size_t i = 0; i < PROGRAM_BLOCK; i++) {
                block[i] = number;
            }
        }
    }
    return reader;
}

void design_reader_move(DesignReader *reader, const Design *design) {
    reader->design = design;
}

void design_reader_free(DesignReader *reader) {
    if (reader) {
        machine_free(reader->machine);
        free(reader->storage);
        g_free(reader->sources);
        g_free(reader->values);
        g_free(reader->outputs);
        g_free(reader);
    }
}

static const double *read_source(DesignReader *reader, size_t index, size_t first, size_t count) {
    const Design *design = reader->design;
    const Source *source = plan_source(design->plan, index);
    const Binding *binding = &design->bindings[index];
    double *block = source_block(reader, index);
    if (!binding->column || source->labels) {
        for (size_t i = 0; i < count; i++) {
            block[i] = binding_value(binding, source, design_table_row(design, first + i));
        }
    } else if (design->kept) {
        for (size_t i = 0; i < count; i++) {
            block[i] = binding->column->values[design->kept[first + i]];
        }
    } else if (count < PROGRAM_BLOCK) {
        memcpy(block, binding->column->values + first, count * sizeof *block);
    } else {
        return binding->column->values + first;
    }
    return block;
}

static const double *as_classes(DesignReader *reader, const double *target, size_t count) {
    const DesignPlan *plan = reader->design->plan;
    const double low = plan->classes[0], high = plan->classes[1];
    double *block = value_block(reader, plan->values->len);
    // A branch on the class would be mispredicted in every other row.
    static const double meaning[] = {NAN, 0, 1};
    for (size_t i = 0; i < count; i++) {
        block[i] = meaning[(target[i] == low) + 2 * (target[i] == high)];
    }
    return block;
}

static void measure_shape(DesignReader *reader, size_t count) {
    const Design *design = reader->design;
    const size_t terms = design->coefficient_count;
    double *blocks[MOST_SHAPE_VALUES];
    for (size_t j = 0; j <= terms; j++) {
        blocks[j] = value_block(reader, j < terms ? j : design->plan->values->len - 1);
    }
    shape_fill_terms(design->shape, reader->values + 1, count, blocks);
    for (int axis = 1; axis <= design->shape->axes; axis++) {
        reader->values[axis] = blocks[axis];
    }
}

static DesignBlock values_of_sources(DesignReader *reader, size_t count) {
    const DesignPlan *plan = reader->design->plan;
    machine_run(reader->machine, reader->sources, reader->outputs, count);
    for (size_t j = 0; j < plan->values->len; j++) {
        const PlanValue *value = plan_value(plan, j);
        if (value->from == FROM_SOURCE) {
            reader->values[j] = reader->sources[value->index];
        }
    }
    if (reader->design->shape) {
        measure_shape(reader, count);
    }
    const double *target = reader->values[plan->values->len - 1];
    return (DesignBlock){count, reader->values,
                         plan->maps_classes ? as_classes(reader, target, count) : target, NULL};
}

DesignBlock design_read(DesignReader *reader, size_t first) {
    const size_t count = MIN(reader->design->rows - first, PROGRAM_BLOCK);
    for (size_t i = 0; i < reader->design->plan->sources->len; i++) {
        reader->sources[i] = read_source(reader, i, first, count);
    }
    DesignBlock block = values_of_sources(reader, count);
    block.weights = reader->design->weights ? reader->design->weights + first : NULL;
    return block;
}

// The block in which the predictors have these values. Other columns count for nothing.
static DesignBlock read_points(DesignReader *reader, const double *const *at, size_t first,
                               size_t count) {
    const Design *design = reader->design;
    for (size_t i = 0; i < design->plan->sources->len; i++) {
        size_t predictor = design->predictor_count - 1;
        while (predictor > 0 && design->predictors[predictor] != design->bindings[i].column) {
            predictor--;
        }
        reader->sources[i] =
            memcpy(source_block(reader, i), at[predictor] + first, count * sizeof **at);
    }
    return values_of_sources(reader, count);
}

// Predicts for the points `at`, or for the usable rows if that is NULL.
static void predict(const Design *design, const double *coefficients, const double *const *at,
                    size_t count, double *predictions) {
    g_autoptr(DesignReader) reader = design_reader_new(design);
    g_auto(ModelPass) pass = model_pass_new(&design->hypothesis);
    double block_predictions[PROGRAM_BLOCK];
    for (size_t first = 0; first < count; first += PROGRAM_BLOCK) {
        const DesignBlock block =
            at ? read_points(reader, at, first, MIN(count - first, PROGRAM_BLOCK))
               : design_read(reader, first);
        model_predict(&pass, coefficients, block.inputs, block.count, block_predictions, false);
        memcpy(predictions + first, block_predictions, block.count * sizeof *predictions);
    }
}

void design_predict(const Design *design, const double *coefficients, double *predictions) {
    predict(design, coefficients, NULL, design->rows, predictions);
}

void design_predict_at(const Design *design, const double *coefficients, const double *const *at,
                       size_t count, double *predictions) {
    predict(design, coefficients, at, count, predictions);
}
