#include "linalg/matrix.h"

#include <gsl/gsl_cblas.h>
#include <gsl/gsl_errno.h>
#include <math.h>
#include <string.h>

// GSL aborts on an error unless it is told to return it.
__attribute__((constructor)) static void keep_gsl_from_aborting(void) {
    gsl_set_error_handler_off();
}

static Matrix shaped(size_t rows, size_t columns, double *(*allocate)(size_t count)) {
    const size_t stride = round_up(columns, isa_lanes());
    return (Matrix){rows, columns, stride, allocate(rows * stride)};
}

Matrix matrix_new(size_t rows, size_t columns) {
    return shaped(rows, columns, doubles_new);
}

Matrix matrix_try_new(size_t rows, size_t columns) {
    return shaped(rows, columns, doubles_try_new);
}

Matrix matrix_identity(size_t size) {
    Matrix identity = matrix_new(size, size);
    for (size_t i = 0; i < size; i++) {
        matrix_row(&identity, i)[i] = 1;
    }
    return identity;
}

Matrix matrix_copy(const Matrix *matrix) {
    Matrix copy = matrix_new(matrix->rows, matrix->columns);
    vector_copy(copy.values, matrix->values, matrix->rows * matrix->stride);
    return copy;
}

Matrix matrix_corner(const Matrix *matrix, size_t rows, size_t columns) {
    Matrix corner = matrix_new(rows, columns);
    for (size_t i = 0; i < MIN(rows, matrix->rows); i++) {
        vector_copy(matrix_row(&corner, i), matrix_row(matrix, i), MIN(columns, matrix->columns));
    }
    return corner;
}

Matrix matrix_transposed(const Matrix *matrix) {
    Matrix transposed = matrix_new(matrix->columns, matrix->rows);
    gsl_matrix_view from = matrix_view(matrix), to = matrix_view(&transposed);
    gsl_matrix_transpose_memcpy(&to.matrix, &from.matrix);
    return transposed;
}

Matrix matrix_product(const Matrix *left, const Matrix *right) {
    Matrix product = matrix_new(left->rows, right->columns);
    for (size_t i = 0; i < left->rows; i++) {
        matrix_add_rows(right, matrix_row(left, i), matrix_row(&product, i));
    }
    return product;
}

void matrix_clear(Matrix *matrix) {
    free(matrix->values);
    *matrix = (Matrix){0};
}

void matrix_scale(Matrix *matrix, double factor) {
    gsl_matrix_view view = matrix_view(matrix);
    gsl_matrix_scale(&view.matrix, factor);
}

gsl_matrix_view matrix_view(const Matrix *matrix) {
    return gsl_matrix_view_array_with_tda(matrix->values, matrix->rows, matrix->columns,
                                          matrix->stride);
}

void matrix_times(const Matrix *matrix, const double *vector, double *products) {
    ISA_PICK(matrix_kernels)->times(matrix, vector, products);
}

void matrix_add_rows(const Matrix *matrix, const double *weights, double *sum) {
    ISA_PICK(matrix_kernels)->add_rows(matrix, weights, sum);
}

void triangle_absorb(Matrix *triangle, Matrix *rows) {
    ISA_PICK(matrix_kernels)->absorb(triangle, rows);
}

static double column_reach(const Matrix *matrix, size_t column) {
    double reach = 0;
    for (size_t i = 0; i < matrix->rows; i++) {
        const double size = fabs(matrix_row(matrix, i)[column]);
        reach = MAX(reach, size);
    }
    return reach;
}

static void shift_column(Matrix *matrix, size_t column, int bits) {
    for (size_t i = 0; bits != 0 && i < matrix->rows; i++) {
        matrix_row(matrix, i)[column] = ldexp(matrix_row(matrix, i)[column], bits);
    }
}

