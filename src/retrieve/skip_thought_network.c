#include "retrieve/skip_thought_network.h"

riposte_status rp_thought_encoder_declare(rp_thought_network *model, int words, int embedding,
                                          int cells, riposte_error *error) {
    model->encoder = (rp_lstm){embedding, cells, 1, 1};
    RP_TRY(rp_embedding_declare(&model->network, &model->embedding, words, embedding, 0.3F,
                                "embedding", error));
    return rp_lstm_declare(&model->network, &model->encoder, "encoder", error);
}

riposte_status rp_thought_decoders_declare(rp_thought_network *model, int predicted_words,
                                           riposte_error *error) {
    static const char *const names[RP_TURN_SIDES][2] = {{"before.hint", "before.lstm"},
                                                        {"after.hint", "after.lstm"}};
    int width = model->encoder.inputs;
    for (int side = 0; side < RP_TURN_SIDES; side++) {
        rp_thought_decoder *decoder = &model->decoders[side];
        decoder->lstm = (rp_lstm){width, width, 1, 1};
        RP_TRY(rp_dense_declare(&model->network, &decoder->hint, model->encoder.cells, width,
                                names[side][0], error));
        RP_TRY(rp_lstm_declare(&model->network, &decoder->lstm, names[side][1], error));
    }
    return rp_dense_declare(&model->network, &model->output, width, predicted_words, "output",
                            error);
}

riposte_status rp_think(const rp_thought_network *model, rp_compute *compute, rp_pool *pool,
                        const rp_phrase *turns, int count, rp_thinking *thinking,
                        riposte_error *error) {
    rp_sequences *words = &thinking->words;
    RP_TRY(rp_sequences_add(pool, words, -1, turns, count, error));
    int total = (int)words->words.count, *rows;
    float *shares;
    RP_NEW(pool, rows, total);
    RP_NEW(pool, shares, total);
    for (int i = 0, row = 0; i < count; i++)
        for (int w = 0; w < turns[i].count; w++, row++) {
            rows[row] = row;
            shares[row] = 1 / (float)turns[i].count;
        }
    thinking->pooling = (rp_picks){rows, words->starts.items, shares};
    thinking->pass.lstm = &model->encoder;
    thinking->pass.sequences = rp_sequences_ragged(words);
    rp_compute_reset(compute);
    rp_matrix x = rp_embed(compute, &model->embedding, (rp_picks){words->words.items}, total);
    rp_matrix y = rp_lstm_forward(compute, &thinking->pass, x, (rp_state){0}, (rp_state){0});
    thinking->thoughts = rp_embed(compute, &(rp_parameter){y}, thinking->pooling, count);
    return RIPOSTE_OK;
}

static void think_backward(const rp_thought_network *model, rp_compute *compute,
                           const rp_thinking *thinking, rp_matrix dthoughts) {
    rp_matrix dy = rp_zeros(compute, (int)thinking->words.words.count, dthoughts.columns);
    rp_scatter(compute, dthoughts, thinking->pooling, dy, NULL);
    rp_embed_backward(compute, &model->embedding, (rp_picks){thinking->words.words.items},
                      rp_lstm_backward(compute, &thinking->pass, dy, (rp_state){0}, (rp_state){0}));
}

/* One side's neighbours as a decoder takes them: a row for each word and each end. */
typedef struct {
    rp_sequences given;
    RP_ARRAY(int) owners, wanted;
} neighbour_rows;

static riposte_status lay_out(rp_pool *pool, const rp_thought_example *examples, int count,
                              int side, int predicted_words, neighbour_rows *rows,
                              riposte_error *error) {
    for (int i = 0; i < count; i++) {
        rp_phrase turn = examples[i].neighbours[side];
        if (!turn.count) continue;
        RP_TRY(rp_sequences_add(pool, &rows->given, RP_THOUGHT_END, &turn, 1, error));
        for (int w = 0; w <= turn.count; w++) {
            int word = w < turn.count ? turn.words[w] : RP_THOUGHT_END;
            RP_PUSH(pool, rows->owners, i);
            RP_PUSH(pool, rows->wanted, word < predicted_words ? word : RP_THOUGHT_UNKNOWN);
        }
    }
    return RIPOSTE_OK;
}

/* Adds to `dthoughts`, which is none unless learning. */
static void decode(const rp_thought_network *model, rp_compute *compute, int side,
                   const neighbour_rows *rows, rp_matrix thoughts, float *losses,
                   rp_matrix dthoughts) {
    const rp_thought_decoder *decoder = &model->decoders[side];
    rp_picks words = {rows->given.words.items}, owners = {rows->owners.items};
    rp_matrix hints = rp_dense_forward(compute, &decoder->hint, thoughts);
    rp_matrix x = rp_embed(compute, &model->embedding, words, (int)rows->owners.count);
    rp_matrix hinted = rp_embed(compute, &(rp_parameter){hints}, owners, x.rows);
    rp_add(compute, hinted, x);
    rp_lstm_pass pass = {&decoder->lstm, rp_sequences_ragged(&rows->given), dthoughts.data != NULL};
    rp_matrix y = rp_lstm_forward(compute, &pass, x, (rp_state){0}, (rp_state){0});
    rp_add(compute, hinted, y);
    rp_matrix dy = pass.learning ? rp_temporary(compute, y.rows, y.columns) : (rp_matrix){0};
    rp_word_loss(compute, y, &model->output.weight, &model->output.bias,
                 (rp_targets){rows->wanted.items, NULL, losses}, dy);
    if (!pass.learning) return;

    rp_matrix dx = rp_lstm_backward(compute, &pass, dy, (rp_state){0}, (rp_state){0});
    rp_matrix dhints = rp_zeros(compute, hints.rows, hints.columns);
    rp_embed_backward(compute, &model->embedding, words, dx);
    rp_scatter(compute, dx, owners, dhints, NULL);
    rp_scatter(compute, dy, owners, dhints, NULL);
    rp_add(compute, rp_dense_backward(compute, &decoder->hint, thoughts, dhints), dthoughts);
}

riposte_status rp_thought_loss(const rp_thought_network *model, rp_compute *compute,
                               const rp_thought_example *examples, int count, bool learning,
                               double *loss, double *words, riposte_error *error) {
    RP_SCOPED_POOL(pool);
    rp_thinking thinking = {.pass.learning = learning};
    rp_phrase *turns;
    RP_NEW(&pool, turns, count);
    for (int i = 0; i < count; i++) turns[i] = examples[i].turn;
    RP_TRY(rp_think(model, compute, &pool, turns, count, &thinking, error));
    rp_matrix thoughts = thinking.thoughts;
    rp_matrix dthoughts = learning ? rp_zeros(compute, count, thoughts.columns) : (rp_matrix){0};
    for (int side = 0; side < RP_TURN_SIDES; side++) {
        neighbour_rows rows = {0};
        float *losses;
        RP_TRY(
            lay_out(&pool, examples, count, side, model->output.weight.value.rows, &rows, error));
        if (!rows.owners.count) continue;
        RP_NEW(&pool, losses, rows.owners.count);
        decode(model, compute, side, &rows, thoughts, losses, dthoughts);
        for (size_t i = 0; i < rows.owners.count; i++) *loss += losses[i];
        *words += (double)rows.owners.count;
    }
    if (learning) think_backward(model, compute, &thinking, dthoughts);
    return rp_compute_check(compute, error);
}
