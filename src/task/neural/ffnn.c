/* The feed-forward network: the last four turns, the option and the entities of both, each as one
 * vector, go through rectified layers to a logistic output. */
#include "task/neural/scorer.h"

enum { DIALOG_BAGS = RP_FFNN_TURNS + 1, OPTION_BAGS = 2 };
enum { DIALOG_NOISE, OPTION_NOISE };

riposte_status rp_ffnn_declare(rp_scorer *scorer, riposte_error *error) {
    rp_scorer_design design = scorer->design;
    rp_network *network = &scorer->network;
    RP_TRY(rp_dense_declare(network, &scorer->of_dialog, DIALOG_BAGS * design.embedding,
                            design.cells, "dialog", error));
    RP_TRY(rp_dense_declare(network, &scorer->of_option, OPTION_BAGS * design.embedding,
                            design.cells, "option", error));
    for (int i = 1; i < design.layers; i++) {
        const char *name = rp_pool_format(network->pool, "hidden.%d", i);
        RP_NEED(name);
        RP_TRY(rp_dense_declare(network, &scorer->above[i - 1], design.cells, design.cells, name,
                                error));
    }
    return rp_dense_declare(network, &scorer->above[design.layers - 1], design.cells, 1, "output",
                            error);
}

typedef struct {
    rp_sequences dialogs, options;
    RP_ARRAY(int) owners;
    RP_ARRAY(float) labels;
} batch_bags;

static riposte_status lay_out(rp_pool *pool, const rp_quiz *quiz, batch_bags *bags,
                              riposte_error *error) {
    for (int q = 0; q < quiz->count; q++) {
        const rp_question *question = &quiz->questions[q];
        rp_phrase parts[DIALOG_BAGS] = {[RP_FFNN_TURNS] = question->entities};
        for (int age = 0; age < RP_MIN(question->turn_count, (int)RP_FFNN_TURNS); age++)
            parts[age] = question->turns[question->turn_count - 1 - age];
        RP_TRY(rp_sequences_add(pool, &bags->dialogs, -1, parts, DIALOG_BAGS, error));
        for (int i = 0; i < question->option_count; i++) {
            rp_phrase own[OPTION_BAGS] = {question->options[i].words,
                                          question->options[i].entities};
            RP_TRY(rp_sequences_add(pool, &bags->options, -1, own, OPTION_BAGS, error));
            RP_PUSH(pool, bags->owners, q);
            RP_PUSH(pool, bags->labels, i == 0);
        }
    }
    return RIPOSTE_OK;
}

/* The same numbers of a temporary, in rows of another width. */
static rp_matrix reshaped(rp_matrix x, int columns) {
    return (rp_matrix){x.data, (int)((size_t)x.rows * x.columns / columns), columns, columns};
}

static rp_matrix embed(const rp_scorer *scorer, rp_compute *compute, const rp_sequences *bags,
                       int side_by_side) {
    rp_matrix x =
        rp_embed(compute, &scorer->table, rp_bag_picks(bags), rp_sequences_ragged(bags).count);
    return reshaped(x, side_by_side * x.columns);
}

static void input_backward(const rp_scorer *scorer, rp_compute *compute, const rp_quiz *quiz,
                           int side, const rp_sequences *bags, rp_matrix x, rp_matrix dy) {
    rp_matrix dx = rp_dense_backward(
        compute, side == DIALOG_NOISE ? &scorer->of_dialog : &scorer->of_option, x, dy);
    rp_drop(compute, quiz->noise, side, dx);
    rp_embed_backward(compute, &scorer->table, rp_bag_picks(bags),
                      reshaped(dx, scorer->design.embedding));
}

riposte_status rp_ffnn_run(const rp_scorer *scorer, rp_compute *compute, rp_quiz *quiz,
                           riposte_error *error) {
    RP_SCOPED_POOL(pool);
    batch_bags bags = {0};
    float loss = 0;
    RP_TRY(lay_out(&pool, quiz, &bags, error));
    rp_picks owners = {bags.owners.items};
    int layers = scorer->design.layers;

    rp_matrix dialogs = embed(scorer, compute, &bags.dialogs, DIALOG_BAGS);
    rp_matrix options = embed(scorer, compute, &bags.options, OPTION_BAGS);
    rp_drop(compute, quiz->noise, DIALOG_NOISE, dialogs);
    rp_drop(compute, quiz->noise, OPTION_NOISE, options);
    rp_parameter shared = {rp_dense_forward(compute, &scorer->of_dialog, dialogs)};
    rp_matrix hidden[RP_MOST_SCORER_LAYERS] = {0};
    rp_matrix y = rp_dense_forward(compute, &scorer->of_option, options);
    rp_add(compute, rp_embed(compute, &shared, owners, y.rows), y);
    for (int i = 0; i < layers; i++) {
        rp_activate(compute, RP_RELU, y, hidden[i] = y);
        y = rp_dense_forward(compute, &scorer->above[i], hidden[i]);
    }
    rp_matrix logits = reshaped(y, y.rows), wanted = rp_temporary(compute, 1, y.rows);
    if (quiz->scores) rp_download(compute, logits, quiz->scores);
    rp_upload(compute, bags.labels.items, wanted);
    rp_logistic_loss(compute, logits, wanted, &loss);
    quiz->loss += loss;
    if (!quiz->learning) return RIPOSTE_OK;

    for (int i = layers - 1; i >= 0; i--) {
        y = rp_dense_backward(compute, &scorer->above[i], hidden[i], y);
        rp_activate_backward(compute, RP_RELU, hidden[i], y);
    }
    rp_matrix dshared = rp_zeros(compute, quiz->count, y.columns);
    rp_scatter(compute, y, owners, dshared, NULL);
    input_backward(scorer, compute, quiz, OPTION_NOISE, &bags.options, options, y);
    input_backward(scorer, compute, quiz, DIALOG_NOISE, &bags.dialogs, dialogs, dshared);
    return RIPOSTE_OK;
}
