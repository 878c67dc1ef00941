/* The public call for word vectors. */
#include "agent/checks.h"
#include "agent/model.h"
#include "base/threads.h"
#include "retrieve/word2vec.h"

/* A list of words would give away names and numbers, so they are masked as for a model. */
static riposte_status mask(rp_pool *pool, rp_dialogs *dialogs, const rp_style **style,
                           riposte_error *error) {
    rp_section root;
    const rp_privacy *privacy;
    riposte_dialog *masked;
    RP_TRY(rp_store_create(pool, &root, error));
    rp_section privacy_part = rp_section_of(&root, "privacy"),
               style_part = rp_section_of(&root, "style");
    RP_TRY(rp_privacy_learn(dialogs->items, dialogs->count, &privacy_part, error));
    RP_TRY(rp_privacy_load(&privacy_part, &privacy, error));
    RP_NEW(pool, masked, dialogs->count);
    for (size_t i = 0; i < dialogs->count; i++)
        RP_TRY(rp_privacy_mask(privacy, pool, &dialogs->items[i], &masked[i], error));
    dialogs->items = masked;
    RP_TRY(rp_style_learn(masked, dialogs->count, &style_part, error));
    return rp_style_load(&style_part, style, error);
}

riposte_status riposte_vectors_learn(const riposte_dialog *dialogs, size_t count,
                                     const riposte_vector_options *options, const char *path,
                                     riposte_error *error) {
    RP_SCOPED_POOL(pool);
    riposte_vector_options chosen = RIPOSTE_VECTOR_DEFAULTS;
    if (options) chosen = *options;
    chosen.threads = rp_thread_count(chosen.threads);
    rp_dialogs all = {dialogs, count};
    const rp_style *style = rp_style_pretokenized();
    rp_word_vectors vectors;
    RP_TRY(rp_check_dialogs(all, error));
    if (!chosen.pretokenized) RP_TRY(mask(&pool, &all, &style, error));
    RP_TRY(rp_word2vec_learn(&pool, all, style, &chosen, &vectors, error));
    if (!vectors.words.texts.count)
        return RP_FAIL(RIPOSTE_BAD_INPUT, "no word in the logs is common enough for a vector; use "
                                          "more logs or a lower --min-count");
    return rp_word_vectors_write(&vectors, path, error);
}
