#include "advice/advice.h"

#include "advice/diagnosis.h"
#include "base/number.h"
#include "run/auto_rate.h"
#include "run/online.h"

#include <math.h>
#include <string.h>

static Evidence gather(Run *run, const Job *job) {
    const Problem *problem = run_problem(run);
    const Settings *settings = run_settings(run);
    Evidence evidence = {.run = run,
                         .job = job,
                         .problem = problem,
                         .settings = settings,
                         .plan = (run_is_online(run) ? plan_of_stream : plan_of)(problem, settings),
                         .status = run_status(run),
                         .outlook = {.steps_to_go = NAN, .excess = NAN}};
    const RunState state = evidence.status.state;
    const bool diverged = state == RUN_DIVERGED;
    g_auto(Doubles) theta = doubles_new(problem->dimension);
    if (diverged) {
        problem_start_theta(problem, run_start(run), theta);
    } else {
        vector_copy(theta, run_theta(run), problem->dimension);
    }
    evidence.curvature = curvature_at(problem, theta);
    evidence.limit = evidence.status.stable_rate;
    if (isnan(evidence.limit) && problem->loss_shape.smooth && evidence.curvature.steepest > 0) {
        const double share = (double)evidence.plan.batch_high / (double)problem->rows;
        evidence.limit = auto_rate_limit(settings, evidence.curvature.steepest *
                                                       (problem->options.sum ? share : 1));
    }
    evidence.good_rate = auto_rate(problem, settings, &evidence.plan, theta);
    if (diverged) {
        evidence.outlook = (Outlook){.diverges = true, .steps_to_go = NAN, .excess = INFINITY};
    } else if (state != RUN_CONVERGED && !run_is_online(run)) {
        evidence.outlook = outlook_of(run, NULL, false, job);
    }
    // A long stall says more than the pace over the next few steps.
    if (state == RUN_STALLED || state == RUN_DEGENERATE) {
        evidence.outlook.arrives = false;
        evidence.outlook.steps_to_go = NAN;
    }
    return evidence;
}

static bool is_worth_it(const Evidence *evidence, const Remedy *remedy, bool must_arrive) {
    Settings settings = *evidence->settings;
    settings_change(&settings, &remedy->change);
    if (!settings_difference(&settings, evidence->settings) &&
        run_state_is_bad_end(evidence->status.state)) {
        return false;
    }
    Outlook unchanged = evidence->outlook;
    if (unchanged.diverges) {
        // Not diverging is too little: it must get well below where it began.
        const History *history = run_history(evidence->run);
        const bool has_past = history && history->count > 0;
        unchanged.excess = problem_excess(
            evidence->problem, has_past ? history->samples[0].loss
                                        : problem_known_reference(evidence->problem)->baseline);
    }
    const Outlook changed = outlook_of(evidence->run, &remedy->change,
                                       remedy->kind == REMEDY_CHANGE_AND_RESTART, evidence->job);
    return must_arrive ? changed.arrives : outlook_is_better(&changed, &unchanged);
}

// The changes that the diagnosis suggests, and then the optimizers that need no rate.
static GArray *list_remedies(const Evidence *evidence, const Finding *finding, bool must_arrive) {
    GArray *remedies = g_array_new(FALSE, FALSE, sizeof(Remedy));
    const RemedyKind kind = finding->again ? REMEDY_CHANGE_AND_RESTART : REMEDY_CHANGE;
    for (guint i = 0; i < finding->changes->len; i++) {
        g_array_append_val(remedies,
                           ((Remedy){kind, g_array_index(finding->changes, SettingChange, i)}));
    }
    for (int again = finding->again; again <= (finding->again || must_arrive); again++) {
        for (size_t i = 0; optimizers[i].name && !evidence->outlook.arrives; i++) {
            if (optimizers[i].step_kind == STEP_SEARCHED) {
                const Remedy remedy = {again ? REMEDY_CHANGE_AND_RESTART : REMEDY_CHANGE,
                                       SETTING_CHANGE(TO_WORD(SETTING_OPTIMIZER, i))};
                g_array_append_val(remedies, remedy);
            }
        }
    }
    return remedies;
}

