#include "base/decimal.h"

#include <math.h>
#include <stdint.h>

static const double powers_of_ten[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                       1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};

typedef struct {
    const char *at, *end;
} cursor;

static bool take(cursor *text, char wanted) {
    bool there = text->at < text->end && *text->at == wanted;
    text->at += there;
    return there;
}

static double take_sign(cursor *text) {
    if (take(text, '-')) return -1;
    take(text, '+');
    return 1;
}

/* Appends digits to `value` and gives their count. Those that do not fit are added to `dropped`. */
static long take_digits(cursor *text, uint64_t *value, long *dropped) {
    const char *start = text->at;
    for (; text->at < text->end && *text->at >= '0' && *text->at <= '9'; text->at++) {
        if (*value < INT64_MAX / 100) *value = *value * 10 + (uint64_t)(*text->at - '0');
        else ++*dropped;
    }
    return text->at - start;
}

bool rp_decimal_parse(const char *text, size_t length, double *number) {
    cursor rest = {text, text + length};
    double sign = take_sign(&rest);
    uint64_t digits = 0, written_exponent = 0;
    long dropped = 0, whole = take_digits(&rest, &digits, &dropped);
    long decimals = take(&rest, '.') ? take_digits(&rest, &digits, &dropped) : 0;
    double exponent = (double)(dropped - decimals);
    if (take(&rest, 'e') || take(&rest, 'E')) {
        double direction = take_sign(&rest);
        if (!take_digits(&rest, &written_exponent, &dropped)) return false;
        exponent += direction * (double)written_exponent;
    }
    double value = sign * (double)(int64_t)digits;
    if (exponent <= 0 && exponent >= -15) *number = value / powers_of_ten[(int)-exponent];
    else *number = digits ? value * pow(10, exponent) : value;
    return whole + decimals > 0 && rest.at == rest.end;
}

size_t rp_decimal_print(char text[RP_DECIMAL_BYTES], double number, int decimals) {
    long long digits = llrint(fmin(fabs(number), 1e9) * powers_of_ten[decimals]);
    size_t length = 0;
    if (number < 0 && digits) text[length++] = '-';
    char reversed[RP_DECIMAL_BYTES];
    int count = 0;
    for (; digits || count <= decimals; digits /= 10) reversed[count++] = (char)('0' + digits % 10);
    while (count) {
        if (count == decimals) text[length++] = '.';
        text[length++] = reversed[--count];
    }
    text[length] = '\0';
    return length;
}
