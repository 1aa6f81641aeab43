// Writes a script from the runs' own records, so that whatever was undone leaves no trace.
#include "base/number.h"
#include "model/design/starts.h"
#include "shell/report/output.h"
#include "shell/session/racers.h"
#include "shell/session/task.h"
#include "shell/syntax/command.h"
#include "shell/syntax/paths.h"
#include "shell/syntax/words.h"

#include <inttypes.h>
#include <math.h>

static void add_word(GString *script, const char *word) {
    g_autofree char *quoted = words_quote(word);
    g_string_append_printf(script, " %s", quoted);
}

static void add_assignment(GString *script, const char *key, const char *value) {
    g_autofree char *quoted = words_quote(value);
    add_word(script, key);
    g_string_append_printf(script, "=%s", quoted);
}

static void add_formula(GString *script, const char *command, const char *formula) {
    g_autofree char *quoted = words_quote_formula(formula);
    g_string_append_printf(script, "%s %s\n", command, quoted);
}

static void add_clauses(GString *script, const Clauses *clauses) {
    for (size_t i = 0; i < clauses->let_count; i++) {
        g_autofree char *let = g_strjoin(" = ", clauses->lets[i].name, clauses->lets[i].text, NULL);
        add_formula(script, "let", let);
    }
    if (clauses->where) {
        add_formula(script, "where", clauses->where);
    }
    if (clauses->weights) {
        add_formula(script, "weights", clauses->weights);
    }
    for (size_t i = 0; i < clauses->bound_count; i++) {
        g_autofree char *range = bound_range_text(&clauses->bounds[i]);
        g_string_append(script, i ? "" : "bound");
        add_assignment(script, clauses->bounds[i].name, range);
        g_string_append(script, i + 1 < clauses->bound_count ? "" : "\n");
    }
}

static void add_task(GString *script, const Session *session, const Problem *problem,
                     const char *folder) {
    add_clauses(script, model_clauses(session->model));
    if (session->surface) {
        add_formula(script, "surface", session->surface->text);
        return;
    }
    g_autofree char *loss = problem_loss_text(problem);
    g_autofree char *model = design_text_starting_at(problem->task.design, problem->anchor);
    add_formula(script, "model", model);
    add_formula(script, "loss", loss);
    const char *path = session->table->path;
    g_autofree char *way = g_str_equal(path, "-") ? g_strdup(path) : path_from_folder(folder, path);
    g_autofree char *checksum = table_checksum(session->table);
    g_string_append(script, "load");
    add_word(script, way);
    for (char *const *option = session->load_options; *option; option++) {
        add_word(script, *option);
    }
    g_string_append_printf(script, " checksum=%s\n", checksum);
}

// The words of `set` that lead from one record to the next. With no record before it, they lead
// from the defaults and the loss of `before`.
static char *assignments_for(const RunChange *change, const Problem *before, bool is_first) {
    const Settings defaults = settings_default();
    const SettingMask keys = !is_first
                                 ? change->touched
                                 : settings_difference(&defaults, &change->settings) |
                                       SETTING_BIT(SETTING_OPTIMIZER) | SETTING_BIT(SETTING_LR);
    GString *words = g_string_new(NULL);
    for (SettingKey key = 0; key < SETTING_COUNT; key++) {
        if (keys & SETTING_BIT(key)) {
            g_autofree char *text = settings_text(&change->settings, key);
            const bool resolved = key == SETTING_LR && isfinite(change->rate);
            const NumberText rate = number_exact(change->rate);
            add_assignment(words, setting_table[key].name, resolved ? rate.text : text);
        }
    }
    if (before->task.design) {
        g_autofree char *old = problem_loss_text(before), *new = problem_loss_text(change->problem);
        if (!g_str_equal(old, new) ||
            (!is_first && before->task.loss != change->problem->task.loss)) {
            add_assignment(words, "loss", new);
        }
    }
    return g_string_free(words, FALSE);
}

// `racer` 0 is all of them.
G_GNUC_PRINTF(3, 4)
static void add_command(GString *script, size_t racer, const char *format, ...) {
    if (racer) {
        g_string_append_printf(script, "racer %zu ", racer);
    }
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(script, format, arguments);
    va_end(arguments);
    g_string_append_c(script, '\n');
}

