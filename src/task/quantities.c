#include "task/quantities.h"

#include "base/decimal.h"

#include <stdio.h>
#include <strings.h>
#include <time.h>

/* A number as it was said. */
typedef struct {
    size_t end;
    long whole; /* -1 unless it is a whole number of a modest size */
    bool spelled, ordinal;
    rp_span figure, ending; /* 7:30 and pm */
} said_number;

typedef struct {
    rp_reading *items;
    size_t count;
} reading_list;

/* In a pattern, 9 stands for any digit. */
static bool fits(rp_span text, const char *pattern) {
    if (text.length != strlen(pattern)) return false;
    for (size_t i = 0; i < text.length; i++)
        if (pattern[i] == '9' ? text.text[i] < '0' || text.text[i] > '9'
                              : text.text[i] != pattern[i])
            return false;
    return true;
}

static int digits(const char *text, size_t count) {
    int number = 0;
    for (size_t i = 0; i < count; i++) number = number * 10 + (text[i] - '0');
    return number;
}

static size_t prefix_of(rp_span text, const char *allowed) {
    size_t length = 0;
    while (length < text.length && text.text[length] && strchr(allowed, text.text[length]))
        length++;
    return length;
}

rp_form rp_form_of(rp_span value) {
    if (prefix_of(value, "0123456789.:-") < value.length) {
        bool flag = (value.length == 4 && !strncasecmp(value.text, "true", 4)) ||
                    (value.length == 5 && !strncasecmp(value.text, "false", 5));
        return flag ? RP_FORM_FLAG : RP_FORM_TEXT;
    }
    if (fits(value, "9999-99-99")) return RP_FORM_DATE;
    if (fits(value, "99:99")) return RP_FORM_TIME;
    double number;
    return rp_decimal_parse(value.text, value.length, &number) ? RP_FORM_NUMBER : RP_FORM_TEXT;
}

double rp_amount_of(rp_span value) {
    double amount = 0;
    if (rp_decimal_parse(value.text, value.length, &amount)) return amount;
    amount = 0;
    for (size_t i = 0; i < RP_MIN(value.length, (size_t)16); i++)
        if (value.text[i] >= '0' && value.text[i] <= '9')
            amount = amount * 10 + value.text[i] - '0';
    return amount;
}

/* Carries days past a month's end into the next. */
static struct tm calendar_day(rp_day day) {
    struct tm time = {.tm_year = day.year - 1900, .tm_mon = day.month - 1, .tm_mday = day.day};
    timegm(&time);
    return time;
}

static bool exists(rp_day day) {
    return day.year > 0 && day.month >= 1 && day.month <= 12 && day.day >= 1 &&
           calendar_day(day).tm_mday == day.day;
}

bool rp_day_parse(rp_span text, rp_day *day) {
    if (!fits(text, "9999-99-99")) return false;
    *day = (rp_day){digits(text.text, 4), digits(text.text + 5, 2), digits(text.text + 8, 2)};
    return exists(*day);
}

static rp_numeral numeral_at(const rp_term_row *wording, size_t at) {
    if (at >= wording->count) return (rp_numeral){0};
    return rp_numeral_of(wording->numerals, wording->terms[at].hash);
}

static rp_span text_at(const rp_term_row *wording, size_t first, size_t last) {
    uint32_t start = wording->terms[first].start;
    return (rp_span){wording->text.text + start, wording->terms[last].end - start};
}

static bool mark_at(const rp_term_row *wording, size_t at, char mark) {
    return at < wording->count && wording->text.text[wording->terms[at].start] == mark;
}

static bool counts(rp_numeral word) {
    return word.role == RP_CARDINAL || word.role == RP_ORDINAL;
}

/* Words add up while they get smaller, and round ones multiply what came before. */
static bool read_spelled(const rp_term_row *wording, size_t at, said_number *number) {
    long total = 0, group = 0, room = 1L << 30, last = 0;
    *number = (said_number){.end = at, .spelled = true};
    for (size_t i = at; !number->ordinal; i++) {
        rp_numeral word = numeral_at(wording, i);
        bool linked =
            i > at && (last >= 100 ? !mark_at(wording, i, '.') : mark_at(wording, i, '-'));
        if (!counts(word) && linked) word = numeral_at(wording, ++i);
        if (!counts(word)) break;
        last = word.number;
        if (last >= 1000 && (!total || total >= 1000 * last)) {
            total += RP_MAX(group, 1L) * last;
            group = 0;
        } else if (last == 100 && group && group < 100) group *= 100;
        else if (last < room) group += last;
        else break;
        room = last >= 1000 ? 1000 : last >= 100 ? 100 : last >= 20 && last % 10 == 0 ? 10 : 0;
        number->ordinal = word.role == RP_ORDINAL;
        number->end = i + 1;
    }
    number->whole = total + group;
    return number->end > at;
}

