#include "sets/fits.h"
#include "shell/exports/export.h"

static void write_set(Sheet *sheet, size_t index, const void *data) {
    const Fits *fits = data;
    const SetFit *set = fits_set(fits, index);
    sheet_text(sheet, "file", set->file);
    sheet_text(sheet, "group", set->group);
    sheet_text(sheet, "state", fit_state_names[set->fit.state]);
    sheet_text(sheet, "reason", set->fit.reason);
    for (size_t j = 0; j < fits->columns->len; j++) {
        const FitColumn *column = fits_column(fits, j);
        sheet_number(sheet, column->name, fit_value(&set->fit, column));
    }
    g_autoptr(GString) notes = set->fit.notes ? g_string_new(NULL) : NULL;
    for (guint i = 0; notes && i < set->fit.notes->len; i++) {
        g_string_append_printf(notes, "%s%s", i ? "; " : "", (char *)set->fit.notes->pdata[i]);
    }
    sheet_text(sheet, "notes", notes && notes->len > 0 ? notes->str : NULL);
}

static bool write_fits(Session *session, Output *output, GError **error) {
    const Fits *fits = session->fits;
    if (!fits) {
        return fail(error,
                    "there are no fits to export; `solve FILES` or `solve by=COLUMN` makes them");
    }
    return sheet_write(output, fits->sets->len, write_set, fits, session_job(session), error);
}

const Export export_fits = {
    .name = "fits",
    .summary =
        "Each data set's state, coefficients, derived values and errors, from the last `solve` of many",
    .formats = SHEET_FORMATS,
    .write = write_fits,
};
