#include "nn/network.h"

static rp_stored as_stored(rp_parameter_kind kind, rp_matrix matrix) {
    if (kind == RP_BIAS) return (rp_stored){RP_F32, (size_t)matrix.columns, 0, matrix.data};
    return (rp_stored){RP_F32, (size_t)matrix.rows, (size_t)matrix.columns, matrix.data};
}

static riposte_status first_values(rp_network *network, rp_shape shape, const char *name,
                                   rp_matrix *value, riposte_error *error) {
    *value = (rp_matrix){NULL, shape.rows, shape.columns, shape.columns};
    rp_stored stored = as_stored(shape.kind, *value);
    if (network->stored) RP_TRY(rp_section_get(network->stored, name, &stored, error));
    value->data = (float *)stored.data;
    if (stored.data && !network->training) return RIPOSTE_OK;

    RP_TRY(rp_matrix_new(network->pool, shape.rows, shape.columns, value, error));
    const float *known = stored.data;
    for (size_t i = 0; i < (size_t)shape.rows * shape.columns; i++) {
        if (known) value->data[i] = known[i];
        else if (shape.normal > 0)
            value->data[i] = shape.normal * rp_random_normal(&network->random);
        else value->data[i] = shape.uniform * (2 * rp_random_uniform(&network->random) - 1);
    }
    return RIPOSTE_OK;
}

riposte_status rp_network_declare(rp_network *network, rp_parameter *parameter, rp_shape shape,
                                  const char *name, riposte_error *error) {
    rp_pool *pool = network->pool;
    *parameter = (rp_parameter){0};
    RP_NEED(name && (name = rp_pool_string(pool, name)));
    RP_TRY(first_values(network, shape, name, &parameter->value, error));
    RP_PUSH(pool, network->parameters, (rp_named_parameter){name, shape.kind, parameter});
    if (!network->training)
        return shape.kind == RP_MATRIX ? rp_freeze(pool, parameter, error) : RIPOSTE_OK;
    if (shape.kind == RP_TABLE) RP_NEW(pool, parameter->touched, shape.rows);
    return rp_matrix_new(pool, shape.rows, shape.columns, &parameter->gradient, error);
}

size_t rp_network_size(const rp_network *network) {
    size_t size = 0;
    for (size_t i = 0; i < network->parameters.count; i++) {
        rp_matrix value = network->parameters.items[i].parameter->value;
        size += (size_t)value.rows * value.columns;
    }
    return size;
}

riposte_status rp_network_twins(const rp_network *network, rp_pool *pool, rp_matrix **twins,
                                riposte_error *error) {
    RP_NEW(pool, *twins, network->parameters.count);
    for (size_t i = 0; i < network->parameters.count; i++) {
        rp_matrix value = network->parameters.items[i].parameter->value;
        RP_TRY(rp_matrix_new(pool, value.rows, value.columns, &(*twins)[i], error));
    }
    return RIPOSTE_OK;
}

riposte_status rp_network_save(const rp_network *network, const rp_section *out,
                               riposte_error *error) {
    for (size_t i = 0; i < network->parameters.count; i++) {
        const rp_named_parameter *named = &network->parameters.items[i];
        RP_TRY(rp_section_put(out, named->name, as_stored(named->kind, named->parameter->value),
                              error));
    }
    return RIPOSTE_OK;
}

riposte_status rp_network_lend(const rp_network *network, const rp_matrix *twins,
                               const rp_section *out, riposte_error *error) {
    for (size_t i = 0; i < network->parameters.count; i++) {
        const rp_named_parameter *named = &network->parameters.items[i];
        rp_matrix matrix = twins ? twins[i] : named->parameter->value;
        RP_TRY(rp_section_lend(out, named->name, as_stored(named->kind, matrix), error));
    }
    return RIPOSTE_OK;
}

riposte_status rp_network_restore(const rp_network *network, rp_compute *compute,
                                  const rp_matrix *twins, const rp_section *in,
                                  riposte_error *error) {
    for (size_t i = 0; i < network->parameters.count; i++) {
        const rp_named_parameter *named = &network->parameters.items[i];
        rp_matrix matrix = twins ? twins[i] : named->parameter->value;
        rp_stored stored = as_stored(named->kind, matrix);
        RP_TRY(rp_section_get(in, named->name, &stored, error));
        rp_upload(compute, stored.data, matrix);
    }
    return RIPOSTE_OK;
}

riposte_status rp_network_freeze(const rp_network *network, rp_pool *pool, riposte_error *error) {
    for (size_t i = 0; i < network->parameters.count; i++)
        if (network->parameters.items[i].kind == RP_MATRIX)
            RP_TRY(rp_freeze(pool, network->parameters.items[i].parameter, error));
    return RIPOSTE_OK;
}

void rp_network_thaw(const rp_network *network) {
    for (size_t i = 0; i < network->parameters.count; i++)
        network->parameters.items[i].parameter->packed = NULL;
}