static void add_beginning(GString *script, Session *session, const Problem *first) {
    const Racers all = racers_all(session);
    for (size_t i = 0; i < session->racer_count; i++) {
        const Settings *settings = &run_change_at(all.at[i].run, 0)->settings;
        g_string_append_printf(script, "%s%s%s", i ? ", " : "race ",
                               settings_optimizer(settings)->name, i + 1 < all.count ? "" : "\n");
    }
    for (size_t i = 0; i < all.count; i++) {
        g_autofree char *words = assignments_for(run_change_at(all.at[i].run, 0), first, true);
        add_command(script, session->racer_count ? i + 1 : 0, "set%s", words);
    }
    const double *start = run_start(all.at->run);
    if (!start && session->racer_count) {
        g_string_append(script, "start auto\n");
    }
    for (size_t i = 0; start && i < first->coefficient_count; i++) {
        g_string_append(script, i ? "" : "start");
        add_assignment(script, first->names[i], number_exact(start[i]).text);
        g_string_append(script, i + 1 < first->coefficient_count ? "" : "\n");
    }
}

// Adds a run's changes at `step`, from record *next on. Returns the step at which something next
// happens to it, which is `step` if that was its last.
static uint64_t add_changes(GString *script, const Run *run, size_t racer, uint64_t step,
                            size_t *next) {
    for (; *next < run_change_count(run); ++*next) {
        const RunChange *change = run_change_at(run, *next);
        if (change->step > step) {
            return change->step;
        }
        const Problem *before = run_change_at(run, *next - 1)->problem;
        g_autofree char *words = assignments_for(change, before, false);
        if (*words) {
            add_command(script, racer, "set%s", words);
        }
    }
    return MAX(run_step(run), step);
}

// The racers move together from one change to the next until one of them is done, and the others
// then finish in turn.
static void add_steps(GString *script, Session *session) {
    const Racers all = racers_all(session);
    size_t next[MOST_RUNS];
    for (size_t i = 0; i < MOST_RUNS; i++) {
        next[i] = 1;
    }
    uint64_t parting = 0;
    for (uint64_t stop = UINT64_MAX; stop > parting;) {
        for (size_t i = 0; i < all.count; i++) {
            const size_t racer = session->racer_count ? i + 1 : 0;
            const uint64_t own_stop = add_changes(script, all.at[i].run, racer, parting, &next[i]);
            stop = MIN(stop, own_stop);
        }
        if (stop > parting) {
            add_command(script, 0, "step %" PRIu64, stop - parting);
            parting = stop;
            stop = UINT64_MAX;
        }
    }
    for (size_t i = 0; i < session->racer_count; i++) {
        uint64_t step = parting, stop = 0;
        while ((stop = add_changes(script, all.at[i].run, i + 1, step, &next[i])) > step) {
            add_command(script, i + 1, "step %" PRIu64, stop - step);
            step = stop;
        }
    }
}

// The steps alone would not say that a `run` gave up, and the rates as numbers would rename racers.
static void add_ending(GString *script, Session *session) {
    const Racers all = racers_all(session);
    for (size_t i = 0; i < all.count; i++) {
        const RunState state = run_status(all.at[i].run).state;
        if (run_state_is_bad_end(state) && state != RUN_DIVERGED) {
            add_command(script, session->racer_count ? i + 1 : 0, "run 0");
        }
        if (session->racer_count) {
            g_autofree char *label = racer_label(session, &all.at[i]);
            g_autofree char *name = words_quote(label);
            add_command(script, i + 1, "name %s", name);
        }
    }
    g_string_append(script, "status\n");
}

static bool handle(Session *session, const Call *call, GError **error) {
    if (!racers_can_repeat(session, error) || !racers_prepare(session, error)) {
        return false;
    }
    g_autoptr(Output) output = output_open(call->words, "rv", error);
    if (!output) {
        return false;
    }
    const Problem *first = run_change_at(racers_all(session).at->run, 0)->problem;
    g_autofree char *path = path_expand(output->path);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GString) script = g_string_new(NULL);
    g_string_printf(script, SCRIPT_FORMAT_LINE "%d\nforget\n", SCRIPT_FORMAT);
    add_task(script, session, first, folder);
    add_beginning(script, session, first);
    add_steps(script, session);
    add_ending(script, session);
    (void)fputs(script->str, output->file);
    if (!output_commit(output, session_job(session), error)) {
        return false;
    }
    racers_confirm_written(session, output->path);
    return true;
}

static void complete(Typing *typing) {
    typing->files = typing->count == 0;
    if (typing->count == 1) {
        offer(typing, "force");
    }
}

const Command command_save = {
    .name = "save",
    .usage = "FILE.rv [force]",
    .summary = "Write a script of this run",
    .help = "Writes a script that replays the run or the race to the same numbers, with every "
            "change at its step and every rate as a number. It names the data by the way from the "
            "script's folder, so the two can be moved together, and it says so if the data has "
            "changed.",
    .least = 1,
    .most = 2,
    .handle = handle,
    .complete = complete,
};
