#include "metrics/overlap.h"

#include <stdlib.h>

/* CIDEr weighs an n-gram by how few items have it, and treats "none" as "one". So only n-grams
 * that occur twice need a weight, and a longer one is looked at only if both its halves do. */
typedef struct {
    rp_numbering numbering;
    double *log_items; /* by number: the logarithm of how many items have it */
} gram_table;

struct rp_references {
    const rp_sentences *items;
    size_t count;
    double top_weight;
    gram_table tables[RP_ORDERS];
    size_t *firsts;             /* by item: its first reference's place in `norms` */
    double (*norms)[RP_ORDERS]; /* by reference */
};

/* ---- Preparing the references ---- */

typedef struct {
    uint32_t item, item_count; /* the latest item that has the n-gram, from 1; how many do */
    uint32_t uses;
} gram_tally;

typedef struct {
    rp_pool *pool, *scratch;
    rp_references *made;
    uint32_t *grams; /* by token; RP_ABSENT where the n-gram that starts there occurs once */
    RP_ARRAY(gram_tally) tallies;
} preparation;

static riposte_status tally_reference(preparation *work, rp_sentence reference, uint32_t item,
                                      int order, uint32_t *grams, riposte_error *error) {
    rp_numbering *numbering = &work->made->tables[order].numbering;
    size_t count = rp_gram_count(reference.count, order);
    for (size_t i = 0; order && i < count; i++)
        if (grams[i + 1] == RP_ABSENT) grams[i] = RP_ABSENT;
    rp_fetch_grams(numbering, reference, order, grams);
    for (size_t i = 0; i < count; i++) {
        if (order && grams[i] == RP_ABSENT) continue;
        uint64_t key = rp_gram_key(order ? grams[i] : RP_ABSENT, reference.ids[i + order]);
        RP_TRY(rp_numbering_add(work->pool, numbering, key, &grams[i], error));
        if (grams[i] == work->tallies.count) RP_PUSH(work->scratch, work->tallies, (gram_tally){0});
        __builtin_prefetch(&work->tallies.items[grams[i]]);
    }
    for (size_t i = 0; i < count; i++) {
        if (grams[i] == RP_ABSENT) continue;
        gram_tally *tally = &work->tallies.items[grams[i]];
        tally->item_count += tally->item != item + 1;
        tally->item = item + 1;
        tally->uses++;
    }
    return RIPOSTE_OK;
}

static double weight_of(const rp_references *references, int order, uint32_t gram) {
    if (gram == RP_ABSENT) return references->top_weight;
    return references->top_weight - references->tables[order].log_items[gram];
}

/* Also forgets the n-grams that occur once. The tallies' `item` now counts uses in one sentence. */
static double reference_norm(preparation *work, int order, uint32_t *grams, size_t count) {
    gram_tally *tallies = work->tallies.items;
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        if (grams[i] == RP_ABSENT) continue;
        __builtin_prefetch(&tallies[grams[i]]);
        __builtin_prefetch(&work->made->tables[order].log_items[grams[i]]);
    }
    for (size_t i = 0; i < count; i++) {
        if (grams[i] != RP_ABSENT && tallies[grams[i]].uses == 1) grams[i] = RP_ABSENT;
        uint32_t before = grams[i] == RP_ABSENT ? 0 : tallies[grams[i]].item++;
        double weight = weight_of(work->made, order, grams[i]);
        squares += (2.0 * before + 1) * weight * weight; /* (n + 1)^2 - n^2 */
    }
    for (size_t i = 0; i < count; i++)
        if (grams[i] != RP_ABSENT) tallies[grams[i]].item = 0;
    return sqrt(squares);
}

static riposte_status prepare_order(preparation *work, int order, riposte_error *error) {
    rp_references *made = work->made;
    const rp_sentences *items = made->items;
    uint32_t *grams = work->grams;
    work->tallies.count = 0;
    for (uint32_t i = 0; i < made->count; i++)
        for (size_t r = 0; r < items[i].count; grams += items[i].items[r++].count)
            RP_TRY(tally_reference(work, items[i].items[r], i, order, grams, error));

    RP_NEW(work->pool, made->tables[order].log_items, work->tallies.count);
    for (size_t g = 0; g < work->tallies.count; g++) {
        gram_tally *tally = &work->tallies.items[g];
        if (tally->item_count > 1) made->tables[order].log_items[g] = log(tally->item_count);
        tally->item = 0;
    }
    grams = work->grams;
    for (size_t i = 0; i < made->count; i++)
        for (size_t r = 0; r < items[i].count; grams += items[i].items[r++].count)
            made->norms[made->firsts[i] + r][order] =
                reference_norm(work, order, grams, rp_gram_count(items[i].items[r].count, order));
    return RIPOSTE_OK;
}

