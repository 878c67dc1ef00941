#include "server/rating/summary.h"

typedef struct {
    size_t count;
    double sum, squares;
} sample;

static void add(sample *values, double value) {
    values->count++;
    values->sum += value;
    values->squares += value * value;
}

/* The chance that Student's t lies within sqrt(freedom) tan(angle) of 0, by its finite series. */
static double chance_within(double angle, size_t freedom) {
    bool odd = freedom % 2;
    double cosine = cos(angle), term = odd ? cosine : 1, sum = 0;
    for (size_t power = odd; power + 2 <= freedom; power += 2) {
        sum += term;
        term *= cosine * cosine * (double)(power + 1) / (double)(power + 2);
    }
    return odd ? M_2_PI * (angle + sin(angle) * sum) : sin(angle) * sum;
}

static double critical_t(size_t freedom) {
    double low = 0, high = M_PI_2;
    while (high - low > 1e-12) {
        double middle = (low + high) / 2;
        if (chance_within(middle, freedom) < 0.95) low = middle;
        else high = middle;
    }
    return sqrt((double)freedom) * tan(low);
}

/* The interval is cut to the values that are possible. Values that are all alike give none, since
 * one of no width would claim certainty. */
static json_t *estimate(sample values, double least, double most) {
    double count = (double)values.count, mean = values.count ? values.sum / count : NAN;
    double low = NAN, high = NAN;
    double variance = values.count > 1 ? (values.squares - values.sum * mean) / (count - 1) : 0;
    if (variance > 1e-9) {
        double margin = critical_t(values.count - 1) * sqrt(variance / count);
        low = fmax(mean - margin, least);
        high = fmin(mean + margin, most);
    }
    return json_pack("{s:I, s:o, s:o, s:o}", "items", (json_int_t)values.count, "mean",
                     cli_number(mean), "low", cli_number(low), "high", cli_number(high));
}

static json_t *summarise_system(const ledger *book, size_t system) {
    sample means = {0}, gains = {0};
    size_t total = 0;
    for (size_t item = 0; item < book->item_count; item++) {
        sample ratings = {0}, pairs = {0};
        for (size_t i = 0; i < book->rater_count; i++) {
            const unsigned char *given = book->raters[i].ratings + item * book->system_count;
            if (given[system]) add(&ratings, given[system]);
            if (given[system] && given[0]) add(&pairs, given[system] - given[0]);
        }
        total += ratings.count;
        if (ratings.count) add(&means, ratings.sum / (double)ratings.count);
        if (pairs.count) add(&gains, pairs.sum / (double)pairs.count);
    }
    double span = HIGHEST_RATING - LOWEST_RATING;
    return json_pack("{s:s, s:I, s:o, s:o?}", "name", ledger_system(book, system), "ratings",
                     (json_int_t)total, "rating", estimate(means, LOWEST_RATING, HIGHEST_RATING),
                     "gain", system ? estimate(gains, -span, span) : NULL);
}

json_t *summarise_ratings(const ledger *book) {
    json_t *systems = cli_need(json_array());
    for (size_t system = 0; system < book->system_count; system++)
        json_array_append_new(systems, cli_need(summarise_system(book, system)));
    return cli_need(json_pack("{s:I, s:I, s:o}", "raters", (json_int_t)book->rater_count, "items",
                              (json_int_t)book->item_count, "systems", systems));
}