void triangle_absorb_any_size(Matrix *triangle, Matrix *rows) {
    g_autofree int *bits = NULL;
    for (size_t k = 0; k < triangle->columns; k++) {
        const double reach = fmax(column_reach(triangle, k), column_reach(rows, k));
        if (reach > 1e100 || (reach < 1e-100 && reach > 0)) {
            bits = bits ? bits : g_new0(int, triangle->columns);
            bits[k] = ilogb(reach);
            shift_column(triangle, k, -bits[k]);
            shift_column(rows, k, -bits[k]);
        }
    }
    triangle_absorb(triangle, rows);
    for (size_t k = 0; bits && k < triangle->columns; k++) {
        shift_column(triangle, k, bits[k]);
    }
}

void triangle_absorb_scaled(Matrix *triangle, const Matrix *rows, double factor) {
    g_auto(Matrix) scaled = matrix_corner(rows, rows->rows, triangle->columns);
    matrix_scale(&scaled, factor);
    triangle_absorb(triangle, &scaled);
}

Matrix triangles_join(Matrix *triangles, size_t count) {
    for (size_t i = 1; i < count; i++) {
        triangle_absorb(&triangles[0], &triangles[i]);
        matrix_clear(&triangles[i]);
    }
    return triangles[0];
}

void triangle_solve(const Matrix *triangle, size_t size, double *vector) {
    cblas_dtrsv(CblasRowMajor, CblasUpper, CblasNoTrans, CblasNonUnit, (int)size, triangle->values,
                (int)triangle->stride, vector, 1);
}

void triangle_solve_transposed(const Matrix *triangle, size_t size, double *vector) {
    cblas_dtrsv(CblasRowMajor, CblasUpper, CblasTrans, CblasNonUnit, (int)size, triangle->values,
                (int)triangle->stride, vector, 1);
}

Matrix triangle_inverse(const Matrix *triangle) {
    g_auto(Matrix) columns = matrix_identity(triangle->rows);
    for (size_t j = 0; j < triangle->rows; j++) {
        triangle_solve(triangle, j + 1, matrix_row(&columns, j));
    }
    return matrix_transposed(&columns);
}

// GSL's Cholesky factorisation and inverse take several times as long on a small matrix. This finds
// the inverse a column at a time, from the corner that is done: its transpose gives R's column.
bool gram_inverse_root(const Matrix *gram, double *root) {
    const size_t size = gram->rows;
    for (size_t k = 0; k < size; k++) {
        double *column = root + k * size; // borrowed from below the diagonal
        double pivot = matrix_row(gram, k)[k];
        for (size_t j = 0; j < k; j++) {
            double sum = 0;
            for (size_t i = 0; i <= j; i++) {
                sum += root[i * size + j] * matrix_row(gram, i)[k];
            }
            column[j] = sum;
            pivot -= sum * sum;
        }
        if (!(pivot > 0)) {
            return false;
        }
        const double scale = column[k] = 1 / sqrt(pivot);
        for (size_t i = 0; i < k; i++) {
            double sum = 0;
            for (size_t j = i; j < k; j++) {
                sum += root[i * size + j] * column[j];
            }
            root[i * size + k] = -sum * scale;
            column[i] = 0;
        }
    }
    return true;
}

double vector_dot(const double *a, const double *b, size_t count) {
    return cblas_ddot((int)count, a, 1, b, 1);
}

void vectors_dot(const double *const *vectors, size_t how_many, const double *weights, size_t count,
                 double *sums) {
    ISA_PICK(matrix_kernels)->dots(vectors, how_many, weights, count, sums);
}

double vector_norm(const double *vector, size_t count) {
    return cblas_dnrm2((int)count, vector, 1);
}

void vector_add(double *sum, double factor, const double *vector, size_t count) {
    cblas_daxpy((int)count, factor, vector, 1, sum, 1);
}

void vector_copy(double *to, const double *from, size_t count) {
    memcpy(to, from, count * sizeof *to);
}

double *vector_duplicate(const double *vector, size_t count) {
    return memcpy(doubles_new(count), vector, count * sizeof *vector);
}

void vector_zero(double *vector, size_t count) {
    memset(vector, 0, count * sizeof *vector);
}
