#include "server/chat/question.h"

#include "server/chat/tokens.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_CHOICES = 128, MOST_STOPS = 16, MOST_VARIABLES = 100 };

/* A required call may rank below the best reply. */
enum { SEARCHED_FOR_CALL = 10 };

typedef enum { TEXT, FLAG, NUMBER, WHOLE, LIST, OBJECT } field_kind;

typedef struct {
    const char *name;
    field_kind kind;
    double least, most;
} field_rule;

static const field_rule rules[] = {
    {"model", TEXT},
    {"n", WHOLE, 1, MOST_CHOICES},
    {"stream", FLAG},
    {"stream_options", OBJECT},
    {"max_tokens", WHOLE, 1, INT_MAX},
    {"max_completion_tokens", WHOLE, 1, INT_MAX},
    {"temperature", NUMBER, 0, 2},
    {"seed", WHOLE, -0x1p63, 0x1p63},
    {"tools", LIST},
    {"min_confidence", NUMBER, 0, 1},
    {"explain", FLAG},
};

static bool refuse(const question *asked, const char *field, const char *wanted) {
    http_refuse(asked->work.request, HTTP_BAD_REQUEST, field, "'%s' must be %s", field, wanted);
    return false;
}

static bool fits(const field_rule *rule, const json_t *value) {
    double number = json_number_value(value);
    bool in_range = json_is_number(value) && number >= rule->least && number <= rule->most;
    switch (rule->kind) {
    case TEXT: return json_is_string(value);
    case FLAG: return json_is_boolean(value);
    case NUMBER: return in_range;
    case WHOLE: return in_range && number == floor(number);
    case LIST: return json_is_array(value);
    default: return json_is_object(value);
    }
}

static bool check_fields(const question *asked) {
    static const char *const kinds[] = {
        [TEXT] = "a string",        [FLAG] = "true or false", [NUMBER] = "a number",
        [WHOLE] = "a whole number", [LIST] = "an array",      [OBJECT] = "an object"};
    for (const field_rule *rule = rules; rule < rules + sizeof rules / sizeof *rules; rule++) {
        const json_t *value = http_field(asked->body, rule->name);
        if (!value || fits(rule, value)) continue;
        if (rule->least == rule->most) return refuse(asked, rule->name, kinds[rule->kind]);
        char wanted[100];
        snprintf(wanted, sizeof wanted, "%s from %.0f to %.0f", kinds[rule->kind], rule->least,
                 rule->most);
        return refuse(asked, rule->name, wanted);
    }
    return true;
}

static bool is_word(const json_t *value, const char *word) {
    return json_is_string(value) && strcmp(json_string_value(value), word) == 0;
}

static bool count_text(question *asked, const json_t *text) {
    asked->prompt_tokens += token_count(json_string_value(text), json_string_length(text));
    return json_is_string(text);
}

static bool check_content(question *asked, const json_t *content) {
    if (!json_is_array(content)) return !content || count_text(asked, content);
    for (size_t i = 0; i < json_array_size(content); i++) {
        const json_t *part = json_array_get(content, i), *type = json_object_get(part, "type");
        if (is_word(type, "refusal")) continue;
        if (!is_word(type, "text") || !count_text(asked, json_object_get(part, "text")))
            return false;
    }
    return true;
}

static bool has_role(const json_t *message) {
    static const char *const roles[] = {"user",   "assistant", "tool",
                                        "system", "developer", "function"};
    for (size_t i = 0; i < sizeof roles / sizeof *roles; i++)
        if (is_word(json_object_get(message, "role"), roles[i])) return true;
    return false;
}

static bool refuse_message(const question *asked, size_t index, const char *part,
                           const char *wanted) {
    char field[64];
    snprintf(field, sizeof field, "messages[%zu].%s", index, part);
    return refuse(asked, field, wanted);
}

/* The reader of logs skips what it cannot use, but a caller must hear of it. */
static bool read_messages(question *asked) {
    json_t *messages = asked->work.messages = json_object_get(asked->body, "messages");
    if (!json_array_size(messages))
        return refuse(asked, "messages", "an array of one or more messages");
    for (size_t i = 0; i < json_array_size(messages); i++) {
        const json_t *message = json_array_get(messages, i);
        const json_t *calls = http_field(message, "tool_calls");
        if (!has_role(message))
            return refuse_message(asked, i, "role", "system, developer, user, assistant or tool");
        if (!check_content(asked, http_field(message, "content")))
            return refuse_message(asked, i, "content",
                                  "a string or text parts; images, sound and files are not read");
        if (calls && !json_is_array(calls))
            return refuse_message(asked, i, "tool_calls", "an array");
    }
    return true;
}

static bool read_stops(question *asked) {
    json_t *stop = http_field(asked->body, "stop");
    if (!stop) return true;
    asked->stops = json_is_array(stop) ? json_incref(stop) : cli_need(json_pack("[O]", stop));
    bool sound = json_array_size(asked->stops) <= MOST_STOPS;
    for (size_t i = 0; sound && i < json_array_size(asked->stops); i++)
        sound = json_is_string(json_array_get(asked->stops, i));
    return sound || refuse(asked, "stop", "a string, or an array of up to 16");
}

