#include "server/chat/message.h"

#include <inttypes.h>
#include <string.h>
#include <sys/random.h>

void make_id(char id[ID_SIZE], const char *prefix) {
    uint64_t digits = 0;
    (void)!getrandom(&digits, sizeof digits, 0);
    snprintf(id, ID_SIZE, "%.15s%016" PRIx64, prefix, digits);
}

bool spells_call(const riposte_reply *reply) {
    size_t length = strcspn(reply->text, " ");
    return reply->call && strlen(reply->call->name) == length &&
           strncmp(reply->text, reply->call->name, length) == 0;
}

json_t *assistant_message(const char *text, size_t length, const riposte_call *call) {
    if (!call)
        return cli_need(json_pack("{s:s, s:s%}", "role", "assistant", "content", text, length));
    char id[ID_SIZE];
    make_id(id, "call_");
    return cli_need(json_pack("{s:s, s:o?, s:[{s:s, s:s, s:{s:s, s:s}}]}", "role", "assistant",
                              "content", length ? json_stringn(text, length) : NULL, "tool_calls",
                              "id", id, "type", "function", "function", "name", call->name,
                              "arguments", call->arguments));
}

json_t *call_id_of(const json_t *message) {
    return json_object_get(json_array_get(json_object_get(message, "tool_calls"), 0), "id");
}
