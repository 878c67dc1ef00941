#include "generate/loss.h"

#include "generate/decoder.h"
#include "generate/encoder.h"

enum { PAIRS_AT_ONCE = 64 };

/* The replies as the decoder and the output layer take them: a row for each word and each end. */
typedef struct {
    rp_sequences given;
    int *parents, *owners, *wanted;
    float *weights, *losses;
} reply_rows;

static int class_of(const rp_pass *pass, const rp_exercise *exercise, int word) {
    if (exercise->shortlist) return exercise->shortlist->places[word];
    return exercise->reply_words_only && word >= pass->model->vocabulary.reply_words ? RP_UNKNOWN
                                                                                     : word;
}

static riposte_status lay_out(const rp_pass *pass, const rp_exercise *exercise, reply_rows *rows,
                              riposte_error *error) {
    rp_pool *pool = pass->pool;
    RP_TRY(rp_sequences_add(pool, &rows->given, RP_END, exercise->replies, exercise->reply_count,
                            error));
    size_t count = rows->given.words.count;
    RP_NEW(pool, rows->parents, exercise->reply_count);
    RP_NEW(pool, rows->owners, count);
    RP_NEW(pool, rows->wanted, count);
    RP_NEW(pool, rows->weights, count);
    RP_NEW(pool, rows->losses, count);
    for (int r = 0, row = 0; r < exercise->reply_count; r++) {
        rp_phrase reply = exercise->replies[r];
        rows->parents[r] = r / (exercise->reply_count / exercise->context_count);
        for (int w = 0; w <= reply.count; w++, row++) {
            rows->owners[row] = rows->parents[r];
            rows->wanted[row] = class_of(pass, exercise, w < reply.count ? reply.words[w] : RP_END);
            rows->weights[row] = exercise->weights ? exercise->weights[r] : 1;
        }
    }
    return RIPOSTE_OK;
}

riposte_status rp_reply_losses(const rp_pass *pass, const rp_exercise *exercise, float **losses,
                               riposte_error *error) {
    const rp_seq2seq *model = pass->model;
    rp_compute *compute = pass->compute;
    reply_rows rows = {0};
    rp_encoding encoding = {0};
    RP_TRY(lay_out(pass, exercise, &rows, error));
    RP_TRY(rp_encode(pass, exercise->contexts, exercise->context_count, &encoding, error));
    rp_decoding decoding = {rows.given.words.items, rp_sequences_ragged(&rows.given), rows.parents,
                            rows.owners};
    rp_matrix y = rp_decode(pass, encoding.thought, &decoding);

    rp_targets targets = {rows.wanted, rows.weights, rows.losses};
    rp_matrix dy = pass->learning ? rp_temporary(compute, y.rows, y.columns) : (rp_matrix){0};
    if (exercise->shortlist) rp_shortlist_loss(pass, exercise->shortlist, y, targets, dy);
    else
        rp_word_loss(compute, y, exercise->reply_words_only ? &model->reply_output : model->output,
                     &model->output_bias, targets, dy);
    if (pass->learning) {
        if (!model->design.tied)
            rp_exchange_start(pass->exchange, (const char *[]){"output.", NULL});
        rp_thought gradient = rp_decode_backward(pass, &decoding, dy, exercise->context_count);
        rp_exchange_start(pass->exchange,
                          (const char *[]){"decoder.", "projection.", "target.", NULL});
        rp_encode_backward(pass, &encoding, gradient);
    }

    RP_NEW(pass->pool, *losses, exercise->reply_count);
    for (int r = 0; r < exercise->reply_count; r++)
        for (int row = decoding.sequences.starts[r]; row < decoding.sequences.starts[r + 1]; row++)
            (*losses)[r] += rows.losses[row];
    return rp_compute_check(compute, error);
}

riposte_status rp_total_loss(const rp_seq2seq *model, rp_compute *compute, rp_pairs pairs,
                             double *loss, size_t *words, riposte_error *error) {
    for (size_t first = 0; first < pairs.count; first += PAIRS_AT_ONCE) {
        RP_SCOPED_POOL(scratch);
        rp_pairs some = rp_pairs_slice(pairs, first, PAIRS_AT_ONCE);
        float *losses;
        rp_compute_reset(compute);
        RP_TRY(rp_reply_losses(
            &(rp_pass){model, compute, &scratch},
            &(rp_exercise){some.contexts, (int)some.count, some.replies, (int)some.count}, &losses,
            error));
        for (size_t i = 0; i < some.count; i++) {
            *loss += losses[i];
            *words += (size_t)some.replies[i].count + 1;
        }
    }
    return RIPOSTE_OK;
}
