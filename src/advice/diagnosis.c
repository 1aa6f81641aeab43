#include "advice/diagnosis.h"

#include "advice/level_ground.h"
#include "problem/evaluate/evaluate.h"
#include "run/online.h"

#include <math.h>

// Past this condition number, better coordinates help more than any rate.
static const double BADLY_CONDITIONED = 300;

static double condition_of(const Evidence *evidence) {
    return evidence->curvature.steepest / evidence->curvature.flattest;
}

static bool is_unscaled(const Evidence *evidence) {
    return evidence->problem->task.design && !scale_is_measured(evidence->problem->options.scale);
}

static void say_condition(const Evidence *evidence, Finding *finding) {
    const double condition = condition_of(evidence);
    if (condition > 3 && isfinite(condition)) {
        say(finding, " The ravine is %s times steeper across than along%s.", BRIEF(condition),
            condition > BADLY_CONDITIONED && is_unscaled(evidence) ? ", as the terms are unscaled"
                                                                   : "");
    }
}

static void suggest_better_coordinates(const Evidence *evidence, Finding *finding) {
    if (!evidence->problem->task.design || !(condition_of(evidence) > BADLY_CONDITIONED)) {
        return;
    }
    if (is_unscaled(evidence)) {
        suggest(finding, TO_WORD(SETTING_SCALE, SCALE_STANDARD), TO_AUTO_RATE);
    }
    if (evidence->problem->options.scale != SCALE_WHITEN) {
        suggest(finding, TO_WORD(SETTING_SCALE, SCALE_WHITEN), TO_AUTO_RATE);
    }
}

static void suggest_momentum(const Evidence *evidence, Finding *finding) {
    if (settings_optimizer(evidence->settings)->step_kind == STEP_GRADIENT && evidence->plan.full) {
        suggest(finding, TO_WORD(SETTING_OPTIMIZER, OPTIMIZER_momentum), TO_AUTO_RATE);
    } else if (optimizer_reads(settings_optimizer(evidence->settings), "momentum") &&
               evidence->plan.full) {
        // The momentum that just damps the flattest direction.
        const double rate = evidence->good_rate;
        const double damped = pow(1 - fmin(1, sqrt(rate * evidence->curvature.flattest)), 2);
        const double momentum = number_rounded(fmin(fmax(damped, 0.1), 0.99), 2);
        suggest(finding, TO_NUMBER(SETTING_MOMENTUM, momentum), TO_RATE(rate));
    }
}

static bool overflows(const Evidence *evidence, Finding *finding) {
    const Precision *precision = evidence->plan.precision;
    if (!precision || evidence->status.overflows == 0 || evidence->status.rate > evidence->limit ||
        evidence->status.state == RUN_CONVERGED) {
        return false;
    }
    say(finding, "Out of range: %s values went past %s, the largest that %s holds, and %s.",
        number_count(evidence->status.overflows).text, BRIEF(precision->largest), precision->name,
        precision->digits ? "became infinite" : "were cut off there");
    finding->again = true;
    if (is_unscaled(evidence)) {
        suggest(finding, TO_WORD(SETTING_SCALE, SCALE_STANDARD), TO_AUTO_RATE);
    }
    suggest(finding, TO_RATE(evidence->good_rate));
    suggest(finding, TO_WORD(SETTING_PRECISION, PRECISION_F32));
    return true;
}

