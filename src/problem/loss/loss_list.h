// The named losses. Each row is a file in named/ and the fields of its LossKind.
#pragma once

// clang-format off
#define EACH_LOSS(LOSS) \
    LOSS(squared, "½r²", "least squares", NULL, true, 2, {.adds = 2}) \
    LOSS(mse, "r²", "mean squared error: twice `squared`", NULL, true, 2, {.adds = 3}) \
    LOSS(mae, "|r|", "mean absolute error: fits the median, so outliers pull less", NULL, false, 1, \
         {.adds = 4}) \
    LOSS(huber, "½r² up to |r| = δ, δ(|r| − ½δ) beyond", \
         "squared near the fit and absolute for outliers", "delta", true, 2, {.adds = 4}) \
    LOSS(quantile, "max(−τr, (1−τ)r)", "fits the quantile τ", "tau", false, 1, {.adds = 4}) \
    LOSS(logistic, "log(1 + e^h) − yh", "two classes; h is the log of the odds", NULL, true, 0, \
         {.adds = 3, .divides = 1, .functions = 1})
// clang-format on

#define LOSS_CODE(name, ...) LOSS_##name,
typedef enum { EACH_LOSS(LOSS_CODE) LOSS_TYPED } LossCode;
