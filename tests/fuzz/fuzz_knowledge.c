/* Any bytes give a refusal, or facts with three parts. */
#include "fuzz/target.h"
#include "logs/knowledge.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    RP_SCOPED_POOL(pool);
    riposte_error error;
    rp_facts facts = {0};
    const char *path = as_file("facts", bytes, length);
    if (!is_accepted(rp_knowledge_read(&pool, path, &facts, &error), &error)) return 0;
    PROMISE(facts.count);
    for (size_t i = 0; i < facts.count; i++) {
        const char *parts[] = {facts.items[i].entity, facts.items[i].field, facts.items[i].value};
        for (size_t j = 0; j < RP_COUNT(parts); j++) PROMISE(*parts[j] && is_utf8(parts[j]));
    }
    return 0;
}
