// An export tries itself in float before it is written. Private to src/firmware.
#pragma once

#include "firmware/emulator/emulator.h"

// Refuses the settings and the values that no exported file could honour.
bool check_exportable(const Run *run, GError **error);

// Completes the blueprint with the scaling and the fit of the loaded rows, and says how the whole
// fit goes on them; its `steps` are NaN if that would take too long to find. Where float falls
// short it centres the inputs, or fails. `end` is theta where an update rule would end.
bool check_in_float(Blueprint *blueprint, const Run *run, const double *end, DeviceFit *fit,
                    const Job *job, GError **error);