// The first that a twin of the run gains by; where twins cost too much, the first of all.
static Remedy choose_remedy(const Evidence *evidence, const Finding *finding) {
    const Problem *problem = evidence->problem;
    if (finding->remedy.kind != REMEDY_NONE || evidence->status.state == RUN_CONVERGED) {
        return finding->remedy;
    }
    const bool can_try = outlook_horizon(evidence->run) > 0 && !isnan(evidence->status.best);
    const bool can_go_astray =
        !problem->convex && problem_optimum(problem) && !run_is_online(evidence->run);
    // Where the automatic rate has failed among several minima, gaining some ground proves nothing.
    const bool must_arrive = can_go_astray && can_try &&
                             run_state_is_bad_end(evidence->status.state) &&
                             isnan(settings_number(evidence->settings, SETTING_LR));
    g_autoptr(GArray) remedies = list_remedies(evidence, finding, must_arrive);
    for (guint i = 0; can_try && i < remedies->len; i++) {
        if (is_worth_it(evidence, &g_array_index(remedies, Remedy, i), must_arrive)) {
            return g_array_index(remedies, Remedy, i);
        }
    }
    if (!must_arrive && finding->changes->len > 0 && (finding->again || !can_try)) {
        return g_array_index(remedies, Remedy, 0);
    }
    const bool moves =
        must_arrive ? evidence->outlook.arrives : isfinite(evidence->outlook.steps_to_go);
    return (Remedy){.kind = moves ? REMEDY_GO_ON : can_go_astray ? REMEDY_BEST_START : REMEDY_NONE};
}

char *remedy_command(const Remedy *remedy) {
    static const char *const commands[] = {[REMEDY_GO_ON] = "run",
                                           [REMEDY_USUAL_START] = "start auto",
                                           [REMEDY_BEST_START] = "start best"};
    if (remedy->change.count == 0) {
        return g_strdup(commands[remedy->kind]);
    }
    g_autofree char *words = setting_change_text(&remedy->change);
    const bool switches = remedy->change.assignments[0].key == SETTING_OPTIMIZER;
    return g_strconcat(remedy->kind == REMEDY_CHANGE_AND_RESTART ? "reset; " : "",
                       switches ? "optimizer " : "set ", switches ? strchr(words, '=') + 1 : words,
                       NULL);
}

static void say_steps_to_go(const Evidence *evidence, double steps, GString *explanation) {
    if (steps > 0 && steps < 1e15) {
        const bool counted = evidence->outlook.arrives;
        const double shown = counted ? steps : number_rounded(steps / 1e15, 2) * 1e15;
        g_string_append_printf(explanation, " %s%s steps to go.", counted ? "" : "At this pace, ",
                               number_count((uint64_t)llround(shown)).text);
    }
}

static Advice diagnose(Run *run, bool in_full, const Job *job) {
    const Evidence evidence = gather(run, job);
    g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(SettingChange));
    Finding finding = {.explanation = g_string_new(NULL), .changes = changes};
    const Diagnosis *diagnosis = diagnoses;
    while (!diagnosis->examine(&evidence, &finding)) {
        diagnosis++;
    }
    // Only in one smooth bowl does a pace hold.
    const bool is_known =
        evidence.outlook.arrives || (evidence.problem->convex && evidence.problem->smooth);
    const double steps = is_known ? evidence.outlook.steps_to_go : NAN;
    if (in_full) {
        say_steps_to_go(&evidence, steps, finding.explanation);
    }
    const double condition = evidence.curvature.steepest / evidence.curvature.flattest;
    const Remedy remedy = in_full ? choose_remedy(&evidence, &finding) : (Remedy){0};
    return (Advice){diagnosis->name,
                    g_string_free(finding.explanation, FALSE),
                    remedy,
                    evidence.limit,
                    condition > 0 ? condition : NAN,
                    evidence.status.state == RUN_CONVERGED ? 0 : steps};
}

Advice advice_for(Run *run, const Job *job) {
    return diagnose(run, true, job);
}

Advice advice_diagnosis(Run *run, const Job *job) {
    return diagnose(run, false, job);
}

void advice_clear(Advice *advice) {
    g_free(advice->explanation);
}
