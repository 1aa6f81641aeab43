#include "shell/session/clause_edit.h"

#include "shell/report/result.h"
#include "shell/session/racers.h"
#include "shell/session/task.h"

// A model and a loss, read again under other clauses.
typedef struct {
    Model *model;
    Loss *loss;
} Edited;

static void edited_clear(Edited *edited) {
    g_clear_pointer(&edited->model, model_unref);
    g_clear_pointer(&edited->loss, loss_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Edited, edited_clear)

static bool edit_both(const Model *model, const Loss *loss, ClauseEdit *edit, const char *text,
                      Edited *edited, GError **error) {
    g_auto(Clauses) clauses = clauses_copy(model_clauses(model));
    if (!edit(&clauses, text, error)) {
        return false;
    }
    edited->model = model_new(model_text(model), &clauses, error);
    edited->loss = edited->model ? loss_new(loss->text, &clauses, error) : NULL;
    if (!edited->loss) {
        g_prefix_error(error, "the %s would no longer hold: ", edited->model ? "loss" : "model");
    }
    return edited->loss != NULL;
}

// The clauses that the fit depends on, as text: all but the lets that nothing uses.
static char *text_in_use(Session *session, const Clauses *clauses) {
    bool used[MOST_LETS] = {0};
    const Design *design = session->solo.design;
    clauses_mark_lets(clauses, design ? design->text : model_text(session->model), used);
    clauses_mark_lets(clauses, clauses->where, used);
    clauses_mark_lets(clauses, clauses->weights, used);
    clauses_mark_lets(clauses, loss_needs(session->solo.loss).text, used);
    const Racers all = racers_all(session);
    for (const Racer *racer = all.at; racer < all.at + all.count; racer++) {
        clauses_mark_lets(clauses, loss_needs(racer->loss).text, used);
        // A saved script gives the lets first, and then every loss that the run has had.
        for (size_t i = 0; racer->run && i < run_change_count(racer->run); i++) {
            const Loss *loss = run_change_at(racer->run, i)->problem->task.loss;
            clauses_mark_lets(clauses, loss ? loss_needs(loss).text : NULL, used);
        }
    }
    Let lets[MOST_LETS];
    Clauses in_use = *clauses;
    in_use.lets = lets;
    in_use.let_count = 0;
    for (size_t i = 0; i < clauses->let_count; i++) {
        if (used[i]) {
            lets[in_use.let_count++] = clauses->lets[i];
        }
    }
    return clauses_text(&in_use);
}

static bool changes_the_fit(Session *session, const Model *model) {
    g_autofree char *old = text_in_use(session, model_clauses(session->model));
    g_autofree char *new = text_in_use(session, model_clauses(model));
    return g_strcmp0(old, new) != 0;
}

static void swap_in(Model **model, Loss **loss, Edited *edited) {
    const Edited old = {*model, *loss};
    *model = edited->model;
    *loss = edited->loss;
    *edited = old;
}

static bool same_bounds(const Bounds *a, const Bounds *b) {
    bool same = a->size == b->size;
    for (size_t k = 0; same && k < a->size; k++) {
        same = a->low[k] == b->low[k] && a->high[k] == b->high[k];
    }
    return same;
}

// The other clauses wait for data.
static void bound_surface(Session *session, Edited *edited) {
    g_autoptr(Surface) surface =
        surface_new(session->surface->text, model_clauses(edited->model), NULL);
    swap_in(&session->model, &session->solo.loss, edited);
    if (!same_bounds(&surface->bounds, &session->surface->bounds)) {
        task_change_subject(session);
        task_replace(session, session->table, session->model, NULL, surface);
    }
}

// Where nothing fitted the table before, several commands may be needed to mend that.
static bool begin_again(Session *session, Edited *edited, GError **error) {
    if (session->surface) {
        bound_surface(session, edited);
        return true;
    }
    g_autoptr(GError) misfit = NULL;
    g_autoptr(Design) design =
        session->table ? design_new(edited->model, session->table, loss_needs(edited->loss),
                                    session_job(session), &misfit)
                       : NULL;
    if (misfit && (session->solo.design || job_cancelled(session_job(session)))) {
        g_propagate_error(error, g_steal_pointer(&misfit));
        return false;
    }
    if (design) {
        task_change_subject(session);
    }
    swap_in(&session->model, &session->solo.loss, edited);
    task_replace(session, session->table, session->model, design, NULL);
    if (misfit) {
        session_note(session, "the model does not fit this file yet: %s", misfit->message);
    }
    session_note_once(session, design ? design->notes : NULL);
    return true;
}

bool clauses_edit(Session *session, ClauseEdit *edit, const char *text, GError **error) {
    g_auto(Edited) edited = {0};
    if (!edit_both(session->model, session->solo.loss, edit, text, &edited, error)) {
        return false;
    }
    if (!changes_the_fit(session, edited.model)) {
        model_unref(session->model);
        session->model = g_steal_pointer(&edited.model);
    } else if (!begin_again(session, &edited, error)) {
        return false;
    }
    // What the user says during a lesson outlasts it, as a model does.
    Choices *aside = session_script(session)->in_lesson ? NULL : session->users_choices;
    g_auto(Edited) own = {0};
    if (aside && edit_both(aside->model, aside->loss, edit, text, &own, NULL)) {
        swap_in(&aside->model, &aside->loss, &own);
    }
    return true;
}
