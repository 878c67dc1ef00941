/* The end-to-end memory network of Bordes and Weston: the last turn attends over the earlier ones,
 * hop after hop, and the state that results is multiplied with each option. */
#include "task/neural/scorer.h"

enum { MEMORY_NOISE, QUERY_NOISE, OPTION_NOISE };

/* Keeps the options of other questions out of a softmax. */
static const float ruled_out = -1e30F;

riposte_status rp_memnet_declare(rp_scorer *scorer, riposte_error *error) {
    rp_network *network = &scorer->network;
    int width = scorer->design.embedding;
    RP_TRY(rp_embedding_declare(network, &scorer->option_table, scorer->design.features, width,
                                0.1F, "options", error));
    RP_TRY(rp_embedding_declare(network, &scorer->ages, RP_MEMORIES, width, 0.1F, "ages", error));
    return rp_network_declare(network, &scorer->hop,
                              (rp_shape){RP_MATRIX, width, width, 1 / sqrtf((float)width)},
                              "hop.weight", error);
}

typedef struct {
    rp_sequences memories, queries, options;
    rp_sequences ages; /* a sequence for each question, and a number for each of its memories */
    int *firsts;       /* of each question's options, and their end */
} batch_bags;

static riposte_status add_bag(rp_pool *pool, rp_sequences *bags, rp_phrase words,
                              rp_phrase entities, riposte_error *error) {
    RP_TRY(rp_sequences_add(pool, bags, -1, &words, 1, error));
    return rp_sequences_extend(pool, bags, entities, error);
}

static riposte_status lay_out(rp_pool *pool, const rp_quiz *quiz, batch_bags *bags,
                              riposte_error *error) {
    int ages[RP_MEMORIES];
    for (int i = 0; i < RP_MEMORIES; i++) ages[i] = RP_MEMORIES - 1 - i;
    RP_NEW(pool, bags->firsts, quiz->count + 1);
    for (int q = 0; q < quiz->count; q++) {
        const rp_question *question = &quiz->questions[q];
        int last = question->turn_count - 1, kept = RP_MAX(RP_MIN(last, (int)RP_MEMORIES), 0);
        if (kept)
            RP_TRY(rp_sequences_add(pool, &bags->memories, -1, question->turns + last - kept, kept,
                                    error));
        RP_TRY(rp_sequences_add(pool, &bags->ages, -1,
                                &(rp_phrase){ages + RP_MEMORIES - kept, kept}, 1, error));
        RP_TRY(add_bag(pool, &bags->queries, last < 0 ? (rp_phrase){0} : question->turns[last],
                       question->entities, error));
        for (int i = 0; i < question->option_count; i++)
            RP_TRY(add_bag(pool, &bags->options, question->options[i].words,
                           question->options[i].entities, error));
        bags->firsts[q + 1] = bags->firsts[q] + question->option_count;
    }
    return RIPOSTE_OK;
}

typedef struct {
    rp_matrix memories, options, state;
    rp_attention hops[RP_MOST_SCORER_LAYERS];
    rp_matrix read[RP_MOST_SCORER_LAYERS];
} memnet_pass;

static void forward(const rp_scorer *scorer, rp_compute *compute, const rp_quiz *quiz,
                    const batch_bags *bags, memnet_pass *pass) {
    int count = (int)bags->ages.words.count, width = scorer->design.embedding;
    rp_matrix memories = rp_embed(compute, &scorer->table, rp_bag_picks(&bags->memories), count);
    rp_add(compute, rp_embed(compute, &scorer->ages, (rp_picks){bags->ages.words.items}, count),
           memories);
    pass->memories = memories;
    pass->state = rp_embed(compute, &scorer->table, rp_bag_picks(&bags->queries), quiz->count);
    pass->options = rp_embed(compute, &scorer->option_table, rp_bag_picks(&bags->options),
                             bags->firsts[quiz->count]);
    rp_drop(compute, quiz->noise, MEMORY_NOISE, memories);
    rp_drop(compute, quiz->noise, QUERY_NOISE, pass->state);
    rp_drop(compute, quiz->noise, OPTION_NOISE, pass->options);
    for (int i = 0; i < scorer->design.layers; i++) {
        pass->hops[i] = (rp_attention){rp_sequences_ragged(&bags->ages), pass->state, memories,
                                       memories, rp_temporary(compute, count, 1)};
        pass->read[i] = rp_temporary(compute, quiz->count, width);
        pass->state = rp_temporary(compute, quiz->count, width);
        rp_attend(compute, &pass->hops[i], pass->read[i]);
        rp_linear(compute, pass->read[i], &scorer->hop, NULL, pass->state);
        rp_add(compute, pass->hops[i].queries, pass->state);
    }
}

