/*
 * A skip-thought encoder (Kiros et al., 2015) for the user's own logs: an LSTM reads a turn, and
 * two decoders must write the turns before and after it from what it kept. Only the encoder is
 * stored.
 */
#ifndef RP_RETRIEVE_SKIP_THOUGHT_H
#define RP_RETRIEVE_SKIP_THOUGHT_H

#include "system/system.h"

typedef struct rp_skip_thought rp_skip_thought;

/* Reads `options`, `train`, `dev` (which may be empty) and `style`. */
riposte_status rp_skip_thought_train(const rp_training *training, const rp_section *out,
                                     riposte_error *error);

/* The encoder lives in the pool of the section's store, and is read-only. */
riposte_status rp_skip_thought_load(const rp_section *in, const rp_style *style,
                                    const rp_skip_thought **encoder, riposte_error *error);

size_t rp_skip_thought_width(const rp_skip_thought *encoder);

/* Fills a row of length 1 for each masked text, or of zeros for one without words. Starts no
 * threads, and gives a text the same row whatever comes with it. */
riposte_status rp_skip_thought_encode(const rp_skip_thought *encoder, const char *const *texts,
                                      size_t count, float *vectors, riposte_error *error);

#endif
