#include "base/number.h"
#include "linalg/matrix.h"
#include "model/design/plan.h"
#include "model/design/row_choice.h"
#include "model/shapes/shape_parts.h"
#include "model/shapes/strays.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LINES_NAMED = 5 };
// In radii. A sensor's offset may drift while its rows arrive, but not by this much.
static const double WILDLY_FAR = 3;
// The normal equations lose as many digits as a pivot falls short of its sum.
static const double LEAST_PIVOT_SHARE = 1e-5;

// For a small set, making a reader would take longer than the fit.
static bool copy_columns(const Design *design, const Cloud *cloud) {
    for (int i = 0; i < cloud->axes; i++) {
        const PlanValue *axis = plan_value(design->plan, (size_t)i + 1);
        if (axis->from != FROM_SOURCE || design->kept) {
            return false;
        }
        vector_copy(cloud->at[i], design->bindings[axis->index].column->values, design->rows);
    }
    return true;
}

// Before it has a shape, a design reads its points as they are.
static void read_cloud(const Design *design, Cloud *cloud) {
    const size_t stride = round_up(design->rows, MOST_LANES);
    *cloud = (Cloud){.axes = design->plan->shape_axes, .count = design->rows};
    cloud->weights = doubles_new(stride * ((size_t)cloud->axes + 1));
    for (size_t row = 0; row < design->rows; row++) {
        cloud->weights[row] = design->weights ? design->weights[row] : 1;
    }
    for (int i = 0; i < cloud->axes; i++) {
        cloud->at[i] = cloud->weights + stride * ((size_t)i + 1);
    }
    if (copy_columns(design, cloud)) {
        return;
    }
    g_autoptr(DesignReader) reader = design_reader_new(design);
    for (size_t first = 0; first < design->rows; first += PROGRAM_BLOCK) {
        const DesignBlock block = design_read(reader, first);
        for (int i = 0; i < cloud->axes; i++) {
            vector_copy(cloud->at[i] + first, block.inputs[i + 1], block.count);
        }
    }
}

static ShapeParts *parts_new(Design *design) {
    ShapeParts *parts = g_new(ShapeParts, 1);
    parts->shape = (Shape){design->plan->shape_axes, (int)design->coefficient_count, .flaw = NULL};
    read_cloud(design, &parts->cloud);
    design->shape = &parts->shape;
    design->computed = shape_values(parts->shape.axes);
    return parts;
}

void shape_free(Shape *shape) {
    if (shape) {
        free(shape_parts(shape)->cloud.weights);
        g_free(shape->strays);
        g_free(shape->flaw);
        g_free(shape);
    }
}

static void note_strays(Design *design, const Shape *shape) {
    const bool is_one = shape->stray_count == 1;
    GString *note = g_string_new(is_one ? "left out line" : "left out lines");
    const size_t named = MIN(shape->stray_count, (size_t)MOST_LINES_NAMED);
    for (size_t k = 0; k < named; k++) {
        g_string_append_printf(note, "%s %zu",
                               k == 0                        ? ""
                               : k + 1 == shape->stray_count ? " and"
                                                             : ",",
                               shape->strays[k].line);
    }
    if (named < shape->stray_count) {
        g_string_append_printf(note, " and %s more", number_count(shape->stray_count - named).text);
    }
    for (int i = 0; is_one && i < shape->axes; i++) {
        g_string_append_printf(note, "%s%s%s", i ? ", " : " (",
                               number_brief(shape->strays->point[i], 6).text,
                               i + 1 < shape->axes ? "" : ")");
    }
    g_string_append_printf(note, ", which %s off the %s of the others, as %s",
                           is_one ? "lies far" : "lie", shape_name(shape),
                           is_one ? "a saturated sample does" : "saturated samples do");
    g_ptr_array_add(design->notes, g_string_free(note, FALSE));
}

