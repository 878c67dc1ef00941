#include "retrieve/drafts.h"

#include "base/random.h"
#include "retrieve/sentences.h"

/* The forecast leaves out what only one reply says, which is right where the weight is spread.
 * Where it rests on one reply, as for a question that the logs answer, that reply must win. */
static const float lead_worth = 14, spread_weight = 0.2F;

/* Drafts within this share of each other are as good as equal. Letting the context break such ties
 * keeps one wording from going to everybody. */
static const float tie_share = 0.08F;

static uint64_t wording_of(rp_list sentences) {
    return rp_hash(sentences.items, sentences.count * sizeof *sentences.items);
}

static riposte_status add_whole(rp_pool *pool, const rp_drafting *drafting, rp_drafts *drafts,
                                riposte_error *error) {
    rp_numbering wordings = {0};
    for (size_t i = 0; i < drafting->neighbours.count; i++) {
        rp_neighbour neighbour = drafting->neighbours.items[i];
        rp_list sentences = rp_list_at(&drafting->book->mended, neighbour.id);
        uint32_t number;
        RP_TRY(rp_numbering_add(pool, &wordings, wording_of(sentences), &number, error));
        if (number >= drafting->most_whole) continue;
        if (number >= drafts->count)
            RP_PUSH(pool, *drafts, (rp_draft){.example = neighbour.id, .sentences = sentences});
        drafts->items[number].lead += neighbour.weight;
    }
    for (size_t i = 0; i < drafts->count; i++) {
        rp_draft *draft = &drafts->items[i];
        draft->lead = fmaxf(draft->lead - spread_weight, 0);
        draft->utility =
            rp_forecast_utility(drafting->forecast, draft->sentences, drafting->length_price) +
            lead_worth * draft->lead * draft->lead;
    }
    return RIPOSTE_OK;
}

static riposte_status sort_drafts(rp_pool *pool, rp_drafts *drafts, riposte_error *error) {
    rp_scored *order;
    rp_drafts sorted = {0};
    RP_NEW(pool, order, drafts->count);
    for (uint32_t i = 0; i < drafts->count; i++)
        order[i] = (rp_scored){drafts->items[i].utility, i};
    rp_sort_scored(order, drafts->count);
    for (size_t i = 0; i < drafts->count; i++) RP_PUSH(pool, sorted, drafts->items[order[i].index]);
    *drafts = sorted;
    return RIPOSTE_OK;
}

riposte_status rp_drafts_make(rp_pool *pool, const rp_drafting *drafting, rp_drafts *drafts,
                              riposte_error *error) {
    *drafts = (rp_drafts){0};
    RP_TRY(add_whole(pool, drafting, drafts, error));
    RP_TRY(sort_drafts(pool, drafts, error));
    RP_TRY(rp_drafts_compose(pool, drafting, drafts, error));
    for (size_t i = 0; i < drafts->count; i++) {
        rp_random random = rp_random_seeded(drafting->neighbours.items[0].id,
                                            wording_of(drafts->items[i].sentences));
        drafts->items[i].utility *= 1 - tie_share * rp_random_uniform(&random);
    }
    return sort_drafts(pool, drafts, error);
}

riposte_status rp_draft_text(rp_pool *pool, const rp_phrasebook *book, const rp_draft *draft,
                             const char **text, riposte_error *error) {
    rp_buffer reply = {0};
    bool has_placeholder = false;
    for (size_t i = 0; i < draft->sentences.count; i++) {
        rp_part part = draft->parts[i];
        rp_list logged = rp_list_at(&book->logged, part.example);
        bool in_step = logged.count == rp_list_at(&book->mended, part.example).count;
        uint32_t sentence = in_step && !has_placeholder ? logged.items[part.place] : part.sentence;
        has_placeholder |= sentence != part.sentence;
        RP_TRY(rp_append_sentence(pool, &reply, book->texts[sentence], error));
    }
    *text = reply.items;
    return RIPOSTE_OK;
}
