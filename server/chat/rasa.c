/* Rasa's REST channel. The server keeps each sender's history, and lets the agent run on. */
#include "server/chat/message.h"
#include "server/chat/question.h"
#include "server/chat/service.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SENDER_BYTES = 256, MOST_TURNS_RUNNING = 8 };

typedef struct {
    job work;
    sender *from; /* NULL where the request names none, which is a conversation of its own */
    json_t *body, *recipient, *items;
    riposte_setting *variables;
    int turns;
    bool whole; /* `work.messages` is the new history */
} exchange;

static json_t *metadata(const exchange *talk, const char *name) {
    return http_field(http_field(talk->body, "metadata"), name);
}

static json_t *trimmed(const char *text, size_t length) {
    while (length && isspace((unsigned char)text[length - 1])) length--;
    for (; length && isspace((unsigned char)*text); length--) text++;
    return cli_need(json_stringn(text, length));
}

static void add_user_turn(job *work, json_t *text) {
    json_array_append_new(work->messages, json_pack("{s:s, s:o}", "role", "user", "content", text));
}

static json_t *open_call_id(const job *work) {
    return call_id_of(json_array_get(work->messages, json_array_size(work->messages) - 1));
}

static void add_result(job *work, json_t *result) {
    json_array_append_new(work->messages,
                          json_pack("{s:s, s:O, s:o}", "role", "tool", "tool_call_id",
                                    open_call_id(work), "content", result));
}

static void respond(const exchange *talk) {
    http_request *request = talk->work.request;
    const char *streamed = http_parameter(request, "stream");
    if (!streamed || strcasecmp(streamed, "true") != 0) {
        http_respond(request, json_incref(talk->items));
        return;
    }
    FILE *stream = http_write(request, "text/event-stream");
    for (size_t i = 0; i < json_array_size(talk->items); i++) {
        http_put_json(stream, json_incref(json_array_get(talk->items, i)));
        fputc('\n', stream);
    }
    fclose(stream);
}

static json_t *as_text(json_t *value) {
    if (json_is_string(value)) return json_incref(value);
    char *written = cli_need(json_dumps(value, JSON_ENCODE_ANY));
    json_t *text = json_string(written);
    free(written);
    return cli_need(text);
}

static bool start(job *work) {
    exchange *talk = (exchange *)work;
    work->messages = cli_need(talk->from ? json_copy(talk->from->messages) : json_array());
    json_t *result = metadata(talk, "tool_result"), *message = http_field(talk->body, "message");
    if (result && !open_call_id(work)) {
        http_refuse(work->request, HTTP_BAD_REQUEST, "metadata.tool_result",
                    "no call of this sender is waiting for a result");
        return false;
    }
    if (result) {
        add_result(work, as_text(result));
        return true;
    }
    json_t *text = trimmed(json_string_value(message), json_string_length(message));
    bool restarts = strcmp(json_string_value(text), "/restart") == 0 ||
                    strcmp(json_string_value(text), "/session_start") == 0;
    add_user_turn(work, text);
    if (!restarts) return true;
    json_array_clear(work->messages);
    talk->whole = true;
    respond(talk);
    return false;
}

static void add_item(const exchange *talk, const char *key, json_t *value) {
    json_array_append_new(talk->items,
                          json_pack("{s:O, s:o}", "recipient_id", talk->recipient, key, value));
}

static void add_paragraphs(const exchange *talk, const char *text) {
    while (*text) {
        const char *gap = strstr(text, "\n\n");
        size_t length = gap ? (size_t)(gap - text) + 2 : strlen(text);
        json_t *paragraph = trimmed(text, length);
        if (json_string_length(paragraph)) add_item(talk, "text", paragraph);
        else json_decref(paragraph);
        text += length;
    }
}

/* The mark goes on the message's last item, since simple clients expect a text in each. */
static void hand_off(exchange *talk) {
    size_t before = json_array_size(talk->items);
    add_paragraphs(talk, talk->work.service->settings->handoff_message);
    size_t after = json_array_size(talk->items);
    json_t *mark = json_pack("{s:b}", "handoff", true);
    if (after == before) add_item(talk, "custom", mark);
    else json_object_set_new(json_array_get(talk->items, after - 1), "custom", mark);
    talk->work.handed_off = true;
}