// Takes the points with no weight out of the design and the cloud. Returns whether there were any.
static bool drop_strays(Design *design, ShapeParts *parts) {
    Shape *shape = &parts->shape;
    Cloud *cloud = &parts->cloud;
    g_autofree bool *is_stray = g_new0(bool, cloud->count);
    for (size_t row = 0; row < cloud->count; row++) {
        is_stray[row] = cloud->weights[row] == 0;
        shape->stray_count += is_stray[row];
    }
    if (shape->stray_count == 0) {
        return false;
    }
    Stray *stray = shape->strays = g_new0(Stray, shape->stray_count);
    for (size_t row = 0, kept = 0; row < cloud->count; row++) {
        for (int i = 0; i < cloud->axes; i++) {
            *(is_stray[row] ? &stray->point[i] : &cloud->at[i][kept]) = cloud->at[i][row];
        }
        if (is_stray[row]) {
            stray++->line = table_line(design->table, design_table_row(design, row));
        } else {
            cloud->weights[kept++] = cloud->weights[row];
        }
    }
    note_strays(design, shape);
    rows_drop(design, is_stray);
    cloud->count = design->rows;
    return true;
}

bool shape_bind(Design *design, GError **error) {
    ShapeParts *parts = parts_new(design);
    Shape *shape = &parts->shape;
    CloudFit *fit = &parts->fit;
    cloud_fit(&parts->cloud, shape->terms, fit, NULL);
    bool is_sound = cloud_fit_is_sound(fit);
    if (!is_sound || strays_are_possible(fit)) {
        strays_unweight(&parts->cloud, shape->terms);
        if (drop_strays(design, parts)) {
            cloud_fit(&parts->cloud, shape->terms, fit, NULL);
            is_sound = cloud_fit_is_sound(fit);
        }
    }
    memcpy(shape->origin, fit->extent.mean, sizeof shape->origin);
    if (!isfinite(fit->sums[DIAGONAL(shape->terms)])) {
        return fail(error, "the points of %s are too large to square; divide them by a constant",
                    design->table->path);
    }
    if (!is_sound) {
        const char *names[SHAPE_MOST_AXES] = {0};
        for (int i = 0; i < shape->axes; i++) {
            names[i] = design_label(design, (size_t)i + 1);
        }
        shape->flaw = shape_describe_flaw(&parts->cloud, fit, names);
    }
    return true;
}

void shape_bind_further(Design *design, const Shape *first, bool is_fitted) {
    ShapeParts *parts = parts_new(design);
    Cloud *cloud = &parts->cloud;
    memcpy(parts->shape.origin, first->origin, sizeof first->origin);
    parts->fit = shape_parts(first)->fit;
    if (!is_fitted || first->flaw) {
        return;
    }
    for (size_t row = 0; row < cloud->count; row++) {
        double corrected[SHAPE_MOST_AXES];
        if (!(cloud_fit_correct(&parts->fit, cloud, row, corrected) < WILDLY_FAR)) {
            cloud->weights[row] = 0;
        }
    }
    drop_strays(design, parts);
}

const char *shape_flaw(const Design *design, const double *coefficients) {
    const Shape *shape = design ? design->shape : NULL;
    if (!shape || shape->flaw || !coefficients) {
        return shape ? shape->flaw : NULL;
    }
    Correction correction;
    return shape_correction(shape, coefficients, &correction)
               ? NULL
               : "the points fix a shape, but under this loss, penalty or bound the best fit is "
                 "not a closed one; fit it without them";
}

bool shape_solution(const Shape *shape, ShapeSolution *solution, double *root) {
    const CloudFit *fit = &shape_parts(shape)->fit;
    bool is_accurate = !shape->flaw;
    for (int j = 0; j < fit->terms; j++) {
        is_accurate &= fit->factor[DIAGONAL(j)] > LEAST_PIVOT_SHARE * fit->sums[DIAGONAL(j)];
    }
    if (!is_accurate) {
        return false;
    }
    const double level = fit->calibration.level, targets = fit->sums[TRIANGLE(fit->terms)];
    *solution =
        (ShapeSolution){fit->coefficients, level * level * fit->errors.residual_squares,
                        level * fit->errors.residual_sizes,
                        fit->sums[DIAGONAL(fit->terms)] - targets * (targets / fit->sums[0])};
    cloud_fit_root(fit, root);
    return true;
}

void shape_fill_terms(const Shape *shape, const double *const *points, size_t count,
                      double *const *blocks) {
    Cloud cloud = {.axes = shape->axes, .count = count};
    for (int i = 0; i < shape->axes; i++) {
        cloud.at[i] = (double *)points[i];
    }
    ISA_PICK(cloud_kernels)->terms(&cloud, shape->origin, shape->terms, blocks);
}

void shape_point(const Shape *shape, size_t row, double *point) {
    for (int i = 0; i < shape->axes; i++) {
        point[i] = shape_parts(shape)->cloud.at[i][row];
    }
}
