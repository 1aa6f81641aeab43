#include "shell/exports/export.h"
#include "shell/report/survey_lines.h"
#include "shell/syntax/words.h"
#include "tune/verdict.h"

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
        if (words_value(survey->load_options, "by")) {
            sheet_text(sheet, "group", file->group);
        }
        sheet_text(sheet, "verdict", verdict_names[file->verdict]);
        trial_to_sheet(survey->search, file->results ? file->best : SIZE_MAX, sheet);
        sheet_number(sheet, "steps", survey_steps(survey, file, file->best));
        sheet_number(sheet, "excess", survey_result(survey, file, file->best).excess);
        sheet_text(sheet, "reason", reason);
        sheet_text(sheet, "advice", survey_advice(file));
        sheet_number(sheet, "operations", survey_operations(survey, file, file->best));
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
