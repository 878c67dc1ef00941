/* Choosing the wordings that an act keeps: typical ones, with nothing of any one customer. */
#include "base/best.h"
#include "task/acts.h"

enum { MOST_TEMPLATES = 48, MOST_ALIKE = 12, LONGEST_CUE = 32 };

typedef struct {
    const rp_utterance *said;
    uint64_t facts[RP_MOST_GAPS];
    size_t fact_count;
} wording;

/* The turns of one act. */
typedef struct {
    rp_pool *pool;
    const rp_schema *schema;
    const rp_acts *acts;
    uint32_t act;
    rp_tallies *all_words; /* of every act */
    size_t turn_count;
    rp_tallies words, keys;
    RP_ARRAY(wording) wordings;
} act_turns;

static bool in_gap(const rp_utterance *said, size_t term) {
    for (size_t i = 0; i < said->gap_count; i++)
        if (term >= said->gaps[i].first && term < said->gaps[i].end) return true;
    return false;
}

static void keep_common_facts(wording *known, const uint64_t *facts, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < known->fact_count; i++)
        for (size_t j = 0; j < count; j++)
            if (known->facts[i] == facts[j]) {
                known->facts[kept++] = facts[j];
                break;
            }
    known->fact_count = kept;
}

/* A turn that leads to a call may put its flags in words; any other, the facts of the record. */
static size_t find_facts(const act_turns *turns, const rp_utterance *said, uint64_t *facts) {
    const rp_act *act = &turns->acts->items[turns->act];
    if (act->ask_count) return 0;
    if (act->leads_to == RP_ABSENT)
        return rp_record_facts(turns->schema, said->dialog, said->focus, facts);
    const rp_step *call = rp_next_call(said->dialog, (size_t)(said->step - said->dialog->steps));
    size_t count = 0;
    for (uint32_t slot = 0; call && slot < turns->schema->slot_count && count < RP_MOST_GAPS;
         slot++) {
        const rp_cell *cell = rp_call_cell(said->dialog, call, slot);
        if (cell && turns->schema->fields.items[slot].form == RP_FORM_FLAG)
            facts[count++] = rp_join(cell->value.key, slot);
    }
    return count;
}

static riposte_status add_turn(act_turns *turns, const rp_utterance *said, riposte_error *error) {
    uint32_t number;
    for (size_t i = 0; i < said->step->term_count; i++) {
        uint64_t word = said->step->terms[i].hash;
        if (in_gap(said, i)) continue;
        RP_TRY(rp_tallies_add(turns->pool, &turns->words, word, said->dialog, &number, error));
        RP_TRY(rp_tallies_add(turns->pool, turns->all_words, word, said->dialog, &number, error));
    }
    wording seen = {said};
    seen.fact_count = find_facts(turns, said, seen.facts);
    RP_TRY(rp_tallies_add(turns->pool, &turns->keys, said->wording, said->dialog, &number, error));
    if (number == turns->wordings.count) RP_PUSH(turns->pool, turns->wordings, seen);
    else keep_common_facts(&turns->wordings.items[number], seen.facts, seen.fact_count);
    return RIPOSTE_OK;
}

static size_t uses_of(const rp_tallies *words, uint64_t word) {
    return words->tallies.items[rp_numbering_find(&words->keys, word)].count;
}

/* A word is safe if the agent says it all the time, or in several dialogs for this act. Figures and
 * names, which are more likely to be somebody's, must also be common in the act. */
static bool is_safe_word(const act_turns *turns, const rp_step *step, size_t i) {
    const rp_term *term = &step->terms[i];
    bool opens = !i || strchr(".?!:", step->text.text[term[-1].start]);
    bool name_like = term->shape == RP_TERM_CAPITAL ? !opens && term->end - term->start > 1
                                                    : term->shape != RP_TERM_LOWER;
    size_t uses = uses_of(&turns->words, term->hash),
           all_uses = uses_of(turns->all_words, term->hash);
    if (step->symbols[step->places[i]] == term->shape) return false;
    if (!name_like && all_uses >= 10 && all_uses * 200 >= turns->turn_count) return true;
    return uses >= RP_SHARED_DIALOGS &&
           (!name_like || turns->acts->scripted || uses * 5 >= turns->acts->items[turns->act].uses);
}

