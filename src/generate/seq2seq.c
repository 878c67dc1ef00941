#include "generate/seq2seq.h"

#include "generate/recipe.h"

/* A tied table must suit the output layer too, where PyTorch's deviation of 1 is far too large. */
static const float tied_deviation = 0.1F;

static riposte_status declare_tables(rp_seq2seq *model, int output_width, riposte_error *error) {
    rp_network *network = &model->network;
    rp_parameter *tables = model->tables;
    int words = rp_vocabulary_size(&model->vocabulary), width = model->design.embedding;
    float bound = 1 / sqrtf((float)output_width);
    model->source = model->target = model->output = &tables[0];
    if (model->design.tied) {
        RP_TRY(rp_embedding_declare(network, &tables[0], words, width, tied_deviation, "output",
                                    error));
    } else {
        model->source = &tables[1];
        model->target = &tables[2];
        RP_TRY(rp_network_declare(network, &tables[0],
                                  (rp_shape){RP_TABLE, words, output_width, bound}, "output.weight",
                                  error));
        RP_TRY(rp_embedding_declare(network, &tables[1], words, width, 1, "source", error));
        RP_TRY(rp_embedding_declare(network, &tables[2], words, width, 1, "target", error));
    }
    return rp_network_declare(network, &model->output_bias, (rp_shape){RP_BIAS, 1, words, bound},
                              "output.bias", error);
}

static riposte_status freeze_output(rp_seq2seq *model, rp_pool *pool, riposte_error *error) {
    model->reply_output =
        (rp_parameter){rp_rows(model->output->value, 0, model->vocabulary.reply_words)};
    return rp_freeze_words(pool, &model->reply_output, error);
}

riposte_status rp_seq2seq_declare(rp_seq2seq *model, riposte_error *error) {
    const rp_design *design = &model->design;
    rp_network *network = &model->network;
    int directions = design->kind == RIPOSTE_SYSTEM_BLSTM ? 2 : 1;
    bool hierarchical = design->kind == RIPOSTE_SYSTEM_HRED;
    int summary = hierarchical || design->pooled ? directions * design->cells : 0;
    model->encoder = (rp_lstm){design->embedding, design->cells, design->layers, directions};
    model->sentences = (rp_lstm){design->cells, design->cells, 1, 1};
    model->decoder =
        (rp_lstm){design->embedding + summary, directions * design->cells, design->layers, 1};
    model->projected = design->kind == RIPOSTE_SYSTEM_BASELINE || design->tied;

    RP_TRY(
        declare_tables(model, model->projected ? design->embedding : model->decoder.cells, error));
    RP_TRY(rp_lstm_declare(network, &model->encoder, "encoder", error));
    if (hierarchical) RP_TRY(rp_lstm_declare(network, &model->sentences, "sentences", error));
    RP_TRY(rp_lstm_declare(network, &model->decoder, "decoder", error));
    if (model->projected)
        RP_TRY(rp_dense_declare(network, &model->projection, model->decoder.cells,
                                design->embedding, "projection", error));
    return network->training ? RIPOSTE_OK : freeze_output(model, network->pool, error);
}

riposte_status rp_seq2seq_save(const rp_seq2seq *model, const rp_section *out,
                               riposte_error *error) {
    RP_TRY(rp_section_put_json(out, "design", rp_design_json(&model->design), error));
    RP_TRY(rp_vocabulary_save(&model->vocabulary, out, error));
    return rp_network_save(&model->network, out, error);
}

riposte_status rp_seq2seq_load(rp_pool *pool, const rp_section *in, bool training,
                               rp_seq2seq *model, riposte_error *error) {
    *model = (rp_seq2seq){.network = {pool, in, training}};
    json_t *design;
    RP_TRY(rp_section_get_json(in, "design", &design, error));
    if (!rp_design_parse(design, &model->design)) return RP_DAMAGED(in, "design");
    RP_TRY(rp_vocabulary_load(in, &model->vocabulary, error));
    return rp_seq2seq_declare(model, error);
}

riposte_status rp_seq2seq_freeze(rp_seq2seq *model, rp_pool *pool, riposte_error *error) {
    RP_TRY(rp_network_freeze(&model->network, pool, error));
    return freeze_output(model, pool, error);
}

void rp_seq2seq_thaw(rp_seq2seq *model) {
    rp_network_thaw(&model->network);
    model->reply_output = (rp_parameter){0};
}
