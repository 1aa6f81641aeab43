// Row-major matrices whose rows are padded with zeros to whole vectors.
#pragma once

#include "base/isa.h"

#include <glib.h>
#include <gsl/gsl_matrix.h>
#include <stdbool.h>

typedef struct {
    size_t rows, columns, stride;
    double *values;
} Matrix;

static inline double *matrix_row(const Matrix *matrix, size_t row) {
    return matrix->values + row * matrix->stride;
}

// Zeroed. After matrix_try_new, `values` is NULL if memory is short.
Matrix matrix_new(size_t rows, size_t columns);
Matrix matrix_try_new(size_t rows, size_t columns);
Matrix matrix_identity(size_t size);
// With whatever the padding holds.
Matrix matrix_copy(const Matrix *matrix);
// A copy of the top left corner, filled out with zeros if it is larger than the original.
Matrix matrix_corner(const Matrix *matrix, size_t rows, size_t columns);
Matrix matrix_transposed(const Matrix *matrix);
Matrix matrix_product(const Matrix *left, const Matrix *right);
void matrix_clear(Matrix *matrix);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Matrix, matrix_clear)

void matrix_scale(Matrix *matrix, double factor);
gsl_matrix_view matrix_view(const Matrix *matrix);

// An array from doubles_new, for g_auto.
typedef double *Doubles;
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(Doubles, free, NULL)

// In the next two, `vector` and `sum` are padded as a row is, and `products` to whole vectors.
// products = matrix * vector
void matrix_times(const Matrix *matrix, const double *vector, double *products);
// sum += the rows, each times its weight
void matrix_add_rows(const Matrix *matrix, const double *weights, double *sum);

// Makes the upper triangle R that of the QR factorisation of R stacked on `rows`, which it spoils.
// GSL's own takes several times as long on the reference BLAS.
void triangle_absorb(Matrix *triangle, Matrix *rows);
// The same for columns of any size, even such that their squares are no doubles.
void triangle_absorb_any_size(Matrix *triangle, Matrix *rows);
// Absorbs `factor` times the rows, which may have fewer columns, and leaves them as they are.
void triangle_absorb_scaled(Matrix *triangle, const Matrix *rows, double factor);

// Absorbs the other triangles into the first, clears them, and returns it.
Matrix triangles_join(Matrix *triangles, size_t count);

// Solve R x = b and R'x = b in place, with the first `size` rows and columns of R.
void triangle_solve(const Matrix *triangle, size_t size, double *vector);
void triangle_solve_transposed(const Matrix *triangle, size_t size, double *vector);
Matrix triangle_inverse(const Matrix *triangle);

// From the upper triangle of a Gram matrix R'R, gives the inverse of R, densely by rows. It times
// its transpose is the Gram matrix's inverse. False unless that is positive definite.
bool gram_inverse_root(const Matrix *gram, double *root);

double vector_dot(const double *a, const double *b, size_t count);
// sums[k] = the dot product of vectors[k] and `weights`. All are padded, with anything.
void vectors_dot(const double *const *vectors, size_t how_many, const double *weights, size_t count,
                 double *sums);
double vector_norm(const double *vector, size_t count);
// sum += factor * vector
void vector_add(double *sum, double factor, const double *vector, size_t count);
void vector_copy(double *to, const double *from, size_t count);
// From doubles_new.
double *vector_duplicate(const double *vector, size_t count);
void vector_zero(double *vector, size_t count);

typedef struct {
    void (*times)(const Matrix *matrix, const double *vector, double *products);
    void (*add_rows)(const Matrix *matrix, const double *weights, double *sum);
    void (*absorb)(Matrix *triangle, Matrix *rows);
    void (*dots)(const double *const *vectors, size_t how_many, const double *weights, size_t count,
                 double *sums);
} MatrixKernels;
ISA_DECLARE(MatrixKernels, matrix_kernels);
