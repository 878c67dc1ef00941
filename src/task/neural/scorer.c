#include "task/neural/scorer.h"

const rp_optimiser_settings rp_scorer_optimiser = {.rate = 3e-3F, .clip = 5, .lazy = true};

rp_scorer_design rp_usual_scorer(bool memory) {
    return (rp_scorer_design){memory, .embedding = memory ? 64 : 50, .layers = memory ? 3 : 2,
                              .cells = 100};
}

riposte_status rp_scorer_declare(rp_scorer *scorer, riposte_error *error) {
    const rp_scorer_design *design = &scorer->design;
    RP_TRY(rp_embedding_declare(&scorer->network, &scorer->table, design->features,
                                design->embedding, 0.1F, "features", error));
    return (design->memory ? rp_memnet_declare : rp_ffnn_declare)(scorer, error);
}

riposte_status rp_scorer_run(const rp_scorer *scorer, rp_compute *compute, rp_quiz *quiz,
                             riposte_error *error) {
    rp_compute_reset(compute);
    RP_TRY((scorer->design.memory ? rp_memnet_run : rp_ffnn_run)(scorer, compute, quiz, error));
    return rp_compute_check(compute, error);
}
