/* From a thought and the words so far to what the output layer reads. */
#ifndef RP_GENERATE_DECODER_H
#define RP_GENERATE_DECODER_H

#include "generate/seq2seq.h"

/* Fill in the first fields; the forward pass fills the rest. */
typedef struct {
    const int *words;
    rp_ragged sequences;
    const int *parents; /* for each sequence, its row of the first state */
    const int *owners;  /* for each word, its row of the summary */

    rp_state last;
    rp_lstm_pass lstm_pass;
    rp_matrix hidden;
} rp_decoding;

/* Gives a row for each word. */
rp_matrix rp_decode(const rp_pass *pass, rp_thought thought, rp_decoding *decoding);

/* Gives the gradient of a thought of `thought_rows` rows, and spoils `dy`. */
rp_thought rp_decode_backward(const rp_pass *pass, const rp_decoding *decoding, rp_matrix dy,
                              int thought_rows);

#endif