static bool diverges(const Evidence *evidence, Finding *finding) {
    const RunStatus *status = &evidence->status;
    const bool has_diverged = status->state == RUN_DIVERGED;
    const bool will = evidence->outlook.diverges ||
                      (evidence->problem->quadratic && status->rate > status->stable_rate &&
                       !(evidence->outlook.excess < status->excess) && !evidence->outlook.arrives);
    if (!has_diverged && (!will || status->state == RUN_CONVERGED)) {
        return false;
    }
    if (has_diverged && status->step == 0) {
        say(finding, "The loss is not finite at this start, so no step can be taken.");
        finding->remedy.kind = REMEDY_USUAL_START;
        return true;
    }
    // A decaying rate did its harm while it was highest.
    const double rate = run_change_at(evidence->run, run_change_count(evidence->run) - 1)->rate;
    say(finding, "%s: ", has_diverged ? "Diverged" : "Diverging");
    if (rate > evidence->limit) {
        say(finding,
            "lr %s is %s times the stable limit of %s, so each step overshoots by more than the last.",
            BRIEF(rate), BRIEF(rate / evidence->limit), BRIEF(evidence->limit));
    } else if (!evidence->plan.full && isfinite(evidence->limit)) {
        say(finding,
            "lr %s is under the stable limit of %s for all the rows, but a batch of %zu can be far steeper.",
            BRIEF(rate), BRIEF(evidence->limit), evidence->plan.batch_low);
    } else if (isnan(status->best) && !run_is_online(evidence->run)) {
        say(finding, "%s.", problem_known_reference(evidence->problem)->reason);
        return true;
    } else {
        say(finding, "its steps took it to where the loss is far steeper, or has no value.");
    }
    say_condition(evidence, finding);
    finding->again = has_diverged;
    suggest_better_coordinates(evidence, finding);
    suggest(finding, TO_RATE(fmin(evidence->good_rate, rate / 2)));
    suggest(finding, TO_RATE(fmin(evidence->good_rate, rate) / 10));
    return true;
}

static bool streams(const Evidence *evidence, Finding *finding) {
    if (!run_is_online(evidence->run)) {
        return false;
    }
    say(finding,
        "A stream has no optimum to compare with. Its recent rows cost %s, and the best fit to its first rows cost %s; a wide gap means that the rate is too high or too low, or that the source has changed.",
        BRIEF(evidence->status.loss), BRIEF(problem_best(evidence->problem)));
    return true;
}

static bool runs_away(const Evidence *evidence, Finding *finding) {
    const RunStatus *status = &evidence->status;
    if (isnan(status->best) || !isnan(status->excess)) {
        return false;
    }
    say(finding,
        "Running away: the loss of %s is under the best, %s, only because the coefficients are on their way to zero or infinity, where the fit means nothing. The start led here.",
        BRIEF(status->loss), BRIEF(status->best));
    finding->remedy.kind = REMEDY_BEST_START;
    return true;
}

static bool has_no_optimum(const Evidence *evidence, Finding *finding) {
    if (!isnan(evidence->status.best)) {
        return false;
    }
    say(finding, "No rate will finish this: %s.",
        problem_known_reference(evidence->problem)->reason);
    if (evidence->problem->options.l2 == 0 && problem_is_linear(evidence->problem) &&
        evidence->problem->loss_shape.degree == 0) {
        finding->remedy = (Remedy){REMEDY_CHANGE, SETTING_CHANGE(TO_NUMBER(SETTING_L2, 0.01))};
    }
    return true;
}

// The first l2, from the weakest up, whose optimum does best on the rows held out; or 0.
static double best_penalty(const Evidence *evidence) {
    static const double penalties[] = {0.001, 0.01, 0.1, 1, 10};
    double best = 0;
    double lowest = 0.95 * evidence->status.holdout_loss;
    for (size_t i = 0; i < G_N_ELEMENTS(penalties); i++) {
        ProblemOptions options = evidence->problem->options;
        options.l2 = penalties[i];
        g_autoptr(Problem) problem =
            problem_new(&evidence->problem->task, &options, evidence->job, NULL);
        if (problem && problem_reference(problem, evidence->job)->theta) {
            g_autoptr(Evaluator) evaluator = evaluator_new(problem);
            const double loss = evaluate_holdout(evaluator, problem_optimum(problem));
            best = loss < lowest ? penalties[i] : best;
            lowest = fmin(loss, lowest);
        }
    }
    return best;
}

static bool overfits(const Evidence *evidence, Finding *finding) {
    const Problem *problem = evidence->problem;
    const RunStatus *status = &evidence->status;
    const double held = status->holdout_loss / problem_row_weight(problem, problem->holdout_rows);
    const double trained = status->loss / problem_row_weight(problem, problem->rows);
    const bool is_wide_gap = held > 1.5 * trained && !(status->excess > 1 && held < 10 * trained);
    const double penalty = is_wide_gap ? best_penalty(evidence) : 0;
    if (penalty == 0) {
        return false;
    }
    finding->remedy = (Remedy){REMEDY_CHANGE, SETTING_CHANGE(TO_NUMBER(SETTING_L2, penalty))};
    say(finding,
        "Overfitting: a row held out costs %s and a training row %s, so the fit has learnt noise.",
        BRIEF(held), BRIEF(trained));
    return true;
}

