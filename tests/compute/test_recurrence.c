#include "compute/devices.h"

enum { CELLS = 19, GATES = 4 * CELLS, SEQUENCES = 9, ROWS = 71 };

static const int starts[SEQUENCES + 1] = {0, 3, 3, 20, 21, 28, 40, 47, 49, ROWS};

/* The loss weighs the outputs and the last state by the three gradients. */
typedef struct {
    bool reversed;
    rp_matrix inputs, dhidden;
    rp_parameter weight, bias;
    rp_state first, dlast;
    double tolerance;
} problem;

static double sigmoid(double x) {
    return 1 / (1 + exp(-x));
}

static void plain_step(const problem *p, int row, double *hidden, double *cell) {
    double gates[GATES];
    for (int g = 0; g < GATES; g++) {
        gates[g] = (double)AT(p->inputs, row, g) + p->bias.value.data[g];
        for (int j = 0; j < CELLS; j++) gates[g] += AT(p->weight.value, g, j) * hidden[j];
    }
    for (int j = 0; j < CELLS; j++) {
        cell[j] =
            sigmoid(gates[CELLS + j]) * cell[j] + sigmoid(gates[j]) * tanh(gates[2 * CELLS + j]);
        hidden[j] = sigmoid(gates[3 * CELLS + j]) * tanh(cell[j]);
    }
}

/* Also compares the operation's results, where they are given. */
static double plain_loss(const problem *p, rp_matrix outputs, rp_state last) {
    double loss = 0;
    for (int s = 0; s < SEQUENCES; s++) {
        double hidden[CELLS], cell[CELLS];
        for (int j = 0; j < CELLS; j++) {
            hidden[j] = AT(p->first.hidden, s, j);
            cell[j] = AT(p->first.cell, s, j);
        }
        for (int step = 0; step < starts[s + 1] - starts[s]; step++) {
            int row = p->reversed ? starts[s + 1] - 1 - step : starts[s] + step;
            plain_step(p, row, hidden, cell);
            for (int j = 0; j < CELLS; j++) {
                loss += hidden[j] * AT(p->dhidden, row, j);
                if (outputs.data) ASSERT_NEAR(AT(outputs, row, j), hidden[j], p->tolerance);
            }
        }
        for (int j = 0; j < CELLS; j++) {
            loss += hidden[j] * AT(p->dlast.hidden, s, j) + cell[j] * AT(p->dlast.cell, s, j);
            if (!outputs.data) continue;
            ASSERT_NEAR(AT(last.hidden, s, j), hidden[j], p->tolerance);
            ASSERT_NEAR(AT(last.cell, s, j), cell[j], 2 * p->tolerance);
        }
    }
    return loss;
}

static void check_slopes(device *on, const problem *p, rp_matrix values, rp_matrix gradient,
                         double tolerance) {
    for (int trial = 0; trial < 6; trial++) {
        uint32_t i = rp_random_below(&on->random, (uint32_t)values.rows);
        uint32_t j = rp_random_below(&on->random, (uint32_t)values.columns);
        float kept = AT(values, i, j), above = kept + 1e-3F, below = kept - 1e-3F;
        AT(values, i, j) = above;
        double rise = plain_loss(p, (rp_matrix){0}, (rp_state){0});
        AT(values, i, j) = below;
        rise -= plain_loss(p, (rp_matrix){0}, (rp_state){0});
        AT(values, i, j) = kept;
        ASSERT_NEAR(AT(gradient, i, j), rise / (above - below), tolerance);
    }
}

static rp_state random_state(device *on, int rows) {
    rp_matrix hidden = random_matrix(on, rows, CELLS, 1);
    return (rp_state){hidden, random_matrix(on, rows, CELLS, 1)};
}

static void check_recurrence(device *on, bool reversed) {
    problem p = {reversed,
                 random_matrix(on, ROWS, GATES, 2),
                 random_matrix(on, ROWS, CELLS, 1),
                 random_parameter(on, GATES, CELLS, 0.5F),
                 random_parameter(on, 1, GATES, 1),
                 random_state(on, SEQUENCES),
                 random_state(on, SEQUENCES),
                 on->rounding};
    rp_recurrence recurrence = {
        {starts, SEQUENCES},   reversed, &p.weight, &p.bias, copy_of(on, p.inputs),
        random_state(on, ROWS)};
    rp_matrix outputs = random_matrix(on, ROWS, CELLS, 1);
    rp_state last = random_state(on, SEQUENCES), dfirst = random_state(on, SEQUENCES);
    rp_recur(on->compute, &recurrence, p.first, outputs, last);
    plain_loss(&p, outputs, last);
    rp_recur_backward(on->compute, &recurrence, p.dlast, p.dhidden, dfirst);
    check_slopes(on, &p, p.inputs, recurrence.gates, 1e-5 + on->rounding);
    check_slopes(on, &p, p.first.hidden, dfirst.hidden, 1e-5 + on->rounding);
    check_slopes(on, &p, p.first.cell, dfirst.cell, 1e-5 + on->rounding);
    check_slopes(on, &p, p.bias.value, p.bias.gradient, 1e-4 + 4 * on->rounding);
    check_slopes(on, &p, p.weight.value, p.weight.gradient, 1e-4 + 4 * on->rounding);
}

DEVICE_TEST(the_recurrence_agrees_with_plain_loops) {
    check_recurrence(on, false);
    check_recurrence(on, true);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_recurrence_agrees_with_plain_loops)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