static bool read_number(const rp_term_row *wording, size_t at, said_number *number) {
    if (at >= wording->count) return false;
    if (wording->terms[at].shape != RP_TERM_FIGURE) return read_spelled(wording, at, number);
    rp_span text = text_at(wording, at, at);
    size_t length = prefix_of(text, "0123456789,.:-/");
    *number = (said_number){at + 1, -1, .figure = {text.text, length},
                            .ending = {text.text + length, text.length - length}};
    if (length <= 9 && prefix_of(text, "0123456789") == length)
        number->whole = digits(text.text, length);
    number->ordinal = rp_numeral_of(wording->numerals, rp_undotted_hash(number->ending)).role ==
                      RP_ORDINAL_ENDING;
    return true;
}

static char *add(reading_list *list, rp_form form, size_t end, int variant) {
    rp_reading *reading = &list->items[RP_MIN(list->count, (size_t)RP_MOST_READINGS - 1)];
    list->count = (size_t)(reading - list->items) + 1;
    *reading = (rp_reading){form, (uint32_t)end, (uint8_t)variant};
    return reading->text;
}

static void add_number(reading_list *list, const said_number *number) {
    char plain[RP_FIGURE_BYTES];
    if (number->spelled) snprintf(plain, sizeof plain, "%ld", number->whole);
    else if (!rp_plain_figure(number->figure, plain)) return;
    if (rp_form_of(rp_span_of(plain)) != RP_FORM_NUMBER) return;
    int variant = number->ordinal ? 3 : number->ending.length ? 2 : number->spelled;
    memcpy(add(list, RP_FORM_NUMBER, number->end, variant), plain, strlen(plain) + 1);
}

static void add_day(reading_list *list, rp_day day, size_t end, int variant) {
    if (exists(day))
        snprintf(add(list, RP_FORM_DATE, end, variant), RP_FIGURE_BYTES, "%04d-%02d-%02d", day.year,
                 day.month, day.day);
}

/* What was left unsaid is taken so that the day is not past. */
static void add_said_day(reading_list *list, const rp_term_row *wording, rp_day day, size_t end) {
    rp_day today = wording->today;
    size_t year_at = end + mark_at(wording, end, ',');
    int variant = !day.month;
    if (day.month && year_at < wording->count && fits(text_at(wording, year_at, year_at), "9999")) {
        day.year = digits(text_at(wording, year_at, year_at).text, 4);
        end = year_at + 1;
    } else if (day.month) {
        bool past = day.month < today.month || (day.month == today.month && day.day < today.day);
        day.year = today.year + past;
    } else if (today.month) {
        int month = today.month - 1 + (day.day < today.day);
        day = (rp_day){today.year + month / 12, month % 12 + 1, day.day};
    }
    add_day(list, day, end, variant);
}

static void add_figure_days(reading_list *list, const rp_term_row *wording, rp_span figure,
                            size_t end) {
    int parts[3] = {0}, count = 0;
    for (size_t at = 0; at < figure.length; count++) {
        size_t length = prefix_of((rp_span){figure.text + at, figure.length - at}, "0123456789");
        if (count == 3 || !length || length > 4) return;
        parts[count] = digits(figure.text + at, length);
        at += length + 1;
    }
    if (count < 2 || (count == 2 && !memchr(figure.text, '/', figure.length))) return;
    if (parts[0] > 31) return add_day(list, (rp_day){parts[0], parts[1], parts[2]}, end, 0);
    int year = count == 2 ? wording->today.year : parts[2] + (parts[2] < 100 ? 2000 : 0);
    add_day(list, (rp_day){year, parts[0], parts[1]}, end, 2);
    if (parts[0] != parts[1]) add_day(list, (rp_day){year, parts[1], parts[0]}, end, 3);
}

