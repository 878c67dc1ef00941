#include "agent/desk.h"

#include "agent/desk_model.h"
#include "base/stored.h"

#include <stdio.h>

/* All but the weights. */
static riposte_status load_parts(const rp_section *in, const rp_style *style, rp_desk *desk,
                                 riposte_error *error) {
    rp_section learned = rp_section_of(in, "retriever"), map = rp_section_of(in, "map"),
               book = rp_section_of(in, "phrasebook"), clashes = rp_section_of(in, "clashes"),
               grams = rp_section_of(in, "grams");
    desk->style = style;
    RP_TRY(rp_archive_load(in, &desk->archive, error));
    RP_TRY(rp_retriever_load(&learned, &desk->retriever, error));
    RP_TRY(rp_usual_talk_open(in->store->pool, &desk->retriever, &desk->talk, error));
    RP_TRY(rp_example_map_load(&map, desk->archive.count, desk->retriever.table.width, &desk->map,
                               error));
    RP_TRY(rp_phrasebook_load(&book, desk->archive.count, &desk->book, error));
    RP_TRY(rp_clashes_load(&clashes, &desk->book, &desk->clashes, error));
    return rp_grams_load(&grams, &desk->grams, error);
}

static riposte_status load(const rp_section *in, const rp_style *style, const void **model,
                           riposte_error *error) {
    rp_desk *desk;
    const float *weights;
    RP_NEW(in->store->pool, desk, 1);
    RP_TRY(load_parts(in, style, desk, error));
    RP_TRY(rp_get_weights(in, "weights", RP_DESK_WEIGHTS, &weights, error));
    memcpy(&desk->weights, weights, sizeof desk->weights);
    *model = desk;
    return RIPOSTE_OK;
}

static riposte_status learn_retriever(const rp_training *training, const rp_examples *examples,
                                      const rp_section *out, bool *finished, riposte_error *error) {
    rp_section learned = rp_section_of(out, "retriever"), map = rp_section_of(out, "map");
    const rp_desk *old = NULL;
    rp_retriever retriever;
    if (training->from) RP_TRY(load(training->from, training->style, (const void **)&old, error));
    RP_TRY(rp_retriever_train(training, examples, old ? &old->retriever : NULL, &learned, finished,
                              error));
    RP_TRY(rp_retriever_load(&learned, &retriever, error));
    rp_report(training->options, (riposte_progress){RIPOSTE_PROGRESS_STEP, "index"});
    return rp_example_map_build(training, examples, &retriever, old ? &old->map : NULL, &map,
                                error);
}

static riposte_status learn_wording(const rp_training *training, const rp_examples *examples,
                                    const rp_section *out, riposte_error *error) {
    rp_section phrases = rp_section_of(out, "phrasebook"), clashes = rp_section_of(out, "clashes"),
               grams = rp_section_of(out, "grams");
    rp_archive archive;
    rp_phrasebook book;
    rp_report(training->options, (riposte_progress){RIPOSTE_PROGRESS_STEP, "sentences"});
    RP_TRY(rp_archive_load(out, &archive, error));
    RP_TRY(
        rp_phrasebook_build(&archive, rp_first_dev_id(examples), training->style, &phrases, error));
    RP_TRY(rp_phrasebook_load(&phrases, archive.count, &book, error));
    RP_TRY(rp_clashes_learn(&book, &clashes, error));
    return rp_grams_learn(&book, rp_first_dev_id(examples), &grams, error);
}

/* A request to stop ends the retriever's training. The short steps after it still run, because
 * there is no model without them. */
