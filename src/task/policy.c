#include "task/policy.h"

#include <math.h>

enum { MOST_FEATURES = 1024, MOST_WORDS = 64, EARLIER_TURNS = 6 };

typedef enum {
    SITUATION,
    MOVES,
    CLUSTER,
    MADE,
    WORD,
    PAIR,
    WORD_AFTER,
    AGENT_WORD,
    EARLIER_WORD,
    SLOT,
    KINDS,
    CHANGES,
    TOOL,
    TOOL_AFTER,
    RESULTS,
    FIT,
    FACT,
    FIELD
} feature;

typedef struct {
    uint64_t items[MOST_FEATURES];
    size_t count;
    uint64_t situation; /* what came last: who, and after which class of move */
} features;

static void add(features *to, feature name, uint64_t value) {
    if (to->count < MOST_FEATURES) to->items[to->count++] = rp_join(name + 1, value);
}

static void add_once(features *to, size_t since, feature name, uint64_t value) {
    uint64_t key = rp_join(name + 1, value);
    for (size_t i = since; i < to->count; i++)
        if (to->items[i] == key) return;
    add(to, name, value);
}

static void add_history(const rp_dialog_state *state, features *to) {
    const rp_task_model *model = state->model;
    uint64_t last = state->at ? state->transcript->steps[state->at - 1].type + 1 : 0, moves = last;
    add(to, SITUATION, 0);
    add(to, SITUATION, 1 + last);
    for (size_t i = 0; i < RP_RECENT_MOVES; i++) {
        uint32_t move = state->moves[i];
        moves = rp_join(moves, move == RP_ABSENT ? move : rp_move_class(model, move));
        if (!i) to->situation = moves;
        add(to, MOVES, moves);
        add(to, MOVES, rp_join(i + 10, move));
    }
    const rp_act *act = rp_move_act(model, state->moves[0]);
    if (act) add(to, SITUATION, rp_join(act->leads_to, last));
    if (state->heard)
        add(to, CLUSTER, rp_join(to->situation, state->clusters[state->cluster_count - 1]));
    for (size_t i = 0; i < RP_COUNT(state->made); i++)
        for (uint64_t bits = state->made[i]; bits; bits &= bits - 1)
            add(to, MADE, 64 * i + (uint64_t)__builtin_ctzll(bits));
}

static void add_bag(features *to, size_t since, feature name, const rp_step *step) {
    rp_bag bag = rp_step_bag(step);
    for (size_t i = 0; i < RP_MIN(bag.count, (size_t)MOST_WORDS); i++)
        add_once(to, since, name, bag.words[i]);
}

static void add_words(const rp_dialog_state *state, features *to) {
    rp_bag bag = rp_step_bag(state->heard);
    bool answering = state->at && state->heard == &state->transcript->steps[state->at - 1];
    size_t first = bag.count - RP_MIN(bag.count, (size_t)MOST_WORDS), since = to->count;
    for (size_t i = first; bag.count && i <= bag.count; i++) {
        uint64_t word = i < bag.count ? bag.words[i] : 0;
        add_once(to, since, WORD, word + answering);
        if (!answering) continue;
        add(to, PAIR, rp_join(i ? bag.words[i - 1] : 0, word));
        if (state->model->acts.scripted) add(to, WORD_AFTER, rp_join(to->situation, word));
    }
    /* Free text is quantized more loosely. */
    bool scripted = state->model->acts.scripted;
    if (answering && !scripted) add_bag(to, to->count, AGENT_WORD, state->speech);
    if (scripted && state->model->schema.tools.count < 2) return;
    /* Which tool is wanted is told early on. */
    since = to->count;
    const rp_step *steps = state->transcript->steps, *step = steps + state->at;
    for (size_t turns = 0;
         answering && turns < EARLIER_TURNS && step-- > steps && step != state->call;)
        if (step->type == RP_USER_STEP && turns++) add_bag(to, since, EARLIER_WORD, step);
}

