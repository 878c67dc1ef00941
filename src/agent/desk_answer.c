/* From drafts to an answer: replies that differ, with their confidences and sources. */
#include "agent/desk_model.h"

enum { WIDER_SEARCH = 8, MOST_EXPLAINED = 5 };

/* Two replies mean the same if their rarer words or their vectors are more alike than this. Each
 * pass over the drafts asks for less than the one before. */
static const struct {
    float words, meaning;
    float least_utility; /* as a share of the best draft's */
} most_alike[] = {{0.15F, 0.55F, 0.45F}, {0.3F, 0.7F, -INFINITY}, {0.5F, 0.85F, -INFINITY}};

static const float least_stand_in = 0.25F; /* as a share of the best draft's utility */

typedef struct {
    const rp_draft *draft;
    const char *text;
    float *vector; /* made when first needed */
    bool settled;  /* offered or refused */
} candidate;

typedef struct {
    rp_desk_clerk *clerk;
    const rp_request *request;
    size_t place;
    rp_pool *scratch;
    rp_neighbours neighbours;
    float familiarity;
    float best_utility; /* of any draft, offered or not */
    RP_ARRAY(candidate *) chosen;
} choice;

static float word_likeness(const rp_desk *desk, const rp_draft *one, const rp_draft *other) {
    uint32_t room[RP_MOST_REPLY_TOKENS], other_room[RP_MOST_REPLY_TOKENS];
    return rp_word_cosine(&desk->grams, rp_phrasebook_spell(&desk->book, one->sentences, room),
                          rp_phrasebook_spell(&desk->book, other->sentences, other_room));
}

static riposte_status need_text(const choice *self, candidate *one, riposte_error *error) {
    if (one->text) return RIPOSTE_OK;
    return rp_desk_draft_text(self->clerk->desk, self->scratch, one->draft, &one->text, error);
}

static riposte_status need_vector(const choice *self, candidate *one, riposte_error *error) {
    const rp_codes *replies = &self->clerk->desk->map.replies;
    if (one->vector) return RIPOSTE_OK;
    RP_NEW(self->scratch, one->vector, replies->width);
    if (one->draft->example != RP_ABSENT) {
        rp_codes_add(replies, one->draft->example, 1, one->vector);
        return RIPOSTE_OK;
    }
    RP_TRY(need_text(self, one, error));
    return rp_desk_encode_reply(self->clerk, one->text, one->vector, error);
}

static riposte_status is_new(const choice *self, candidate *one, size_t pass, bool *fresh,
                             riposte_error *error) {
    const rp_desk *desk = self->clerk->desk;
    const rp_codes *replies = &desk->map.replies;
    *fresh = false;
    for (size_t i = 0; i < self->chosen.count; i++) {
        candidate *other = self->chosen.items[i];
        if (word_likeness(desk, one->draft, other->draft) > most_alike[pass].words)
            return RIPOSTE_OK;
        RP_TRY(need_vector(self, one, error));
        RP_TRY(need_vector(self, other, error));
        if (replies->routines.dense->dot(one->vector, other->vector, replies->width) >
            most_alike[pass].meaning)
            return RIPOSTE_OK;
    }
    *fresh = true;
    return RIPOSTE_OK;
}

static riposte_status consider(choice *self, candidate *one, size_t pass, riposte_error *error) {
    const rp_request *request = self->request;
    bool wanted;
    if (one->settled) return RIPOSTE_OK;
    RP_TRY(is_new(self, one, pass, &wanted, error));
    if (!wanted) return RIPOSTE_OK;
    one->settled = true;
    RP_TRY(need_text(self, one, error));
    if (request->admits)
        RP_TRY(request->admits(request->judge, self->place, one->text, &wanted, error));
    if (!wanted) return RIPOSTE_OK;
    RP_PUSH(self->scratch, self->chosen, one);
    candidate **chosen = self->chosen.items;
    for (size_t i = self->chosen.count - 1;
         i > 1 && chosen[i - 1]->draft->utility < one->draft->utility; i--) {
        chosen[i] = chosen[i - 1];
        chosen[i - 1] = one;
    }
    return RIPOSTE_OK;
}

static riposte_status choose(choice *self, rp_neighbours neighbours, riposte_error *error) {
    size_t wanted = (size_t)self->request->options->count;
    rp_drafts drafts;
    candidate *candidates;
    RP_TRY(rp_desk_draft(self->clerk, self->scratch, neighbours, &drafts, error));
    RP_NEW(self->scratch, candidates, drafts.count);
    for (size_t i = 0; i < drafts.count; i++) candidates[i].draft = &drafts.items[i];
    if (drafts.count) self->best_utility = fmaxf(self->best_utility, drafts.items[0].utility);
    for (size_t pass = 0; pass < RP_COUNT(most_alike); pass++)
        for (size_t i = 0; i < drafts.count && self->chosen.count < wanted; i++)
            if (drafts.items[i].utility / fmaxf(drafts.items[0].utility, 1e-3F) >=
                most_alike[pass].least_utility)
                RP_TRY(consider(self, &candidates[i], pass, error));
    return RIPOSTE_OK;
}

