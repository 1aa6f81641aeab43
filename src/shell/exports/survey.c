#include "shell/exports/export.h"
#include "shell/report/survey_lines.h"
#include "tune/verdict.h"

#include <math.h>

static bool write_line(json_t *line, Output *output, const Job *job, GError **error) {
    json_dumpf(line, output->file, JSON_ENSURE_ASCII);
    json_decref(line);
    fputc('\n', output->file);
    return output_continues(output, job, error);
}

static bool write_lines(const Survey *survey, Output *output, const Job *job, GError **error) {
    g_autoptr(json_t) terms = survey_terms_to_json(survey);
    for (guint i = 0; i < survey->files->len; i++) {
        if (!write_line(survey_file_to_json(survey, survey->files->pdata[i], terms), output, job,
                        error)) {
            return false;
        }
    }
    return write_line(survey_summary_to_json(survey), output, job, error);
}

static bool write_survey(Session *session, Output *output, GError **error) {
    const Survey *survey = session->survey;
    if (!survey) {
        return fail(error, "there is no survey to export; `survey` makes one");
    }
    if (g_str_equal(output->extension, "jsonl")) {
        return write_lines(survey, output, session_job(session), error);
    }
    g_autoptr(Sheet) sheet = sheet_new(output);
    for (guint i = 0; i < survey->files->len; i++) {
        const SurveyFile *file = survey->files->pdata[i];
        g_autofree char *reason = survey_reason(survey, file, true);
        sheet_text(sheet, "file", file->path);
        sheet_text(sheet, "verdict", verdict_names[file->verdict]);
        trial_to_sheet(survey->search, file->steps ? file->best : SIZE_MAX, sheet);
        sheet_number(sheet, "steps", file->steps ? file->steps[file->best] : NAN);
        sheet_number(sheet, "excess", file->steps ? file->excess[file->best] : NAN);
        sheet_text(sheet, "reason", reason);
        sheet_text(sheet, "advice", file->advice);
        if (!sheet_end_row(sheet, session_job(session), error)) {
            return false;
        }
    }
    return true;
}

const Export export_survey = {
    .name = "survey",
    .summary = "Each file's verdict and setting; as jsonl, all that `survey merge` needs",
    .formats = SHEET_FORMATS " jsonl",
    .write = write_survey,
};
