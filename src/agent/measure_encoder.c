/* The file that holds a skip-thought encoder. */
#include "agent/checks.h"
#include "agent/masking.h"
#include "agent/measure.h"
#include "agent/split.h"
#include "base/file.h"
#include "base/threads.h"
#include "retrieve/skip_thought.h"

riposte_status riposte_train_encoder(const riposte_dialog *dialogs, size_t count,
                                     const riposte_train_options *options, const char *path,
                                     riposte_error *error) {
    RP_SCOPED_POOL(pool);
    riposte_train_options chosen = RIPOSTE_TRAIN_DEFAULTS;
    if (options) chosen = *options;
    rp_dialogs all = {dialogs, count};
    rp_new_file *trial; /* a wrong path should not cost the training */
    RP_TRY(rp_check_train_options(&chosen, error));
    RP_TRY(rp_check_dialogs(all, error));
    if (rp_is_first(chosen.team)) RP_TRY(rp_file_begin(&pool, path, &trial, error));
    rp_shares shares;
    RP_TRY(rp_shares_open(chosen.team, all, &shares, error));
    RP_TRY(rp_shares_gather(&pool, &shares, 1, true, &all, error));
    chosen.threads = rp_thread_count(chosen.threads);

    rp_section root;
    RP_TRY(rp_store_create(&pool, &root, error));
    rp_section style = rp_section_of(&root, "style"), encoder = rp_section_of(&root, "encoder");
    rp_training training = {&chosen, .style = rp_style_pretokenized()};
    if (!chosen.pretokenized)
        RP_TRY(rp_mask_for_learning(&pool, &all, &style, &training.style, error));
    RP_TRY(rp_set_aside(&pool, all, &training.train, &training.dev, error));
    RP_TRY(rp_skip_thought_train(&training, &encoder, error));
    RP_TRY(rp_section_put_json(&root, "skip_thought",
                               json_pack("{s:b}", "pretokenized", chosen.pretokenized), error));
    return rp_is_first(chosen.team) ? rp_store_write(root.store, path, error) : RIPOSTE_OK;
}

static riposte_status encode(const void *encoder, riposte_texts texts, float *vectors,
                             riposte_error *error) {
    return rp_skip_thought_encode(encoder, texts.items, texts.count, vectors, error);
}

riposte_status rp_encoder_read(rp_pool *pool, const char *path, const rp_sentence_encoder **encoder,
                               riposte_error *error) {
    rp_section root;
    json_t *facts;
    *encoder = NULL;
    if (!path) return RIPOSTE_OK;
    riposte_status status = rp_store_read(pool, path, &root, error);
    if (status != RIPOSTE_OK && (status != RIPOSTE_BAD_INPUT || rp_store_recognise(path)))
        return status;
    if (status != RIPOSTE_OK || !rp_section_find(&root, "skip_thought"))
        return RP_FAIL(RIPOSTE_BAD_INPUT, "%s: this is no encoder; make one with 'riposte encoder'",
                       path);
    RP_TRY(rp_section_get_json(&root, "skip_thought", &facts, error));
    rp_section style_part = rp_section_of(&root, "style"), part = rp_section_of(&root, "encoder");
    const rp_style *style = rp_style_pretokenized();
    const rp_skip_thought *loaded;
    if (!json_is_true(json_object_get(facts, "pretokenized")))
        RP_TRY(rp_style_load(&style_part, &style, error));
    RP_TRY(rp_skip_thought_load(&part, style, &loaded, error));
    rp_sentence_encoder *made;
    RP_NEW(pool, made, 1);
    *made = (rp_sentence_encoder){encode, loaded, rp_skip_thought_width(loaded)};
    *encoder = made;
    return RIPOSTE_OK;
}
