/* OpenAI's chat completions and list of models, and the plainer /v1/replies. */
#include "answers.h"
#include "server/chat/message.h"
#include "server/chat/question.h"
#include "server/chat/service.h"
#include "server/chat/stream.h"
#include "server/chat/tokens.h"

#include <stdlib.h>
#include <string.h>

/* The bytes of a text that `stop` and `max_tokens` let through. */
static size_t cut(const question *asked, const char *text, size_t *tokens, const char **reason) {
    size_t length = strlen(text), end = 0;
    for (size_t i = 0; i < json_array_size(asked->stops); i++) {
        const char *stop = json_string_value(json_array_get(asked->stops, i));
        const char *found = *stop ? strstr(text, stop) : NULL;
        if (found && (size_t)(found - text) < length) length = (size_t)(found - text);
    }
    for (size_t i = 0; i < asked->most_tokens && end < length; i++, ++*tokens)
        end = token_end(text, length, end);
    *reason = end < length ? "length" : "stop";
    return end;
}

static bool is_offered_call(const question *asked, const riposte_reply *reply) {
    return reply->call && question_offers(asked, reply->call->name);
}

/* A call that is not on offer can only be given where the logs write it as a line of text. */
static bool can_give(const question *asked, const riposte_reply *reply) {
    return !reply->call || is_offered_call(asked, reply) || spells_call(reply);
}

static void add_choice(const question *asked, const riposte_reply *reply, bool keeps_turn,
                       json_t *choices, size_t *tokens) {
    const riposte_call *call = is_offered_call(asked, reply) ? reply->call : NULL;
    const char *text = call && spells_call(reply) ? "" : reply->text, *reason;
    json_t *message = assistant_message(text, cut(asked, text, tokens, &reason), call);
    if (call) *tokens += 1 + token_count(call->arguments, strlen(call->arguments));
    json_array_append_new(choices,
                          json_pack("{s:i, s:o, s:n, s:s, s:f, s:o?, s:o*}", "index",
                                    (int)json_array_size(choices), "message", message, "logprobs",
                                    "finish_reason", call ? "tool_calls" : reason, "confidence",
                                    reply->confidence, "source", json_string(reply->source),
                                    "keeps_turn", keeps_turn ? json_true() : NULL));
}

static void add_replies(const question *asked, const riposte_agent *agent,
                        const riposte_answer *answer, json_t *choices, size_t *tokens) {
    const riposte_reply *end = answer->replies + answer->reply_count;
    bool calls_only = false;
    for (const riposte_reply *reply = answer->replies; asked->call_required && reply < end; reply++)
        calls_only |= is_offered_call(asked, reply);
    /* The runner-up to a call that cannot be made might claim that the work is done. */
    if (!calls_only && !can_give(asked, answer->replies)) return;
    for (const riposte_reply *reply = answer->replies; reply < end; reply++)
        if (json_array_size(choices) < asked->count &&
            (calls_only ? is_offered_call(asked, reply) : can_give(asked, reply)))
            add_choice(asked, reply, !reply->call && riposte_agent_keeps_turn(agent, reply),
                       choices, tokens);
}

static void add_extras(const job *work, const riposte_answer *answer, json_t *completion) {
    json_object_set_new(completion, "handoff", json_boolean(work->handed_off));
    if (!work->handed_off && !answer->explanation) return;
    json_t *plain = cli_answer_json(NULL, answer);
    if (work->handed_off) json_object_set(completion, "guesses", json_object_get(plain, "replies"));
    json_object_set(completion, "explanation", json_object_get(plain, "explanation"));
    json_decref(plain);
}

static bool complete(job *work, riposte_agent *agent, const riposte_answer *answer) {
    const question *asked = (question *)work;
    const service_settings *settings = work->service->settings;
    json_t *choices = cli_need(json_array());
    size_t tokens = 0;
    if (!answer->handoff) add_replies(asked, agent, answer, choices, &tokens);
    work->handed_off = !json_array_size(choices);
    if (work->handed_off)
        add_choice(asked, &(riposte_reply){settings->handoff_message, .source = "hand-off"}, false,
                   choices, &tokens);
    char id[ID_SIZE];
    make_id(id, "chatcmpl-");
    json_t *completion = cli_need(json_pack(
        "{s:s, s:s, s:I, s:s, s:o, s:{s:i, s:i, s:i}}", "id", id, "object", "chat.completion",
        "created", (json_int_t)time(NULL), "model", settings->name, "choices", choices, "usage",
        "prompt_tokens", (int)asked->prompt_tokens, "completion_tokens", (int)tokens,
        "total_tokens", (int)(asked->prompt_tokens + tokens)));
    add_extras(work, answer, completion);
    if (asked->stream) stream_completion(work->request, completion, asked->with_usage);
    else http_respond(work->request, completion);
    return false;
}

static bool suggest(job *work, riposte_agent *agent, const riposte_answer *answer) {
    json_t *plain = cli_answer_json(NULL, answer);
    for (size_t i = 0; i < answer->reply_count; i++) {
        const riposte_reply *reply = &answer->replies[i];
        json_t *item = json_array_get(json_object_get(plain, "replies"), i);
        const char *result = NULL;
        riposte_error error;
        if (reply->call && riposte_agent_run_call(agent, reply->call, &result, &error)) {
            json_decref(plain);
            question_fail(work, &error);
            return false;
        }
        if (result) json_object_set_new(item, "tool_result", json_string(result));
        if (!reply->call && riposte_agent_keeps_turn(agent, reply))
            json_object_set_new(item, "keeps_turn", json_true());
    }
    work->handed_off = answer->handoff;
    http_respond(work->request, plain);
    return false;
}

static http_outcome ask(service *all, http_request *request, const protocol *steps) {
    job *work = service_new_job(all, request, steps, sizeof(question));
    if (!work) return HTTP_ANSWERED;
    workers_add(all->workers, work);
    return HTTP_LATER;
}

http_outcome openai_completions(void *state, http_request *request) {
    static const protocol steps = {question_start, complete, question_fail, question_end,
                                   question_tidy};
    return ask(state, request, &steps);
}

http_outcome plain_replies(void *state, http_request *request) {
    static const protocol steps = {question_start, suggest, question_fail, question_end,
                                   question_tidy};
    return ask(state, request, &steps);
}

static json_t *model_entry(const service *all) {
    edition *loaded = shelf_borrow(all->models);
    json_int_t created = loaded->loaded;
    shelf_give_back(all->models, loaded);
    return json_pack("{s:s, s:s, s:I, s:s}", "id", all->settings->name, "object", "model",
                     "created", created, "owned_by", "local");
}

http_outcome openai_models(void *state, http_request *request) {
    return http_respond(request,
                        json_pack("{s:s, s:[o]}", "object", "list", "data", model_entry(state)));
}

http_outcome openai_model(void *state, http_request *request) {
    const service *all = state;
    if (strcmp(request->path + strcspn(request->route->path, "*"), all->settings->name) == 0)
        return http_respond(request, model_entry(all));
    return http_refuse(request, HTTP_NOT_FOUND, "model", "the only model here is '%s'",
                       all->settings->name);
}
