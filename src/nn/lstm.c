#include "nn/lstm.h"

riposte_status rp_lstm_declare(rp_network *network, rp_lstm *lstm, const char *name,
                               riposte_error *error) {
    RP_NEW(network->pool, lstm->weights, lstm->layers * lstm->directions);
    int gates = 4 * lstm->cells;
    float bound = 1 / sqrtf((float)lstm->cells);
    for (int i = 0; i < lstm->layers * lstm->directions; i++) {
        int layer = i / lstm->directions;
        int inputs = layer ? lstm->directions * lstm->cells : lstm->inputs;
        rp_lstm_weights *weights = &lstm->weights[i];
        const struct {
            rp_parameter *parameter;
            const char *name;
            rp_shape shape;
        } parts[] = {{&weights->input, "weight_ih", {RP_MATRIX, gates, inputs, bound}},
                     {&weights->recurrent, "weight_hh", {RP_MATRIX, gates, lstm->cells, bound}},
                     {&weights->input_bias, "bias_ih", {RP_BIAS, 1, gates, bound}},
                     {&weights->recurrent_bias, "bias_hh", {RP_BIAS, 1, gates, bound}}};
        for (size_t p = 0; p < RP_COUNT(parts); p++) {
            const char *full = rp_pool_format(network->pool, "%s.%s_l%d%s", name, parts[p].name,
                                              layer, i % lstm->directions ? "_reverse" : "");
            RP_TRY(rp_network_declare(network, parts[p].parameter, parts[p].shape, full, error));
        }
    }
    return RIPOSTE_OK;
}

static rp_state temporary_state(rp_compute *compute, int rows, int columns) {
    rp_matrix hidden = rp_temporary(compute, rows, columns);
    return (rp_state){hidden, rp_temporary(compute, rows, columns)};
}

rp_state rp_lstm_state(rp_compute *compute, const rp_lstm *lstm, int count) {
    return temporary_state(compute, count, lstm->layers * lstm->directions * lstm->cells);
}

rp_state rp_state_gather(rp_compute *compute, rp_state state, const int *indices, int count) {
    rp_state picked = temporary_state(compute, count, state.hidden.columns);
    rp_gather(compute, state.hidden, (rp_picks){indices}, picked.hidden);
    rp_gather(compute, state.cell, (rp_picks){indices}, picked.cell);
    return picked;
}

rp_state rp_state_gather_backward(rp_compute *compute, rp_state gradient, const int *indices,
                                  int source_rows) {
    int columns = gradient.hidden.columns;
    rp_state sum = {rp_zeros(compute, source_rows, columns),
                    rp_zeros(compute, source_rows, columns)};
    rp_scatter(compute, gradient.hidden, (rp_picks){indices}, sum.hidden, NULL);
    rp_scatter(compute, gradient.cell, (rp_picks){indices}, sum.cell, NULL);
    return sum;
}

static rp_state part_of(rp_state state, int part, int cells) {
    return (rp_state){rp_columns(state.hidden, part * cells, cells),
                      rp_columns(state.cell, part * cells, cells)};
}

rp_matrix rp_lstm_forward(rp_compute *compute, rp_lstm_pass *pass, rp_matrix x, rp_state first,
                          rp_state last) {
    const rp_lstm *lstm = pass->lstm;
    int cells = lstm->cells;
    for (int layer = 0; layer < lstm->layers; layer++) {
        if (layer) rp_drop(compute, pass->between_layers, layer, x);
        pass->inputs[layer] = x;
        rp_matrix y = rp_temporary(compute, x.rows, lstm->directions * cells);
        for (int direction = 0; direction < lstm->directions; direction++) {
            int part = layer * lstm->directions + direction;
            const rp_lstm_weights *weights = &lstm->weights[part];
            rp_recurrence *recurrence = &pass->recurrences[part];
            *recurrence =
                (rp_recurrence){pass->sequences, direction == 1, &weights->recurrent,
                                &weights->recurrent_bias, rp_temporary(compute, x.rows, 4 * cells)};
            if (pass->learning) recurrence->before = temporary_state(compute, x.rows, cells);
            rp_linear(compute, x, &weights->input, &weights->input_bias, recurrence->gates);
            rp_recur(compute, recurrence, part_of(first, part, cells),
                     rp_columns(y, direction * cells, cells), part_of(last, part, cells));
        }
        x = y;
    }
    return x;
}

rp_matrix rp_lstm_backward(rp_compute *compute, const rp_lstm_pass *pass, rp_matrix dy,
                           rp_state dlast, rp_state dfirst) {
    const rp_lstm *lstm = pass->lstm;
    int cells = lstm->cells;
    for (int layer = lstm->layers - 1; layer >= 0; layer--) {
        rp_matrix x = pass->inputs[layer], dx = rp_temporary(compute, x.rows, x.columns);
        for (int direction = 0; direction < lstm->directions; direction++) {
            int part = layer * lstm->directions + direction;
            const rp_lstm_weights *weights = &lstm->weights[part];
            const rp_recurrence *recurrence = &pass->recurrences[part];
            rp_recur_backward(compute, recurrence, part_of(dlast, part, cells),
                              rp_columns(dy, direction * cells, cells),
                              part_of(dfirst, part, cells));
            rp_linear_backward(compute, x, &weights->input, &weights->input_bias, recurrence->gates,
                               (rp_matrix){0});
            rp_product(compute, recurrence->gates, weights->input.value, dx,
                       direction ? RP_ACCUMULATE : 0);
        }
        if (layer) rp_drop(compute, pass->between_layers, layer, dx);
        dy = dx;
    }
    return dy;
}
