#include "generate/decoder.h"

/* At full size a summary drowns the small vectors of a tied table, and learning is slow. */
static const float pooled_scale = 0.25F;

rp_matrix rp_decode(const rp_pass *pass, rp_thought thought, rp_decoding *decoding) {
    const rp_seq2seq *model = pass->model;
    rp_compute *compute = pass->compute;
    rp_ragged sequences = decoding->sequences;
    int width = model->design.embedding;
    rp_matrix x = rp_temporary(compute, sequences.starts[sequences.count], model->decoder.inputs);
    rp_gather(compute, model->target->value, (rp_picks){decoding->words}, rp_columns(x, 0, width));
    rp_drop(compute, rp_reply_noise(pass), RP_TARGET_NOISE, rp_columns(x, 0, width));
    rp_matrix summaries = rp_columns(x, width, x.columns - width);
    if (summaries.columns)
        rp_gather(compute, thought.summary, (rp_picks){decoding->owners}, summaries);
    if (model->design.pooled) rp_blend(compute, 0, summaries, pooled_scale, summaries);

    decoding->last = rp_state_gather(compute, thought.state, decoding->parents, sequences.count);
    decoding->lstm_pass = (rp_lstm_pass){&model->decoder, sequences, pass->learning,
                                         rp_noise_between_layers(pass, RP_DECODER_NOISE)};
    decoding->hidden =
        rp_lstm_forward(compute, &decoding->lstm_pass, x, decoding->last, decoding->last);
    rp_drop(compute, rp_reply_noise(pass), RP_OUTPUT_NOISE, decoding->hidden);
    return model->projected ? rp_dense_forward(compute, &model->projection, decoding->hidden)
                            : decoding->hidden;
}

rp_thought rp_decode_backward(const rp_pass *pass, const rp_decoding *decoding, rp_matrix dy,
                              int thought_rows) {
    const rp_seq2seq *model = pass->model;
    rp_compute *compute = pass->compute;
    if (model->projected) dy = rp_dense_backward(compute, &model->projection, decoding->hidden, dy);
    rp_drop(compute, rp_reply_noise(pass), RP_OUTPUT_NOISE, dy);
    rp_state dfirst = rp_lstm_state(compute, &model->decoder, decoding->sequences.count);
    rp_matrix dx = rp_lstm_backward(compute, &decoding->lstm_pass, dy, (rp_state){0}, dfirst);
    rp_thought gradient = {
        rp_state_gather_backward(compute, dfirst, decoding->parents, thought_rows)};

    int width = model->design.embedding;
    if (dx.columns > width) {
        gradient.summary = rp_zeros(compute, thought_rows, dx.columns - width);
        rp_scatter(compute, rp_columns(dx, width, dx.columns - width), (rp_picks){decoding->owners},
                   gradient.summary, NULL);
        if (model->design.pooled)
            rp_blend(compute, 0, gradient.summary, pooled_scale, gradient.summary);
    }
    rp_drop(compute, rp_reply_noise(pass), RP_TARGET_NOISE, rp_columns(dx, 0, width));
    rp_embed_backward(compute, model->target, (rp_picks){decoding->words},
                      rp_columns(dx, 0, width));
    return gradient;
}