riposte_status rp_references_prepare(rp_pool *pool, const rp_sentences *items, size_t count,
                                     const rp_references **references, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    preparation work = {.pool = pool, .scratch = &scratch};
    RP_NEW(pool, work.made, 1);
    *work.made = (rp_references){items, count, log((double)RP_MAX(count, 1))};
    RP_NEW(pool, work.made->firsts, count);
    size_t reference_count = 0, token_count = 0;
    for (size_t i = 0; i < count; reference_count += items[i++].count) {
        work.made->firsts[i] = reference_count;
        for (size_t r = 0; r < items[i].count; r++) token_count += items[i].items[r].count;
    }
    RP_NEED(token_count + count < RP_ABSENT);
    RP_NEW(pool, work.made->norms, reference_count);
    RP_NEW(&scratch, work.grams, token_count);
    RP_RESERVE(&scratch, work.tallies, 1);
    for (int order = 0; order < RP_ORDERS; order++) RP_TRY(prepare_order(&work, order, error));
    *references = work.made;
    return RIPOSTE_OK;
}

riposte_status rp_references_prepare_single(rp_pool *pool, rp_sentences truths,
                                            const rp_references **references,
                                            riposte_error *error) {
    rp_sentences *items;
    RP_NEW(pool, items, truths.count);
    for (size_t i = 0; i < truths.count; i++) items[i] = (rp_sentences){&truths.items[i], 1};
    return rp_references_prepare(pool, items, truths.count, references, error);
}

/* ---- Measuring a reply ---- */

typedef struct {
    double weight;
    uint32_t order, uses;
    uint32_t reference_uses, most_reference_uses;
} reply_gram;

/* The n-grams of one reply, all orders in one numbering. */
typedef struct {
    rp_pool pool;
    rp_numbering numbering;
    RP_ARRAY(reply_gram) grams;
    RP_ARRAY(uint32_t) numbers;
    RP_ARRAY(uint32_t) shared; /* by position: the number among the references', or RP_ABSENT */
    double norms[RP_ORDERS];
} reply_table;

static void free_table(reply_table *table) {
    rp_pool_free(&table->pool);
    *table = (reply_table){0};
}

/* Turns `shared` from the order below's into this one's. */
static void look_up(const gram_table *table, rp_sentence reply, int order, uint32_t *shared) {
    rp_fetch_grams(&table->numbering, reply, order, shared);
    for (size_t i = 0; i < rp_gram_count(reply.count, order); i++) {
        if (order && shared[i] == RP_ABSENT) continue;
        uint64_t key = rp_gram_key(order ? shared[i] : RP_ABSENT, reply.ids[i + order]);
        shared[i] = rp_numbering_find(&table->numbering, key);
        if (shared[i] != RP_ABSENT) __builtin_prefetch(&table->log_items[shared[i]]);
    }
}

static riposte_status fill_table(const rp_references *references, rp_sentence reply,
                                 reply_table *table, riposte_error *error) {
    enum { MOST_KEPT_SLOTS = 4096 }; /* clearing a huge table for each later reply would be slow */
    if (table->numbering.slot_count > MOST_KEPT_SLOTS) free_table(table);
    rp_numbering_clear(&table->numbering);
    RP_RESERVE(&table->pool, table->grams, reply.count * RP_ORDERS);
    RP_RESERVE(&table->pool, table->numbers, reply.count * RP_ORDERS);
    RP_RESERVE(&table->pool, table->shared, reply.count);
    table->grams.count = 0;
    for (int order = 0; order < RP_ORDERS; order++) {
        uint32_t *numbers = table->numbers.items, *shared = table->shared.items;
        look_up(&references->tables[order], reply, order, shared);
        RP_TRY(rp_number_grams(&table->pool, &table->numbering, reply, order, numbers, error));
        double squares = 0;
        for (size_t i = 0; i < rp_gram_count(reply.count, order); i++) {
            reply_gram *gram = &table->grams.items[numbers[i]];
            if (numbers[i] == table->grams.count)
                table->grams.items[table->grams.count++] =
                    (reply_gram){weight_of(references, order, shared[i]), (uint32_t)order};
            squares += (2.0 * gram->uses++ + 1) * gram->weight * gram->weight;
        }
        table->norms[order] = sqrt(squares);
    }
    return RIPOSTE_OK;
}

