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
    if (state == RUN_STALLED) {
        evidence.outlook.arrives = false;
        evidence.outlook.steps_to_go = NAN;
    }
    return evidence;
}

// The first change that a twin of the run gains by; where twins cost too much, the first of all.
static const SettingChange *choose_change(const Evidence *evidence, const Finding *finding) {
    GArray *changes = finding->changes;
    if (outlook_horizon(evidence->run) == 0 || run_is_online(evidence->run) ||
        isnan(problem_best(evidence->problem))) {
        return changes->len > 0 ? &g_array_index(changes, SettingChange, 0) : NULL;
    }
    if (!evidence->outlook.arrives) {
        g_array_append_val(changes, SETTING_CHANGE(TO_WORD(SETTING_OPTIMIZER, OPTIMIZER_auto)));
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
    for (guint i = 0; i < changes->len; i++) {
        const SettingChange *change = &g_array_index(changes, SettingChange, i);
        const Outlook changed = outlook_of(evidence->run, change, finding->again, evidence->job);
        if (outlook_is_better(&changed, &unchanged)) {
            return change;
        }
    }
    return finding->again && changes->len > 0 ? &g_array_index(changes, SettingChange, 0) : NULL;
}

static Remedy choose_remedy(const Evidence *evidence, const Finding *finding) {
    if (finding->remedy.kind != REMEDY_NONE || evidence->status.state == RUN_CONVERGED) {
        return finding->remedy;
    }
    const SettingChange *change = choose_change(evidence, finding);
    if (change) {
        return (Remedy){finding->again ? REMEDY_CHANGE_AND_RESTART : REMEDY_CHANGE, *change};
    }
    const bool moves = isfinite(evidence->outlook.steps_to_go);
    const bool is_stuck = !evidence->problem->convex && problem_optimum(evidence->problem) &&
                          !moves && !run_is_online(evidence->run);
    return (Remedy){.kind = is_stuck ? REMEDY_BEST_START : moves ? REMEDY_GO_ON : REMEDY_NONE};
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
    const double steps = problem_optimum(evidence.problem) ? evidence.outlook.steps_to_go : NAN;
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
