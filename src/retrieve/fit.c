/* Hooke and Jeeves's pattern search, which needs no gradients. */
#include "retrieve/fit.h"

enum { HALVINGS = 6, MOST_MOVES = 40 };

typedef struct {
    rp_cost cost;
    const void *turns;
    const rp_prior *priors;
    size_t count;
} problem;

typedef struct {
    float weights[RP_MOST_WEIGHTS];
    double cost;
} point;

static point measured(const problem *task, point at) {
    at.cost = task->cost(task->turns, at.weights);
    for (size_t i = 0; i < task->count; i++) {
        double away = (at.weights[i] - task->priors[i].mean) / task->priors[i].spread;
        at.cost += away * away / 2;
    }
    return at;
}

static point explore(const problem *task, point best, float step) {
    for (size_t i = 0; i < task->count; i++) {
        for (int sign = 1; sign >= -1; sign -= 2) {
            point tried = best;
            tried.weights[i] += (float)sign * step * task->priors[i].spread;
            if (!((tried = measured(task, tried)).cost < best.cost)) continue;
            best = tried;
            break;
        }
    }
    return best;
}

void rp_fit(rp_cost cost, const void *turns, const rp_prior *priors, size_t count, float *weights) {
    problem task = {cost, turns, priors, count};
    point best = {0};
    for (size_t i = 0; i < count; i++) best.weights[i] = priors[i].mean;
    best = measured(&task, best);
    for (int halving = 1; halving <= HALVINGS; halving++) {
        float step = 1.0F / (float)(1 << halving);
        point ahead = best;
        for (int move = 0, leaping = 0; move < MOST_MOVES; move++) {
            point found = explore(&task, ahead, step);
            if (found.cost < best.cost - 1e-3) {
                for (size_t i = 0; i < count; i++)
                    ahead.weights[i] = 2 * found.weights[i] - best.weights[i];
                ahead = measured(&task, ahead);
                best = found;
                leaping = 1;
            } else if (leaping--) {
                ahead = best;
            } else {
                break;
            }
        }
    }
    for (size_t i = 0; i < count; i++) weights[i] = best.weights[i];
}
