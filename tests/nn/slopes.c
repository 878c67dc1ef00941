#include "nn/slopes.h"

rp_compute *exact_compute(void) {
    static rp_compute *compute;
    setenv("RIPOSTE_PRODUCTS", "f32", 1);
    if (!compute) ASSERT_OK(rp_compute_open(test_pool(), 1, &compute, &test_error));
    rp_compute_reset(compute);
    return compute;
}

void check_gradients(const rp_network *network, double (*loss)(void *), void *user,
                     double tolerance) {
    const float nudge = 0.02F;
    rp_matrix *claimed;
    ASSERT_OK(rp_network_twins(network, test_pool(), &claimed, &test_error));
    for (size_t p = 0; p < network->parameters.count; p++)
        rp_copy(exact_compute(), network->parameters.items[p].parameter->gradient, claimed[p]);
    for (size_t p = 0; p < network->parameters.count; p++) {
        const rp_named_parameter *named = &network->parameters.items[p];
        rp_matrix value = named->parameter->value;
        for (int i = 0; i < value.rows * value.columns; i++) {
            float kept = value.data[i];
            value.data[i] = kept + nudge;
            double rise = loss(user);
            value.data[i] = kept - nudge;
            rise -= loss(user);
            value.data[i] = kept;
            check_near(claimed[p].data[i], rise / (2 * nudge), tolerance, named->name, __FILE__,
                       __LINE__);
        }
    }
}
