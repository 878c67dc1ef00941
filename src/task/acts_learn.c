/* Quantizing the logs: grouping the agent's turns into acts, and the user's into clusters. */
#include "base/best.h"
#include "task/acts.h"

enum { USER_CLUSTERS = 32, MOST_USER_BAGS = 512 };

/* Turns with one key, which become an act if they are common enough. */
typedef struct {
    rp_act act;
    uint32_t answered, continued, silent, reports, of_records;
    uint32_t gives[RP_MOST_ASKED]; /* answers that give each slot in `act.asks` */
    uint32_t lead;                 /* of `act.leads_to` over all else that followed an answer */
    uint32_t number;
} group;

typedef struct {
    rp_pool *pool;
    const rp_schema *schema;
    const rp_utterances *all;
    rp_acts *acts;
    bool askable[RP_MOST_SLOTS], alone[RP_MOST_SLOTS];
    rp_tallies keys;
    RP_ARRAY(group) groups;
} grouping;

static const rp_step *step_after(const rp_utterance *said, size_t distance) {
    const rp_step *end = said->dialog->steps + said->dialog->step_count;
    return (size_t)(end - said->step) > distance ? said->step + distance : NULL;
}

static bool gives_slot(const grouping *at, const rp_transcript *dialog, const rp_step *step,
                       uint32_t slot) {
    if (step->type != RP_USER_STEP) return false;
    const rp_step *call = rp_next_call(dialog, (size_t)(step - dialog->steps));
    const rp_cell *cell = call ? rp_call_cell(dialog, call, slot) : NULL;
    if (cell && rp_step_says(step, cell->value.key)) return true;
    for (size_t i = 0; (cell || !call) && at->alone[slot] && i < step->mention_count; i++)
        if (step->mentions[i].kind == slot && !step->mentions[i].variant) return true;
    return false;
}

/* The required slots that the user's answer is the first to give. */
static size_t find_answered(const grouping *at, const rp_utterance *said, uint32_t *slots) {
    const rp_step *answer = step_after(said, 1);
    size_t count = 0;
    for (uint32_t slot = 0; answer && slot < at->schema->slot_count && count < RP_MOST_ASKED;
         slot++) {
        if (!at->askable[slot] || !gives_slot(at, said->dialog, answer, slot)) continue;
        bool given = false;
        for (const rp_step *step = said->step;
             step-- > said->dialog->steps && step->tool == RP_ABSENT;)
            given |= gives_slot(at, said->dialog, step, slot);
        if (!given) slots[count++] = slot;
    }
    return count;
}

static void survey_slots(grouping *at) {
    const rp_schema *schema = at->schema;
    for (const rp_tool *tool = schema->tools.items;
         tool < schema->tools.items + schema->tools.count; tool++)
        for (size_t i = 0; i < tool->argument_count; i++)
            if (tool->arguments[i].required)
                at->askable[tool->arguments[i].slot] =
                    !schema->fields.items[tool->arguments[i].slot].usual.key;
    for (uint32_t slot = 0; slot < schema->slot_count; slot++)
        at->alone[slot] = rp_is_alone(schema, slot);
}

static riposte_status is_scripted(const rp_utterances *all, bool *scripted, riposte_error *error) {
    RP_SCOPED_POOL(pool);
    rp_tallies wordings = {0};
    uint32_t *numbers;
    size_t repeated = 0;
    RP_RESERVE(&pool, wordings.tallies, 1);
    RP_NEW(&pool, numbers, all->taught);
    for (size_t i = 0; i < all->taught; i++)
        RP_TRY(rp_tallies_add(&pool, &wordings, all->items[i].wording, all->items[i].dialog,
                              &numbers[i], error));
    for (size_t i = 0; i < all->taught; i++)
        repeated += rp_is_shared(&wordings.tallies.items[numbers[i]]);
    *scripted = repeated * 100 >= all->taught * 85;
    return RIPOSTE_OK;
}

/* What sets apart the same words: the result that they report, if any. */
static uint64_t occasion(const rp_utterance *said) {
    const rp_step *step = said->step;
    if (step - said->dialog->steps < 2 || step[-1].type != RP_RESULT_STEP) return 0;
    return rp_join(step[-2].tool, step[-1].found > 0);
}

