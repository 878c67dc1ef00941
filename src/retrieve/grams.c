#include "retrieve/grams.h"

#include "base/best.h"
#include "base/stored.h"

enum {
    MOST_SAMPLED = 150000,
    USUAL_TEST_TURNS = 2500, /* CIDEr's idf stops at the size of the test set */
    DOUBTED_COUNT = 3,
    WAYS = 8,
    GRAMS_FOR_EACH_BUCKET = 3
};

/* A request looks up about a hundred thousand n-grams, so a look-up reads one cache line and takes
 * no branch. About one n-gram in a thousand finds its bucket full, and counts as unknown. */
struct rp_gram_bucket {
    uint32_t tags[WAYS];
    uint32_t entries[WAYS]; /* the number plus 1; 0 where free */
};

static uint64_t extend(uint64_t prefix_hash, uint32_t word) {
    uint64_t product = (prefix_hash + word + 1) * 0x9e3779b97f4a7c15U;
    return product ^ product >> 29;
}

static size_t bucket_of(uint64_t hash, size_t bucket_count) {
    return (size_t)((hash >> 32) * bucket_count >> 32);
}

typedef struct {
    uint32_t replies, last_reply;
} gram_count;

typedef struct {
    rp_numbering keys;
    RP_ARRAY(gram_count) counts;
} gram_tally;

static riposte_status count_reply(rp_pool *pool, rp_sentence reply, uint32_t serial,
                                  gram_tally *all, riposte_error *error) {
    uint32_t numbers[RP_MOST_REPLY_TOKENS];
    for (int order = 0; order < RP_ORDERS; order++) {
        RP_TRY(rp_number_grams(pool, &all->keys, reply, order, numbers, error));
        while (all->counts.count < all->keys.keys.count)
            RP_PUSH(pool, all->counts, (gram_count){0});
        for (size_t i = 0; i < rp_gram_count(reply.count, order); i++) {
            gram_count *count = &all->counts.items[numbers[i]];
            *count = (gram_count){count->replies + (count->last_reply != serial), serial};
        }
    }
    return RIPOSTE_OK;
}

static bool insert(struct rp_gram_bucket *bucket, uint64_t hash, size_t number) {
    for (int way = 0; way < WAYS; way++) {
        if (bucket->entries[way] && bucket->tags[way] == (uint32_t)hash) return false;
        if (bucket->entries[way]) continue;
        bucket->tags[way] = (uint32_t)hash;
        bucket->entries[way] = (uint32_t)number + 1;
        return true;
    }
    return false;
}

/* The commonest come first, so that they share cache lines and never find a bucket full. */
static riposte_status save_shared(rp_pool *pool, const gram_tally *all, size_t replies,
                                  const rp_section *out, riposte_error *error) {
    RP_ARRAY(rp_scored) shared = {0};
    RP_ARRAY(float) facts = {0};
    uint64_t *hashes;
    struct rp_gram_bucket *buckets;
    RP_NEW(pool, hashes, all->counts.count);
    for (uint32_t i = 0; i < all->counts.count; i++) {
        uint64_t key = all->keys.keys.items[i];
        uint32_t prefix = (uint32_t)(key >> 32), count = all->counts.items[i].replies;
        hashes[i] = extend(prefix == RP_ABSENT ? 0 : hashes[prefix], (uint32_t)key);
        if (count > 1) RP_PUSH(pool, shared, (rp_scored){(float)count, i});
    }
    rp_sort_scored(shared.items, shared.count);
    size_t bucket_count = 1 + shared.count / GRAMS_FOR_EACH_BUCKET;
    double least_share = 1 / (double)RP_MIN(replies + 1, (size_t)USUAL_TEST_TURNS);
    RP_NEW(pool, buckets, bucket_count);
    RP_PUSH(pool, facts, (float)pow(log(least_share), 2));
    for (size_t i = 0; i < shared.count; i++) {
        uint64_t hash = hashes[shared.items[i].index];
        double count = shared.items[i].score;
        if (!insert(&buckets[bucket_of(hash, bucket_count)], hash, facts.count / 2)) continue;
        RP_PUSH(pool, facts, (float)pow(log((count - 1) / (double)replies + least_share), 2));
        RP_PUSH(pool, facts, (float)(count / (count + DOUBTED_COUNT)));
    }
    RP_TRY(rp_put_vector(out, "facts", RP_F32, facts.items, facts.count, error));
    return rp_section_put(out, "buckets", (rp_stored){RP_U32, bucket_count, 2 * WAYS, buckets},
                          error);
}

