/* libFuzzer target: any bytes give a refusal or facts with three parts. See fuzz.sh. */
#include "logs/knowledge.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    RP_SCOPED_POOL(pool);
    int file = memfd_create("knowledge", 0);
    const char *path = rp_pool_format(&pool, "/proc/self/fd/%d", file);
    if (file < 0 || !path || write(file, bytes, length) != (ssize_t)length) abort();
    rp_facts facts = {0};
    if (rp_knowledge_read(&pool, path, &facts, NULL) == RIPOSTE_OK && !facts.count) abort();
    for (size_t i = 0; i < facts.count; i++)
        if (!*facts.items[i].entity || !*facts.items[i].field || !*facts.items[i].value) abort();
    close(file);
    return 0;
}