static bool is_safe(const act_turns *turns, size_t number) {
    const rp_utterance *said = turns->wordings.items[number].said;
    const rp_step *step = said->step;
    bool shared = rp_is_shared(&turns->keys.tallies.items[number]);
    bool question = turns->acts->items[turns->act].ask_count > 0;
    if (step->term_count == RP_MOST_TERMS || said->gap_count == RP_MOST_GAPS) return false;
    if (said->unsound || (said->stray_name && !shared && !question)) return false;
    for (size_t i = 0; i < step->term_count; i++)
        if (!in_gap(said, i) && step->terms[i].shape != RP_TERM_MARK &&
            !is_safe_word(turns, step, i))
            return false;
    return true;
}

static riposte_status copy_bag(rp_pool *pool, const uint64_t *words, size_t count, rp_bag *bag,
                               riposte_error *error) {
    uint64_t *copy;
    RP_NEW(pool, copy, count);
    if (count) memcpy(copy, words, count * sizeof *words);
    *bag = (rp_bag){copy, count};
    return RIPOSTE_OK;
}

static const rp_step *cue_of(const rp_utterance *said) {
    const rp_step *step = said->step;
    while (step > said->dialog->steps && !rp_is_said(step - 1)) step--;
    return step > said->dialog->steps && step[-1].type == RP_USER_STEP ? step - 1 : NULL;
}

static riposte_status make_template(rp_pool *pool, const act_turns *turns, const wording *chosen,
                                    rp_template *template, riposte_error *error) {
    const rp_utterance *said = chosen->said;
    const rp_step *step = said->step;
    size_t from = 0;
    template->gap_count = said->gap_count;
    RP_NEW(pool, template->gaps, said->gap_count);
    for (size_t i = 0; i < said->gap_count; i++) {
        const rp_filled_gap *gap = &said->gaps[i];
        const char *before =
            rp_pool_copy(pool, step->text.text + from, step->terms[gap->first].start - from);
        RP_NEED(before);
        template->gaps[i] = (rp_gap){before, gap->field, gap->offset};
        from = step->terms[gap->end - 1].end;
    }
    RP_NEED(template->tail = rp_pool_string(pool, step->text.text + from));
    rp_bag cue = turns->acts->scripted ? (rp_bag){0} : rp_step_bag(cue_of(said));
    RP_TRY(
        copy_bag(pool, cue.words, RP_MIN(cue.count, (size_t)LONGEST_CUE), &template->cue, error));
    return copy_bag(pool, chosen->facts, chosen->fact_count, &template->conditions, error);
}

/* Wordings for each state of the record get their share of the places. */
static riposte_status pick_templates(rp_pool *pool, act_turns *turns, riposte_error *error) {
    rp_act *act = &turns->acts->items[turns->act];
    RP_ARRAY(rp_scored) ranked = {0};
    float cosines[RP_MOST_CLUSTERS];
    for (uint32_t i = 0; i < turns->wordings.count; i++) {
        wording *known = &turns->wordings.items[i];

        if (!is_safe(turns, i)) continue;
        rp_quantizer_compare(&turns->acts->agent, rp_step_bag(known->said->step), cosines);
        float repeats = 0.03F * logf((float)turns->keys.tallies.items[i].count);
        RP_PUSH(turns->pool, ranked, (rp_scored){cosines[turns->act] + repeats, i});
    }
    if (ranked.count) rp_sort_scored(ranked.items, ranked.count);
    RP_NEW(pool, act->templates, RP_MIN(ranked.count, (size_t)MOST_TEMPLATES));
    for (size_t i = 0; i < ranked.count && act->template_count < MOST_TEMPLATES; i++) {
        const wording *known = &turns->wordings.items[ranked.items[i].index];
        uint64_t facts = rp_bag_key((rp_bag){known->facts, known->fact_count});
        size_t alike = 0;
        for (size_t j = 0; j < act->template_count; j++)
            alike += rp_bag_key(act->templates[j].conditions) == facts;
        if (alike == MOST_ALIKE) continue;
        rp_template *template = &act->templates[act->template_count++];
        template->typicality = ranked.items[i].score;
        RP_TRY(make_template(pool, turns, known, template, error));
    }
    return RIPOSTE_OK;
}

