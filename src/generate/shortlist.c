#include "generate/shortlist.h"

riposte_status rp_shortlist_chances(rp_pool *pool, const rp_stock *stock, int vocabulary, int count,
                                    float **chances, riposte_error *error) {
    RP_NEW(pool, *chances, vocabulary);
    float *shares = *chances;
    rp_pairs pairs = stock->own;
    for (size_t i = 0; i < pairs.count; i++)
        for (int w = 0; w < pairs.replies[i].count; w++) shares[pairs.replies[i].words[w]]++;
    RP_TRY(rp_team_sum_floats(stock->team, shares, (size_t)vocabulary, error));
    /* The root flattens the counts, since a rare word is likely in some context. */
    for (int word = 0; word < vocabulary; word++) shares[word] = sqrtf(shares[word] + 0.1F);
    /* Chances stop at 1, so the scale that makes them add up takes a few rounds to find. */
    double scale = 1;
    for (int round = 0; round < 20; round++) {
        double sum = 0;
        for (int word = 0; word < vocabulary; word++) sum += fmin(1, scale * shares[word]);
        scale *= count / sum;
    }
    for (int word = 0; word < vocabulary; word++)
        shares[word] = (float)fmin(1, scale * shares[word]);
    return RIPOSTE_OK;
}

static riposte_status open_list(const rp_pass *pass, float temperature, rp_shortlist *list,
                                riposte_error *error) {
    *list = (rp_shortlist){.temperature = temperature};
    RP_NEW(pass->pool, list->places, rp_vocabulary_size(&pass->model->vocabulary));
    return RIPOSTE_OK;
}

static riposte_status enlist(rp_pool *pool, rp_shortlist *list, int word, float offset,
                             riposte_error *error) {
    list->places[word] = (int)list->words.count;
    RP_PUSH(pool, list->words, word);
    RP_PUSH(pool, list->offsets, offset);
    return RIPOSTE_OK;
}

riposte_status rp_shortlist_sample(const rp_pass *pass, const float *chances, rp_pairs pairs,
                                   rp_random *random, rp_shortlist *list, riposte_error *error) {
    int vocabulary = rp_vocabulary_size(&pass->model->vocabulary);
    bool *needed;
    RP_NEW(pass->pool, needed, vocabulary);
    needed[RP_END] = true;
    for (size_t i = 0; i < pairs.count; i++)
        for (int w = 0; w < pairs.replies[i].count; w++) needed[pairs.replies[i].words[w]] = true;
    RP_TRY(open_list(pass, 1, list, error));
    for (int word = 0; word < vocabulary; word++)
        if (rp_random_uniform(random) < chances[word] || needed[word])
            RP_TRY(enlist(pass->pool, list, word, needed[word] ? 0 : -logf(chances[word]), error));
    return RIPOSTE_OK;
}

riposte_status rp_shortlist_of_replies(const rp_pass *pass, float temperature, rp_shortlist *list,
                                       riposte_error *error) {
    RP_TRY(open_list(pass, temperature, list, error));
    RP_TRY(enlist(pass->pool, list, RP_END, 0, error));
    for (int word = RP_FIRST_WORD; word < pass->model->vocabulary.reply_words; word++)
        RP_TRY(enlist(pass->pool, list, word, 0, error));
    return RIPOSTE_OK;
}

static rp_matrix as_column(rp_matrix row) {
    return (rp_matrix){row.data, row.columns, 1, 1};
}

void rp_shortlist_loss(const rp_pass *pass, const rp_shortlist *list, rp_matrix x,
                       rp_targets targets, rp_matrix dx) {
    const rp_seq2seq *model = pass->model;
    rp_compute *compute = pass->compute;
    int count = (int)list->words.count;
    float sharpness = 1 / list->temperature;
    rp_picks picks = {list->words.items};
    rp_parameter weight = {rp_embed(compute, model->output, picks, count),
                           rp_zeros(compute, count, x.columns)};
    rp_parameter bias = {rp_temporary(compute, 1, count), rp_zeros(compute, 1, count)};
    rp_matrix offsets = rp_temporary(compute, 1, count);
    rp_gather(compute, as_column(model->output_bias.value), picks, as_column(bias.value));
    rp_upload(compute, list->offsets.items, offsets);
    rp_blend(compute, 1, offsets, sharpness, bias.value);
    rp_blend(compute, 0, x, sharpness, x);

    rp_word_loss(compute, x, &weight, &bias, targets, dx);

    rp_blend(compute, 0, dx, sharpness, dx);
    rp_blend(compute, 0, bias.gradient, sharpness, bias.gradient);
    rp_embed_backward(compute, model->output, picks, weight.gradient);
    rp_scatter(compute, as_column(bias.gradient), picks, as_column(model->output_bias.gradient),
               NULL);
}
