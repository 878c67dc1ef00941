#include "text/privacy/wordbook.h"

riposte_status rp_wordbook_add(rp_pool *pool, rp_privacy *book, rp_span key, rp_entry entry,
                               riposte_error *error) {
    uint32_t number;
    RP_TRY(rp_lexicon_add(pool, &book->keys, key.text, key.length, &number, error));
    if (number == book->entries.count) RP_PUSH(pool, book->entries, (rp_entry){0});
    book->entries.items[number].cues |= entry.cues;
    book->entries.items[number].standing |= entry.standing;
    return RIPOSTE_OK;
}

riposte_status rp_wordbook_open(rp_pool *pool, rp_privacy *book, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_spans words = {0};
    for (const rp_cue_list *list = rp_cue_lists; list->words; list++) {
        words.count = 0;
        RP_TRY(rp_split_on_spaces(&scratch, list->words, &words, error));
        for (size_t i = 0; i < words.count; i++)
            RP_TRY(rp_wordbook_add(pool, book, words.items[i], (rp_entry){list->cues}, error));
    }
    return RIPOSTE_OK;
}

riposte_status rp_wordbook_save(const rp_privacy *book, const rp_section *out,
                                riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    const char **keys;
    uint8_t *standings, habits[] = {book->writes_capitals, book->writes_stops};
    RP_NEW(&scratch, keys, book->entries.count);
    RP_NEW(&scratch, standings, book->entries.count);
    size_t count = 0;
    for (size_t i = 0; i < book->entries.count; i++) {
        if (!(book->entries.items[i].standing & RP_STAYS)) continue;
        keys[count] = book->keys.texts.items[i];
        standings[count++] = book->entries.items[i].standing;
    }
    RP_TRY(rp_section_put_strings(out, "keys", keys, count, error));
    RP_TRY(rp_section_put(out, "standings", (rp_stored){RP_U8, count, 0, standings}, error));
    return rp_section_put(out, "habits", (rp_stored){RP_U8, RP_COUNT(habits), 0, habits}, error);
}

riposte_status rp_privacy_load(const rp_section *in, const rp_privacy **privacy,
                               riposte_error *error) {
    rp_pool *pool = in->store->pool;
    const char **keys;
    rp_stored standings = {RP_U8}, habits = {RP_U8, 2, 0};
    RP_TRY(rp_section_get_strings(in, "keys", &keys, &standings.rows, error));
    RP_TRY(rp_section_get(in, "standings", &standings, error));
    RP_TRY(rp_section_get(in, "habits", &habits, error));
    rp_privacy *book;
    RP_NEW(pool, book, 1);
    book->writes_capitals = ((const uint8_t *)habits.data)[0];
    book->writes_stops = ((const uint8_t *)habits.data)[1];
    RP_TRY(rp_wordbook_open(pool, book, error));
    for (size_t i = 0; i < standings.rows; i++) {
        rp_entry entry = {.standing = ((const uint8_t *)standings.data)[i]};
        RP_TRY(rp_wordbook_add(pool, book, rp_span_of(keys[i]), entry, error));
    }
    *privacy = book;
    return RIPOSTE_OK;
}
