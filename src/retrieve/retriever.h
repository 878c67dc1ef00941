/* The learned retriever: it gives contexts and replies vectors whose cosine says how well they fit.
 */
#ifndef RP_RETRIEVE_RETRIEVER_H
#define RP_RETRIEVE_RETRIEVER_H

#include "retrieve/archive.h"
#include "retrieve/codes.h"
#include "retrieve/features.h"

/* Read-only. */
typedef struct {
    rp_numbering features;
    rp_codes table;         /* a row for each feature */
    const uint32_t *counts; /* by feature: the texts that held it */
    const float *squares;   /* by feature: how settled its row is, for further training */
    double text_count;
    json_t *curve;
} rp_retriever;

/* `old` is the retriever to go on from, or NULL. `finished` says that all the epochs ran. */
riposte_status rp_retriever_train(const rp_training *training, const rp_examples *examples,
                                  const rp_retriever *old, const rp_section *out, bool *finished,
                                  riposte_error *error);

riposte_status rp_retriever_load(const rp_section *in, rp_retriever *retriever,
                                 riposte_error *error);

/* Gives a vector of length 1, or zeros where no feature is known. */
void rp_retriever_encode(const rp_retriever *retriever, const rp_bag *bag, float *vector);

/* The texts that held a feature; 0 if they were too few to learn it. */
static inline uint32_t rp_feature_count(const rp_retriever *retriever, uint64_t feature) {
    uint32_t row = rp_numbering_find(&retriever->features, feature);
    return row == RP_ABSENT ? 0 : retriever->counts[row];
}

/* The kinds of feature that a reply may repeat from its context, and their number. */
enum { RP_ECHOES = 5 };

/* How much of the reply's rare wording the context holds, from 0 to 1, for each of those kinds.
 * Vectors are too short to notice that, and know nothing of new words. */
void rp_echoes(const rp_retriever *retriever, const rp_bag *context, const rp_bag *reply,
               float echoes[RP_ECHOES]);

#endif