/* Leaves in `numbers` the reply's n-grams that the reference has too. */
static void find_shared(reply_table *table, rp_sentence reference) {
    table->numbers.count = 0;
    for (size_t i = 0; i < reference.count; i++) {
        uint32_t gram = RP_ABSENT;
        for (size_t at = i; at < RP_MIN(i + RP_ORDERS, reference.count); at++) {
            gram = rp_numbering_find(&table->numbering, rp_gram_key(gram, reference.ids[at]));
            if (gram == RP_ABSENT) break;
            if (!table->grams.items[gram].reference_uses++)
                table->numbers.items[table->numbers.count++] = gram;
        }
    }
}

/* Gives the mean of CIDEr's four cosines, and keeps each n-gram's highest count for BLEU. */
static double compare(reply_table *table, rp_sentence reference, const double *reference_norms) {
    double products[RP_ORDERS] = {0}, cosines = 0;
    find_shared(table, reference);
    for (size_t i = 0; i < table->numbers.count; i++) {
        reply_gram *gram = &table->grams.items[table->numbers.items[i]];
        products[gram->order] += gram->weight * gram->weight * gram->reference_uses *
                                 RP_MIN(gram->uses, gram->reference_uses);
        gram->most_reference_uses = RP_MAX(gram->most_reference_uses, gram->reference_uses);
        gram->reference_uses = 0;
    }
    for (int order = 0; order < RP_ORDERS; order++)
        if (products[order] > 0)
            cosines += products[order] / (table->norms[order] * reference_norms[order]);
    return cosines / RP_ORDERS;
}

static size_t closest_length(rp_sentences references, size_t length) {
    long best = references.count ? (long)references.items[0].count : 0;
    for (size_t r = 1; r < references.count; r++) {
        long other = (long)references.items[r].count;
        long farther = labs(other - (long)length) - labs(best - (long)length);
        if (farther < 0 || (farther == 0 && other < best)) best = other;
    }
    return (size_t)best;
}

static rp_overlap measure(const rp_references *references, size_t item, size_t length,
                          reply_table *table) {
    const double sigma = 6, scale = 10;
    rp_sentences truths = references->items[item];
    rp_overlap overlap = {.bleu.reference_length = (double)closest_length(truths, length)};
    for (size_t r = 0; r < truths.count; r++) {
        double gap =
            (double)rp_gram_count(length, 1) - (double)rp_gram_count(truths.items[r].count, 1);
        overlap.cider +=
            compare(table, truths.items[r], references->norms[references->firsts[item] + r]) *
            exp(-gap * gap / (2 * sigma * sigma)) * scale / (double)truths.count;
    }
    for (size_t g = 0; g < table->grams.count; g++) {
        const reply_gram *gram = &table->grams.items[g];
        overlap.bleu.matches[gram->order] += RP_MIN(gram->uses, gram->most_reference_uses);
        overlap.bleu.totals[gram->order] += gram->uses;
    }
    return overlap;
}

riposte_status rp_overlap_measure(const rp_references *references, rp_sentences replies,
                                  const uint32_t *items, rp_overlap *overlaps,
                                  riposte_error *error) {
    __attribute__((cleanup(free_table))) reply_table table = {0};
    for (size_t i = 0; i < replies.count; i++) {
        RP_TRY(fill_table(references, replies.items[i], &table, error));
        overlaps[i] = measure(references, items ? items[i] : i, replies.items[i].count, &table);
    }
    return RIPOSTE_OK;
}

rp_overlap rp_overlap_total(const rp_overlap *overlaps, size_t count) {
    rp_overlap total = {0};
    for (size_t i = 0; i < count; i++) {
        for (int order = 0; order < RP_ORDERS; order++) {
            total.bleu.matches[order] += overlaps[i].bleu.matches[order];
            total.bleu.totals[order] += overlaps[i].bleu.totals[order];
        }
        total.bleu.reference_length += overlaps[i].bleu.reference_length;
        total.cider += overlaps[i].cider / (double)count;
    }
    return total;
}

double rp_bleu(const rp_bleu_counts *counts, int orders) {
    const double tiny = 1e-15, small = 1e-9; /* nlg-eval's guards against division by zero */
    double product = 1;
    for (int order = 0; order < orders; order++)
        product *= (counts->matches[order] + tiny) / (counts->totals[order] + small);
    double ratio = (counts->totals[0] + tiny) / (counts->reference_length + small);
    return pow(product, 1.0 / orders) * (ratio < 1 ? exp(1 - 1 / ratio) : 1);
}
