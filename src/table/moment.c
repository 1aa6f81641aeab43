// The fields are split here, since strptime on every cell would double the time that a log takes
// to load. The calendar is GLib's, and the names of months are libc's.
#include "table/moment.h"

#include "table/decimal.h"

#include <time.h>

enum { LONGEST_MONTH = 9, DAYS_TO_1970 = 719163, CENTURY_PIVOT = 69, MOST_PLACES = 9 };

typedef struct {
    int value;
    int digits; // 0 for the name of a month
} DatePart;

static char peek(Span text, size_t ahead) {
    return ahead < span_length(text) ? text.begin[ahead] : '\0';
}

static bool take(Span *text, char wanted) {
    const bool is_there = peek(*text, 0) == wanted;
    text->begin += is_there;
    return is_there;
}

static inline bool take_number(Span *text, int least, int most, DatePart *part) {
    const char *at = text->begin;
    unsigned value = 0;
    for (; at < text->end && decimal_is_digit(*at); at++) {
        value = 10 * value + (unsigned)(*at - '0');
    }
    const ptrdiff_t digits = at - text->begin;
    text->begin = at;
    *part = digits <= most ? (DatePart){(int)value, (int)digits} : (DatePart){0};
    return digits >= least && digits <= most;
}

static bool take_part(Span *text, DatePart *part) {
    if (decimal_is_digit(peek(*text, 0))) {
        return take_number(text, 1, 4, part);
    }
    char name[LONGEST_MONTH + 1] = {0};
    size_t length = 0;
    for (; length < LONGEST_MONTH && g_ascii_isalpha(peek(*text, 0)); length++) {
        name[length] = *text->begin++;
    }
    struct tm fields = {0};
    const bool is_month = length >= 3 && decimal_is_digit(peek(*text, 1)) &&
                          strptime(name, "%b", &fields) == name + length;
    *part = (DatePart){.value = fields.tm_mon + 1};
    return is_month;
}

static bool count_days(DatePart year, DatePart month, DatePart day, int *days) {
    // A log has many rows a day, and the calendar is slow.
    static _Thread_local struct { int date, days; } last = {-1, 0};
    if ((year.digits != 2 && year.digits != 4) || month.digits > 2 || day.digits > 2 ||
        day.digits == 0) {
        return false;
    }
    year.value += year.digits != 2 ? 0 : year.value < CENTURY_PIVOT ? 2000 : 1900;
    const int digits = (year.value * 100 + month.value) * 100 + day.value;
    if (digits != last.date) {
        if (!g_date_valid_dmy((GDateDay)day.value, (GDateMonth)month.value,
                              (GDateYear)year.value)) {
            return false;
        }
        GDate date;
        g_date_clear(&date, 1);
        g_date_set_dmy(&date, (GDateDay)day.value, (GDateMonth)month.value, (GDateYear)year.value);
        last.date = digits;
        last.days = (int)g_date_get_julian(&date) - DAYS_TO_1970;
    }
    *days = last.days;
    return true;
}

// The orders that a date's own form allows. Points mean that the day comes first.
static unsigned orders_of_form(const DatePart *parts, char mark) {
    const bool is_named = parts[0].digits == 0 || parts[1].digits == 0;
    const bool is_full = parts[0].digits + parts[1].digits + parts[2].digits >= 6;
    if (!is_named && (mark == ' ' || (mark != '/' && !is_full))) {
        return 0;
    }
    return parts[0].digits == 4      ? YEAR_FIRST
           : parts[0].digits == 0    ? MONTH_FIRST
           : is_named || mark == '.' ? DAY_FIRST
                                     : ANY_ORDER;
}

static bool take_date(Span *text, Moment *moment) {
    static const int places[][3] = {{2, 1, 0}, {2, 0, 1}, {0, 1, 2}}; // of year, month and day
    DatePart parts[3];
    const char mark = take_part(text, &parts[0]) ? peek(*text, 0) : '\0';
    if ((mark != '-' && mark != '/' && mark != '.' && mark != ' ') || !take(text, mark) ||
        !take_part(text, &parts[1])) {
        return false;
    }
    text->begin += mark == ' ' && peek(*text, 0) == ',';
    if (!take(text, mark) || !take_number(text, 1, 4, &parts[2])) {
        return false;
    }
    const unsigned allowed = orders_of_form(parts, mark);
    moment->needs_order = allowed == ANY_ORDER;
    unsigned real = 0;
    for (int i = 2, days = 0; i >= 0; i--) {
        const int *place = places[i];
        if ((moment->needs_order ? moment->orders : allowed) >> i & 1 &&
            count_days(parts[place[0]], parts[place[1]], parts[place[2]], &days)) {
            real |= 1U << i;
            moment->seconds = (double)days * SECONDS_A_DAY;
        }
    }
    moment->orders = moment->needs_order ? real : moment->orders;
    return real != 0;
}