static void backward(const rp_scorer *scorer, rp_compute *compute, const rp_quiz *quiz,
                     const batch_bags *bags, const memnet_pass *pass, rp_matrix dlogits) {
    int count = pass->memories.rows, width = scorer->design.embedding;
    rp_matrix dstate = rp_temporary(compute, quiz->count, width);
    rp_matrix doptions = rp_temporary(compute, pass->options.rows, width);
    rp_product(compute, dlogits, pass->options, dstate, 0);
    rp_product(compute, dlogits, pass->state, doptions, RP_TRANSPOSE_LEFT);
    rp_matrix dmemories = rp_zeros(compute, count, width);
    rp_matrix dread = rp_temporary(compute, quiz->count, width);
    rp_matrix dqueries = rp_temporary(compute, quiz->count, width);
    rp_matrix dkeys = rp_temporary(compute, count, width);
    rp_matrix dvalues = rp_temporary(compute, count, width);
    for (int i = scorer->design.layers - 1; i >= 0; i--) {
        rp_linear_backward(compute, pass->read[i], &scorer->hop, NULL, dstate, dread);
        rp_attend_backward(compute, &pass->hops[i], dread, dqueries, dkeys, dvalues);
        rp_add(compute, dqueries, dstate);
        rp_add(compute, dkeys, dmemories);
        rp_add(compute, dvalues, dmemories);
    }
    rp_drop(compute, quiz->noise, MEMORY_NOISE, dmemories);
    rp_drop(compute, quiz->noise, QUERY_NOISE, dstate);
    rp_drop(compute, quiz->noise, OPTION_NOISE, doptions);
    rp_embed_backward(compute, &scorer->table, rp_bag_picks(&bags->memories), dmemories);
    rp_embed_backward(compute, &scorer->ages, (rp_picks){bags->ages.words.items}, dmemories);
    rp_embed_backward(compute, &scorer->table, rp_bag_picks(&bags->queries), dstate);
    rp_embed_backward(compute, &scorer->option_table, rp_bag_picks(&bags->options), doptions);
}

riposte_status rp_memnet_run(const rp_scorer *scorer, rp_compute *compute, rp_quiz *quiz,
                             riposte_error *error) {
    RP_SCOPED_POOL(pool);
    batch_bags bags = {0};
    memnet_pass pass;
    RP_TRY(lay_out(&pool, quiz, &bags, error));
    forward(scorer, compute, quiz, &bags, &pass);

    int options = pass.options.rows;
    float *mask, *losses;
    RP_NEW(&pool, mask, (size_t)quiz->count * options);
    RP_NEW(&pool, losses, quiz->count);
    for (int q = 0; q < quiz->count; q++)
        for (int i = 0; i < options; i++)
            mask[(size_t)q * options + i] =
                i >= bags.firsts[q] && i < bags.firsts[q + 1] ? 0 : ruled_out;
    rp_matrix logits = rp_temporary(compute, quiz->count, options);
    rp_upload(compute, mask, logits);
    rp_product(compute, pass.state, pass.options, logits, RP_TRANSPOSE_RIGHT | RP_ACCUMULATE);
    for (int q = 0; quiz->scores && q < quiz->count; q++)
        rp_download(
            compute,
            rp_columns(rp_rows(logits, q, 1), bags.firsts[q], quiz->questions[q].option_count),
            quiz->scores + bags.firsts[q]);
    rp_softmax_loss(compute, logits, (rp_targets){bags.firsts, NULL, losses});
    for (int q = 0; q < quiz->count; q++) quiz->loss += losses[q];
    if (quiz->learning) backward(scorer, compute, quiz, &bags, &pass, logits);
    return RIPOSTE_OK;
}
