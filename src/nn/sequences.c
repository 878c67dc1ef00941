#include "nn/sequences.h"

#include <string.h>

riposte_status rp_sequences_begin(rp_pool *pool, rp_sequences *sequences, riposte_error *error) {
    if (!sequences->starts.count) RP_PUSH(pool, sequences->starts, 0);
    RP_PUSH(pool, sequences->starts, (int)sequences->words.count);
    return RIPOSTE_OK;
}

riposte_status rp_sequences_extend(rp_pool *pool, rp_sequences *sequences, rp_phrase phrase,
                                   riposte_error *error) {
    size_t used = sequences->words.count, count = used + (size_t)phrase.count;
    RP_NEED(count < INT32_MAX);
    RP_RESERVE(pool, sequences->words, count);
    if (phrase.count)
        memcpy(sequences->words.items + used, phrase.words, (size_t)phrase.count * sizeof(int));
    sequences->words.count = count;
    sequences->starts.items[sequences->starts.count - 1] = (int)count;
    return RIPOSTE_OK;
}

riposte_status rp_sequences_add(rp_pool *pool, rp_sequences *sequences, int lead,
                                const rp_phrase *phrases, int count, riposte_error *error) {
    for (int i = 0; i < count; i++) {
        RP_TRY(rp_sequences_begin(pool, sequences, error));
        RP_TRY(rp_sequences_extend(pool, sequences, (rp_phrase){&lead, lead >= 0}, error));
        RP_TRY(rp_sequences_extend(pool, sequences, phrases[i], error));
    }
    return RIPOSTE_OK;
}
