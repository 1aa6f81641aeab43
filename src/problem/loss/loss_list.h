// The named losses. Each row is a file in named/ and the fields of its LossKind.
#pragma once

// clang-format off
#define EACH_LOSS(LOSS) \
    LOSS(squared, "½r²", "least squares", \
         .shape = {SMOOTH_AND_CHEAP, .square = 0.5}, .slope_arithmetic = {.adds = 2}) \
    LOSS(mse, "r²", "mean squared error: twice `squared`", \
         .shape = {SMOOTH_AND_CHEAP, .square = 1}, .slope_arithmetic = {.adds = 3}) \
    LOSS(mae, "|r|", "mean absolute error: fits the median, so outliers pull less", \
         .shape = {.degree = 1, .work = 4}, .slope_arithmetic = {.adds = 4}) \
    LOSS(huber, "½r² up to |r| = δ, δ(|r| − ½δ) beyond", \
         "squared near the fit and absolute for outliers", .option = "delta", \
         .shape = {SMOOTH_AND_CHEAP}, .slope_arithmetic = {.adds = 4}) \
    LOSS(quantile, "max(−τr, (1−τ)r)", "fits the quantile τ", \
         .option = "tau", .option_is_share = true, \
         .shape = {.degree = 1, .work = 4}, .slope_arithmetic = {.adds = 4}) \
    LOSS(logistic, "log(1 + e^h) − yh", "two classes; h is the log of the odds", \
         .two_classes = true, .shape = {.smooth = true, .work = 30}, \
         .slope_arithmetic = {.adds = 3, .divides = 1, .functions = 1})
#define SMOOTH_AND_CHEAP .degree = 2, .smooth = true, .work = 4
// clang-format on

#define LOSS_CODE(name, ...) LOSS_##name,
typedef enum { EACH_LOSS(LOSS_CODE) LOSS_TYPED } LossCode;
