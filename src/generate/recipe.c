#include "generate/recipe.h"

#include <string.h>

enum { MOST_WIDTH = 8192, MOST_CONTEXT_WORDS = 1 << 16, MOST_WORD_BONUS = 100 };

static const rp_recipe paper = {
    .design = {.embedding = 128,
               .cells = 128,
               .layers = 2,
               .context_words = 128,
               .max_words = 29,
               .word_bonus = 1},
    .vocabulary = 20000,
    .dropout = 0.2F,
    .lesson = {.optimiser = {.rate = 1e-3F, .clip = 5}, .batch = 64, .epochs = 20, .patience = 3}};

/* The baseline is a yardstick, so it has only the organisers' recipe. */
static const rp_recipe organisers = {
    .design = {.embedding = 100,
               .cells = 512,
               .layers = 2,
               .context_words = 128,
               .max_words = 29,
               .word_bonus = 1},
    .vocabulary = 20000,
    .dropout = 0.5F,
    .lesson = {.optimiser = {.rate = 1e-3F, .clip = 5}, .batch = 100, .epochs = 20, .patience = 3}};

static const rp_recipe best = {
    .design = {.embedding = 128,
               .cells = 128,
               .layers = 1,
               .tied = true,
               .pooled = true,
               .context_words = 64,
               .no_repeats = true},
    .vocabulary = 20000,
    .dropout = 0.1F,
    .sampled_words = 1024,
    .fits_logs = true,
    .lesson = {
        .optimiser = {.rate = 3e-3F, .clip = 1, .table_rate = 3, .warm_up = 20, .lazy = true},
        .batch = 64,
        .epochs = 5,
        .patience = 2,
        .rate_decay = 0.75F,
        .average_span = 300}};

const char *rp_generator_name(riposte_system kind) {
    switch (kind) {
    case RIPOSTE_SYSTEM_LSTM: return "lstm";
    case RIPOSTE_SYSTEM_BLSTM: return "blstm";
    case RIPOSTE_SYSTEM_HRED: return "hred";
    default: return "baseline";
    }
}

static bool within(int value, int most) {
    return value >= 1 && value <= most;
}

static bool sizes_are_sound(const rp_design *design) {
    return within(design->embedding, MOST_WIDTH) && within(design->cells, MOST_WIDTH) &&
           within(design->layers, RP_MOST_LAYERS) &&
           within(design->context_words, MOST_CONTEXT_WORDS);
}

static void override(int *setting, int option) {
    if (option > 0) *setting = option;
}

riposte_status rp_recipe_choose(riposte_system kind, const riposte_train_options *options,
                                rp_recipe *recipe, riposte_error *error) {
    *recipe = options->paper_recipe ? paper : best;
    if (kind == RIPOSTE_SYSTEM_BASELINE) *recipe = organisers;
    recipe->design.kind = kind;
    recipe->lesson.stage = rp_generator_name(kind);
    override(&recipe->design.embedding, options->embedding);
    override(&recipe->design.cells, options->cells);
    override(&recipe->design.layers, options->layers);
    override(&recipe->vocabulary, options->vocabulary);
    if (!isnan(options->dropout)) recipe->dropout = options->dropout;
    if (!sizes_are_sound(&recipe->design))
        return RP_FAIL(RIPOSTE_BAD_CALL,
                       "a generator has at most %d layers, and %d cells or embedding dimensions",
                       RP_MOST_LAYERS, MOST_WIDTH);
    if (!(recipe->dropout >= 0 && recipe->dropout < 1))
        return RP_FAIL(RIPOSTE_BAD_CALL, "dropout must be at least 0 and below 1");
    return RIPOSTE_OK;
}

#define DESIGN_FORMAT "{s:s,s:i,s:i,s:i,s:b,s:b,s:i,s:i,s:f,s:b}"

json_t *rp_design_json(const rp_design *design) {
    return json_pack(DESIGN_FORMAT, "encoder", rp_generator_name(design->kind), "embedding",
                     design->embedding, "cells", design->cells, "layers", design->layers, "tied",
                     design->tied, "pooled", design->pooled, "context_words", design->context_words,
                     "max_words", design->max_words, "word_bonus", (double)design->word_bonus,
                     "no_repeats", design->no_repeats);
}

bool rp_design_parse(json_t *json, rp_design *design) {
    const char *name;
    int tied, pooled, no_repeats;
    double word_bonus;
    if (json_unpack(json, DESIGN_FORMAT, "encoder", &name, "embedding", &design->embedding, "cells",
                    &design->cells, "layers", &design->layers, "tied", &tied, "pooled", &pooled,
                    "context_words", &design->context_words, "max_words", &design->max_words,
                    "word_bonus", &word_bonus, "no_repeats", &no_repeats) != 0)
        return false;
    design->tied = tied;
    design->pooled = pooled;
    design->no_repeats = no_repeats;
    design->word_bonus = (float)word_bonus;
    for (design->kind = RIPOSTE_SYSTEM_LSTM; design->kind <= RIPOSTE_SYSTEM_BASELINE;
         design->kind++)
        if (strcmp(name, rp_generator_name(design->kind)) == 0)
            return sizes_are_sound(design) && within(design->max_words, RP_MOST_REPLY_WORDS) &&
                   fabs(word_bonus) <= MOST_WORD_BONUS;
    return false;
}