static void add_slots(const rp_dialog_state *state, features *to) {
    const rp_schema *schema = &state->model->schema;
    uint64_t changes = 0, vector = 0;
    for (size_t slot = 0; slot < rp_belief_count(state); slot++) {
        const rp_belief *belief = &state->beliefs[slot];
        const rp_held_value *held = rp_settled(belief);
        bool given = held && held->origin == RP_FROM_USER && held->step == state->heard;
        changes |= given | (given && belief->changed) << 1 | belief->dubious << 2;
        if (slot >= schema->slot_count) continue;
        uint64_t status = !held ? 0 : belief->spent ? 1 : 2 + held->origin;
        add(to, SLOT, rp_join(slot, status));
        if (given) add(to, SLOT, rp_join(slot, 10 + belief->changed));
        vector = rp_join(vector, held != NULL);
    }
    if (!schema->slot_count) {
        vector = state->kinds_said;
        add(to, KINDS, rp_join(to->situation, vector));
        for (uint64_t bits = vector; bits; bits &= bits - 1) add(to, KINDS, bits & -bits);
    }
    add(to, SLOT, vector);
    add(to, CHANGES, changes);
    add(to, CHANGES, rp_join(to->situation, changes));
    for (uint64_t i = 0; i < schema->tools.count; i++) {
        const rp_tool *tool = &schema->tools.items[i];
        uint64_t missing = RP_MIN(rp_missing_arguments(state, tool), (size_t)2), news = 0,
                 stale = 0;
        for (size_t a = 0; a < tool->argument_count; a++) {
            const rp_belief *belief = &state->beliefs[tool->arguments[a].slot];
            if (!rp_settled(belief)) continue;
            if (belief->values[0].value.key != belief->called.key)
                news |= belief->values[0].origin == RP_FROM_USER ? 1 : 2;
            stale |= tool->arguments[a].required && belief->spent;
        }
        uint64_t status = rp_join(i, missing), called = state->made[i / 64] >> i % 64 & 1;
        add(to, TOOL, status);
        add(to, TOOL, rp_join(status, changes));
        add(to, TOOL, rp_join(status + 1, news | called << 2 | stale << 3));
        add(to, TOOL_AFTER, rp_join(rp_join(to->situation, rp_join(i, !missing)), changes & 5));
        add(to, TOOL_AFTER,
            rp_join(rp_join(to->situation + 1, rp_join(i, !missing)), (news & 1) | called << 1));
    }
}

static void add_results(const rp_dialog_state *state, features *to) {
    if (!state->result) return add(to, RESULTS, rp_join(to->situation, 0));
    uint64_t tool = state->call ? state->call->tool : RP_MOST_TOOLS;
    uint64_t found = 1 + RP_MIN(state->result->found, 3U);
    uint64_t progress =
        (state->last_offer != RP_ABSENT) + 2 * (state->next_offer < state->records.to);
    add(to, RESULTS, rp_join(tool, found));
    add(to, RESULTS, rp_join(tool + 1000, progress));
    add(to, RESULTS, rp_join(to->situation, found));
    add(to, RESULTS, rp_join(to->situation, 10 + progress));
    uint64_t fit = rp_fits_state(state, state->focus) +
                   2 * (rp_find_fitting(state, state->records.from) != RP_ABSENT);
    add(to, FIT, rp_join(fit, state->last_offer != RP_ABSENT));
    uint64_t facts[RP_MOST_GAPS];
    size_t count = rp_record_facts(&state->model->schema, state->transcript, state->focus, facts);
    bool reporting = state->result == &state->transcript->steps[state->at - 1];
    for (size_t i = 0; i < count; i++) add(to, FACT, facts[i] + reporting);
    if (!reporting || state->focus == RP_ABSENT) return;
    const rp_cell *cells = state->transcript->cells.items;
    uint64_t fields = 0;
    for (uint32_t at = state->transcript->records.items[state->focus].first; at != RP_ABSENT;
         at = cells[at].next)
        fields += rp_hash_mix(cells[at].field);
    add(to, FIELD, fields);
}

static void find_features(const rp_dialog_state *state, features *found) {
    found->count = 0;
    add_history(state, found);
    add_slots(state, found);
    add_results(state, found);
    add_words(state, found);
}

