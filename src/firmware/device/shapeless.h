// SPDX-License-Identifier: 0BSD
// This model is no shape.
#pragma once

#define shape_values(s, b, values) ((void)0)
#define judge_shape(s, verdict, rows, count, sums, known) ((void)(sums), (void)(known), verdict)
