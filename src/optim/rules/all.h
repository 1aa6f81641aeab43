// The code of each optimizer in optimizer_list.h, for kernels. A file may use those in the blocks
// above it.
#pragma once

#include "base/lanes.h"

#include "optim/rules/factors.h"
#include "optim/rules/schedules.h"

#include "optim/rules/adam.h"
#include "optim/rules/momentum.h"

#include "optim/rules/adabelief.h"
#include "optim/rules/adadelta.h"
#include "optim/rules/adagrad.h"
#include "optim/rules/adamax.h"
#include "optim/rules/adamw.h"
#include "optim/rules/amsgrad.h"
#include "optim/rules/asgd.h"
#include "optim/rules/gd.h"
#include "optim/rules/lion.h"
#include "optim/rules/nadam.h"
#include "optim/rules/nesterov.h"
#include "optim/rules/radam.h"
#include "optim/rules/rmsprop.h"
