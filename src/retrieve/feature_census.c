#include "retrieve/feature_census.h"

#include "base/best.h"

enum {
    MOST_SAMPLED = 100000,
    USUAL_MOST_FEATURES = 160000,
    USUAL_LEAST_COUNT = 8,
    EXAMPLES_FOR_EACH_COUNT = 5000
};

static riposte_status count_feature(rp_pool *pool, rp_census *census, uint64_t feature,
                                    uint32_t count, riposte_error *error) {
    uint32_t number;
    RP_TRY(rp_numbering_add(pool, &census->features, feature, &number, error));
    if (number >= census->counts.count) RP_PUSH(pool, census->counts, 0);
    census->counts.items[number] += count;
    return RIPOSTE_OK;
}

static riposte_status count_bag(rp_pool *pool, rp_census *census, const rp_bag *bag,
                                riposte_error *error) {
    census->text_count++;
    for (size_t i = 0; i < bag->features.keys.count; i++)
        RP_TRY(count_feature(pool, census, bag->features.keys.items[i], 1, error));
    return RIPOSTE_OK;
}

static riposte_status count_all(rp_pool *pool, const rp_style *style, const rp_examples *examples,
                                rp_census *all, riposte_error *error) {
    rp_bag bag = {pool, style};
    size_t sampled = RP_MIN(examples->train_count, (size_t)MOST_SAMPLED);
    for (size_t i = 0; i < sampled; i++) {
        rp_example example = examples->items[i * examples->train_count / sampled];
        riposte_dialog context = rp_example_context(example);
        RP_TRY(rp_bag_of_context(&bag, &context, error));
        RP_TRY(count_bag(pool, all, &bag, error));
        RP_TRY(rp_bag_of_reply(&bag, rp_example_reply(example), error));
        RP_TRY(count_bag(pool, all, &bag, error));
    }
    return RIPOSTE_OK;
}

riposte_status rp_census_take(rp_pool *pool, const rp_training *training,
                              const rp_examples *examples, const rp_retriever *old,
                              rp_census *census, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_census all = {0};
    RP_TRY(count_all(&scratch, training->style, examples, &all, error));
    *census = (rp_census){.text_count = all.text_count + (old ? (uint64_t)old->text_count : 0)};
    for (size_t row = 0; old && row < old->table.count; row++)
        RP_TRY(count_feature(pool, census, old->features.keys.items[row], old->counts[row], error));

    size_t least =
        RP_MIN(1 + examples->train_count / EXAMPLES_FOR_EACH_COUNT, (size_t)USUAL_LEAST_COUNT);
    int wanted = training->options->vocabulary;
    rp_best kept = {.limit =
                        RP_MIN(all.counts.count, wanted ? (size_t)wanted : USUAL_MOST_FEATURES)};
    RP_NEW(&scratch, kept.items, kept.limit);
    for (uint32_t i = 0; i < all.counts.count; i++) {
        rp_feature_kind kind = rp_kind_of(all.features.keys.items[i]);
        bool is_phrase = kind == RP_PAIR || kind == RP_PHRASE || kind == RP_AGENT_PAIR;
        if (all.counts.items[i] >= RP_MAX(least, (size_t)1 + is_phrase))
            rp_best_offer(&kept, (float)all.counts.items[i], i);
    }
    rp_sort_scored(kept.items, kept.count);
    for (size_t i = 0; i < kept.count; i++)
        RP_TRY(count_feature(pool, census, all.features.keys.items[kept.items[i].index],
                             all.counts.items[kept.items[i].index], error));
    return RIPOSTE_OK;
}
