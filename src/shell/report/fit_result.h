// The results of `solve`, for one data set or many. Private to src/shell.
#pragma once

#include "sets/fits.h"
#include "shell/report/result.h"

enum { FITS_FORMAT = 1 };

// Adds the keys of `solve` to a result.
void fit_to_json(json_t *result, const Fit *fit, const FitNames *names);

// The result of `params` or `solve`: the coefficients, any standard errors, and the figures.
void fit_describe(GString *text, json_t *result);

// One of many sets, and the line that follows them all.
json_t *fits_set_to_json(const Fits *fits, size_t index);
json_t *fits_summary_to_json(const Fits *fits);

// Joins the JSON output of several `solve`s of many sets.
Fits *fits_merge(const GPtrArray *paths, const Job *job, GError **error);

// The summary for a person. `brief` leaves out what the screen has in its panel.
char *fits_describe(const Fits *fits, bool brief);

// Appends the names of the first few of these sets (size_t), and how many more there are. Each is
// followed by its value in `column`, unless that is NULL.
void fits_name_some(GString *text, const Fits *fits, const GArray *indices,
                    const FitColumn *column);
