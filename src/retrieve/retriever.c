#include "retrieve/retriever.h"

#include "base/stored.h"

#include <string.h>

riposte_status rp_retriever_load(const rp_section *in, rp_retriever *retriever,
                                 riposte_error *error) {
    const uint64_t *texts;
    RP_TRY(rp_get_keys(in, "features", &retriever->features, error));
    RP_TRY(rp_codes_load(in, &retriever->table, error));
    size_t rows = retriever->table.count;
    if (rows != retriever->features.keys.count) return RP_DAMAGED(in, "features");
    RP_TRY(rp_get_vector(in, "counts", RP_U32, rows, &retriever->counts, error));
    RP_TRY(rp_get_vector(in, "squares", RP_F32, rows, &retriever->squares, error));
    RP_TRY(rp_get_vector(in, "texts", RP_U64, 1, &texts, error));
    retriever->text_count = (double)*texts;
    return rp_section_get_json(in, "curve", &retriever->curve, error);
}

void rp_retriever_encode(const rp_retriever *retriever, const rp_bag *bag, float *vector) {
    const rp_codes *table = &retriever->table;
    size_t count = bag->features.keys.count;
    uint32_t rows[RP_MOST_FEATURES];
    for (size_t i = 0; i < count; i++) {
        rows[i] = rp_numbering_find(&retriever->features, bag->features.keys.items[i]);
        if (rows[i] != RP_ABSENT) __builtin_prefetch(rp_codes_row(table, rows[i]));
    }
    memset(vector, 0, (size_t)table->width * sizeof *vector);
    for (size_t i = 0; i < count; i++)
        if (rows[i] != RP_ABSENT) rp_codes_add(table, rows[i], bag->weights[i], vector);
    rp_make_unit(table->routines, vector, table->width);
}

static const struct {
    rp_feature_kind in_reply, in_context;
} echo_kinds[RP_ECHOES] = {{RP_WORD, RP_WORD},
                           {RP_LETTERS, RP_LETTERS},
                           {RP_PAIR, RP_PAIR},
                           {RP_WORD, RP_AGENT_WORD},
                           {RP_PAIR, RP_AGENT_PAIR}};

void rp_echoes(const rp_retriever *retriever, const rp_bag *context, const rp_bag *reply,
               float echoes[RP_ECHOES]) {
    float totals[RP_FEATURE_KINDS] = {0};
    memset(echoes, 0, RP_ECHOES * sizeof *echoes);
    for (size_t i = 0; i < reply->features.keys.count; i++) {
        uint64_t feature = reply->features.keys.items[i];
        rp_feature_kind kind = rp_kind_of(feature);
        if (kind > RP_LETTERS) continue;
        float rarity = logf((float)(retriever->text_count + 2) /
                            ((float)rp_feature_count(retriever, feature) + 2));
        totals[kind] += rarity * rarity;
        for (size_t k = 0; k < RP_ECHOES; k++)
            if (echo_kinds[k].in_reply == kind &&
                rp_numbering_find(&context->features,
                                  rp_feature(feature, echo_kinds[k].in_context)) != RP_ABSENT)
                echoes[k] += rarity * rarity;
    }
    const float of_one_rare_word = 50; /* keeps short replies from matching by chance */
    for (size_t k = 0; k < RP_ECHOES; k++)
        echoes[k] = sqrtf(echoes[k] / (totals[echo_kinds[k].in_reply] + of_one_rare_word));
}