static bool is_done(const Evidence *evidence, Finding *finding) {
    const RunStatus *status = &evidence->status;
    if (status->state != RUN_CONVERGED) {
        return false;
    }
    say(finding, "Done: the excess is %s, within the tolerance of %s.", BRIEF(status->excess),
        BRIEF(status->tolerance));
    say_condition(evidence, finding);
    return true;
}

static bool lacks_bits(const Evidence *evidence, Finding *finding) {
    const Precision *precision = evidence->plan.precision;
    if (!precision || evidence->status.vanished_updates == 0 || evidence->outlook.arrives) {
        return false;
    }
    const SettingChange wider = SETTING_CHANGE(
        TO_WORD(SETTING_PRECISION, precision->digits > 11 ? PRECISION_F64 : PRECISION_F32));
    const Outlook with_more = outlook_of(evidence->run, &wider, false, evidence->job);
    if (!outlook_is_better(&with_more, &evidence->outlook) && !isnan(with_more.excess)) {
        return false;
    }
    say(finding,
        "Short of bits: %s updates were too small for %s to hold, and vanished in rounding. The excess stays at %s.",
        number_count(evidence->status.vanished_updates).text, precision->name,
        BRIEF(evidence->status.excess));
    suggest(finding, TO_RATE(evidence->good_rate));
    g_array_append_val(finding->changes, wider);
    return true;
}

static bool decayed_too_soon(const Evidence *evidence, Finding *finding) {
    const Schedule schedule = plan_schedule(evidence->settings, 1);
    const double rate = evidence->status.rate;
    const double first = run_change_at(evidence->run, run_change_count(evidence->run) - 1)->rate;
    if ((!schedule_decays(&schedule) && schedule.code != SCHEDULE_plateau) ||
        !(rate < 0.3 * first) || rate > 0.3 * evidence->good_rate || evidence->outlook.arrives ||
        evidence->outlook.noise > 0.5) {
        return false;
    }
    say(finding,
        "Decayed too soon: the rate has fallen from %s to %s while the excess is still %s.",
        BRIEF(first), BRIEF(rate), BRIEF(evidence->status.excess));
    if (schedule.code != SCHEDULE_cosine && schedule.code != SCHEDULE_plateau) {
        const double decay = evidence->plan.full ? 0 : number_rounded(schedule.decay / 100, 3);
        suggest(finding, TO_RATE(fmin(first, evidence->good_rate)),
                TO_NUMBER(SETTING_DECAY, decay));
    }
    suggest(finding, TO_AUTO_RATE, TO_NUMBER(SETTING_DECAY, 0),
            TO_WORD(SETTING_SCHEDULE, SCHEDULE_inverse));
    return true;
}

static bool is_bent_by_clipping(const Evidence *evidence, Finding *finding) {
    if (evidence->plan.full || evidence->plan.clip == 0 || evidence->outlook.arrives ||
        evidence->outlook.noise > 0.5) {
        return false;
    }
    const SettingChange no_clip = SETTING_CHANGE(TO_NUMBER(SETTING_CLIP, 0), TO_AUTO_RATE);
    const Outlook unclipped = outlook_of(evidence->run, &no_clip, false, evidence->job);
    if (!outlook_is_better(&unclipped, &evidence->outlook)) {
        return false;
    }
    say(finding,
        "Clipped: each batch's gradient is cut to %s, so rows that are far off count for too little, and the excess stays at %s.",
        BRIEF(evidence->plan.clip), BRIEF(evidence->status.excess));
    g_array_append_val(finding->changes, no_clip);
    return true;
}

static bool is_at_noise_floor(const Evidence *evidence, Finding *finding) {
    const RunStatus *status = &evidence->status;
    if (evidence->plan.full || !(evidence->outlook.noise > 0.5) ||
        status->excess > 30 * evidence->outlook.excess) {
        return false;
    }
    const Schedule schedule = plan_schedule(evidence->settings, 1);
    say(finding,
        "At the noise floor: batches of %zu disagree, so at lr %s the excess hovers near %s, and %s.",
        (status->batch_low + status->batch_high) / 2, BRIEF(status->rate),
        BRIEF(evidence->outlook.excess),
        schedule_decays(&schedule) ? "falls only as the rate does"
                                   : "more steps will not lower it");
    suggest(finding, TO_RATE(status->rate / 5));
    suggest(finding, TO_WORD(SETTING_BATCH, BATCH_WORD_FULL), TO_AUTO_RATE);
    return true;
}

