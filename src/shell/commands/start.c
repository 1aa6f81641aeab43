#include "base/number.h"
#include "problem/optimum/quality.h"
#include "shell/session/racers.h"
#include "shell/syntax/command.h"

#include <string.h>

static bool assign(const Problem *problem, const char *word, double *start, GError **error) {
    // A name may hold a `=`, as an indicator's does.
    const char *equals = strrchr(word, '=');
    if (!equals) {
        return fail(error, "'%s' is not NAME=VALUE; `params` lists the names", word);
    }
    g_autofree char *name = g_strndup(word, (size_t)(equals - word));
    g_autofree const char **names = g_new0(const char *, problem->coefficient_count + 1);
    for (size_t i = 0; i < problem->coefficient_count; i++) {
        names[i] = problem->names[i];
        if (g_str_equal(names[i], name)) {
            return number_parse(equals + 1, &start[i]) ||
                   fail(error, "the start of %s must be a finite number, not '%s'", name,
                        equals + 1);
        }
    }
    // A curve is the same at any value of the axis that it lacks.
    const bool is_axis = g_str_equal(name, "x") || g_str_equal(name, "y");
    return (problem->task.surface && is_axis) || fail_unknown(error, "coefficient", name, names);
}

static bool assign_best(const Session *session, const Run *run, double *start, GError **error) {
    const Problem *problem = run_problem(run);
    g_auto(Solution) solution = {0};
    if (!quality_solve(problem, run_theta(run), session_job(session), &solution, error)) {
        return false;
    }
    memcpy(start, solution.coefficients, problem->coefficient_count * sizeof *start);
    return true;
}

static bool choose(const Session *session, const Run *run, const Call *call, double *start,
                   GError **error) {
    const Problem *problem = run_problem(run);
    if (session->start) {
        memcpy(start, session->start, problem->coefficient_count * sizeof *start);
    } else {
        problem_to_coefficients(problem, problem->start, start);
    }
    for (char *const *word = call->words; *word; word++) {
        const bool chosen = g_str_equal(*word, "best") ? assign_best(session, run, start, error)
                                                       : assign(problem, *word, start, error);
        if (!chosen) {
            return false;
        }
    }
    return true;
}

static bool handle(Session *session, const Call *call, GError **error) {
    const Run *run = racers_can_repeat(session, error) ? session_run(session, error) : NULL;
    if (!run) {
        return false;
    }
    g_autofree double *start = NULL;
    if (call->count > 1 || !g_str_equal(call->words[0], "auto")) {
        start = g_new(double, run_problem(run)->coefficient_count);
        if (!choose(session, run, call, start, error)) {
            return false;
        }
    }
    if (start && !bounds_contain(&run_problem(run)->bounds, start)) {
        bounds_project(&run_problem(run)->bounds, start);
        session_note(session, "that start is out of bounds, so the run begins on them");
    }
    session_script(session)->then_run |= racers_should_restart(session);
    racers_reset(session);
    g_free(session->start);
    session->start = g_steal_pointer(&start);
    session->start_chosen = true;
    return true;
}

static void complete(Typing *typing) {
    offer_coefficients(typing);
    if (typing->count == 0) {
        offer_all(typing, (const char *[]){"auto", "best", NULL});
    }
}

const Command command_start = {
    .name = "start",
    .usage = "NAME=VALUE... | best | auto",
    .summary = "Begin again from a point",
    .help = "Begins again from these coefficients, in your own units. Those not named start where "
            "they did before. `best` is the optimum that `solve` finds, and `auto` is the usual "
            "start, which in a race is each racer's own.",
    .least = 1,
    .most = ANY_NUMBER,
    .handle = handle,
    .complete = complete,
};
