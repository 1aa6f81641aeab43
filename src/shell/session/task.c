#include "shell/session/task.h"

#include "sets/data_sets.h"
#include "shell/session/racers.h"
#include "shell/syntax/paths.h"
#include "shell/syntax/words.h"

#include <math.h>
#include <string.h>

bool task_is_ready(Session *session, Racer *racer, GError **error) {
    if (session->surface || racer->design) {
        return true;
    }
    if (!session->table) {
        return fail(error, "there is nothing to minimise yet; `load` a file or choose a `surface`");
    }
    racer->design = design_new(session->model, session->table, loss_needs(racer->loss),
                               session_job(session), error);
    return racer->design != NULL;
}

void task_change_subject(Session *session) {
    Script *script = session_script(session);
    script->then_run |=
        racers_should_restart(session) || (script->typed && activity_is_moving(session));
    session_drop_waiting(session);
}

void task_forget_runs(Session *session) {
    activity_end_lasting(session);
    session->path_is_ghost = true;
    session->start_chosen = false;
    racers_reset(session);
    g_ptr_array_set_size(session->ghosts, 0);
    g_clear_pointer(&session->predicted, table_unref);
    g_clear_pointer(&session->heat_map, heat_map_unref);
    g_hash_table_remove_all(session->noted);
    view_forget_problem(&session->view);
}

static void give_design(Racer *racer, Loss *loss, Design *design) {
    const Racer given = racer_copy(
        &(Racer){.next_settings = *racer_settings(racer), .loss = loss, .design = design});
    racer_clear(racer);
    *racer = given;
}

void task_replace(Session *session, Table *table, Model *model, Design *design, Surface *surface) {
    // What is given may be what the session holds, so the old references go last.
    G_GNUC_UNUSED g_autoptr(Table) old_table = session->table;
    G_GNUC_UNUSED g_autoptr(Model) old_model = session->model;
    G_GNUC_UNUSED g_autoptr(Surface) old_surface = session->surface;
    session->table = table ? table_ref(table) : NULL;
    session->model = model ? model_ref(model) : NULL;
    session->surface = surface ? surface_ref(surface) : NULL;
    give_design(&session->solo, session->solo.loss, design);
    for (size_t i = 0; i < session->racer_count; i++) {
        give_design(&session->racers[i], session->solo.loss, design);
    }
    task_forget_runs(session);
}

void task_adopt_online(Session *session, Run *run) {
    racers_end_race(session);
    task_replace(session, NULL, session->model, NULL, NULL);
    session->solo.run = run;
    racer_follow_run(&session->solo);
}

static void adopt_choices(Session *session, const Choices *choices) {
    racers_end_race(session);
    give_design(&session->solo, choices->loss, NULL);
    session->solo.next_settings = choices->settings;
    session->pace.speed = choices->speed;
    session->view = choices->view;
    task_replace(session, NULL, choices->model, NULL, NULL);
}

static Choices present_choices(const Session *session) {
    return (Choices){*racer_settings(&session->solo), session->model, session->solo.loss,
                     session->view, session->pace.speed};
}

static void adopt_defaults(Session *session, SettingValue speed) {
    g_autoptr(Loss) loss = loss_parse(loss_kinds[0].name, NULL);
    adopt_choices(session, &(Choices){settings_default(), NULL, loss, session->view, speed});
}

void task_forget_all(Session *session) {
    task_end_lesson(session);
    adopt_defaults(session, session->pace.speed);
}

void task_begin_lesson(Session *session) {
    if (!session->users_choices) {
        session->users_choices = g_new(Choices, 1);
        *session->users_choices = present_choices(session);
        session->users_choices->model = session->model ? model_ref(session->model) : NULL;
        session->users_choices->loss = loss_ref(session->solo.loss);
    }
    const bool braille = session->view.braille;
    session->view = view_default();
    session->view.braille = braille;
    adopt_defaults(session, settings_default().values[SETTING_SPEED]);
}

static bool has_left_lesson(const Session *session) {
    return session->users_choices && !session_script(session)->in_lesson;
}

Choices task_choices(const Session *session) {
    return has_left_lesson(session) ? *session->users_choices : present_choices(session);
}

void task_end_lesson(Session *session) {
    if (has_left_lesson(session)) {
        adopt_choices(session, session->users_choices);
        g_clear_pointer(&session->users_choices, choices_free);
    }
}

void choices_free(Choices *choices) {
    g_clear_pointer(&choices->model, model_unref);
    loss_unref(choices->loss);
    g_free(choices);
}

bool task_table_options(TableOptions *options, char *const *words, GError **error) {
    for (; *words; words++) {
        const char *value = NULL;
        g_autofree char *key = words_key(*words, &value);
        if (!key) {
            return fail(error, "'%s' is not KEY=VALUE; put a file name with spaces in quotes",
                        *words);
        }
        const bool chooses_group =
            options->labels && (g_str_equal(key, "by") || g_str_equal(key, "group"));
        if (!chooses_group && !table_options_set(options, key, value, error)) {
            return false;
        }
    }
    return true;
}

static Table *rows_of_group(Table *table, const char *by, const char *group, GError **error) {
    g_autoptr(DataSets) sets = data_sets_of_table(table, by, error);
    for (size_t i = 0; sets && i < data_sets_count(sets); i++) {
        if (g_str_equal(data_set_group(sets, i), group)) {
            return data_set_rows(sets, i, NULL, error);
        }
    }
    if (sets) {
        (void)fail(error, "%s has no rows whose %s is '%s'", table->path, by, group);
    }
    return NULL;
}

Table *task_read_table(Session *session, const char *path, char *const *options, GError **error) {
    g_auto(TableOptions) reading = {.labels = words_value(options, "by")};
    const char *group = words_value(options, "group");
    if (!reading.labels != !group) {
        (void)fail(error, "one group is named as in by=unit group=A17; `solve by=unit` fits each");
        return NULL;
    }
    g_autofree char *found =
        task_table_options(&reading, options, error) ? path_of_input(session, path, error) : NULL;
    g_autoptr(Table) table =
        found ? table_read(found, &reading, session_job(session), error) : NULL;
    return table && group ? rows_of_group(table, reading.labels, group, error)
                          : g_steal_pointer(&table);
}

static void add_text(GChecksum *checksum, const char *text) {
    g_checksum_update(checksum, (const guchar *)text, (gssize)strlen(text) + 1);
}

// Saved scripts hold this, so it must never change.
char *table_checksum(const Table *table) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    for (const Column *column = table->columns; column < table->columns + table->column_count;
         column++) {
        add_text(checksum, column->name);
        for (size_t row = 0; row < table->rows; row++) {
            const double value = column->values[row];
            if (column->levels && !isnan(value)) {
                add_text(checksum, column->levels[(size_t)value]);
                continue;
            }
            guint64 bits = G_MAXUINT64;
            if (!isnan(value)) {
                memcpy(&bits, &value, sizeof bits);
            }
            bits = GUINT64_TO_LE(bits);
            g_checksum_update(checksum, (const guchar *)&bits, sizeof bits);
        }
    }
    return g_strndup(g_checksum_get_string(checksum), 16);
}
