#include "logs/moment.h"

#include "base/decimal.h"
#include "logs/names.h"

enum { HOUR = 3600, MOST_MOMENT_BYTES = 100 };

typedef struct {
    int numbers[3], digits[3], count; /* of the date, as they come */
    int month;                        /* from 1, where it is a word */
    bool dotted, has_clock, damaged;
    double clock; /* seconds of the day */
    int zone;     /* seconds east */
    rp_truth afternoon;
} parts;

static const char *const months[12] = {
    "jan january januar janv janvier ene enero",
    "feb february februar févr février febrero",
    "mar march mär märz mrz mars marzo",
    "apr april avr avril abr abril",
    "may mai mayo",
    "jun june juni juin junio",
    "jul july juli juil juillet julio",
    "aug august août ago agosto",
    "sep sept september septembre septiembre",
    "oct october okt oktober octobre octubre",
    "nov november novembre noviembre",
    "dec december dez dezember déc décembre dic diciembre",
};

/* Their offsets matter where the clocks change in the middle of a conversation. */
static const struct {
    const char *names;
    int hours;
} zones[] = {{"pst", -8},  {"pdt mst", -7},    {"mdt cst", -6},      {"cdt est", -5},
             {"edt", -4},  {"cet bst mez", 1}, {"cest eet mesz", 2}, {"eest", 3},
             {"aest", 10}, {"aedt", 11}};

static int take_number(const char **at, int most_digits, int *digits) {
    int number = 0;
    for (*digits = 0; *digits < most_digits && rp_is_digit(**at); ++*digits, ++*at)
        number = number * 10 + (**at - '0');
    return number;
}

static int take_pair(const char **at) {
    int digits;
    return take_number(at, 2, &digits);
}

/* Reads 9:05, 09:05:07.25, 09.05 or 090507. */
static void take_clock(const char **at, parts *found) {
    int units[3] = {take_pair(at)}, count = 1;
    for (; count < 3; count++) {
        *at += (**at == ':' || **at == '.') && rp_is_digit((*at)[1]);
        if (!rp_is_digit(**at)) break;
        units[count] = take_pair(at);
    }
    found->damaged |= found->has_clock || units[0] > 24 || units[1] > 59 || units[2] > 60;
    found->has_clock = true;
    found->clock = units[0] * HOUR + units[1] * 60 + units[2];
    if (count < 3 || (**at != '.' && **at != ',')) return;
    double unit = 1;
    for (++*at; rp_is_digit(**at); ++*at) found->clock += (unit /= 10) * (**at - '0');
}

static void take_zone(const char **at, parts *found) {
    int sign = *(*at)++ == '-' ? -1 : 1, hours = take_pair(at);
    *at += **at == ':';
    found->zone = sign * (hours * HOUR + take_pair(at) * 60);
}

static void take_date_number(const char **at, int most_digits, parts *found) {
    found->numbers[found->count] = take_number(at, most_digits, &found->digits[found->count]);
    found->count++;
    found->dotted |= found->count == 1 && **at == '.';
}

static void take_digits(const char **at, parts *found) {
    size_t length = strspn(*at, "0123456789");
    if ((*at)[length] == ':' || found->count + (found->month > 0) >= 3) take_clock(at, found);
    else if (length == 8 && !found->count) {
        for (int i = 0; i < 3; i++) take_date_number(at, i ? 2 : 4, found);
    } else {
        found->damaged |= length > 4;
        take_date_number(at, 4, found);
    }
}

/* Words that are no month, zone or half of the day are weekdays, "at" and the like. */
static void take_word(const char **at, parts *found) {
    const char *start = *at;
    while (rp_is_letter(**at) || **at & 0x80 || **at == '.') ++*at;
    rp_name word = rp_name_of((rp_span){start, (size_t)(*at - start)});
    if (!word.text[0] || !word.text[1]) return;
    if (rp_name_rank(&word, "am 上午 午前 오전")) found->afternoon = RP_NO;
    if (rp_name_rank(&word, "pm 下午 午後 오후")) found->afternoon = RP_YES;
    for (int i = 0; i < 12; i++) {
        if (!rp_name_rank(&word, months[i])) continue;
        found->month = i + 1;
        return;
    }
    for (size_t i = 0; i < RP_COUNT(zones); i++)
        if (rp_name_rank(&word, zones[i].names)) found->zone = zones[i].hours * HOUR;
}

