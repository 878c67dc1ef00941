/* Hill climbing over rows of stock sentences. Every row tried is one that the team might send: each
 * sentence stands where it has stood before, and no two clash. */
#include "retrieve/drafts.h"

enum { MOST_PARTS = 64, BORROWED_PARTS = 44, STARTS = 4, MOST_EDITS = 4 };

/* What a new row must gain over a reply that a person has sent. */
static const float joining_price = 0.01F;

/* The least cosine between the replies that two sentences come from. Without it, a row would hedge
 * between unrelated subjects. */
static const float least_kinship = 0.3F;

typedef struct {
    const rp_drafting *drafting;
    rp_part parts[MOST_PARTS];
    size_t part_count;
    int8_t allowed[MOST_PARTS][MOST_PARTS]; /* one before another: 1 or -1, or 0 until asked */
} composer;

typedef struct {
    uint8_t parts[RP_MOST_JOINED + 1];
    size_t count;
    float utility;
} row;

static bool is_stock(const composer *self, uint32_t sentence) {
    return self->drafting->book->traits[sentence] & RP_STOCK;
}

static riposte_status borrow_parts(composer *self, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    const rp_drafting *drafting = self->drafting;
    rp_numbering seen = {0};
    RP_ARRAY(rp_part) parts = {0};
    rp_scored promising[BORROWED_PARTS];
    rp_best best = {promising, .limit = BORROWED_PARTS};
    for (size_t i = 0; i < drafting->neighbours.count; i++) {
        uint32_t example = drafting->neighbours.items[i].id, number;
        rp_list sentences = rp_list_at(&drafting->book->mended, example);
        for (uint32_t place = 0; place < sentences.count; place++) {
            uint32_t sentence = sentences.items[place];
            if (!is_stock(self, sentence)) continue;
            RP_TRY(rp_numbering_add(&scratch, &seen, sentence, &number, error));
            if (number < parts.count) continue;
            RP_PUSH(&scratch, parts, (rp_part){sentence, example, place});
            rp_best_offer(&best, rp_forecast_promise(drafting->forecast, sentence), number);
        }
    }
    rp_sort_scored(best.items, best.count);
    for (size_t i = 0; parts.items && i < best.count; i++)
        self->parts[self->part_count++] = parts.items[best.items[i].index];
    return RIPOSTE_OK;
}

static bool go_together(const rp_drafting *drafting, rp_part earlier, rp_part later) {
    const rp_lists *tokens = &drafting->book->tokens;
    return earlier.sentence != later.sentence &&
           rp_may_follow(drafting->clashes, rp_list_at(tokens, earlier.sentence),
                         rp_list_at(tokens, later.sentence)) &&
           rp_codes_dot_rows(drafting->replies, earlier.example, later.example) >= least_kinship;
}

static bool may_precede(composer *self, uint8_t earlier, uint8_t later) {
    int8_t *allowed = &self->allowed[earlier][later];
    if (!*allowed)
        *allowed = go_together(self->drafting, self->parts[earlier], self->parts[later]) ? 1 : -1;
    return *allowed > 0;
}

static float utility_of(composer *self, const row *tried) {
    if (!tried->count || tried->count > RP_MOST_JOINED) return -INFINITY;
    uint32_t sentences[RP_MOST_JOINED];
    for (size_t i = 0; i < tried->count; i++) {
        sentences[i] = self->parts[tried->parts[i]].sentence;
        int needed = (i ? RP_FOLLOWS : RP_OPENS) | (i + 1 < tried->count ? RP_LEADS : RP_CLOSES);
        if ((self->drafting->book->traits[sentences[i]] & needed) != needed) return -INFINITY;
        for (size_t j = 0; j < i; j++)
            if (!may_precede(self, tried->parts[j], tried->parts[i])) return -INFINITY;
    }
    return rp_forecast_utility(self->drafting->forecast, (rp_list){sentences, tried->count},
                               self->drafting->length_price);
}

/* Drops `dropped` sentences at `at` and puts a part there, unless that is past the last part. */
static row edited(composer *self, const row *from, size_t at, size_t dropped, size_t part) {
    row to = *from;
    to.count = at;
    if (part < self->part_count) to.parts[to.count++] = (uint8_t)part;
    for (size_t i = at + dropped; i < from->count; i++) to.parts[to.count++] = from->parts[i];
    to.utility = utility_of(self, &to);
    return to;
}

static row best_edit(composer *self, const row *from) {
    row best = *from;
    for (size_t at = 0; at <= from->count; at++) {
        for (size_t dropped = 0; dropped <= (at < from->count); dropped++) {
            for (size_t part = 0; part <= self->part_count; part++) {
                row tried = edited(self, from, at, dropped, part);
                if (tried.utility > best.utility) best = tried;
            }
        }
    }
    return best;
}

/* The stock sentences of a whole reply. */
static row first_row(composer *self, const rp_draft *whole) {
    row start = {0};
    for (uint32_t place = 0; place < whole->sentences.count && start.count < RP_MOST_JOINED;
         place++) {
        uint32_t sentence = whole->sentences.items[place];
        size_t part = 0;
        while (part < self->part_count && self->parts[part].sentence != sentence) part++;
        if (!is_stock(self, sentence) || part == MOST_PARTS) continue;
        if (part == self->part_count)
            self->parts[self->part_count++] = (rp_part){sentence, whole->example, place};
        start.parts[start.count++] = (uint8_t)part;
    }
    start.utility = utility_of(self, &start);
    return start;
}

static riposte_status add_draft(rp_pool *pool, const composer *self, const row *found,
                                rp_drafts *drafts, riposte_error *error) {
    uint32_t *sentences;
    rp_part *parts;
    RP_NEW(pool, sentences, found->count);
    RP_NEW(pool, parts, found->count);
    for (size_t i = 0; i < found->count; i++) {
        parts[i] = self->parts[found->parts[i]];
        sentences[i] = parts[i].sentence;
    }
    RP_PUSH(
        pool, *drafts,
        (rp_draft){found->utility - joining_price, 0, RP_ABSENT, {sentences, found->count}, parts});
    return RIPOSTE_OK;
}

riposte_status rp_drafts_compose(rp_pool *pool, const rp_drafting *drafting, rp_drafts *drafts,
                                 riposte_error *error) {
    composer self = {drafting};
    rp_numbering visited = {0};
    RP_TRY(borrow_parts(&self, error));
    for (size_t i = 0, whole = drafts->count; i < RP_MIN(whole, (size_t)STARTS); i++) {
        row at = first_row(&self, &drafts->items[i]);
        for (int edits = 0; edits <= MOST_EDITS; edits++) {
            size_t known = visited.keys.count;
            uint32_t number;
            RP_TRY(rp_numbering_add(pool, &visited, rp_hash(at.parts, at.count), &number, error));
            if (number < known) break;
            if (isfinite(at.utility)) RP_TRY(add_draft(pool, &self, &at, drafts, error));
            if (edits < MOST_EDITS) at = best_edit(&self, &at);
        }
    }
    return RIPOSTE_OK;
}