/* Returns whether the agent speaks again. */
static bool say(exchange *talk, const riposte_agent *agent, const riposte_reply *reply,
                const char *result) {
    job *work = &talk->work;
    const riposte_call *call = reply->call;
    const char *text = spells_call(reply) ? "" : reply->text;
    json_array_append_new(work->messages, assistant_message(text, strlen(text), call));
    add_paragraphs(talk, text);
    if (++talk->turns == MOST_TURNS_RUNNING && !call) return false;
    if (result) add_result(work, json_string(result));
    else if (call)
        add_item(talk, "custom",
                 json_pack("{s:{s:s, s:o?}}", "tool_call", "name", call->name, "arguments",
                           json_loads(call->arguments, 0, NULL)));
    else if (riposte_agent_keeps_turn(agent, reply)) add_user_turn(work, json_string(""));
    else return false;
    return !open_call_id(work) && talk->turns < MOST_TURNS_RUNNING;
}

/* As in Rasa, the caller gets no items and no error. */
static void fail(job *work, const riposte_error *error) {
    exchange *talk = (exchange *)work;
    cli_note("a request failed: %s", error->message);
    json_array_clear(talk->items);
    respond(talk);
}

static bool take(job *work, riposte_agent *agent, const riposte_answer *answer) {
    exchange *talk = (exchange *)work;
    const char *result = NULL;
    riposte_error error;
    if (answer->handoff) hand_off(talk);
    else if (answer->replies->call &&
             riposte_agent_run_call(agent, answer->replies->call, &result, &error)) {
        fail(work, &error);
        return false;
    } else if (say(talk, agent, answer->replies, result)) return true;
    talk->whole = true;
    respond(talk);
    return false;
}

static void end(job *work) {
    exchange *talk = (exchange *)work;
    if (talk->from) {
        if (talk->whole) senders_remember(&work->service->senders, talk->from, work->messages);
        job *next = job_pop(&talk->from->waiting);
        talk->from->busy = next != NULL;
        if (next) workers_add(work->service->workers, next);
    }
    json_decref(work->messages);
    json_decref(talk->items);
    json_decref(talk->recipient);
    json_decref(talk->body);
    free(talk->variables);
    free(talk);
}

static bool refuse(const exchange *talk, const char *field, const char *wanted) {
    http_refuse(talk->work.request, HTTP_BAD_REQUEST, field, "'%s' must be %s", field, wanted);
    return false;
}

static bool read_request(exchange *talk) {
    if (!(talk->body = http_read_object(talk->work.request))) return false;
    json_t *name = http_field(talk->body, "sender"), *variables = metadata(talk, "variables");
    if (name && !json_is_number(name) &&
        (!json_is_string(name) || json_string_length(name) > MOST_SENDER_BYTES))
        return refuse(talk, "sender", "a number, or a string of up to 256 bytes");
    if (!metadata(talk, "tool_result") && !json_is_string(http_field(talk->body, "message")))
        return refuse(talk, "message", "a string");
    if (variables && !(talk->variables = add_variables(&talk->work.options, variables)))
        return refuse(talk, "metadata.variables", "an object of up to 100 strings");
    talk->items = cli_need(json_array());
    talk->recipient = name ? as_text(name) : cli_need(json_string("default"));
    if (name && json_string_length(talk->recipient))
        talk->from = senders_find(&talk->work.service->senders, json_string_value(talk->recipient));
    return true;
}

http_outcome rasa_webhook(void *state, http_request *request) {
    static const protocol steps = {start, take, fail, end};
    service *all = state;
    job *work = service_new_job(all, request, &steps, sizeof(exchange));
    if (!work) return HTTP_ANSWERED;
    exchange *talk = (exchange *)work;
    if (!read_request(talk)) {
        service_end_job(work);
        return HTTP_ANSWERED;
    }
    if (talk->from && talk->from->busy) STAILQ_INSERT_TAIL(&talk->from->waiting, work, link);
    else {
        if (talk->from) talk->from->busy = true;
        workers_add(all->workers, work);
    }
    return HTTP_LATER;
}