static const json_t *tool_name(const json_t *tool) {
    return json_object_get(json_object_get(tool, "function"), "name");
}

bool question_offers(const question *asked, const char *tool) {
    if (asked->only_tool) return strcmp(asked->only_tool, tool) == 0;
    for (size_t i = 0; i < json_array_size(asked->tools); i++)
        if (is_word(tool_name(json_array_get(asked->tools, i)), tool)) return true;
    return false;
}

static bool read_tools(question *asked) {
    asked->tools = http_field(asked->body, "tools");
    for (size_t i = 0; i < json_array_size(asked->tools); i++) {
        const json_t *tool = json_array_get(asked->tools, i), *type = http_field(tool, "type");
        bool other_kind = json_is_string(type) && !is_word(type, "function");
        if (!other_kind && !json_is_string(tool_name(tool)))
            return refuse(asked, "tools",
                          "like [{\"type\": \"function\", \"function\": {\"name\": ...}}]");
    }
    const json_t *choice = http_field(asked->body, "tool_choice");
    const char *named = json_string_value(tool_name(choice));
    if (!choice || is_word(choice, "auto")) return true;
    if (is_word(choice, "none")) {
        asked->tools = NULL;
        return true;
    }
    if (named ? !question_offers(asked, named)
              : !is_word(choice, "required") || !json_array_size(asked->tools))
        return refuse(asked, "tool_choice",
                      "none or auto; or, with 'tools', required or one of those functions");
    asked->only_tool = named;
    asked->call_required = true;
    return true;
}

riposte_setting *add_variables(riposte_reply_options *options, json_t *object) {
    if (!json_is_object(object) || json_object_size(object) > MOST_VARIABLES) return NULL;
    size_t room = json_object_size(object) + options->variable_count + 1, count = 0;
    riposte_setting *all = cli_need(calloc(room, sizeof *all));
    const char *name;
    json_t *value;
    json_object_foreach (object, name, value) {
        if (json_is_string(value)) all[count++] = (riposte_setting){name, json_string_value(value)};
        else if (!json_is_null(value)) {
            free(all);
            return NULL;
        }
    }
    for (size_t i = 0; i < options->variable_count; i++)
        if (!http_field(object, options->variables[i].name)) all[count++] = options->variables[i];
    options->variables = all;
    options->variable_count = count;
    return all;
}

static double number_or(const question *asked, const char *name, double usual) {
    const json_t *value = http_field(asked->body, name);
    return value ? json_number_value(value) : usual;
}

static bool read_options(question *asked) {
    const json_t *body = asked->body, *seed = http_field(body, "seed");
    const json_t *usage = http_field(http_field(body, "stream_options"), "include_usage");
    if (usage && !json_is_boolean(usage))
        return refuse(asked, "stream_options.include_usage", "true or false");
    asked->with_usage = json_is_true(usage);
    asked->stream = json_is_true(http_field(body, "stream"));
    asked->count = (size_t)number_or(asked, "n", 1);
    asked->most_tokens =
        (size_t)number_or(asked, "max_completion_tokens", number_or(asked, "max_tokens", INT_MAX));

    riposte_reply_options *options = &asked->work.options;
    options->count = (int)asked->count;
    if (asked->call_required && options->count < SEARCHED_FOR_CALL)
        options->count = SEARCHED_FOR_CALL;
    options->explain = json_is_true(http_field(body, "explain"));
    options->min_confidence = (float)number_or(asked, "min_confidence", options->min_confidence);
    options->temperature = (float)number_or(asked, "temperature", options->temperature);
    if (seed)
        options->seed = json_is_integer(seed) ? (uint64_t)json_integer_value(seed)
                                              : (uint64_t)fabs(json_real_value(seed));
    asked->work.any_seed = !seed && number_or(asked, "temperature", 0) > 0;
    json_t *variables = http_field(body, "variables");
    return !variables || (asked->variables = add_variables(options, variables)) ||
           refuse(asked, "variables", "an object of up to 100 strings");
}

bool question_start(job *work) {
    question *asked = (question *)work;
    return (asked->body = http_read_object(work->request)) && check_fields(asked) &&
           read_messages(asked) && read_stops(asked) && read_tools(asked) && read_options(asked);
}

void question_fail(job *work, const riposte_error *error) {
    if (error->status == RIPOSTE_BAD_INPUT || error->status == RIPOSTE_BAD_CALL) {
        const char *field = error->status == RIPOSTE_BAD_INPUT ? "messages" : NULL;
        http_refuse(work->request, HTTP_BAD_REQUEST, field, "%s", error->message);
        return;
    }
    cli_note("a request failed: %s", error->message);
    http_refuse(work->request, HTTP_FAILED, NULL, "%s", error->message);
}

void question_end(job *work) {
    free(work);
}

void question_tidy(job *work) {
    question *asked = (question *)work;
    json_decref(asked->stops);
    json_decref(asked->body);
    free(asked->variables);
}
