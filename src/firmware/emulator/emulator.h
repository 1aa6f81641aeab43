// Runs a blueprint here as a device would: the source in device/, in float, on the loaded table's
// training rows. A thread may have one at a time. Private to src/firmware.
#pragma once

#include "firmware/blueprint.h"

// In the order of device/interface.h.
typedef enum { DEVICE_CONVERGED, DEVICE_BUDGET, DEVICE_DIVERGED, DEVICE_DEGENERATE } DeviceVerdict;

typedef struct Emulator Emulator;

// It takes a sample of a long table. The blueprint must outlive it, and may change between calls.
Emulator *emulator_new(Blueprint *blueprint, const Job *job);
void emulator_free(Emulator *emulator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Emulator, emulator_free)

size_t emulator_rows(const Emulator *emulator);

// Fills in the blueprint's scaling from the rows.
void emulator_measure(Emulator *emulator);

// The weights that go with these fitted coefficients, under the blueprint's scaling.
void emulator_weights(const Emulator *emulator, const double *b, double *weights);

typedef struct {
    DeviceVerdict verdict;
    double steps, passes; // over the rows, but for those that measure them
} DeviceFit;

// The whole fit. It leaves the fitted coefficients in `b`.
DeviceFit emulator_run(Emulator *emulator, double *b);

// The least share of any term that the others do not make up, by Newton's method from the start.
double emulator_least_share(Emulator *emulator, size_t *coordinate);

// Root mean squares over the rows, at some coefficients.
typedef struct {
    double residual;
    double error; // that float makes in the residuals
} Rounding;

Rounding emulator_rounding(Emulator *emulator, const double *b);

// The coefficients as the file lists them, from those that it fits.
void emulator_listed(Emulator *emulator, const double *b, bool in_float, double *coefficients);

// Floats in the state: those that hold a Newton, and its numbers.
size_t emulator_newton_floats(void);
size_t emulator_newton_numbers(const Blueprint *blueprint);