static bool bounces(const Evidence *evidence, Finding *finding) {
    const double rate = evidence->status.rate, share = rate / evidence->limit;
    const bool for_good = evidence->outlook.noise > 0.5;
    // Bouncing that soon dies away is not what holds up a very long run.
    const bool matters = evidence->outlook.steps_to_go < 1e4 || share > 0.8;
    if (!evidence->plan.full || isnan(rate) ||
        !(for_good || (matters && evidence->outlook.turns > 0.3))) {
        return false;
    }
    say(finding, "Bouncing between the walls: ");
    if (share > 0.5 && share < 1 && evidence->problem->smooth) {
        say(finding, "lr %s is %.0f%% of the stable limit of %s.", BRIEF(rate), floor(100 * share),
            BRIEF(evidence->limit));
    } else if (for_good) {
        say(finding, "steps at lr %s are too long to settle, so the excess hovers near %s.",
            BRIEF(rate), BRIEF(evidence->outlook.excess));
    } else {
        say(finding, "at lr %s it overshoots, and %.0f%% of its steps turn back or go uphill.",
            BRIEF(rate), 100 * evidence->outlook.turns);
    }
    say_condition(evidence, finding);
    suggest(finding, TO_RATE(for_good ? rate / 5 : fmin(evidence->good_rate, rate / 1.5)));
    suggest_momentum(evidence, finding);

    suggest(finding, TO_RATE(rate / 30));
    suggest_better_coordinates(evidence, finding);
    return true;
}

// Above a best of zero, the loss says more than the excess does.
static void say_how_far(const Evidence *evidence, const char *verdict, Finding *finding) {
    const RunStatus *status = &evidence->status;
    const bool plain = status->best == 0;
    say(finding, "%s: the %s is %s", verdict, plain ? "loss" : "excess",
        BRIEF(plain ? status->loss : status->excess));
}

static bool is_slow(const Evidence *evidence, Finding *finding) {
    const double rate = evidence->status.rate;
    const bool timid = rate < 0.25 * evidence->good_rate;
    if (evidence->outlook.arrives && evidence->outlook.steps_to_go < 300 && !timid) {
        return false;
    }
    say_how_far(evidence, "Too slow", finding);
    if (timid && isfinite(evidence->limit)) {
        say(finding, ", and lr %s is only %s%% of the stable limit of %s.", BRIEF(rate),
            number_brief(100 * rate / evidence->limit, 2).text, BRIEF(evidence->limit));
    } else if (timid) {
        say(finding, ", and lr %s is small for the way that is left.", BRIEF(rate));
    } else {
        say(finding, ".");
    }
    say_condition(evidence, finding);
    if (timid) {
        suggest(finding, TO_RATE(evidence->good_rate));
        suggest(finding, TO_AUTO_RATE);
    }
    suggest_better_coordinates(evidence, finding);
    suggest_momentum(evidence, finding);
    if (evidence->plan.code == OPTIMIZER_asgd) {
        suggest(finding, TO_NUMBER(SETTING_AVERAGE_FROM, (double)evidence->status.step));
    }
    if (!evidence->plan.full) {
        suggest(finding, TO_WORD(SETTING_BATCH, BATCH_WORD_FULL), TO_AUTO_RATE);
    }
    return true;
}

static bool is_on_its_way(const Evidence *evidence, Finding *finding) {
    say_how_far(evidence, "On its way", finding);
    say(finding, ", and nothing needs to change.");
    finding->remedy.kind = REMEDY_GO_ON;
    return true;
}

const Diagnosis diagnoses[] = {
    {"overflow", overflows},
    {"diverging", diverges},
    {"streaming", streams},
    {"running away", runs_away},
    {"no optimum", has_no_optimum},
    {"overfitting", overfits},
    {"done", is_done},
    {"precision", lacks_bits},
    {"decayed too soon", decayed_too_soon},
    {"clipped", is_bent_by_clipping},
    {"noise floor", is_at_noise_floor},
    {"local minimum", is_in_local_minimum},
    {"saddle", is_on_saddle},
    {"plateau", is_on_plateau},
    {"bouncing", bounces},
    {"slow", is_slow},
    {"converging", is_on_its_way},
};
