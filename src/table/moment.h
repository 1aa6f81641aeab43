// Dates and times of day, as in 2024-03-01T14:02:00Z, 1.3.2024, Mar 1, 2024 or 2:02 PM.
#pragma once

#include "table/field.h"

enum { SECONDS_A_DAY = 86400 };

// The orders in which a date such as 01/03/24 can be meant, as bits.
enum { DAY_FIRST = 1, MONTH_FIRST = 2, YEAR_FIRST = 4, ANY_ORDER = 7 };

typedef struct {
    bool has_date, has_clock;
    bool needs_order; // its date is all numbers, in an order that no convention fixes
    unsigned orders;  // those of the given ones in which it is a real date
    double seconds;   // by the first of them; from 1970 in UTC, or without a date from midnight
} Moment;

// Reads the moment that `text` begins with and returns its end, or NULL if there is none.
const char *moment_scan(Span text, unsigned orders, Moment *moment);
