/*
 * word2vec: skip-gram with negative sampling. The same seed and thread count give the same bytes.
 */
#ifndef RP_RETRIEVE_WORD2VEC_H
#define RP_RETRIEVE_WORD2VEC_H

#include "metrics/word_vectors.h"
#include "system/system.h"

/* Learns from every user and agent turn, as `style` splits them. The words come commonest first,
 * and there may be none. `options->threads` is 1 or more; `options->pretokenized` is not read. */
riposte_status rp_word2vec_learn(rp_pool *pool, rp_dialogs dialogs, const rp_style *style,
                                 const riposte_vector_options *options, rp_word_vectors *vectors,
                                 riposte_error *error);

/* The default options, with a training run's seed, threads and progress callback. */
riposte_vector_options rp_word2vec_options(const riposte_train_options *training);

/* Adds the vectors of a text's known words to `sum`. `pool` is for working memory. */
riposte_status rp_word_vectors_add(const rp_word_vectors *vectors, const rp_style *style,
                                   rp_pool *pool, const char *text, float *sum,
                                   riposte_error *error);

/* In and out of a model file. */
riposte_status rp_word_vectors_save(const rp_word_vectors *vectors, const rp_section *out,
                                    riposte_error *error);
riposte_status rp_word_vectors_load(const rp_section *in, rp_word_vectors *vectors,
                                    riposte_error *error);

#endif
