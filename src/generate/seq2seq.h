/* The encoder-decoder networks: four kinds of encoder in front of one decoder. */
#ifndef RP_GENERATE_SEQ2SEQ_H
#define RP_GENERATE_SEQ2SEQ_H

#include "generate/pairs.h"
#include "nn/exchange.h"
#include "nn/lstm.h"

typedef struct {
    riposte_system kind; /* LSTM, BLSTM, HRED or BASELINE */
    int embedding, cells, layers;
    bool tied;   /* one table embeds contexts and replies, and is the output layer's weight */
    bool pooled; /* a turn is the mean of its outputs, and every kind of encoder gives a summary */
    int context_words;
    /* What a search does unless told otherwise. */
    int max_words;
    float word_bonus;
    bool no_repeats;
} rp_design;

typedef struct {
    rp_design design;
    rp_vocabulary vocabulary;
    rp_network network;
    const rp_parameter *source, *target, *output; /* one or three of `tables` */
    rp_parameter tables[3], output_bias;
    rp_lstm encoder, sentences, decoder;
    bool projected; /* the decoder's output is brought to the embedding's width */
    rp_dense projection;
    rp_parameter reply_output; /* the rows of `output` that can be generated */
} rp_seq2seq;

/* Declares the parameters, given the design, the vocabulary and the network's first fields. */
riposte_status rp_seq2seq_declare(rp_seq2seq *model, riposte_error *error);

riposte_status rp_seq2seq_save(const rp_seq2seq *model, const rp_section *out,
                               riposte_error *error);
riposte_status rp_seq2seq_load(rp_pool *pool, const rp_section *in, bool training,
                               rp_seq2seq *model, riposte_error *error);

/* Lets a model in training be searched, until it is thawed. */
riposte_status rp_seq2seq_freeze(rp_seq2seq *model, rp_pool *pool, riposte_error *error);
void rp_seq2seq_thaw(rp_seq2seq *model);

/* One trip through a network. */
typedef struct {
    const rp_seq2seq *model;
    rp_compute *compute;
    rp_pool *pool; /* for lists that last as long as the trip */
    bool learning;
    rp_noise noise;
    int context_rows_before, reply_rows_before; /* on other ranks, so that dropout is the same */
    rp_exchange *exchange; /* set in the last pass before an update, where there are other ranks */
} rp_pass;

enum {
    RP_SOURCE_NOISE = RP_MOST_LAYERS,
    RP_TARGET_NOISE,
    RP_OUTPUT_NOISE,
    RP_ENCODER_NOISE,
    RP_DECODER_NOISE
};

static inline rp_noise rp_context_noise(const rp_pass *pass) {
    return (rp_noise){pass->noise.rate, pass->noise.seed, pass->context_rows_before};
}

static inline rp_noise rp_reply_noise(const rp_pass *pass) {
    return (rp_noise){pass->noise.rate, pass->noise.seed, pass->reply_rows_before};
}

/* Only the organisers' baseline has dropout between layers. */
static inline rp_noise rp_noise_between_layers(const rp_pass *pass, int place) {
    if (pass->model->design.kind != RIPOSTE_SYSTEM_BASELINE) return (rp_noise){0};
    rp_noise noise = place == RP_ENCODER_NOISE ? rp_context_noise(pass) : rp_reply_noise(pass);
    noise.seed = rp_hash_pair(noise.seed, (uint64_t)place);
    return noise;
}

/* What the decoder is told of each context, or its gradient. */
typedef struct {
    rp_state state;
    rp_matrix summary; /* fed to every step; none in the paper's LSTM and BLSTM */
} rp_thought;

#endif
