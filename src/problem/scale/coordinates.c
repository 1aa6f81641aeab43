#include "problem/scale/coordinates.h"

Frame frame_new(size_t coefficient_count) {
    Frame frame = {doubles_new(coefficient_count + 1), doubles_new(coefficient_count + 1)};
    for (size_t j = 0; j <= coefficient_count; j++) {
        frame.sizes[j] = 1;
    }
    return frame;
}

void frame_clear(Frame *frame) {
    g_clear_pointer(&frame->centres, free);
    g_clear_pointer(&frame->sizes, free);
}

void scale_map_apply(const ScaleMap *map, const double *vector, double *values) {
    for (size_t k = 0; k < map->rows; k++) {
        values[k] = map->dense.values
                        ? vector_dot(matrix_row(&map->dense, k), vector, map->dense.columns)
                        : map->diagonal[k] * vector[k];
    }
    if (map->first_row && !map->dense.values) {
        values[0] = vector_dot(map->first_row, vector, map->rows);
    }
}

void scale_map_backward(const ScaleMap *map, const double *slopes, double *gradient) {
    if (map->dense.values) {
        matrix_add_rows(&map->dense, slopes, gradient);
        return;
    }
    if (map->first_row) {
        vector_add(gradient, slopes[0], map->first_row, map->rows);
    }
    for (size_t k = map->first_row != NULL; k < map->rows; k++) {
        gradient[k] += map->diagonal[k] * slopes[k];
    }
}

Matrix scale_map_matrix(const ScaleMap *map) {
    if (map->dense.values) {
        return matrix_copy(&map->dense);
    }
    Matrix matrix = matrix_new(map->rows, map->rows);
    for (size_t k = 0; k < map->rows; k++) {
        matrix.values[k] = map->first_row ? map->first_row[k] : matrix.values[k];
        matrix_row(&matrix, k)[k] = map->diagonal[k];
    }
    return matrix;
}

void scale_map_clear(ScaleMap *map) {
    free(map->diagonal);
    free(map->first_row);
    matrix_clear(&map->dense);
}

void coordinates_clear(Coordinates *coordinates) {
    frame_clear(&coordinates->frame);
    matrix_clear(&coordinates->mixing);
    bounds_clear(&coordinates->bounds);
    scale_map_clear(&coordinates->to_user);
    scale_map_clear(&coordinates->from_user);
    scale_map_clear(&coordinates->to_standard);
    scale_map_clear(&coordinates->penalised);
    *coordinates = (Coordinates){0};
}
