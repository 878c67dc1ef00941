/* The steps from a context to its drafts and their signals, which answering and tuning share. */
#include "agent/desk_model.h"

enum { WHOLE_REPLIES = 200 };

riposte_status rp_desk_clerk_open(const rp_desk *desk, rp_pool *pool, rp_desk_clerk *clerk,
                                  riposte_error *error) {
    *clerk = (rp_desk_clerk){desk, {pool, desk->style}, {pool, desk->style}};
    RP_TRY(rp_forecast_open(pool, &desk->book, &desk->grams, &clerk->near_forecast, error));
    return rp_forecast_open(pool, &desk->book, &desk->grams, &clerk->forecast, error);
}

riposte_status rp_desk_read(rp_desk_clerk *clerk, const riposte_dialog *context,
                            riposte_error *error) {
    RP_TRY(rp_bag_of_context(&clerk->context, context, error));
    rp_retriever_encode(&clerk->desk->retriever, &clerk->context, clerk->vector);
    clerk->knows_name = false;
    for (size_t i = 0; i < context->turn_count && !clerk->knows_name; i++)
        clerk->knows_name = rp_desk_has_name(context->turns[i].text);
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
    signals[0] =
        retriever->table.routines.dense->dot(clerk->vector, vector, retriever->table.width);
    rp_echoes(retriever, &clerk->context, &clerk->reply, signals + 1);
    return RIPOSTE_OK;
}

riposte_status rp_desk_draft(rp_desk_clerk *clerk, rp_pool *pool, rp_neighbours neighbours,
                             rp_drafts *drafts, riposte_error *error) {
    const rp_desk *desk = clerk->desk;
    rp_neighbours_weigh(neighbours, desk->weights.neighbours);
    RP_TRY(rp_forecast_make(clerk->forecast, neighbours, error));
    rp_drafting drafting = {&desk->book,     &desk->clashes, &desk->map.replies,
                            clerk->forecast, neighbours,     desk->weights.length_price,
                            WHOLE_REPLIES};
    return rp_drafts_make(pool, &drafting, drafts, error);
}

riposte_status rp_desk_draft_text(const rp_desk *desk, rp_pool *pool, const rp_draft *draft,
                                  const char **text, riposte_error *error) {
    if (draft->example == RP_ABSENT) return rp_draft_text(pool, &desk->book, draft, text, error);
    *text = desk->archive.replies[draft->example];
    return RIPOSTE_OK;
}