void rp_policy_consult(const rp_dialog_state *state, rp_opinions *opinions) {
    features found;
    find_features(state, &found);
    rp_classifier_score(&state->model->policy, found.items, found.count, opinions->scores);
    opinions->matched = rp_ngrams_predict(&state->model->ngrams, state->clusters,
                                          state->cluster_count, opinions->classes);
}

static uint32_t kinds_output(uint32_t tools, uint32_t goal) {
    return tools + 1 + RP_MOVE_KINDS * goal;
}

/* The chances of calling each tool, of asking and of speaking, over all goals. */
static void weigh_kinds(uint32_t tools, const float *scores, float sharpness, float *kinds) {
    float goals[RP_MOST_TOOLS + 1];
    for (uint32_t goal = 0; goal <= tools; goal++) goals[goal] = sharpness * scores[goal];
    rp_softmax(goals, tools + 1);
    kinds[tools] = kinds[tools + 1] = 0;
    for (uint32_t goal = 0; goal <= tools; goal++) {
        float given[RP_MOVE_KINDS];
        for (size_t i = 0; i < RP_MOVE_KINDS; i++)
            given[i] = sharpness * scores[kinds_output(tools, goal) + i];
        rp_softmax(given, RP_MOVE_KINDS);
        if (goal < tools) kinds[goal] = goals[goal] * given[RP_CALLING];
        kinds[tools] += goals[goal] * given[RP_ASKING];
        kinds[tools + 1] += goals[goal] * given[RP_SPEAKING];
    }
}

void rp_policy_join(const rp_task_model *model, const rp_task_calibration *calibration,
                    const rp_opinions *opinions, rp_forecast *forecast) {
    uint32_t tools = (uint32_t)model->schema.tools.count, moves = rp_move_count(model);
    uint32_t speech = rp_act_move(model, model->acts.question_count);
    const float *act_scores = opinions->scores + kinds_output(tools, tools + 1);
    float kinds[RP_MOST_TOOLS + 2], speaking = 0, weight = calibration->ngram_weight;
    for (uint32_t move = tools; move < moves; move++) {
        forecast->moves[move] = calibration->act_sharpness * act_scores[move - tools];
        if (move < speech) continue;
        float chance = opinions->classes[rp_move_class(model, move)];
        forecast->moves[move] += weight * logf(chance);
        speaking += chance;
    }
    weigh_kinds(tools, opinions->scores, calibration->move_sharpness, kinds);
    for (uint32_t i = 0; i < tools + 2; i++)
        kinds[i] =
            logf(kinds[i] + 1e-30F) + weight * logf(i <= tools ? opinions->classes[i] : speaking);
    rp_softmax(kinds, tools + 2);
    rp_softmax(forecast->moves + tools, speech - tools);
    rp_softmax(forecast->moves + speech, moves - speech);
    memcpy(forecast->moves, kinds, tools * sizeof *kinds);
    forecast->asking = kinds[tools];
    for (uint32_t move = speech; move < moves; move++) forecast->moves[move] *= kinds[tools + 1];
}

riposte_status rp_teach_policy(const rp_dialog_state *state, uint32_t move,
                               rp_classifier_lessons *lessons, riposte_error *error) {
    const rp_task_model *model = state->model;
    uint32_t tools = (uint32_t)model->schema.tools.count, acts = kinds_output(tools, tools + 1);
    uint32_t speech = acts + (uint32_t)model->acts.question_count, act = acts + move - tools;
    const rp_step *call = rp_next_call(state->transcript, state->at);
    uint32_t goal = move < tools ? move
                    : call       ? call->tool
                                 : tools,
             kinds = kinds_output(tools, goal);
    uint32_t kind = move < tools ? RP_CALLING : act < speech ? RP_ASKING : RP_SPEAKING;
    rp_target targets[RP_MOST_TARGETS] = {{goal, 0, tools + 1},
                                          {kinds + kind, kinds, kinds + RP_MOVE_KINDS}};
    if (kind == RP_SPEAKING) targets[2] = (rp_target){act, speech, rp_policy_outputs(model)};
    if (kind == RP_ASKING) targets[2] = (rp_target){act, acts, speech};
    features found;
    find_features(state, &found);
    return rp_classifier_teach(lessons, found.items, found.count, targets, error);
}
