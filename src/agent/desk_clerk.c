/* The steps from a context to its drafts and their signals, which answering and tuning share. */
#include "agent/desk_model.h"

enum { WHOLE_REPLIES = 250 };

riposte_status rp_desk_clerk_open(const rp_desk *desk, rp_pool *pool, rp_desk_clerk *clerk,
                                  riposte_error *error) {
    *clerk = (rp_desk_clerk){desk, {pool, desk->style}, {pool, desk->style}};
    RP_NEW(pool, clerk->word_counts, desk->book.word_count);
    return rp_forecast_open(pool, &desk->book, &desk->grams, &clerk->forecast, error);
}

riposte_status rp_desk_read(rp_desk_clerk *clerk, const riposte_dialog *context,
                            riposte_error *error) {
    RP_TRY(rp_bag_of_context(&clerk->context, context, error));
    rp_retriever_encode(&clerk->desk->retriever, &clerk->context, clerk->vector);
    return RIPOSTE_OK;
}

riposte_status rp_desk_encode_reply(rp_desk_clerk *clerk, const char *reply, float *vector,
                                    riposte_error *error) {
    RP_TRY(rp_bag_of_reply(&clerk->reply, reply, error));
    rp_retriever_encode(&clerk->desk->retriever, &clerk->reply, vector);
    return RIPOSTE_OK;
}

riposte_status rp_desk_rank_signals(rp_desk_clerk *clerk, const char *reply,
                                    float signals[RP_RANK_SIGNALS], riposte_error *error) {
    const rp_retriever *retriever = &clerk->desk->retriever;
    float vector[RP_MOST_WIDTH];
    RP_TRY(rp_desk_encode_reply(clerk, reply, vector, error));
    signals[0] = retriever->table.routines.dense->dot(clerk->vector, vector, retriever->table.width);
    rp_echoes(retriever, &clerk->context, &clerk->reply, signals + 1);
    return RIPOSTE_OK;
}

riposte_status rp_desk_draft(rp_desk_clerk *clerk, rp_pool *pool, rp_neighbours neighbours,
                             rp_drafts *drafts, riposte_error *error) {
    const rp_desk *desk = clerk->desk;
    rp_neighbours_weigh(neighbours, desk->weights.neighbours);
    RP_TRY(rp_forecast_make(clerk->forecast, neighbours, error));
    rp_drafting drafting = {&desk->book, &desk->clashes,                clerk->forecast,
                            neighbours,  desk->weights.length_price, WHOLE_REPLIES};
    return rp_drafts_make(pool, &drafting, drafts, error);
}

riposte_status rp_desk_draft_text(const rp_desk *desk, rp_pool *pool, const rp_draft *draft,
                                  const char **text, riposte_error *error) {
    if (draft->example == RP_ABSENT) return rp_draft_text(pool, &desk->book, draft, text, error);
    *text = desk->archive.replies[draft->example];
    return RIPOSTE_OK;
}

/* `counts` holds the reply's words, and is left as it was. */
static bool is_close_to(uint8_t *counts, rp_sentence reply, rp_sentence other) {
    uint32_t shared[RP_MOST_REPLY_TOKENS + 1];
    size_t count = 0;
    for (size_t i = 0; i < other.count; i++) {
        bool held = counts[other.ids[i]] > 0;
        counts[other.ids[i]] -= held;
        shared[count] = other.ids[i];
        count += held;
    }
    for (size_t i = 0; i < count; i++) counts[shared[i]]++;
    return rp_is_close(count, reply.count, other.count);
}

void rp_desk_confidence_signals(rp_desk_clerk *clerk, rp_neighbours neighbours,
                                const rp_draft *draft, float signals[RP_CONFIDENCE_SIGNALS]) {
    const rp_phrasebook *book = &clerk->desk->book;
    uint32_t room[RP_MOST_REPLY_TOKENS], other_room[RP_MOST_REPLY_TOKENS];
    rp_sentence reply = rp_phrasebook_spell(book, draft->sentences, room);
    float agreeing = 0, to_reply = 0, to_context = 0;
    for (size_t i = 0; i < reply.count; i++) clerk->word_counts[reply.ids[i]]++;
    for (size_t i = 0; i < neighbours.count; i++) {
        rp_neighbour neighbour = neighbours.items[i];
        rp_sentence other =
            rp_phrasebook_spell(book, rp_list_at(&book->mended, neighbour.id), other_room);
        if (is_close_to(clerk->word_counts, reply, other)) agreeing += neighbour.weight;
        to_reply += neighbour.weight * neighbour.signals[RP_FITS_REPLY];
        to_context += neighbour.weight * neighbour.signals[RP_FITS_CONTEXT];
    }
    for (size_t i = 0; i < reply.count; i++) clerk->word_counts[reply.ids[i]] = 0;
    signals[0] = 1;
    signals[1] = logf((agreeing + 0.01F) / (1.01F - fminf(agreeing, 1)));
    signals[2] = logf(fmaxf(draft->utility, 0) + 0.05F);
    signals[3] = to_reply - 0.5F;
    signals[4] = to_context - 0.5F;
    signals[5] = logf(((float)reply.count + 1) / 20);
}