static parts take_parts(const char *at) {
    parts found = {0};
    while (*at && *at != '(' && !found.damaged) {
        if (rp_is_digit(*at)) take_digits(&at, &found);
        else if (rp_is_letter(*at) || *at & 0x80) take_word(&at, &found);
        else if ((*at == '+' || *at == '-') && found.has_clock && rp_is_digit(at[1]) &&
                 (found.count || found.month || at[-1] != ' '))
            take_zone(&at, &found);
        else at++;
    }
    if (found.afternoon && found.clock < 13 * HOUR)
        found.clock = fmod(found.clock, 12 * HOUR) + (found.afternoon == RP_YES ? 12 * HOUR : 0);
    return found;
}

static double seconds(const parts *found, int year, int month, int day) {
    if (month < 1 || month > 12 || day < 1 || day > 31) return NAN;
    if (year < 100) year += year < 70 ? 2000 : 1900;
    /* Days since 1970, in years that begin in March so that the leap day comes last. */
    year -= month < 3;
    int days = year * 365 + year / 4 - year / 100 + year / 400 +
               (153 * ((month + 9) % 12) + 2) / 5 + day - 719469;
    return days * 24.0 * HOUR + found->clock - found->zone;
}

static rp_moment both(double value) {
    return (rp_moment){{value, value}};
}

static rp_moment assemble(const parts *found) {
    const int *n = found->numbers;
    bool year_first = found->digits[0] > 2;
    if (found->damaged) return both(NAN);
    if (found->month && found->count == 2)
        return both(seconds(found, n[!year_first], found->month, n[year_first]));
    if (found->month && found->count == 1 && found->has_clock)
        return both(seconds(found, 2000, found->month, n[0]));
    if (!found->month && !found->count && found->has_clock) return both(0);
    if (found->month || found->count != 3) return both(NAN);
    if (year_first) return both(seconds(found, n[0], n[1], n[2]));
    double day_first = seconds(found, n[2], n[1], n[0]);
    if (found->dotted && !isnan(day_first)) return both(day_first);
    return (rp_moment){{day_first, seconds(found, n[2], n[0], n[1])}};
}

/* A spreadsheet may have given the number a decimal comma, or separators between thousands. */
static bool parse_number(const char *text, double *number) {
    char plain[MOST_MOMENT_BYTES];
    size_t length = 0, marks = 0;
    for (const char *at = text; *at; at++) {
        if (*at != ',' && *at != '.' && *at != ' ') continue;
        if (marks++ && strspn(at + 1, "0123456789") != 3) return false;
    }
    for (; *text; text++) {
        bool mark = *text == ',' || *text == '.' || *text == ' ';
        if (!mark) plain[length++] = *text;
        else if (marks == 1 && *text != ' ') plain[length++] = '.';
    }
    return rp_decimal_parse(plain, length, number) && isfinite(*number);
}

bool rp_moment_parse(rp_span text, rp_span clock, rp_moment *moment) {
    char joined[MOST_MOMENT_BYTES];
    if (text.length + clock.length + 2 > sizeof joined) return false;
    char *end = mempcpy(joined, text.text, text.length);
    if (clock.length && !memchr(text.text, ':', text.length)) {
        *end++ = ' ';
        end = mempcpy(end, clock.text, clock.length);
    }
    *end = '\0';
    double number;
    if (!strchr(joined, ':') && parse_number(joined, &number)) *moment = both(number);
    else {
        parts found = take_parts(joined);
        *moment = assemble(&found);
    }
    return !isnan(moment->by_order[RP_DAY_FIRST]) || !isnan(moment->by_order[RP_MONTH_FIRST]);
}
