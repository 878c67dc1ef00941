/* What a reply's confidence is made from. */
#include "agent/desk_model.h"

enum { NEAREST_FEW = 6 };

static const float best_cider = 10, least_cider = 0.05F;

/* A canned reply that the nearest examples agree on is likelier than their weights say. */
static riposte_status cider_among_nearest(rp_desk_clerk *clerk, rp_neighbours neighbours,
                                          const rp_draft *draft, float *cider,
                                          riposte_error *error) {
    rp_neighbour nearest[NEAREST_FEW];
    size_t count = RP_MIN(neighbours.count, (size_t)NEAREST_FEW);
    for (size_t i = 0; i < count; i++)
        nearest[i] = (rp_neighbour){neighbours.items[i].id, .weight = 1 / (float)count};
    RP_TRY(rp_forecast_make(clerk->near_forecast, (rp_neighbours){nearest, count}, error));
    *cider = rp_forecast_cider(clerk->near_forecast, draft->sentences);
    return RIPOSTE_OK;
}

/* About the logarithm of the CIDEr that the draft will get. The weights are those of a Poisson
 * regression on 7,000 held-out turns: one training run has too few to fit so many. */
static riposte_status promise_of(rp_desk_clerk *clerk, rp_neighbours neighbours,
                                 const rp_draft *draft, const char *text, float *promise,
                                 riposte_error *error) {
    const rp_desk *desk = clerk->desk;
    const float usual_idf = 2.5F, usual_best_fit = 0.65F;
    uint32_t room[RP_MOST_REPLY_TOKENS];
    float among_nearest, cider = rp_forecast_cider(clerk->forecast, draft->sentences);
    RP_TRY(cider_among_nearest(clerk, neighbours, draft, &among_nearest, error));
    float idf = rp_mean_idf(&desk->grams, rp_phrasebook_spell(&desk->book, draft->sentences, room));
    bool addresses_by_name = clerk->knows_name && rp_desk_has_name(text);
    *promise = 0.63F * logf(cider + best_cider * draft->lead * draft->lead + least_cider) +
               0.17F * logf(among_nearest + least_cider) +
               1.1F * (rp_neighbours_most(neighbours, RP_FITS_REPLY) - usual_best_fit) -
               0.21F * (idf - usual_idf) + (addresses_by_name ? 0.54F : 0) +
               (draft->example == RP_ABSENT ? 0.11F : 0);
    return RIPOSTE_OK;
}

riposte_status rp_desk_confidence_signals(rp_desk_clerk *clerk, rp_neighbours neighbours,
                                          const rp_draft *draft, const char *text,
                                          float familiarity, float signals[RP_CONFIDENCE_SIGNALS],
                                          riposte_error *error) {
    const float near_handoff = 1;
    signals[0] = 1;
    RP_TRY(promise_of(clerk, neighbours, draft, text, &signals[1], error));
    signals[2] = draft->lead;
    /* Canned replies overlap well with each other whatever was asked, so strangeness must count. */
    signals[3] = fminf(familiarity - clerk->desk->weights.least_familiarity - near_handoff, 0);
    return RIPOSTE_OK;
}