static void add_days_from_number(reading_list *list, const rp_term_row *wording,
                                 const said_number *number) {
    if (number->whole < 0) return add_figure_days(list, wording, number->figure, number->end);
    rp_day day = {.day = (int)RP_MIN(number->whole, 99L)};
    for (size_t at = number->end; at <= number->end + (number->ordinal || !number->spelled); at++) {
        rp_numeral month = numeral_at(wording, at);
        if (month.role != RP_MONTH || (at > number->end && mark_at(wording, at - 1, ','))) continue;
        day.month = (int)month.number;
        return add_said_day(list, wording, day, at + 1);
    }
    if (number->ordinal) add_said_day(list, wording, day, number->end);
}

static void add_days_from_word(reading_list *list, const rp_term_row *wording, size_t at) {
    rp_numeral word = numeral_at(wording, at);
    rp_day today = wording->today;
    said_number day;
    if (word.role == RP_MONTH &&
        (read_number(wording, at + 1, &day) || (read_number(wording, at + 2, &day) && day.ordinal)))
        add_said_day(list, wording, (rp_day){0, (int)word.number, (int)RP_MIN(day.whole, 99L)},
                     day.end);
    if (!today.day || (word.role != RP_WEEKDAY && word.role != RP_DAYS_AHEAD)) return;
    bool weekday = word.role == RP_WEEKDAY;
    int number = (int)word.number;
    today.day += weekday ? (number + 6 - calendar_day(today).tm_wday) % 7 + 1 : number;
    /* The words around it may put it a week later, or the day after. */
    for (int later = 0; later <= (weekday || number == 1); later++) {
        struct tm then = calendar_day(today);
        add_day(list, (rp_day){then.tm_year + 1900, then.tm_mon + 1, then.tm_mday}, at + 1,
                (weekday ? RP_BY_WEEKDAY : RP_BY_DAYS_AHEAD) + later);
        today.day += weekday ? 7 : 1;
    }
}

/* 0 or 12 where the half of the day is named, else -1. */
static int read_half_day(const rp_term_row *wording, const said_number *number, size_t *end) {
    rp_numeral half = rp_numeral_of(wording->numerals, rp_undotted_hash(number->ending));
    for (size_t terms = 1; terms <= 3 && half.role != RP_HALF_DAY; terms += 2) {
        if (number->end + terms > wording->count) break;
        rp_span word = text_at(wording, number->end, number->end + terms - 1);
        half = rp_numeral_of(wording->numerals, rp_undotted_hash(word));
        if (half.role == RP_HALF_DAY) *end = number->end + terms;
    }
    return half.role == RP_HALF_DAY ? (int)half.number : -1;
}

static void add_times(reading_list *list, const rp_term_row *wording, const said_number *number) {
    static const int shifts[] = {0, 30, 15, -15}; /* for the words before a full hour */
    rp_span figure = number->figure;
    bool timed = fits(figure, "9:99") || fits(figure, "99:99");
    long hour = timed ? digits(figure.text, figure.length - 3) : number->whole;
    int minute = timed ? digits(figure.text + figure.length - 2, 2) : 0;
    if (number->ordinal || hour < 0 || hour > 23 || minute > 59) return;
    size_t end = number->end;
    int half = read_half_day(wording, number, &end);
    bool whole_day = hour > 12 || !hour || (half < 0 && timed && figure.text[0] == '0');
    for (int shift = 0; shift < (timed || whole_day ? 1 : 4); shift++)
        for (int guess = 0; guess < (whole_day || half >= 0 ? 1 : 2); guess++) {
            long hours = whole_day ? hour : hour % 12 + (half >= 0 ? half : 12 * guess);
            long minutes = (hours * 60 + minute + shifts[shift] + 1440) % 1440;
            int doubt = half >= 0 || (whole_day && timed) ? 0 : 1 + guess;
            snprintf(add(list, RP_FORM_TIME, end, 4 * shift + doubt), RP_FIGURE_BYTES,
                     "%02ld:%02ld", minutes / 60, minutes % 60);
        }
}

size_t rp_read_quantities(const rp_term_row *wording, size_t at, unsigned forms,
                          rp_reading readings[RP_MOST_READINGS]) {
    reading_list list = {readings};
    said_number number;
    if (read_number(wording, at, &number)) {
        if (forms & 1U << RP_FORM_DATE) add_days_from_number(&list, wording, &number);
        if (forms & 1U << RP_FORM_NUMBER) add_number(&list, &number);
        if (forms & 1U << RP_FORM_TIME) add_times(&list, wording, &number);
    } else if (forms & 1U << RP_FORM_DATE) add_days_from_word(&list, wording, at);
    return list.count;
}
