// Errors travel as GError. A message says what is wrong and what to do, with no full stop.
#pragma once

#include <glib.h>
#include <stdbool.h>

#define RAVINE_ERROR ravine_error_quark()
GQuark ravine_error_quark(void);

typedef enum { ERROR_FAILED, ERROR_CANCELLED, ERROR_DEGENERATE, ERROR_NO_ROWS } ErrorCode;

// Sets *error and is false, for `return fail(error, ...)`.
#define fail(error, ...) (g_set_error(error, RAVINE_ERROR, ERROR_FAILED, __VA_ARGS__), failed())

static inline bool failed(void) {
    return false;
}

// Fails with "unknown KIND 'word'" and the nearest of `known` (NULL-terminated), or all of them.
bool fail_unknown(GError **error, const char *kind, const char *word, const char *const *known);
