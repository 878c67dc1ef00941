/* The public call for word vectors. */
#include "agent/checks.h"
#include "agent/masking.h"
#include "base/threads.h"
#include "retrieve/word2vec.h"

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
    rp_section unsaved;
    RP_TRY(rp_store_create(&pool, &unsaved, error));
    if (!chosen.pretokenized) RP_TRY(rp_mask_for_learning(&pool, &all, &unsaved, &style, error));
    RP_TRY(rp_word2vec_learn(&pool, all, style, &chosen, &vectors, error));
    if (!vectors.words.texts.count)
        return RP_FAIL(RIPOSTE_BAD_INPUT, "no word in the logs is common enough for a vector; use "
                                          "more logs or a lower --min-count");
    return rp_word_vectors_write(&vectors, path, error);
}
