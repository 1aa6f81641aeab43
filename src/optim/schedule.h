// How the rate changes as a run goes on.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Each has NAME_schedule in rules/schedules.h. Under `plateau` the run itself lowers the base.
#define EACH_SCHEDULE(ROW) ROW(inverse) ROW(exp) ROW(sqrt) ROW(step) ROW(cosine)
#define SCHEDULE_CODE(name) SCHEDULE_##name,
typedef enum { EACH_SCHEDULE(SCHEDULE_CODE) SCHEDULE_plateau } ScheduleCode;

typedef struct {
    ScheduleCode code;
    double base, decay, length;
    double warmup; // steps, during which its time stands still
    bool per_epoch;
    uint64_t origin_step, origin_rows; // where its time is 0
    uint64_t warmup_origin;
} Schedule;

static inline bool schedule_decays(const Schedule *schedule) {
    return schedule->code == SCHEDULE_cosine ||
           (schedule->code != SCHEDULE_plateau && schedule->decay > 0);
}

// Where a run stands in time.
typedef struct {
    uint64_t step, rows_seen, rows;
} Clock;

// The step from which there is no warm-up.
static inline uint64_t schedule_warm_step(const Schedule *schedule) {
    return schedule->warmup_origin + (uint64_t)schedule->warmup;
}