static float centre_cosine(const rp_quantizer *cues, size_t a, size_t b) {
    float cosine = 0;
    for (size_t word = 0; word < cues->words.keys.count; word++)
        cosine += cues->centres[word * cues->cluster_count + a] *
                  cues->centres[word * cues->cluster_count + b];
    return cosine;
}

/* All questions mean the same, as do all acts that put one call to the user, and others if they
 * tell the same things after like words. The benchmarks, whose calls are text, count only the very
 * words as right, so there each act stands alone. */
static riposte_status find_families(const rp_schema *schema, const rp_utterances *all,
                                    rp_acts *acts, riposte_error *error) {
    RP_SCOPED_POOL(pool);
    rp_bag *bags;
    uint32_t *clusters;
    uint64_t *meanings;
    for (uint32_t i = 0; i < acts->count; i++) acts->items[i].family = i;
    if (acts->scripted && (!schema->tools.count || schema->tools.items[0].textual))
        return RIPOSTE_OK;
    RP_NEW(&pool, bags, all->taught);
    RP_NEW(&pool, clusters, all->taught);
    RP_NEW(&pool, meanings, acts->count);
    for (size_t i = 0; i < all->taught; i++) {
        const rp_utterance *said = &all->items[i];
        bags[i] = rp_step_bag(cue_of(said));
        clusters[i] = said->act;
        bool reports = said->step > said->dialog->steps && said->step[-1].type == RP_RESULT_STEP;
        meanings[said->act] = rp_join(said->contents, reports ? 1 + (said->step[-1].found > 0) : 0);
    }
    rp_quantizer cues;
    RP_TRY(rp_quantizer_learn(&pool, bags, clusters, all->taught, (uint32_t)acts->count, &cues,
                              error));
    for (uint32_t i = 0; i + 1 < acts->count; i++) {
        float best = 0.75F;
        for (uint32_t head = 0; head < i; head++) {
            const rp_act *a = &acts->items[head], *b = &acts->items[i];
            if (a->family != head || !a->ask_count != !b->ask_count) continue;
            bool alike = a->ask_count || (a->leads_to != RP_ABSENT && a->leads_to == b->leads_to);
            float cosine = alike                           ? 2
                           : meanings[head] == meanings[i] ? centre_cosine(&cues, head, i)
                                                           : 0;
            if (cosine > best) best = cosine, acts->items[i].family = head;
        }
    }
    return RIPOSTE_OK;
}

riposte_status rp_learn_templates(rp_pool *pool, const rp_schema *schema,
                                  const rp_utterances *utterances, rp_acts *acts,
                                  riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    act_turns *turns;
    rp_tallies all_words = {0};
    RP_NEW(&scratch, turns, acts->count);
    for (uint32_t act = 0; act < acts->count; act++)
        turns[act] = (act_turns){&scratch, schema, acts, act, &all_words, utterances->taught};
    for (const rp_utterance *said = utterances->items;
         said < utterances->items + utterances->taught; said++)
        RP_TRY(add_turn(&turns[said->act], said, error));
    for (size_t act = 0; act + 1 < acts->count; act++)
        RP_TRY(pick_templates(pool, &turns[act], error));
    return find_families(schema, utterances, acts, error);
}