// After a comma or colon only where no further field can be meant, as in 14:02:00,120 INFO.
static double take_fraction(Span *text) {
    static const double tens[MOST_PLACES + 1] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
    Span rest = *text;
    DatePart fraction;
    const bool may_be_field = take(&rest, ',') || take(&rest, ':');
    if (!(may_be_field || take(&rest, '.')) || !take_number(&rest, 1, MOST_PLACES, &fraction) ||
        (may_be_field && !strchr(" ]", peek(rest, 0)))) {
        return 0;
    }
    *text = rest;
    return fraction.value / tens[fraction.digits];
}

static bool take_word(Span *text, const char *word) {
    const size_t space = peek(*text, 0) == ' ', length = space + strlen(word);
    const bool is_there = g_ascii_toupper(peek(*text, space)) == *word &&
                          length <= span_length(*text) && !g_ascii_isalnum(peek(*text, length)) &&
                          g_ascii_strncasecmp(text->begin + space, word, length - space) == 0;
    text->begin += is_there ? length : 0;
    return is_there;
}

// The seconds by which Z, +01:00 or -0500 is ahead of UTC.
static int take_zone(Span *text) {
    Span rest = *text;
    rest.begin += peek(rest, 0) == ' ' && peek(rest, 2) == '0' && decimal_is_digit(peek(rest, 3));
    const int sign = take(&rest, '+') ? 1 : take(&rest, '-') ? -1 : 0;
    DatePart hours, minutes = {0};
    if (take_word(text, "Z") || take_word(text, "UTC") || !sign ||
        !take_number(&rest, 2, 4, &hours) ||
        (take(&rest, ':') && !take_number(&rest, 2, 2, &minutes))) {
        return 0;
    }
    *text = rest;
    const int both = hours.digits == 4 ? hours.value : 100 * hours.value + minutes.value;
    return sign * 60 * (both / 100 * 60 + both % 100);
}

// The hours may pass 23, as they do in a duration.
static bool take_clock(Span *text, Moment *moment) {
    DatePart hour, minute, second = {0};
    if (!take_number(text, 1, 3, &hour) || !take(text, ':') || !take_number(text, 2, 2, &minute)) {
        return false;
    }
    const bool has_seconds = peek(*text, 0) == ':' && decimal_is_digit(peek(*text, 1));
    if (has_seconds && !(take(text, ':') && take_number(text, 2, 2, &second))) {
        return false;
    }
    const double fraction = has_seconds ? take_fraction(text) : 0;
    int ahead = 0;
    if (span_length(*text) > 0) {
        const bool is_late = take_word(text, "PM");
        hour.value = is_late || take_word(text, "AM") ? hour.value % 12 + 12 * is_late : hour.value;
        ahead = moment->has_date ? take_zone(text) : 0;
    }
    moment->seconds += 3600 * hour.value + 60 * minute.value + second.value - ahead + fraction;
    return (hour.digits < 3 || has_seconds) && minute.value < 60 && second.value <= 60;
}

const char *moment_scan(Span text, unsigned orders, Moment *moment) {
    Span rest = text;
    *moment = (Moment){.orders = orders};
    moment->has_date = take_date(&rest, moment);
    if (moment->has_date) {
        text = rest;
        rest.begin += peek(rest, 0) == ',' && peek(rest, 1) == ' ';
        if (!take(&rest, 'T') && !take(&rest, ' ') && !take(&rest, '_')) {
            return text.begin;
        }
    } else {
        rest = text;
        *moment = (Moment){.orders = orders};
    }
    Moment timed = *moment;
    if (!take_clock(&rest, &timed)) {
        return moment->has_date ? text.begin : NULL;
    }
    *moment = timed;
    moment->has_clock = true;
    return rest.begin;
}
