#include "generate/reinforce.h"

#include "generate/loss.h"

riposte_status rp_reinforce(const rp_seq2seq *model, rp_compute *compute, const rp_trials *trials,
                            float scale, riposte_error *error) {
    RP_SCOPED_POOL(pool);
    int each = trials->samples_each, count = trials->context_count * each;
    float *weights, *losses;
    RP_NEW(&pool, weights, count);
    for (int first = 0; first < count; first += each) {
        float sum = 0;
        for (int i = first; i < first + each; i++) sum += trials->rewards[i];
        for (int i = first; i < first + each; i++) {
            float baseline = (sum - trials->rewards[i]) / (float)(each - 1);
            weights[i] = scale * (trials->rewards[i] - baseline) / (float)each;
        }
    }
    rp_pass pass = {model, compute, &pool, .learning = true};
    rp_shortlist policy;
    RP_TRY(rp_shortlist_of_replies(&pass, trials->temperature, &policy, error));
    rp_compute_reset(compute);
    return rp_reply_losses(&pass,
                           &(rp_exercise){trials->contexts, trials->context_count, trials->samples,
                                          count, weights, &policy},
                           &losses, error);
}
