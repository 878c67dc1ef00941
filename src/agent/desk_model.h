/* What the help desk's files share. */
#ifndef RP_AGENT_DESK_MODEL_H
#define RP_AGENT_DESK_MODEL_H

#include "retrieve/confidence.h"
#include "retrieve/drafts.h"
#include "retrieve/familiarity.h"
#include "text/tokens.h"

enum { RP_DESK_NEIGHBOURS = 600, RP_RANK_SIGNALS = 1 + RP_ECHOES, RP_CONFIDENCE_SIGNALS = 4 };

/* All that is fitted on dev dialogs. It is stored as a row of floats. */
typedef struct {
    float neighbours[RP_NEIGHBOUR_SIGNALS];
    float rank[RP_RANK_SIGNALS];
    float confidence[RP_CONFIDENCE_SIGNALS];
    float length_price;
    float least_familiarity;
} rp_desk_weights;

enum { RP_DESK_WEIGHTS = sizeof(rp_desk_weights) / sizeof(float) };

typedef struct {
    const rp_style *style;
    rp_archive archive;
    rp_retriever retriever;
    rp_usual_talk talk;
    rp_example_map map;
    rp_phrasebook book;
    rp_clashes clashes;
    rp_grams grams;
    rp_desk_weights weights;
} rp_desk;

/* One thread's view of the context in hand. */
typedef struct {
    const rp_desk *desk;
    rp_bag context, reply;
    float vector[RP_MOST_WIDTH];           /* the context's */
    bool knows_name;                       /* the customer's */
    rp_forecast *forecast, *near_forecast; /* from all the neighbours, and from the nearest few */
} rp_desk_clerk;

static inline bool rp_desk_has_name(const char *masked) {
    return strstr(masked, RP_PLACEHOLDER("name")) != NULL;
}

riposte_status rp_desk_clerk_open(const rp_desk *desk, rp_pool *pool, rp_desk_clerk *clerk,
                                  riposte_error *error);

riposte_status rp_desk_read(rp_desk_clerk *clerk, const riposte_dialog *context,
                            riposte_error *error);

/* Leaves the reply's features in the clerk. */
riposte_status rp_desk_encode_reply(rp_desk_clerk *clerk, const char *reply, float *vector,
                                    riposte_error *error);

/* For the context that was read last. */
riposte_status rp_desk_rank_signals(rp_desk_clerk *clerk, const char *reply,
                                    float signals[RP_RANK_SIGNALS], riposte_error *error);

/* Weighs the neighbours and gives the replies to choose from, best first. */
riposte_status rp_desk_draft(rp_desk_clerk *clerk, rp_pool *pool, rp_neighbours neighbours,
                             rp_drafts *drafts, riposte_error *error);

riposte_status rp_desk_draft_text(const rp_desk *desk, rp_pool *pool, const rp_draft *draft,
                                  const char **text, riposte_error *error);

/* `text` is the draft's. */
riposte_status rp_desk_confidence_signals(rp_desk_clerk *clerk, rp_neighbours neighbours,
                                          const rp_draft *draft, const char *text,
                                          float familiarity, float signals[RP_CONFIDENCE_SIGNALS],
                                          riposte_error *error);

/* Answers the request's context at `place`. */
riposte_status rp_desk_answer(rp_desk_clerk *clerk, const rp_request *request, size_t place,
                              riposte_answer *answer, riposte_error *error);

/* Fits `desk->weights` to the dev examples, which are hidden from the search meanwhile. */
riposte_status rp_desk_tune(const rp_training *training, const rp_examples *examples, rp_desk *desk,
                            riposte_error *error);

#endif
