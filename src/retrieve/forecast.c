#include "retrieve/forecast.h"

/* CIDEr discounts a match by the difference in length, so its part is kept for several lengths of
 * candidate, evenly spaced on a logarithmic scale. */
enum { LENGTHS = 15, COUNT_PLACE = LENGTHS, LENGTH_OFFSET = 6 };

static const float lengths_apart = 0.3F, length_tolerance = 0.42F; /* in doublings */

/* BLEU's slope by a match of each order goes as the inverse of that order's usual precision. */
static const float bleu_slopes[RP_ORDERS] = {0.25F, 0.8F, 1.7F, 3};

typedef struct {
    float values[LENGTHS + 1];
} expectation;

typedef struct {
    uint32_t slot;  /* of its expectation; the first is all zeros */
    uint32_t visit; /* the last pass over a reply that met it */
} gram_state;

struct rp_forecast {
    rp_pool *pool;
    const rp_phrasebook *book;
    const rp_grams *grams;
    gram_state *states;
    uint32_t visit;
    RP_ARRAY(uint32_t) expected_grams;
    RP_ARRAY(expectation) expectations;
    float usual_length;
    float places[RP_MOST_REPLY_TOKENS + 1];         /* of each length on the scale */
    expectation nearness[RP_MOST_REPLY_TOKENS + 1]; /* of each length to those of the scale */
};

riposte_status rp_forecast_open(rp_pool *pool, const rp_phrasebook *book, const rp_grams *grams,
                                rp_forecast **forecast, riposte_error *error) {
    rp_forecast *self;
    RP_NEW(pool, self, 1);
    *self = (rp_forecast){pool, book, grams};
    RP_NEW(pool, self->states, grams->count);
    for (int length = 0; length <= RP_MOST_REPLY_TOKENS; length++) {
        float place = log2f(1 + (float)length / LENGTH_OFFSET) / lengths_apart;
        self->places[length] = place = fminf(place, LENGTHS - 1.001F);
        for (int i = 0; i < LENGTHS; i++) {
            float apart = (place - (float)i) * lengths_apart / length_tolerance;
            self->nearness[length].values[i] = apart * apart < 40 ? expf(-apart * apart / 2) : 0;
        }
    }
    *forecast = self;
    return RIPOSTE_OK;
}

static void find_grams(const rp_forecast *self, rp_list sentences, rp_reply_grams *found) {
    uint32_t room[RP_MOST_REPLY_TOKENS];
    rp_grams_find(self->grams, rp_phrasebook_spell(self->book, sentences, room), found);
    for (int order = 0; order < RP_ORDERS; order++) {
        for (size_t i = 0; i < found->counts[order]; i++) {
            __builtin_prefetch(&self->states[found->known[order][i]]);
            __builtin_prefetch(&self->grams->items[found->known[order][i]]);
        }
    }
}

/* Keeps one of each n-gram, and gives the inverse length of the order's tf-idf vector. */
static float drop_repeats(rp_forecast *self, rp_reply_grams *found, int order) {
    uint32_t *known = found->known[order], visit = ++self->visit;
    size_t count = found->counts[order], kept = 0;
    float square =
        1e-6F + self->grams->unknown_rarity * (float)(rp_gram_count(found->length, order) - count);
    for (size_t i = 0; i < count; i++) {
        uint32_t gram = known[i];
        bool fresh = self->states[gram].visit != visit;
        square += self->grams->items[gram].rarity * (fresh ? 1.0F : 3.0F);
        self->states[gram].visit = visit;
        known[kept] = gram;
        kept += fresh;
    }
    found->counts[order] = kept;
    return 1 / sqrtf(square);
}

