#include "nn/optimiser.h"

riposte_status rp_optimiser_open(rp_pool *pool, const rp_network *network,
                                 rp_optimiser_settings settings, rp_optimiser *optimiser,
                                 riposte_error *error) {
    *optimiser = (rp_optimiser){network, settings};
    RP_TRY(rp_network_twins(network, pool, &optimiser->means, error));
    return rp_network_twins(network, pool, &optimiser->squares, error);
}

riposte_status rp_optimiser_update(rp_optimiser *optimiser, rp_compute *compute, double count,
                                   riposte_error *error) {
    const rp_named_parameter *named = optimiser->network->parameters.items;
    size_t parameters = optimiser->network->parameters.count;
    const rp_optimiser_settings *settings = &optimiser->settings;
    double square_sum = 0;
    for (size_t i = 0; i < parameters; i++)
        square_sum += rp_gradient_square_sum(compute, named[i].parameter);
    RP_TRY(rp_compute_check(compute, error));
    if (!isfinite(square_sum))
        return RP_FAIL(RIPOSTE_FAILED,
                       "training diverged: the loss is not finite; lower the learning rate");

    double scale = count > 0 ? 1 / count : 0;
    if (settings->clip > 0) scale *= fmin(1, settings->clip / (sqrt(square_sum) * scale + 1e-6));
    float rate = settings->rate;
    if (++optimiser->updates < settings->warm_up)
        rate *= (float)optimiser->updates / (float)settings->warm_up;
    for (size_t i = 0; i < parameters; i++) {
        rp_adam_step step = {(float)scale, rate, optimiser->updates, settings->lazy};
        if (named[i].kind == RP_TABLE && settings->table_rate > 0)
            step.rate *= settings->table_rate;
        rp_adam(compute, named[i].parameter, optimiser->means[i], optimiser->squares[i], step);
    }
    return rp_compute_check(compute, error);
}

static const char *const part_names[] = {"weights", "means", "squares"};

riposte_status rp_optimiser_lend(const rp_optimiser *optimiser, const rp_section *out,
                                 riposte_error *error) {
    const rp_matrix *parts[] = {NULL, optimiser->means, optimiser->squares};
    for (size_t i = 0; i < RP_COUNT(parts); i++) {
        rp_section section = rp_section_of(out, part_names[i]);
        RP_TRY(rp_network_lend(optimiser->network, parts[i], &section, error));
    }
    return rp_section_put_json(out, "optimiser",
                               json_pack("{s:I,s:f}", "updates", (json_int_t)optimiser->updates,
                                         "rate", (double)optimiser->settings.rate),
                               error);
}

riposte_status rp_optimiser_restore(rp_optimiser *optimiser, rp_compute *compute,
                                    const rp_section *in, riposte_error *error) {
    const rp_matrix *parts[] = {NULL, optimiser->means, optimiser->squares};
    for (size_t i = 0; i < RP_COUNT(parts); i++) {
        rp_section section = rp_section_of(in, part_names[i]);
        RP_TRY(rp_network_restore(optimiser->network, compute, parts[i], &section, error));
    }
    json_t *state;
    json_int_t updates;
    double rate;
    RP_TRY(rp_section_get_json(in, "optimiser", &state, error));
    if (json_unpack(state, "{s:I,s:f}", "updates", &updates, "rate", &rate) != 0 || updates < 0)
        return RP_DAMAGED(in, "optimiser");
    optimiser->updates = updates;
    optimiser->settings.rate = (float)rate;
    return RIPOSTE_OK;
}
