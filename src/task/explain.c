/* Showing the work: one turn as in the paper's Table 1, and the whole model. */
#include "base/best.h"
#include "base/stored.h"
#include "task/proposals.h"

#include <errno.h>
#include <math.h>

enum { SHOWN_MOVES = 5, MOST_DRAWN_MOVES = 40, LONGEST_DRAWN_LABEL = 60 };

/* The name of a move's tool or the label of its act, or NULL if memory ran out. */
static const char *move_label(rp_pool *pool, const rp_task_model *model, uint32_t move) {
    const rp_act *act = rp_move_act(model, move);
    return act ? rp_act_label(pool, &model->schema, act) : model->schema.tools.items[move].name;
}

static double rounded(double chance) {
    return round(chance * 1e4) / 1e4;
}

static const char *slot_name(const rp_dialog_state *state, size_t slot) {
    const rp_schema *schema = &state->model->schema;
    return slot < schema->slot_count ? schema->fields.items[slot].name
                                     : state->extras[slot - schema->slot_count].name;
}

/* A library's caller may pass text that is not UTF-8, which is shown as null. */
static json_t *pack_text(rp_span text) {
    errno = 0;
    json_t *packed = json_stringn(text.text, text.length);
    return packed || errno == ENOMEM ? packed : json_null();
}

static json_t *pack_state(const rp_dialog_state *state) {
    json_t *values = json_object();
    for (size_t slot = 0; slot < rp_belief_count(state); slot++) {
        const rp_held_value *held = rp_settled(&state->beliefs[slot]);
        if (!held ||
            !json_object_set_new(values, slot_name(state, slot), pack_text(held->value.text)))
            continue;
        json_decref(values);
        return NULL;
    }
    return values;
}

/* The vector of entity types: a slot's name, or what it lacks. */
static json_t *pack_types(const rp_dialog_state *state) {
    json_t *types = json_array();
    for (size_t slot = 0; slot < rp_belief_count(state); slot++) {
        const rp_belief *belief = &state->beliefs[slot];
        rp_json_push(&types, json_string(belief->dubious      ? "DUBIOUS"
                                         : rp_settled(belief) ? slot_name(state, slot)
                                                              : "NONE"));
    }
    return types;
}

static json_t *pack_step(rp_pool *pool, const rp_dialog_state *state, const rp_step *step) {
    uint32_t cluster = state->clusters[state->cluster_count - 1];
    json_t *form = step->type != RP_USER_STEP
                       ? json_string(move_label(pool, state->model, state->moves[0]))
                   : cluster & RP_SLOTS_CLUSTER ? pack_types(state)
                                                : json_null();
    return json_pack("{ss so so sI so}", "speaker", step->type == RP_USER_STEP ? "user" : "agent",
                     "text", pack_text(step->text), "form", form, "cluster", (json_int_t)cluster,
                     "state", pack_state(state));
}

/* Follows the dialog again, to show the state after each turn. */
static riposte_status pack_turns(rp_pool *pool, const rp_dialog_state *done, json_t **turns,
                                 riposte_error *error) {
    rp_dialog_state state = {done->model,  done->transcript,  done->choice,
                             done->extras, done->extra_count, done->today};
    RP_TRY(rp_state_start(pool, &state, error));
    *turns = json_array();
    while (state.at < done->at) {
        const rp_step *step = &state.transcript->steps[state.at];
        rp_state_follow(&state);
        if (step->type != RP_RESULT_STEP) rp_json_push(turns, pack_step(pool, &state, step));
    }
    return RIPOSTE_OK;
}

static json_t *pack_next(rp_pool *pool, const rp_task_model *model, const rp_proposals *proposals) {
    rp_scored top[SHOWN_MOVES];
    rp_best best = {top, 0, SHOWN_MOVES};
    for (uint32_t move = 0; move < rp_move_count(model); move++)
        rp_best_offer(&best, rp_move_chance(model, &proposals->forecast, move), move);
    rp_sort_scored(top, best.count);
    json_t *next = json_array();
    for (size_t i = 0; i < best.count; i++) {
        uint32_t class = rp_move_class(model, top[i].index);
        rp_json_push(&next, json_pack("{si ss sf sf}", "cluster", class, "form",
                                      move_label(pool, model, top[i].index), "probability",
                                      rounded(top[i].score), "ngram",
                                      rounded(proposals->opinions.classes[class])));
    }
    return next;
}

riposte_status rp_explain(rp_pool *pool, const rp_dialog_state *state,
                          const rp_proposals *proposals, const char **explanation,
                          riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    json_t *turns;
    RP_TRY(pack_turns(&scratch, state, &turns, error));
    json_t *whole =
        json_pack("{so so so si sf}", "state", pack_state(state), "turns", turns, "next",
                  pack_next(&scratch, state->model, proposals), "history_matched",
                  (int)proposals->opinions.matched, "familiarity", rounded(proposals->familiarity));
    RP_NEED(rp_json_keep(&scratch, whole));
    char *text = json_dumps(whole, JSON_REAL_PRECISION(4));
    RP_NEED(text && rp_pool_defer(pool, free, text));
    *explanation = text;
    return RIPOSTE_OK;
}

