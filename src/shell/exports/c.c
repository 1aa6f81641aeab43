#include "config.h"

#include "base/number.h"
#include "firmware/fields.h"
#include "problem/problem.h"
#include "shell/exports/export.h"
#include "shell/report/result.h"
#include "shell/session/racers.h"

#include <float.h>
#include <math.h>
#include <string.h>

// Past this ratio of a term's mean to its spread, a float keeps under two digits of the spread.
static const double LARGEST_OFFSET = 0.01 / FLT_EPSILON;

static bool check_settings(const Settings *settings, GError **error) {
    const Precision *precision = settings_precision(settings);
    if (!settings_optimizer(settings)->rule) {
        return fail(
            error,
            "cannot export optimizer %s as C: it has no simple update rule; choose another, "
            "such as `optimizer momentum scale=whiten`",
            settings_optimizer(settings)->name);
    }
    if (plan_schedule(settings, 1).code == SCHEDULE_plateau) {
        return fail(error, "cannot export schedule plateau as C: it watches the loss; choose "
                           "another, such as `set schedule step`");
    }
    if (precision->digits < FLT_MANT_DIG) {
        return fail(error,
                    "cannot export precision %s as C: the file works in float; `set precision f32`",
                    precision->name);
    }
    return true;
}

// Value `j` is a term or, past the last, the target.
static bool check_fits_float(const Problem *problem, size_t j, const char *name, GError **error) {
    const Frame *standard = &problem->coordinates.standard;
    const double centre = fabs(standard->centres[j]), size = standard->sizes[j];
    if (isfinite(size) && centre > LARGEST_OFFSET * size) {
        return fail(error,
                    "cannot export %s as C: it varies by %s around %s, which a float cannot tell "
                    "apart; subtract the offset from the data",
                    name, number_brief(size, 2).text, number_brief(standard->centres[j], 3).text);
    }
    if (isfinite(size) && (size < FLT_MIN / FLT_EPSILON || size > FLT_MAX * FLT_EPSILON)) {
        return fail(error,
                    "cannot export %s as C: values near %s are beyond a float; use other units",
                    name, number_brief(size, 2).text);
    }
    return true;
}

static bool check_problem(const Problem *problem, GError **error) {
    const Design *design = problem->task.design;
    if (!design) {
        return fail(error, "cannot export a surface as C: load data and give it a model");
    }
    for (size_t k = design->has_intercept; k < problem->dimension; k++) {
        const size_t j = problem->coefficient_of[k];
        if (!check_fits_float(problem, j, problem->names[j], error)) {
            return false;
        }
    }
    if (problem->coordinates.loss_unit < FLT_MIN) {
        return fail(error,
                    "cannot export the loss as C: it is too small for a float; give %s "
                    "other units",
                    design->target_name);
    }
    return check_fits_float(problem, problem->coefficient_count, design->target_name, error);
}

// Names begin with the file's, so that one program can hold several models.
static void name_fields(Form *form, const char *path) {
    g_autofree char *file = g_path_get_basename(path);
    g_autofree char *stem = g_ascii_strdown(file, strrchr(file, '.') - file);
    g_strcanon(stem, G_CSET_a_2_z G_CSET_DIGITS, '_');
    g_autofree char *capitals = g_ascii_strup(stem, -1);
    form_set(form, "name", "ravine_%s", stem);
    form_set(form, "NAME", "RAVINE_%s", capitals);
    form_set(form, "file", "%s",
             g_strcanon(file, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-. ", '_'));
    form_set(form, "version", "%s", PACKAGE_VERSION);
}

static bool write_c(Session *session, Output *output, GError **error) {
    const Run *run = session_sound_run(session, error);
    if (!run || !check_problem(run_problem(run), error) ||
        !check_settings(run_settings(run), error)) {
        return false;
    }
    g_autoptr(Form) form = form_new();
    name_fields(form, output->path);
    fields_of_problem(form, run_problem(run));
    if (!fields_of_run(form, run, session_job(session), error)) {
        return false;
    }
    g_autofree char *text = form_text(form, error);
    if (!text) {
        return false;
    }
    fputs(text, output->file);
    racers_note_source(session);
    return true;
}

const Export export_c = {
    .name = "c",
    .summary = "The model, scaling, loss and optimizer as C99 in float, for firmware (0BSD)",
    .formats = "c",
    .write = write_c,
};