/* In free text, the key of a turn that tells and asks nothing is its cluster by k-means. */
static riposte_status find_free_keys(const grouping *at, const riposte_train_options *options,
                                     uint64_t *keys, riposte_error *error) {
    const rp_utterances *all = at->all;
    RP_ARRAY(rp_bag) bags = {0};
    uint32_t *clusters, slots[RP_MOST_ASKED];
    for (size_t i = 0; i < all->count; i++) {
        const rp_utterance *said = &all->items[i];
        size_t asked = said->contents || occasion(said) ? 0 : find_answered(at, said, slots);
        keys[i] =
            said->contents + occasion(said) + (asked ? rp_hash(slots, asked * sizeof *slots) : 0);
        /* The same slot is asked for in other words for another tool. */
        const rp_step *call =
            rp_next_call(said->dialog, (size_t)(said->step - said->dialog->steps));
        if (asked && call && at->schema->tools.count > 1) keys[i] += rp_join(1, call->tool);
        if (!keys[i]) RP_PUSH(at->pool, bags, rp_step_bag(said->step));
    }
    size_t wanted = options->clusters > 0 ? (size_t)options->clusters
                                          : 1 + (size_t)sqrt((double)bags.count / 3);
    RP_NEW(at->pool, clusters, bags.count);
    RP_TRY(rp_cluster_bags(bags.items, bags.count,
                           (uint32_t)RP_MIN(wanted, (size_t)RP_MOST_ACTS / 2), options->seed,
                           clusters, error));
    for (size_t i = 0; i < all->count; i++)
        if (!keys[i]) keys[i] = 1 + (uint64_t)*clusters++;
    return RIPOSTE_OK;
}

static void count_answer(const grouping *at, const rp_utterance *said, group *into) {
    uint32_t slots[RP_MOST_ASKED];
    size_t count = said->contents ? 0 : find_answered(at, said, slots);
    rp_act *act = &into->act;
    for (size_t i = 0; i < count; i++) {
        /* The slots given most keep their places, as in Misra and Gries's count. */
        size_t place = 0, least = 0;
        while (place < act->ask_count && act->asks[place] != slots[i]) place++;
        for (size_t j = 0; j < RP_MOST_ASKED; j++)
            if (into->gives[j] < into->gives[least]) least = j;
        if (place == RP_MOST_ASKED && --into->gives[least]) continue;
        if (place == RP_MOST_ASKED) place = least;
        act->ask_count = RP_MAX(act->ask_count, place + 1);
        act->asks[place] = slots[i];
        into->gives[place]++;
    }
    const rp_step *next = step_after(said, 2);
    uint32_t tool = next ? next->tool : RP_ABSENT;
    if (!into->lead) act->leads_to = tool;
    into->lead += act->leads_to == tool ? 1 : UINT32_MAX;
    into->answered++;
}

static riposte_status add_to_group(grouping *at, rp_utterance *said, uint64_t key,
                                   riposte_error *error) {
    RP_TRY(rp_tallies_add(at->pool, &at->keys, key, said->dialog, &said->act, error));
    if (said->act == at->groups.count)
        RP_PUSH(at->pool, at->groups, (group){.act.leads_to = RP_ABSENT});
    group *into = &at->groups.items[said->act];
    const rp_step *next = step_after(said, 1);
    into->act.uses++;
    into->of_records += said->step->record != RP_ABSENT;
    into->reports += occasion(said) != 0;
    into->continued += next != NULL;
    into->silent += next && next->type != RP_USER_STEP;
    if (next && next->type == RP_USER_STEP) count_answer(at, said, into);
    return RIPOSTE_OK;
}

/* A script asks for one thing at a time; a turn after which users give several is an opening. */
static void settle_group(group *turns, bool scripted) {
    rp_act *act = &turns->act;
    size_t kept = 0;
    for (size_t i = 0; i < act->ask_count; i++)
        if (turns->gives[i] * 10 >= turns->answered * (scripted ? 7 : 10))
            act->asks[kept++] = act->asks[i];
    act->ask_count = scripted && kept > 1 ? 0 : kept;
    act->reports = turns->reports * 2 > act->uses;
    act->needs_record = turns->of_records == act->uses && act->leads_to == RP_ABSENT;
    act->needs_result = turns->reports == act->uses;
    act->keeps_turn = turns->silent * 10 > turns->continued * 8;
}

static riposte_status number_acts(grouping *at, rp_pool *pool, riposte_error *error) {
    rp_acts *acts = at->acts;
    rp_scored *common;
    RP_NEW(at->pool, common, RP_MOST_ACTS);
    rp_best best = {common, 0, RP_MOST_ACTS - 1};
    for (uint32_t i = 0; i < at->groups.count; i++) {
        group *turns = &at->groups.items[i];
        settle_group(turns, acts->scripted);
        turns->number = RP_ABSENT;
        if (rp_is_shared(&at->keys.tallies.items[i]) &&
            (size_t)turns->act.uses * 2000 >= at->all->taught)
            rp_best_offer(&best, (float)turns->act.uses, i);
    }
    rp_sort_scored(common, best.count);
    RP_NEW(pool, acts->items, best.count + 1);
    for (int questions = 1; questions >= 0; questions--) {
        if (!questions) acts->question_count = acts->count;
        for (size_t i = 0; i < best.count; i++) {
            group *turns = &at->groups.items[common[i].index];
            if ((turns->act.ask_count > 0) != questions) continue;
            turns->number = (uint32_t)acts->count;
            acts->items[acts->count++] = turns->act;
        }
    }
    acts->items[acts->count++] = (rp_act){.leads_to = RP_ABSENT};
    return RIPOSTE_OK;
}

