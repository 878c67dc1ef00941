/*
 * Keeping customers' details out of models and replies. Details become placeholders before any
 * system sees a dialog, and a reply's placeholders are filled from its own conversation.
 * An rp_privacy is read-only once loaded.
 */
#ifndef RP_TEXT_PRIVACY_H
#define RP_TEXT_PRIVACY_H

#include "base/store.h"
#include "text/tokens.h"

typedef struct rp_privacy rp_privacy;

/* Learns what is shared widely enough to stay. What it writes holds nothing private. */
riposte_status rp_privacy_learn(const riposte_dialog *dialogs, size_t count, const rp_section *out,
                                riposte_error *error);

typedef struct {
    const rp_privacy *earlier; /* of a model that goes on learning, or NULL */
    const char *const *kept;   /* the team's own terms, links and numbers, however rare */
    size_t kept_count;
} rp_privacy_options;

riposte_status rp_privacy_learn_with(const riposte_dialog *dialogs, size_t count,
                                     const rp_privacy_options *options, const rp_section *out,
                                     riposte_error *error);

riposte_status rp_privacy_load(const rp_section *in, const rp_privacy **privacy,
                               riposte_error *error);

/* A copy, turn for turn, with placeholders for details and without agents' signatures. It is fit to
 * be stored: a word that learning did not clear becomes a placeholder too. */
riposte_status rp_privacy_mask(const rp_privacy *privacy, rp_pool *pool,
                               const riposte_dialog *dialog, riposte_dialog *masked,
                               riposte_error *error);

/* The same for a dialog that is only answered or scored: words new to the model stay as typed. */
riposte_status rp_privacy_mask_context(const rp_privacy *privacy, rp_pool *pool,
                                       const riposte_dialog *dialog, riposte_dialog *masked,
                                       riposte_error *error);

/* Makes masked replies to an unmasked `context` fit to send, in place. Each placeholder is filled
 * from the context or the variables, or the sentence is mended without it; a reply for which
 * neither works becomes NULL. */
riposte_status rp_privacy_fill(const rp_privacy *privacy, rp_pool *pool,
                               const riposte_dialog *context, const riposte_setting *variables,
                               size_t variable_count, const char **replies, size_t reply_count,
                               riposte_error *error);

/* What filling gives with nothing to fill from: `reply` itself, a mended copy, or NULL. */
riposte_status rp_privacy_mend(rp_pool *pool, const char *reply, const char **mended,
                               riposte_error *error);

/* Whether a masked reply can be sent to anybody, with nothing to fill it from. */
riposte_status rp_privacy_always_finishes(const char *reply, bool *finishes, riposte_error *error);

/* Whether a token of a masked text stands for a detail. */
static inline bool rp_is_placeholder(const char *token, size_t length) {
    return length > RP_BRACKET_BYTES && !memcmp(token, RP_PLACEHOLDER_OPEN, RP_BRACKET_BYTES);
}

#endif
