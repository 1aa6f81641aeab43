// The code of each loss in loss_list.h, for kernels.
#pragma once

#include "base/lanes.h"

#include "problem/losses/huber.h"
#include "problem/losses/logistic.h"
#include "problem/losses/mae.h"
#include "problem/losses/mse.h"
#include "problem/losses/quantile.h"
#include "problem/losses/squared.h"
