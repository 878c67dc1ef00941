#include "generate/discriminator.h"

/* The reply is what gives a machine away, so little of the context is worth the time. */
enum { CONTEXT_WORDS = 32 };

const rp_optimiser_settings rp_discriminator_optimiser = {.rate = 2e-3F, .clip = 1, .lazy = true};

riposte_status rp_discriminator_declare(rp_discriminator *discriminator, int vocabulary,
                                        int embedding, int cells, riposte_error *error) {
    rp_network *network = &discriminator->network;
    discriminator->lstm = (rp_lstm){embedding, cells, RP_DISCRIMINATOR_LAYERS, 1};
    RP_TRY(rp_embedding_declare(network, &discriminator->embedding, vocabulary, embedding, 0.3F,
                                "embedding", error));
    RP_TRY(rp_lstm_declare(network, &discriminator->lstm, "lstm", error));
    return rp_dense_declare(network, &discriminator->output, cells, 1, "output", error);
}

/* One stretch of the reading. A context is read once, however many replies follow it. */
typedef struct {
    rp_sequences words;
    rp_lstm_pass pass;
} stretch;

static void read_stretch(const rp_discriminator *discriminator, rp_compute *compute, stretch *part,
                         bool learning, rp_state first, rp_state last) {
    part->pass = (rp_lstm_pass){&discriminator->lstm, rp_sequences_ragged(&part->words), learning};
    rp_matrix x = rp_embed(compute, &discriminator->embedding, (rp_picks){part->words.words.items},
                           (int)part->words.words.count);
    rp_lstm_forward(compute, &part->pass, x, first, last);
}

static void read_stretch_backward(const rp_discriminator *discriminator, rp_compute *compute,
                                  const stretch *part, rp_state dlast, rp_state dfirst) {
    rp_embed_backward(compute, &discriminator->embedding, (rp_picks){part->words.words.items},
                      rp_lstm_backward(compute, &part->pass, (rp_matrix){0}, dlast, dfirst));
}

static rp_matrix top_layer(const rp_lstm *lstm, rp_state state) {
    return rp_columns(state.hidden, (lstm->layers - 1) * lstm->cells, lstm->cells);
}

riposte_status rp_discriminate(const rp_discriminator *discriminator, rp_compute *compute,
                               const rp_phrase *contexts, int context_count,
                               const rp_phrase *replies, int reply_count, const float *labels,
                               float *probabilities, riposte_error *error) {
    RP_SCOPED_POOL(pool);
    const rp_lstm *lstm = &discriminator->lstm;
    stretch asking = {0}, answering = {0};
    int *parents;
    float *losses;
    RP_NEW(&pool, parents, reply_count);
    RP_NEW(&pool, losses, reply_count);
    for (int i = 0; i < context_count; i++) {
        int kept = RP_MIN(contexts[i].count, (int)CONTEXT_WORDS);
        RP_TRY(rp_sequences_add(&pool, &asking.words, -1,
                                &(rp_phrase){contexts[i].words + contexts[i].count - kept, kept}, 1,
                                error));
    }
    RP_TRY(rp_sequences_add(&pool, &answering.words, RP_END, replies, reply_count, error));
    for (int i = 0; i < reply_count; i++)
        parents[i] = (int)((int64_t)i * context_count / reply_count);

    rp_compute_reset(compute);
    rp_state asked = rp_lstm_state(compute, lstm, context_count);
    read_stretch(discriminator, compute, &asking, labels, (rp_state){0}, asked);
    rp_state state = rp_state_gather(compute, asked, parents, reply_count);
    read_stretch(discriminator, compute, &answering, labels, state, state);
    rp_matrix logits = rp_dense_forward(compute, &discriminator->output, top_layer(lstm, state));
    rp_download(compute, logits, probabilities);
    RP_TRY(rp_compute_check(compute, error));
    for (int i = 0; i < reply_count; i++) probabilities[i] = 1 / (1 + expf(-probabilities[i]));
    if (!labels) return RIPOSTE_OK;

    rp_matrix wanted = rp_temporary(compute, reply_count, 1);
    rp_upload(compute, labels, wanted);
    rp_logistic_loss(compute, logits, wanted, losses);
    rp_state dlast = {rp_zeros(compute, reply_count, state.hidden.columns)};
    rp_linear_backward(compute, top_layer(lstm, state), &discriminator->output.weight,
                       &discriminator->output.bias, logits, top_layer(lstm, dlast));
    rp_state dfirst = rp_lstm_state(compute, lstm, reply_count);
    read_stretch_backward(discriminator, compute, &answering, dlast, dfirst);
    read_stretch_backward(discriminator, compute, &asking,
                          rp_state_gather_backward(compute, dfirst, parents, context_count),
                          (rp_state){0});
    return rp_compute_check(compute, error);
}

riposte_status rp_discriminate_pairs(const rp_discriminator *discriminator, rp_compute *compute,
                                     rp_pairs pairs, const rp_phrase *made, bool learning,
                                     double *right, riposte_error *error) {
    RP_SCOPED_POOL(pool);
    int count = 2 * (int)pairs.count;
    rp_phrase *replies;
    float *labels, *probabilities;
    RP_NEW(&pool, replies, count);
    RP_NEW(&pool, labels, count);
    RP_NEW(&pool, probabilities, count);
    for (int i = 0; i < count; i++) {
        replies[i] = i % 2 ? pairs.replies[i / 2] : made[i / 2];
        labels[i] = (float)(i % 2);
    }
    RP_TRY(rp_discriminate(discriminator, compute, pairs.contexts, (int)pairs.count, replies, count,
                           learning ? labels : NULL, probabilities, error));
    for (int i = 0; i < count; i++) *right += (probabilities[i] > 0.5F) == i % 2;
    return RIPOSTE_OK;
}