static riposte_status name_sources(const choice *self, const rp_draft *draft, const char **source,
                                   riposte_error *error) {
    const char **sources = self->clerk->desk->archive.sources;
    rp_buffer names = {0};
    if (draft->example != RP_ABSENT) {
        *source = sources[draft->example];
        return RIPOSTE_OK;
    }
    for (size_t i = 0; i < draft->sentences.count; i++)
        if (!i || draft->parts[i].example != draft->parts[i - 1].example)
            RP_TRY(rp_buffer_format(self->request->pool, &names, error, "%s%s", i ? " + " : "",
                                    sources[draft->parts[i].example]));
    *source = names.items;
    return RIPOSTE_OK;
}

static riposte_status reply_of(const choice *self, const candidate *one, riposte_reply *reply,
                               riposte_error *error) {
    float signals[RP_CONFIDENCE_SIGNALS];
    RP_TRY(rp_desk_confidence_signals(self->clerk, self->neighbours, one->draft, one->text,
                                      self->familiarity, signals, error));
    reply->confidence =
        rp_confidence(self->clerk->desk->weights.confidence, signals, RP_CONFIDENCE_SIGNALS);
    /* The dev turns, being real, show little of how a strange one fares: it stays under a half. */
    if (self->familiarity < self->clerk->desk->weights.least_familiarity)
        reply->confidence /= 1 + reply->confidence;
    reply->score = log(fmax(one->draft->utility, 1e-3));
    RP_NEED(reply->text = rp_pool_string(self->request->pool, one->text));
    return name_sources(self, one->draft, &reply->source, error);
}

static riposte_status explain(const choice *self, riposte_answer *answer, riposte_error *error) {
    const rp_desk *desk = self->clerk->desk;
    json_t *nearest = rp_json_keep(self->scratch, json_array());
    for (size_t i = 0; i < RP_MIN(self->neighbours.count, (size_t)MOST_EXPLAINED); i++) {
        rp_neighbour one = self->neighbours.items[i];
        json_t *example =
            json_pack("{s:s,s:f,s:f}", "source", desk->archive.sources[one.id], "similarity",
                      (double)one.signals[RP_FITS_CONTEXT], "weight", (double)one.weight);
        RP_NEED(json_array_append_new(nearest, example) == 0);
    }
    json_t *facts =
        json_pack("{s:f,s:f,s:O}", "familiarity", (double)self->familiarity, "least_familiarity",
                  (double)desk->weights.least_familiarity, "nearest_examples", nearest);
    RP_NEED(rp_json_keep(self->scratch, facts));
    RP_NEED(answer->explanation = rp_json_text(self->request->pool, facts));
    return RIPOSTE_OK;
}

riposte_status rp_desk_answer(rp_desk_clerk *clerk, const rp_request *request, size_t place,
                              riposte_answer *answer, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    const rp_desk *desk = clerk->desk;
    choice self = {clerk, request, place, &scratch};
    RP_TRY(rp_desk_read(clerk, &request->contexts.items[place], error));
    RP_TRY(rp_neighbours_find(&scratch, &desk->map, clerk->vector, RP_DESK_NEIGHBOURS, SIZE_MAX,
                              &self.neighbours, error));
    self.familiarity = rp_message_familiarity(&desk->talk, &clerk->context, self.neighbours);
    answer->handoff = self.familiarity < desk->weights.least_familiarity;
    RP_TRY(choose(&self, self.neighbours, error));
    if (request->options->explain) RP_TRY(explain(&self, answer, error));

    /* In logs that repeat themselves, all the neighbours may give the same reply. */
    if (self.chosen.count < (size_t)request->options->count &&
        self.neighbours.count < desk->archive.count) {
        rp_neighbours wider;
        RP_TRY(rp_neighbours_find(&scratch, &desk->map, clerk->vector,
                                  RP_DESK_NEIGHBOURS * WIDER_SEARCH, SIZE_MAX, &wider, error));
        RP_TRY(choose(&self, wider, error));
    }
    /* Where the fitting replies were all refused, the rest answer other questions. */
    if (self.chosen.count && self.best_utility > 0 &&
        self.chosen.items[0]->draft->utility < least_stand_in * self.best_utility)
        answer->handoff = true;
    RP_NEW(request->pool, answer->replies, self.chosen.count);
    for (; answer->reply_count < self.chosen.count; answer->reply_count++)
        RP_TRY(reply_of(&self, self.chosen.items[answer->reply_count],
                        &answer->replies[answer->reply_count], error));
    return RIPOSTE_OK;
}
