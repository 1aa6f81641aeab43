// The optimizers. For one with an update rule, a row gives the name; RULE, for RULE_step; PROBE,
// for PROBE_probe, where the gradient is taken; whether it corrects bias; and its Optimizer's
// fields.
//
// In `equations`, {x} is a number before the step and {x'} the same after it.
#pragma once

// clang-format off
#define GD_FIELDS \
    .equations = "θ −= {a}·{g}", .published = "none", .settings = "", \
    .stability = plain_stability, .usual_rate = 1, .cost = {1, 0, 0}
#define ADAM_M "m = {β₁}·{m} + (1−{β₁})·{g}\n"
#define ADAM_V "v = {β₂}·{v} + (1−{β₂})·{g}²\n"
#define ADAM_FIELDS \
    .settings = "beta1 beta2 eps", .step_kind = STEP_NORMALISED, .usual_rate = 0.1
#define ADAM_DEFAULTS "lr 0.001, beta1 0.9, beta2 0.999, eps 1e-8"

#define EACH_OPTIMIZER(ROW) \
    ROW(gd, gd, theta, false, GD_FIELDS, .classic = true, \
        .summary = "gradient descent on all the rows") \
    ROW(sgd, gd, theta, false, GD_FIELDS, .usual_batch = BATCH_ONE_ROW, .classic = true, \
        .summary = "gradient descent on one row at a time") \
    ROW(minibatch, gd, theta, false, GD_FIELDS, .usual_batch = BATCH_RANDOM_SIZE, \
        .summary = "gradient descent on batches of a random size") \
    ROW(momentum, momentum, theta, false, \
        .summary = "a heavy ball, which gathers speed along a ravine", \
        .equations = "v = {γ}·{v} + {a}·{g}\nθ −= {v'}", \
        .published = "momentum 0.9", .settings = "momentum", .memory = {"v"}, \
        .stability = heavy_ball_stability, .usual_rate = 1, .cost = {2, 0, 0}, .classic = true) \
    ROW(nesterov, momentum, nesterov, false, \
        .summary = "momentum with the gradient g taken ahead, at θ − γv", \
        .equations = "v = {γ}·{v} + {a}·{g}\nθ −= {v'}", \
        .published = "momentum 0.9", .settings = "momentum", .memory = {"v"}, \
        .stability = look_ahead_stability, .usual_rate = 1, .cost = {3, 0, 0}, .classic = true) \
    ROW(asgd, asgd, asgd, false, \
        .summary = "sgd on a hidden iterate θ + d, of whose last n values θ is the mean", \
        .equations = "θ += ({d} − {a}·{g}) / {n}\nd = ({d} − {a}·{g})·(1 − 1/{n})", \
        .published = "none", .settings = "average_from", .memory = {"d"}, \
        .stability = plain_stability, .usual_batch = BATCH_ONE_ROW, .usual_rate = 0.15, \
        .cost = {1, 1, 0}) \
    ROW(adagrad, adagrad, theta, false, \
        .summary = "a rate for each parameter, which shrinks as its gradients add up", \
        .equations = "s = {s} + {g}²\nθ −= {a}·{g} / (√{s'} + {ε})", \
        .published = "lr 0.01, eps 1e-8", .settings = "eps", .memory = {"s"}, \
        .step_kind = STEP_NORMALISED, .usual_rate = 0.6, .cost = {2, 1, 1}, .classic = true) \
    ROW(rmsprop, rmsprop, theta, false, \
        .summary = "divides each gradient by its recent size", \
        .equations = "s = {ρ}·{s} + (1−{ρ})·{g}²\nθ −= {a}·{g} / √({s'} + {ε})", \
        .published = "lr 0.001, rho 0.9, eps 1e-8", .settings = "rho eps", .memory = {"s"}, \
        .step_kind = STEP_NORMALISED, .usual_rate = 0.03, .cost = {4, 1, 1}, .classic = true) \
    ROW(adam, adam, theta, true, ADAM_FIELDS, .classic = true, \
        .summary = "rmsprop with momentum, both corrected for starting at zero", \
        .equations = ADAM_M ADAM_V "θ −= {a}·{m'}/(1−{∏β₁}) / (√({v'}/(1−{∏β₂})) + {ε})", \
        .published = ADAM_DEFAULTS, .memory = {"m", "v"}, .cost = {8, 1, 1}) \
    ROW(adamw, adamw, theta, true, \
        .summary = "adam with weight decay λ, which shrinks θ apart from the loss", \
        .equations = ADAM_M ADAM_V \
            "θ −= {a}·({λ}·{θ} + {m'}/(1−{∏β₁}) / (√({v'}/(1−{∏β₂})) + {ε}))", \
        .published = ADAM_DEFAULTS ", weight_decay 0.01", \
        .settings = "beta1 beta2 eps weight_decay", .memory = {"m", "v"}, \
        .step_kind = STEP_NORMALISED, .usual_rate = 0.1, .cost = {9, 1, 1}) \
    ROW(amsgrad, amsgrad, theta, true, ADAM_FIELDS, \
        .summary = "adam whose steps never grow back", \
        .equations = ADAM_M ADAM_V "u = max({u}, {v'})\n" \
            "θ −= {a}·{m'}/(1−{∏β₁}) / (√({u'}/(1−{∏β₂})) + {ε})", \
        .published = ADAM_DEFAULTS, .memory = {"m", "v", "u"}, .cost = {8, 1, 1}) \
    ROW(nadam, nadam, theta, true, ADAM_FIELDS, \
        .summary = "adam with Nesterov's momentum", \
        .equations = ADAM_M ADAM_V "θ −= {a}·({β₁}·{m'}/(1−{β₁}·{∏β₁}) + (1−{β₁})·{g}/(1−{∏β₁}))" \
            " / (√({v'}/(1−{∏β₂})) + {ε})", \
        .published = "lr 0.002, beta1 0.9, beta2 0.999, eps 1e-8", .memory = {"m", "v"}, \
        .cost = {11, 1, 1}) \
    ROW(adamax, adamax, theta, true, ADAM_FIELDS, \
        .summary = "adam with a fading maximum in place of the root", \
        .equations = ADAM_M "u = max({β₂}·{u}, |{g}| + {ε})\nθ −= {a}·{m'}/(1−{∏β₁}) / {u'}", \
        .published = "lr 0.002, beta1 0.9, beta2 0.999", .memory = {"m", "u"}, \
        .cost = {4, 1, 0}) \
    ROW(adadelta, adadelta, theta, false, \
        .summary = "sets its rate from the size of its recent steps", \
        .equations = "s = {ρ}·{s} + (1−{ρ})·{g}²\nθ −= {a}·{g}·√(({u} + {ε})/({s'} + {ε}))\n" \
            "u = {ρ}·{u} + (1−{ρ})·{g}²·({u} + {ε})/({s'} + {ε})", \
        .published = "lr 1, rho 0.95, eps 1e-6", .settings = "rho eps", .memory = {"s", "u"}, \
        .step_kind = STEP_MIXED, .usual_rate = 100, .cost = {8, 1, 1}) \
    ROW(radam, radam, theta, true, \
        .summary = "adam eased in by a factor r, after a few steps of momentum alone", \
        .equations = ADAM_M ADAM_V "θ −= {a}·r·{m'}/(1−{∏β₁}) / (√({v'}/(1−{∏β₂})) + {ε})", \
        .published = ADAM_DEFAULTS, .settings = "beta1 beta2 eps", .memory = {"m", "v"}, \
        .step_kind = STEP_MIXED, .usual_rate = 0.3, .cost = {9, 1, 1}) \
    ROW(adabelief, adabelief, theta, true, ADAM_FIELDS, \
        .summary = "adam that takes long steps while the gradient is as expected", \
        .equations = ADAM_M "s = {β₂}·{s} + (1−{β₂})·({g} − {m'})² + {ε}\n" \
            "θ −= {a}·{m'}/(1−{∏β₁}) / (√({s'}/(1−{∏β₂})) + {ε})", \
        .published = ADAM_DEFAULTS, .memory = {"m", "s"}, .cost = {8, 1, 1}) \
    ROW(lion, lion, theta, false, \
        .summary = "moves by the rate itself, using only the sign of its momentum", \
        .equations = "θ −= {a}·sign({β₁}·{m} + (1−{β₁})·{g})\nm = {β₂}·{m} + (1−{β₂})·{g}", \
        .published = "lr 0.0001, beta1 0.9, beta2 0.99", .settings = "beta1 beta2", \
        .memory = {"m"}, .step_kind = STEP_NORMALISED, .usual_rate = 0.02, .cost = {4, 0, 0})