static riposte_status learn_agent_clusters(const grouping *at, rp_pool *pool, const uint64_t *keys,
                                           riposte_error *error) {
    const rp_utterances *all = at->all;
    uint32_t *clusters, other = (uint32_t)at->acts->count - 1;
    rp_bag *bags;
    RP_NEW(at->pool, bags, all->count);
    RP_NEW(at->pool, clusters, all->count);
    for (size_t i = 0; i < all->count; i++) {
        uint32_t number = rp_numbering_find(&at->keys.keys, keys[i]);
        clusters[i] = number == RP_ABSENT ? RP_ABSENT : at->groups.items[number].number;
        all->items[i].act = RP_MIN(clusters[i], other);
        bags[i] = rp_step_bag(all->items[i].step);
    }
    return rp_quantizer_learn(pool, bags, clusters, all->taught, other + 1, &at->acts->agent,
                              error);
}

static bool mentions_slot(const rp_schema *schema, const rp_step *step) {
    for (size_t i = 0; i < step->mention_count; i++)
        if (step->mentions[i].kind < schema->slot_count) return true;
    return false;
}

/* A turn that gives a slot is quantized by the slots known, so only the others need clusters: one
 * for each bag of words, as in the paper, or by k-means where they are too many. */
static riposte_status learn_user_clusters(const grouping *at, rp_pool *pool,
                                          const rp_task_corpus *corpus,
                                          const riposte_train_options *options,
                                          riposte_error *error) {
    RP_ARRAY(rp_bag) bags = {0};
    RP_ARRAY(uint32_t) clusters = {0};
    rp_numbering distinct = {0};
    for (const rp_transcript *dialog = corpus->items; dialog < corpus->items + corpus->taught;
         dialog++)
        for (const rp_step *step = dialog->steps; step < dialog->steps + dialog->step_count;
             step++) {
            if (step->type != RP_USER_STEP || mentions_slot(at->schema, step)) continue;
            uint32_t number;
            RP_TRY(rp_numbering_add(at->pool, &distinct, rp_bag_key(rp_step_bag(step)), &number,
                                    error));
            RP_PUSH(at->pool, bags, rp_step_bag(step));
            RP_PUSH(at->pool, clusters, number);
        }
    size_t count = distinct.keys.count;
    bool varied = count > MOST_USER_BAGS || count * 3 > bags.count + USER_CLUSTERS;
    at->acts->scripted_users = at->acts->scripted && !varied;
    if (varied) {
        count = options->clusters > 0 ? (size_t)RP_MIN(options->clusters, MOST_USER_BAGS)
                                      : USER_CLUSTERS;
        RP_TRY(rp_cluster_bags(bags.items, bags.count, (uint32_t)count, options->seed,
                               clusters.items, error));
    }
    return rp_quantizer_learn(pool, bags.items, clusters.items, bags.count, (uint32_t)count,
                              &at->acts->user, error);
}

riposte_status rp_acts_learn(rp_pool *pool, const rp_task_corpus *corpus, const rp_schema *schema,
                             rp_utterances *utterances, const riposte_train_options *options,
                             rp_acts *acts, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    grouping at = {&scratch, schema, utterances, acts};
    uint64_t *keys;
    *acts = (rp_acts){0};
    survey_slots(&at);
    RP_TRY(is_scripted(utterances, &acts->scripted, error));
    RP_NEW(&scratch, keys, utterances->count);
    for (size_t i = 0; i < utterances->count; i++) keys[i] = utterances->items[i].wording;
    if (!acts->scripted) RP_TRY(find_free_keys(&at, options, keys, error));
    for (size_t i = 0; i < utterances->taught; i++)
        RP_TRY(add_to_group(&at, &utterances->items[i], keys[i], error));
    RP_TRY(number_acts(&at, pool, error));
    RP_TRY(learn_agent_clusters(&at, pool, keys, error));
    RP_TRY(learn_user_clusters(&at, pool, corpus, options, error));
    return rp_learn_templates(pool, schema, utterances, acts, error);
}