static riposte_status train(const rp_training *training, const rp_section *out,
                            riposte_error *error) {
    RP_SCOPED_POOL(pool);
    rp_examples examples;
    rp_desk desk = {0};
    bool finished;
    RP_TRY(rp_archive_write(&pool, training, out, &examples, error));
    RP_TRY(learn_retriever(training, &examples, out, &finished, error));
    RP_TRY(learn_wording(training, &examples, out, error));
    RP_TRY(load_parts(out, training->style, &desk, error));
    rp_report(training->options, (riposte_progress){RIPOSTE_PROGRESS_STEP, "calibration"});
    RP_TRY(rp_desk_tune(training, &examples, &desk, error));
    /* Only a run with a stated number of epochs may be given more. */
    if (finished && training->checkpoint && !training->options->epochs)
        remove(training->checkpoint);
    return rp_put_vector(out, "weights", RP_F32, &desk.weights, RP_DESK_WEIGHTS, error);
}

static riposte_status open_scratch(const void *model, rp_pool *pool, void **scratch,
                                   riposte_error *error) {
    rp_desk_clerk *clerk;
    RP_NEW(pool, clerk, 1);
    *scratch = clerk;
    return rp_desk_clerk_open(model, pool, clerk, error);
}

static riposte_status propose(const void *model, void *scratch, const rp_request *request,
                              riposte_answer *answers, riposte_error *error) {
    (void)model;
    for (size_t i = 0; i < request->contexts.count; i++)
        RP_TRY(rp_desk_answer(scratch, request, i, &answers[i], error));
    return RIPOSTE_OK;
}

static riposte_status score(const void *model, void *scratch, const rp_request *request,
                            double *scores, riposte_error *error) {
    const rp_desk *desk = model;
    for (size_t i = 0; i < request->contexts.count; i++) {
        const riposte_dialog *context = &request->contexts.items[i];
        RP_TRY(rp_desk_read(scratch, context, error));
        for (size_t k = 0; k < context->candidate_count; k++) {
            float signals[RP_RANK_SIGNALS];
            RP_TRY(rp_desk_rank_signals(scratch, context->candidates[k].text, signals, error));
            *scores++ = rp_weigh(desk->weights.rank, signals, RP_RANK_SIGNALS);
        }
    }
    return RIPOSTE_OK;
}

/* The retriever's view of each word that replies use. */
static riposte_status word_vectors(const void *model, rp_pool *pool, rp_word_vectors *vectors,
                                   riposte_error *error) {
    const rp_desk *desk = model;
    size_t width = (size_t)desk->retriever.table.width;
    rp_bag bag = {pool, desk->style};
    float *values;
    RP_NEW(pool, values, desk->book.word_count * width);
    *vectors = (rp_word_vectors){.dimensions = width, .values = values};
    for (size_t i = 0; i < desk->book.word_count; i++) {
        rp_span word = {desk->book.words[i], strlen(desk->book.words[i])};
        uint32_t number;
        RP_TRY(rp_lexicon_add(pool, &vectors->words, word.text, word.length, &number, error));
        RP_TRY(rp_bag_of_word(&bag, word, error));
        rp_retriever_encode(&desk->retriever, &bag, values + number * width);
    }
    return RIPOSTE_OK;
}

static riposte_status describe(const void *model, json_t *description, riposte_error *error) {
    const rp_desk *desk = model;
    json_int_t stock = 0;
    for (size_t i = 0; i < desk->book.tokens.count; i++) stock += desk->book.traits[i] & RP_STOCK;
    json_t *facts = json_pack(
        "{s:I,s:I,s:I,s:i,s:f,s:{s:o}}", "examples", (json_int_t)desk->archive.count,
        "stock_sentences", stock, "features", (json_int_t)desk->retriever.table.count, "dimensions",
        desk->retriever.table.width, "least_familiarity", (double)desk->weights.least_familiarity,
        "curves", "retriever", json_deep_copy(desk->retriever.curve));
    RP_NEED(facts && json_object_update_new(description, facts) == 0);
    return RIPOSTE_OK;
}

const rp_system rp_desk_system = {"desk",
                                  .free_text = true,
                                  .train = train,
                                  .load = load,
                                  .open_scratch = open_scratch,
                                  .propose = propose,
                                  .score = score,
                                  .word_vectors = word_vectors,
                                  .describe = describe};