// Those that move the whole vector at once. Each is a file in methods/ that defines NAME_method.
#define EACH_METHOD(ROW) \
    ROW(auto, .summary = "needs no rate: L-BFGS in whitened coordinates, with a line search", \
        .equations = "θ −= t·H·g, with H learnt from past gradients and t found by search", \
        .published = "none", .settings = "", .step_kind = STEP_SEARCHED, .doubles_batch = true, \
        .numbers_kept = 44, .cost = {80, 1, 0}) \
    ROW(newton, .summary = "needs no rate: damped Newton steps, with a matrix of curvatures besides", \
        .equations = "θ −= {t}·({g} − {c}) / ({H} + {λ}·{D})", \
        .symbols = "g gradient, c what the other steps remove of it\n" \
            "H curvature, λ·D damping, t share of the step taken", \
        .published = "none", .settings = "damping", .step_kind = STEP_SEARCHED, \
        .doubles_batch = true, .numbers_kept = 6, .keeps_matrix = true, .cost = {8, 2, 0})
// clang-format on

#define OPTIMIZER_CODE(name, ...) OPTIMIZER_##name,
typedef enum { EACH_OPTIMIZER(OPTIMIZER_CODE) EACH_METHOD(OPTIMIZER_CODE) } OptimizerCode;
