#include "task/parts.h"

#include "base/stored.h"
#include "task/schema.h"

#include <math.h>

enum { TURNS_READ = 8, WORDS_READ = 64, ENOUGH_DIALOGS = 100 };

/* Fills the sections of the parts, newest first, and gives their count. */
static size_t find_parts(const rp_section *in, rp_section sections[RP_MOST_PARTS]) {
    size_t count = 1;
    for (sections[0] = *in; count < RP_MOST_PARTS; count++) {
        sections[count] = rp_section_of(&sections[count - 1], "earlier");
        if (!rp_section_find(&sections[count], "schema.layout")) break;
    }
    return count;
}

riposte_status rp_parts_train(const rp_system *system, const rp_training *training,
                              const rp_section *out, riposte_error *error) {
    rp_section sections[RP_MOST_PARTS], earlier = rp_section_of(out, "earlier");
    if (!training->from) return system->train(training, out, error);
    if (find_parts(training->from, sections) == RP_MOST_PARTS)
        return RP_FAIL(RIPOSTE_BAD_CALL,
                       "a task model can go on from another only %d times; train on the old and "
                       "the new logs together",
                       RP_MOST_PARTS - 1);
    RP_TRY(rp_parts_load(system, training->from, &(const void *){NULL}, error));
    rp_training afresh = *training;
    afresh.from = NULL;
    RP_TRY(system->train(&afresh, out, error));
    return rp_section_copy(training->from, &earlier, error);
}

riposte_status rp_parts_load(const rp_system *system, const rp_section *in, const void **model,
                             riposte_error *error) {
    rp_section sections[RP_MOST_PARTS];
    rp_parts *parts;
    RP_NEW(in->store->pool, parts, 1);
    *parts = (rp_parts){system, .count = find_parts(in, sections)};
    *model = parts;
    for (size_t i = 0; i < parts->count; i++)
        RP_TRY(system->load(&sections[i], NULL, &parts->models[i], error));
    return RIPOSTE_OK;
}

riposte_status rp_parts_open_scratch(const void *model, rp_pool *pool, void **scratch,
                                     riposte_error *error) {
    const rp_parts *parts = model;
    return parts->system->open_scratch(parts->models[0], pool, scratch, error);
}

/* The logarithm of the share of the dialogs that had a word, or a value that it opens. */
static double word_score(const rp_schema *schema, uint64_t word) {
    const double unknown = 0.002, value = 0.05;
    uint32_t known = rp_numbering_find(&schema->plain_words, word);
    if (known != RP_ABSENT)
        return log(unknown + (double)schema->word_dialogs[known] / schema->dialog_count);
    return log(rp_numbering_find(&schema->phrases, rp_join(0, word)) != RP_ABSENT ? value
                                                                                  : unknown);
}

/* Later turns count for more, so that a dialog can move on to another part's task. */
static double likeness(const rp_schema *schema, const riposte_dialog *dialog) {
    const double unknown_tool = -20, fading = 0.6;
    double score = 0, weight = 1;
    for (size_t back = 1; back <= RP_MIN(dialog->turn_count, (size_t)TURNS_READ); back++) {
        const riposte_turn *turn = &dialog->turns[dialog->turn_count - back];
        if (turn->role == RIPOSTE_TOOL) continue;
        rp_span text = rp_span_of(turn->text);
        rp_term term;
        for (size_t at = 0, words = 0; words < WORDS_READ && rp_next_term(text, &at, &term);
             words++)
            if (term.shape != RP_TERM_MARK) score += weight * word_score(schema, term.hash);
        if (turn->call_count && turn->calls->name &&
            rp_numbering_find(&schema->tool_keys, rp_key_of(turn->calls->name)) == RP_ABSENT)
            score += weight * unknown_tool;
        weight *= fading;
    }
    return score;
}

/* Of parts that fit alike the newer wins, unless it had few dialogs. */
static const void *choose_part(const rp_parts *parts, const riposte_dialog *dialog) {
    const void *best = parts->models[0];
    double most = -INFINITY;
    for (size_t i = 0; parts->count > 1 && i < parts->count; i++) {
        const rp_schema *schema = parts->models[i];
        double score = likeness(schema, dialog) +
                       6 * log(RP_MIN(schema->dialog_count, (uint32_t)ENOUGH_DIALOGS)) -
                       (i ? 2 : 0);
        if (score > most) most = score, best = schema;
    }
    return best;
}

static rp_request one_context(const rp_request *request, size_t place) {
    rp_request one = *request;
    one.contexts = (rp_dialogs){&request->contexts.items[place], 1};
    one.admits = NULL;
    return one;
}

riposte_status rp_parts_propose(const void *model, void *scratch, const rp_request *request,
                                riposte_answer *answers, riposte_error *error) {
    const rp_parts *parts = model;
    if (parts->count == 1)
        return parts->system->propose(parts->models[0], scratch, request, answers, error);
    for (size_t i = 0; i < request->contexts.count; i++) {
        rp_request one = one_context(request, i);
        RP_TRY(parts->system->propose(choose_part(parts, one.contexts.items), scratch, &one,
                                      &answers[i], error));
    }
    return RIPOSTE_OK;
}

riposte_status rp_parts_score(const void *model, void *scratch, const rp_request *request,
                              double *scores, riposte_error *error) {
    const rp_parts *parts = model;
    if (parts->count == 1)
        return parts->system->score(parts->models[0], scratch, request, scores, error);
    for (size_t i = 0; i < request->contexts.count; i++) {
        rp_request one = one_context(request, i);
        RP_TRY(parts->system->score(choose_part(parts, one.contexts.items), scratch, &one, scores,
                                    error));
        scores += one.contexts.items->candidate_count;
    }
    return RIPOSTE_OK;
}

riposte_status rp_parts_describe(const void *model, json_t *description, riposte_error *error) {
    const rp_parts *parts = model;
    for (size_t i = 0; i < parts->count; i++) {
        RP_TRY(parts->system->describe(parts->models[i], description, error));
        if (i) json_object_del(description, "flow");
        if (i + 1 == parts->count) break;
        json_t *earlier = json_object();
        RP_NEED(json_object_set_new(description, "earlier", earlier) == 0);
        description = earlier;
    }
    return RIPOSTE_OK;
}
