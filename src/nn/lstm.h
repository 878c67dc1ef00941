/* A stack of LSTM layers, one-way or two-way, under PyTorch's names and first values. */
#ifndef RP_NN_LSTM_H
#define RP_NN_LSTM_H

#include "nn/layers.h"

enum { RP_MOST_LAYERS = 32 };

typedef struct {
    rp_parameter input, recurrent, input_bias, recurrent_bias;
} rp_lstm_weights;

/* A state's columns hold layer after layer, and within a layer the forward direction first. */
typedef struct {
    int inputs, cells, layers, directions;
    rp_lstm_weights *weights; /* filled by declaring */
} rp_lstm;

riposte_status rp_lstm_declare(rp_network *network, rp_lstm *lstm, const char *name,
                               riposte_error *error);

/* Temporaries for the states of `count` sequences. */
rp_state rp_lstm_state(rp_compute *compute, const rp_lstm *lstm, int count);

/* Row i of the result is row `indices[i]` of `state`. */
rp_state rp_state_gather(rp_compute *compute, rp_state state, const int *indices, int count);
rp_state rp_state_gather_backward(rp_compute *compute, rp_state gradient, const int *indices,
                                  int source_rows);

/* Fill in the first fields; the rest is what the forward pass keeps for the backward one. */
typedef struct {
    const rp_lstm *lstm;
    rp_ragged sequences;
    bool learning;
    rp_noise between_layers;

    rp_matrix inputs[RP_MOST_LAYERS];
    rp_recurrence recurrences[2 * RP_MOST_LAYERS];
} rp_lstm_pass;

/* Gives the top layer's outputs. */
rp_matrix rp_lstm_forward(rp_compute *compute, rp_lstm_pass *pass, rp_matrix x, rp_state first,
                          rp_state last);

/* Gives the gradient of `x`. `dy` may be none. */
rp_matrix rp_lstm_backward(rp_compute *compute, const rp_lstm_pass *pass, rp_matrix dy,
                           rp_state dlast, rp_state dfirst);

#endif
