#include "answers.h"

#include <string.h>

void cli_put_turn(FILE *stream, const char *text, const riposte_call *calls, size_t call_count) {
    cli_put_text(stream, text);
    for (size_t i = 0; i < call_count; i++) {
        size_t length = strlen(calls[i].name);
        if (strncmp(text, calls[i].name, length) == 0 && (!text[length] || text[length] == ' '))
            continue;
        if (*text || i) fputc(' ', stream);
        cli_put_text(stream, calls[i].name);
        fputc('(', stream);
        cli_put_text(stream, calls[i].arguments);
        fputc(')', stream);
    }
}

void cli_put_reply(FILE *stream, const riposte_reply *reply) {
    cli_put_turn(stream, reply->text, reply->call, reply->call != NULL);
}

static json_t *call_json(const riposte_call *call) {
    if (!call) return json_null();
    return json_pack("{s:s, s:o?}", "name", call->name, "arguments",
                     json_loads(call->arguments, 0, NULL));
}

json_t *cli_answer_json(const char *id, const riposte_answer *answer) {
    json_t *replies = cli_need(json_array());
    for (size_t i = 0; i < answer->reply_count; i++) {
        const riposte_reply *reply = &answer->replies[i];
        json_array_append_new(
            replies,
            cli_need(json_pack("{s:s, s:o, s:f, s:o, s:o?}", "text", reply->text, "tool_call",
                               call_json(reply->call), "confidence", reply->confidence, "score",
                               cli_number(reply->score), "source", json_string(reply->source))));
    }
    return cli_need(
        json_pack("{s:o?, s:b, s:o, s:o*}", "id", json_string(id), "handoff", answer->handoff,
                  "replies", replies, "explanation",
                  answer->explanation ? json_loads(answer->explanation, 0, NULL) : NULL));
}

void cli_put_explanation(FILE *stream, const riposte_answer *answer) {
    json_t *explanation = answer->explanation ? json_loads(answer->explanation, 0, NULL) : NULL;
    if (explanation) cli_put_outline(stream, explanation, 4);
    json_decref(explanation);
}
