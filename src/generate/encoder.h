/* From contexts to what the decoder starts with. */
#ifndef RP_GENERATE_ENCODER_H
#define RP_GENERATE_ENCODER_H

#include "generate/seq2seq.h"

/* Zero it; the forward pass fills it. */
typedef struct {
    rp_thought thought;
    rp_sequences words;
    rp_lstm_pass word_pass;
    rp_sequences turn_rows;    /* for each turn that is summed up, its rows of the word layer */
    RP_ARRAY(float) shares;    /* of each of those rows */
    RP_ARRAY(int) first_turns; /* of each context */
    rp_lstm_pass turn_pass;
} rp_encoding;

riposte_status rp_encode(const rp_pass *pass, const rp_phrase *contexts, int count,
                         rp_encoding *encoding, riposte_error *error);
void rp_encode_backward(const rp_pass *pass, const rp_encoding *encoding, rp_thought gradient);

/* How many of a context's words have a gradient. */
int rp_context_rows(const rp_design *design, rp_phrase context);

#endif