riposte_status rp_grams_learn(const rp_phrasebook *book, size_t id_limit, const rp_section *out,
                              riposte_error *error) {
    RP_SCOPED_POOL(pool);
    gram_tally all = {0};
    size_t sampled = RP_MIN(id_limit, (size_t)MOST_SAMPLED);
    for (size_t i = 0; i < sampled; i++) {
        uint32_t room[RP_MOST_REPLY_TOKENS];
        rp_list sentences = rp_list_at(&book->logged, i * id_limit / sampled);
        RP_TRY(count_reply(&pool, rp_phrasebook_spell(book, sentences, room), (uint32_t)i + 1, &all,
                           error));
    }
    return save_shared(&pool, &all, sampled, out, error);
}

riposte_status rp_grams_load(const rp_section *in, rp_grams *grams, riposte_error *error) {
    rp_stored stored = {RP_F32, RP_ANY_SIZE}, buckets = {RP_U32, RP_ANY_SIZE, 2 * WAYS};
    const float *facts;
    RP_TRY(rp_section_get(in, "facts", &stored, error));
    RP_TRY(rp_section_get(in, "buckets", &buckets, error));
    if (stored.rows % 2 == 0 || !buckets.rows || buckets.rows > UINT32_MAX)
        return RP_DAMAGED(in, "buckets");
    RP_TRY(rp_get_weights(in, "facts", stored.rows, &facts, error));
    *grams = (rp_grams){stored.rows / 2, (const rp_gram *)(facts + 1), buckets.data, buckets.rows,
                        facts[0]};
    return RIPOSTE_OK;
}

/* The n-gram's number, or else `grams->count` or more. */
static uint32_t look_up(const rp_grams *grams, uint64_t hash) {
    const struct rp_gram_bucket *bucket = &grams->buckets[bucket_of(hash, grams->bucket_count)];
    uint32_t found = 0;
    for (int way = 0; way < WAYS; way++)
        found |= bucket->entries[way] & -(uint32_t)(bucket->tags[way] == (uint32_t)hash);
    return found - 1;
}

/* All the buckets are asked for before any is read, so that the waits for memory overlap. */
void rp_grams_find(const rp_grams *grams, rp_sentence reply, rp_reply_grams *found) {
    uint64_t hashes[RP_ORDERS][RP_MOST_REPLY_TOKENS];
    for (int order = 0; order < RP_ORDERS; order++) {
        for (size_t i = 0; i < rp_gram_count(reply.count, order); i++) {
            uint64_t hash = extend(order ? hashes[order - 1][i] : 0, reply.ids[i + order]);
            const struct rp_gram_bucket *bucket =
                &grams->buckets[bucket_of(hash, grams->bucket_count)];
            __builtin_prefetch(bucket->tags);
            __builtin_prefetch(&bucket->entries[WAYS - 1]); /* a file may not align it */
            hashes[order][i] = hash;
        }
    }
    found->length = reply.count;
    for (int order = 0; order < RP_ORDERS; order++) {
        size_t count = 0;
        for (size_t i = 0; i < rp_gram_count(reply.count, order); i++) {
            uint32_t number = found->known[order][count] = look_up(grams, hashes[order][i]);
            count += number < grams->count;
        }
        found->counts[order] = count;
    }
}

static float word_rarity(const rp_grams *grams, uint32_t word) {
    uint32_t number = look_up(grams, extend(0, word));
    return number >= grams->count ? grams->unknown_rarity : grams->items[number].rarity;
}

float rp_mean_idf(const rp_grams *grams, rp_sentence reply) {
    float sum = 0;
    for (size_t i = 0; i < reply.count; i++)
        sum += sqrtf(fmaxf(word_rarity(grams, reply.ids[i]), 0));
    return sum / fmaxf((float)reply.count, 1);
}

static float word_product(const rp_grams *grams, rp_sentence one, rp_sentence other) {
    float sum = 0;
    for (size_t i = 0; i < one.count; i++) {
        int count = 0;
        for (size_t j = 0; j < other.count; j++) count += one.ids[i] == other.ids[j];
        if (!count) continue;
        float rarity = word_rarity(grams, one.ids[i]);
        sum += (float)count * (rarity + 0.01F); /* a word of every reply still counts */
    }
    return sum;
}

float rp_word_cosine(const rp_grams *grams, rp_sentence one, rp_sentence other) {
    float product = word_product(grams, one, other);
    if (product <= 0) return 0;
    return product / sqrtf(word_product(grams, one, one) * word_product(grams, other, other));
}
