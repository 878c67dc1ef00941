/* Choosing the features that get a row in the retriever's table. */
#ifndef RP_RETRIEVE_FEATURE_CENSUS_H
#define RP_RETRIEVE_FEATURE_CENSUS_H

#include "retrieve/retriever.h"

typedef struct {
    rp_numbering features;
    RP_ARRAY(uint32_t) counts; /* by feature: the texts that hold it */
    uint64_t text_count;
} rp_census;

/* The features of `old`, which may be NULL, keep their numbers. Large logs are sampled. */
riposte_status rp_census_take(rp_pool *pool, const rp_training *training,
                              const rp_examples *examples, const rp_retriever *old,
                              rp_census *census, riposte_error *error);

#endif
