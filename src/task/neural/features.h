/*
 * What the networks see: bags of words, and of facts about entities. The entity inputs follow from
 * the learned schema, and tell where a value stands in this dialog, never which value it is.
 */
#ifndef RP_TASK_NEURAL_FEATURES_H
#define RP_TASK_NEURAL_FEATURES_H

#include "task/neural/scene.h"
#include "task/neural/scorer.h"

enum { RP_RARE_FEATURE = 0, RP_FULLEST_BAG = 512 };

/* Features as training meets them. Their numbers are final only after rp_features_settle. */
typedef struct {
    rp_pool *pool;
    const rp_transcript *owner; /* the dialog in hand */
    rp_tallies tallies;
    RP_ARRAY(rp_phrase) bags;
} rp_feature_census;

/* Set the members before `count`. */
typedef struct {
    rp_pool *pool;             /* for the bags */
    bool words_only;           /* no entity inputs: values are words like any other */
    const rp_numbering *known; /* its numbers are one below the features' */
    rp_feature_census *census; /* counts the features in place of `known`, or NULL */
    size_t count;
    uint64_t keys[RP_FULLEST_BAG];
} rp_bagger;

riposte_status rp_bag_turn(rp_bagger *bagger, const rp_transcript *dialog, const rp_step *step,
                           rp_phrase *bag, riposte_error *error);

/* Which slots have values, and how far the results have been gone through. */
riposte_status rp_bag_scene(rp_bagger *bagger, const rp_scene *scene, rp_phrase *bag,
                            riposte_error *error);

riposte_status rp_bag_reply_words(rp_bagger *bagger, const rp_transcript *dialog,
                                  const rp_step *step, rp_phrase *bag, riposte_error *error);
riposte_status rp_bag_uses(rp_bagger *bagger, const rp_scene *scene, const rp_use *uses,
                           size_t count, rp_phrase *bag, riposte_error *error);

/* Both of those, for a step that may be NULL. */
riposte_status rp_bag_reply(rp_bagger *bagger, const rp_scene *scene, const rp_step *step,
                            rp_option *option, riposte_error *error);

/* All but the options. */
riposte_status rp_bag_question(rp_bagger *bagger, const rp_scene *scene, rp_question *question,
                               riposte_error *error);

/* Keeps the features that several conversations have, and renumbers every bag so far. */
riposte_status rp_features_settle(const rp_feature_census *census, rp_numbering *known,
                                  riposte_error *error);

#endif
