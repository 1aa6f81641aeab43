// The code of each loss in loss_list.h, for kernels.
#pragma once

#include "base/lanes.h"
#include "problem/loss/loss_list.h"

#include "problem/loss/named/huber.h"
#include "problem/loss/named/logistic.h"
#include "problem/loss/named/mae.h"
#include "problem/loss/named/mse.h"
#include "problem/loss/named/quantile.h"
#include "problem/loss/named/squared.h"

typedef struct {
    real cost, slope;
} RowScore;

KERNEL RowScore score_named(LossCode loss, real h, real y, double option) {
    switch (loss) {
#define NAMED_SCORE(name, ...)                                                                     \
    case LOSS_##name:                                                                              \
        return (RowScore){name##_cost(h, y, real_of(option)), name##_slope(h, y, real_of(option))};
        EACH_LOSS(NAMED_SCORE)
    case LOSS_TYPED:
        break;
    }
    return (RowScore){0};
}