/* Users' text stays text inside Graphviz's quotes. */
static riposte_status append_label(rp_pool *pool, rp_buffer *graph, const char *label,
                                   riposte_error *error) {
    for (size_t i = 0; label[i]; i++) {
        if (i >= LONGEST_DRAWN_LABEL && (label[i] & 0xc0) != 0x80)
            return rp_buffer_format(pool, graph, error, "…");
        char c = (unsigned char)label[i] < ' ' ? ' ' : label[i];
        if (c == '&') RP_TRY(rp_buffer_format(pool, graph, error, "&amp;"));
        else
            RP_TRY(
                rp_buffer_format(pool, graph, error, "%s%c", c == '"' || c == '\\' ? "\\" : "", c));
    }
    return RIPOSTE_OK;
}

static uint64_t flow_total(const rp_task_model *model, size_t first, size_t stride, size_t count) {
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++) total += model->flow[first + i * stride];
    return total;
}

/* The commonest moves, and the steps between them that are taken at least one time in ten. */
static riposte_status draw_flow(rp_pool *pool, const rp_task_model *model, rp_buffer *graph,
                                riposte_error *error) {
    uint32_t moves = rp_move_count(model);
    rp_scored drawn[MOST_DRAWN_MOVES + 1];
    rp_best best = {drawn, 0, MOST_DRAWN_MOVES};
    for (uint32_t move = 0; move + 1 < moves; move++)
        rp_best_offer(&best, (float)flow_total(model, move, moves, moves + 1), move);
    rp_sort_scored(drawn, best.count);
    RP_TRY(rp_buffer_format(
        pool, graph, error,
        "digraph flow {\n  node [shape=box, style=rounded];\n  m%u [shape=point];\n", moves));
    for (size_t i = 0; i < best.count; i++) {
        const char *label = move_label(pool, model, drawn[i].index);
        RP_NEED(label);
        RP_TRY(rp_buffer_format(pool, graph, error, "  m%u [label=\"", drawn[i].index));
        RP_TRY(append_label(pool, graph, label, error));
        RP_TRY(rp_buffer_format(pool, graph, error, "\"%s];\n",
                                rp_move_act(model, drawn[i].index) ? "" : ", style=bold"));
    }
    drawn[best.count].index = moves;
    for (size_t from = 0; from <= best.count; from++) {
        size_t row = (size_t)drawn[from].index * moves;
        uint64_t total = flow_total(model, row, 1, moves);
        for (size_t to = 0; to < best.count; to++) {
            uint64_t count = model->flow[row + drawn[to].index];
            if (count && count * 10 >= total)
                RP_TRY(rp_buffer_format(pool, graph, error, "  m%u -> m%u [label=\"%u%%\"];\n",
                                        drawn[from].index, drawn[to].index,
                                        (unsigned)((200 * count + total) / (2 * total))));
        }
    }
    return rp_buffer_format(pool, graph, error, "}\n");
}

static json_t *describe_tool(const rp_schema *schema, const rp_tool *tool) {
    json_t *lists[2] = {json_array(), json_array()};
    for (size_t i = 0; i < tool->argument_count; i++)
        rp_json_push(&lists[tool->arguments[i].required],
                     json_string(schema->fields.items[tool->arguments[i].slot].name));
    return json_pack("{ss so so sb}", "name", tool->name, "required", lists[1], "optional",
                     lists[0], "confirmed_first", tool->confirmed);
}

static json_t *describe_slot(const rp_schema *schema, const rp_field *field) {
    static const char *const forms[] = {"text", "number", "date", "time", "flag"};
    int counts[2] = {0};
    for (size_t i = 0; i < schema->meanings.count; i++)
        counts[schema->meanings.items[i].alias] += schema->meanings.items[i].kind == field->kind;
    return json_pack("{ss ss si si ss*}", "name", field->name, "form", forms[field->form], "values",
                     counts[0], "aliases", counts[1], "default",
                     field->usual.key ? field->usual.text.text : NULL);
}

riposte_status rp_task_describe(const rp_task_model *model, json_t *description,
                                riposte_error *error) {
    RP_SCOPED_POOL(pool);
    const rp_schema *schema = &model->schema;
    rp_buffer graph = {0};
    RP_TRY(draw_flow(&pool, model, &graph, error));
    json_t *tools = json_array(), *slots = json_array(), *orders = json_array();
    for (size_t i = 0; i < schema->tools.count; i++)
        rp_json_push(&tools, describe_tool(schema, &schema->tools.items[i]));
    for (size_t i = 0; i < schema->fields.count; i++) {
        const rp_field *field = &schema->fields.items[i];
        if (i < schema->slot_count) rp_json_push(&slots, describe_slot(schema, field));
        if (field->order)
            rp_json_push(&orders, json_sprintf("%s, %s first", field->name,
                                               field->order > 0 ? "highest" : "lowest"));
    }
    json_t *own =
        json_pack("{so so so si si si si ss}", "tools", tools, "slots", slots, "results_order",
                  orders, "agent_clusters", (int)model->acts.count - 1, "user_clusters",
                  (int)model->acts.user.cluster_count, "history", (int)model->ngrams.history,
                  "facts", (int)model->knowledge.fact_count, "flow", graph.items);
    RP_NEED(!json_object_update_new(description, own));
    return RIPOSTE_OK;
}
