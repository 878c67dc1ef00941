#include "retrieve/confidence.h"

#include "text/privacy.h"

riposte_status rp_replies_are_close(const rp_style *style, const char *reply, const char *truth,
                                    bool *close, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_spans tokens = {0};
    rp_lexicon words = {0};
    size_t lengths[2] = {0}, shared = 0;
    long *surplus; /* of each word in the first reply */
    RP_TRY(rp_style_split(style, &scratch, reply, &tokens, error));
    size_t first_count = tokens.count;
    RP_TRY(rp_style_split(style, &scratch, truth, &tokens, error));
    RP_NEW(&scratch, surplus, tokens.count);
    for (size_t i = 0; i < tokens.count; i++) {
        rp_span token = tokens.items[i];
        uint32_t word;
        if (i < first_count && rp_is_placeholder(token.text, token.length)) continue;
        RP_TRY(rp_lexicon_add(&scratch, &words, token.text, token.length, &word, error));
        lengths[i >= first_count]++;
        if (i < first_count) surplus[word]++;
        else shared += surplus[word]-- > 0;
    }
    *close = 4 * shared >= lengths[0] + lengths[1];
    return RIPOSTE_OK;
}

typedef struct {
    const rp_trial *items;
    size_t count, signal_count;
} trial_list;

static double surprise(const void *turns, const float *weights) {
    const trial_list *trials = turns;
    double sum = 0;
    for (size_t i = 0; i < trials->count; i++) {
        double logit = rp_weigh(weights, trials->items[i].signals, trials->signal_count);
        sum += log1p(exp(trials->items[i].close ? -logit : logit));
    }
    return sum;
}

void rp_calibrate(const rp_trial *trials, size_t trial_count, const rp_prior *priors,
                  size_t signal_count, float *weights) {
    rp_fit(surprise, &(trial_list){trials, trial_count, signal_count}, priors, signal_count,
           weights);
}
