#include "nn/layers.h"

static const char *part_name(const rp_network *network, const char *layer, const char *part) {
    return rp_pool_format(network->pool, "%s.%s", layer, part);
}

riposte_status rp_embedding_declare(rp_network *network, rp_parameter *table, int rows, int width,
                                    float deviation, const char *name, riposte_error *error) {
    return rp_network_declare(network, table,
                              (rp_shape){RP_TABLE, rows, width, .normal = deviation},
                              part_name(network, name, "weight"), error);
}

rp_matrix rp_embed(rp_compute *compute, const rp_parameter *table, rp_picks picks, int rows) {
    rp_matrix y = rp_temporary(compute, rows, table->value.columns);
    rp_gather(compute, table->value, picks, y);
    return y;
}

void rp_embed_backward(rp_compute *compute, const rp_parameter *table, rp_picks picks,
                       rp_matrix dy) {
    rp_scatter(compute, dy, picks, table->gradient, table->touched);
}

riposte_status rp_dense_declare(rp_network *network, rp_dense *layer, int inputs, int outputs,
                                const char *name, riposte_error *error) {
    float bound = 1 / sqrtf((float)inputs);
    RP_TRY(rp_network_declare(network, &layer->weight,
                              (rp_shape){RP_MATRIX, outputs, inputs, bound},
                              part_name(network, name, "weight"), error));
    return rp_network_declare(network, &layer->bias, (rp_shape){RP_BIAS, 1, outputs, bound},
                              part_name(network, name, "bias"), error);
}

rp_matrix rp_dense_forward(rp_compute *compute, const rp_dense *layer, rp_matrix x) {
    rp_matrix y = rp_temporary(compute, x.rows, layer->weight.value.rows);
    rp_linear(compute, x, &layer->weight, &layer->bias, y);
    return y;
}

rp_matrix rp_dense_backward(rp_compute *compute, const rp_dense *layer, rp_matrix x, rp_matrix dy) {
    rp_matrix dx = rp_temporary(compute, x.rows, x.columns);
    rp_linear_backward(compute, x, &layer->weight, &layer->bias, dy, dx);
    return dx;
}

rp_matrix rp_zeros(rp_compute *compute, int rows, int columns) {
    rp_matrix zeros = rp_temporary(compute, rows, columns);
    rp_clear(compute, zeros);
    return zeros;
}
