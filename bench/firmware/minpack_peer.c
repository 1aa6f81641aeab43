// The same fits by cminpack's lmder1 in float, with exact Jacobians and its advised tolerance.
// Reports the instructions and the coefficients.
#include "../../tests/cli/firmware/board.h"
#include "rows.h"

#include <math.h>

typedef int Function(void *, int, int, const float *, float *, float *, int, int);
int slmder1(Function *function, void *data, int m, int n, float *x, float *residuals,
            float *jacobian, int stride, float tolerance, int *pivots, float *work, int work_size);

enum { MOST = 9, WORK = 5 * MOST + ROWS };

// 1 ~ x^2 + y^2 + z^2 + x*y + x*z + y*z + x + y + z
static int nine_terms(void *data, int m, int n, const float *b, float *residuals, float *jacobian,
                      int stride, int wanted) {
    (void)data, (void)n;
    const float *row = rows;
    for (int i = 0; i < m; i++, row += 3) {
        const float x = row[0], y = row[1], z = row[2];
        const float terms[MOST] = {x * x, y * y, z * z, x * y, x * z, y * z, x, y, z};
        float residual = -1;
        for (int j = 0; wanted == 1 && j < MOST; j++) {
            residual += b[j] * terms[j];
        }
        for (int j = 0; wanted == 2 && j < MOST; j++) {
            jacobian[i + stride * j] = terms[j];
        }
        residuals[i] = wanted == 1 ? residual : residuals[i];
    }
    return 0;
}

// 3000 = |g * (point - offset)|, with the offsets first
static int six_parameters(void *data, int m, int n, const float *b, float *residuals,
                          float *jacobian, int stride, int wanted) {
    (void)data, (void)n;
    const float *row = rows;
    for (int i = 0; i < m; i++, row += 3) {
        float from[3], gained[3], squares = 0;
        for (int k = 0; k < 3; k++) {
            from[k] = row[k] - b[k];
            gained[k] = b[3 + k] * from[k];
            squares += gained[k] * gained[k];
        }
        const float length = sqrtf(squares);
        if (wanted == 1) {
            residuals[i] = length - 3000;
            continue;
        }
        const float inverse = 1 / length;
        for (int k = 0; k < 3; k++) {
            const float share = gained[k] * inverse;
            jacobian[i + stride * k] = -share * b[3 + k];
            jacobian[i + stride * (3 + k)] = share * from[k];
        }
    }
    return 0;
}

int main(void) {
    static float b[MOST], residuals[ROWS], jacobian[ROWS * MOST], work[WORK];
    static int pivots[MOST];
    const uint32_t began = board_instructions();
    for (size_t k = 0; PARAMETERS == 6 && k < 3; k++) {
        for (size_t i = 0; i < ROWS; i++) {
            b[k] += rows[3 * i + k];
        }
        b[k] /= ROWS;
        b[3 + k] = 1;
    }
    slmder1(PARAMETERS == 6 ? six_parameters : nine_terms, NULL, ROWS, PARAMETERS, b, residuals,
            jacobian, ROWS, 3.45e-4F, pivots, work, WORK);
    report_one((float)(board_instructions() - began));
    report(b, PARAMETERS);
    return board_finish();
}
