// The code of each loss in loss_list.h. Define `real` first.
#pragma once

#include "problem/loss/loss_list.h"

#include "problem/loss/named/huber.h"
#include "problem/loss/named/logistic.h"
#include "problem/loss/named/mae.h"
#include "problem/loss/named/mse.h"
#include "problem/loss/named/quantile.h"
#include "problem/loss/named/squared.h"