static riposte_status add_neighbour(rp_forecast *self, const rp_neighbour *neighbour,
                                    riposte_error *error) {
    rp_reply_grams found;
    find_grams(self, rp_list_at(&self->book->logged, neighbour->id), &found);
    self->usual_length += neighbour->weight * (float)found.length;
    for (int order = 0; order < RP_ORDERS; order++) {
        expectation share = self->nearness[found.length];
        float scale = neighbour->weight * drop_repeats(self, &found, order);
        for (int k = 0; k <= LENGTHS; k++) share.values[k] *= scale;
        share.values[COUNT_PLACE] = neighbour->weight;
        for (size_t i = 0; i < found.counts[order]; i++) {
            gram_state *state = &self->states[found.known[order][i]];
            if (!state->slot) {
                RP_PUSH(self->pool, self->expected_grams, found.known[order][i]);
                RP_PUSH(self->pool, self->expectations, (expectation){0});
                state->slot = (uint32_t)self->expected_grams.count;
            }
            float *values = self->expectations.items[state->slot].values;
            for (int k = 0; k <= LENGTHS; k++) values[k] += share.values[k];
        }
    }
    return RIPOSTE_OK;
}

riposte_status rp_forecast_make(rp_forecast *self, rp_neighbours neighbours, riposte_error *error) {
    for (size_t i = 0; i < self->expected_grams.count; i++)
        self->states[self->expected_grams.items[i]].slot = 0;
    if (self->visit > UINT32_MAX / 2) {
        memset(self->states, 0, self->grams->count * sizeof *self->states);
        self->visit = 0;
    }
    self->expected_grams.count = self->expectations.count = 0;
    self->usual_length = 1;
    RP_PUSH(self->pool, self->expectations, (expectation){0});
    for (size_t i = 0; i < neighbours.count; i++) {
        rp_phrasebook_fetch(self->book, rp_list_at(&self->book->logged, neighbours.items[i].id));
        rp_phrasebook_fetch(self->book, rp_list_at(&self->book->mended, neighbours.items[i].id));
    }
    for (size_t i = 0; i < neighbours.count; i++)
        if (neighbours.items[i].weight > 1e-6F)
            RP_TRY(add_neighbour(self, &neighbours.items[i], error));
    return RIPOSTE_OK;
}

typedef struct {
    float cider, bleu, length;
} outlook;

static outlook expect(rp_forecast *self, rp_list sentences) {
    rp_reply_grams found;
    find_grams(self, sentences, &found);
    int below = (int)self->places[found.length];
    float above = self->places[found.length] - (float)below, cider = 0, bleu = 0;
    for (int order = 0; order < RP_ORDERS; order++) {
        float scale = drop_repeats(self, &found, order), product = 0, matches = 0;
        for (size_t i = 0; i < found.counts[order]; i++) {
            uint32_t number = found.known[order][i];
            rp_gram gram = self->grams->items[number];
            const float *values = self->expectations.items[self->states[number].slot].values;
            product += gram.trust * gram.rarity *
                       (values[below] + above * (values[below + 1] - values[below]));
            matches += gram.trust * values[COUNT_PLACE];
        }
        cider += product * scale * (10.0F / RP_ORDERS);
        bleu += bleu_slopes[order] * matches;
    }
    return (outlook){cider, bleu, (float)found.length};
}

float rp_forecast_utility(rp_forecast *self, rp_list sentences, float length_price) {
    outlook gain = expect(self, sentences);
    return gain.cider + (gain.bleu - length_price * gain.length) / self->usual_length;
}

float rp_forecast_cider(rp_forecast *self, rp_list sentences) {
    return expect(self, sentences).cider;
}

float rp_forecast_promise(const rp_forecast *self, uint32_t sentence) {
    rp_reply_grams found;
    find_grams(self, (rp_list){&sentence, 1}, &found);
    float sum = 0;
    for (int order = 0; order < RP_ORDERS; order++) {
        for (size_t i = 0; i < found.counts[order]; i++) {
            uint32_t number = found.known[order][i];
            rp_gram gram = self->grams->items[number];
            sum += (float)(order + 1) * gram.trust * sqrtf(gram.rarity) *
                   self->expectations.items[self->states[number].slot].values[COUNT_PLACE];
        }
    }
    return sum / powf((float)found.length + 1, 0.7F);
}
