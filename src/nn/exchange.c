#include "nn/exchange.h"

#include <pthread.h>
#include <string.h>

/* Smaller gradients are copied together, since each message has a cost of its own. */
enum { LEAST_FLOATS_SENT_IN_PLACE = 1 << 18 };

struct rp_exchange {
    const riposte_team *team;
    const rp_network *network;
    rp_pool pool; /* this and the two buffers belong to whichever thread is sending */
    rp_buffer marks;
    RP_ARRAY(float) values;

    pthread_t thread;
    pthread_mutex_t lock; /* over all that follows */
    pthread_cond_t changed;
    int *rounds; /* by parameter: the round that sends it, from 1, or 0 */
    int started, finished;
    bool closing;
    riposte_error failure;
};

typedef RP_ARRAY(const rp_parameter *) parameter_list;

static riposte_status merge_marks(rp_exchange *self, parameter_list list, riposte_error *error) {
    self->marks.count = 0;
    for (size_t i = 0; i < list.count; i++)
        if (list.items[i]->touched)
            RP_TRY(rp_buffer_append(&self->pool, &self->marks, (const char *)list.items[i]->touched,
                                    (size_t)list.items[i]->value.rows, error));
    RP_TRY(rp_team_merge(self->team, self->marks.items, self->marks.count, error));
    for (size_t i = 0, at = 0; i < list.count; i++) {
        if (!list.items[i]->touched) continue;
        memcpy(list.items[i]->touched, self->marks.items + at, (size_t)list.items[i]->value.rows);
        at += (size_t)list.items[i]->value.rows;
    }
    return RIPOSTE_OK;
}

static size_t floats_of(const rp_parameter *parameter) {
    return (size_t)parameter->value.rows * (size_t)parameter->value.columns;
}

static bool goes_in_place(const rp_parameter *parameter) {
    return floats_of(parameter) >= LEAST_FLOATS_SENT_IN_PLACE &&
           !(parameter->touched && memchr(parameter->touched, 0, (size_t)parameter->value.rows));
}

/* Gives the number of floats that are not sent in place. They are copied to or from `values`. */
static size_t copy_rows(parameter_list list, float *values, bool outwards) {
    size_t at = 0;
    for (size_t i = 0; i < list.count; i++) {
        rp_matrix gradient = list.items[i]->gradient;
        size_t bytes = (size_t)gradient.columns * sizeof(float);
        if (goes_in_place(list.items[i])) continue;
        for (int row = 0; row < gradient.rows; row++) {
            if (list.items[i]->touched && !list.items[i]->touched[row]) continue;
            float *own = gradient.data + (size_t)row * (size_t)gradient.stride;
            if (values && outwards) memcpy(values + at, own, bytes);
            else if (values) memcpy(own, values + at, bytes);
            at += (size_t)gradient.columns;
        }
    }
    return at;
}

static riposte_status send_round(rp_exchange *self, int round, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    parameter_list list = {0};
    RP_RESERVE(&scratch, list, self->network->parameters.count);
    pthread_mutex_lock(&self->lock);
    for (size_t i = 0; i < self->network->parameters.count; i++)
        if (self->rounds[i] == round)
            list.items[list.count++] = self->network->parameters.items[i].parameter;
    pthread_mutex_unlock(&self->lock);

    RP_TRY(merge_marks(self, list, error));
    for (size_t i = 0; i < list.count; i++)
        if (goes_in_place(list.items[i]))
            RP_TRY(rp_team_sum_floats(self->team, list.items[i]->gradient.data,
                                      floats_of(list.items[i]), error));
    RP_RESERVE(&self->pool, self->values, copy_rows(list, NULL, true));
    size_t count = copy_rows(list, self->values.items, true);
    RP_TRY(rp_team_sum_floats(self->team, self->values.items, count, error));
    copy_rows(list, self->values.items, false);
    return RIPOSTE_OK;
}

/* MPI moves data only while a thread is inside it. */
static void *send_rounds(void *exchange) {
    rp_exchange *self = exchange;
    pthread_mutex_lock(&self->lock);
    while (!self->closing) {
        if (self->finished == self->started) {
            pthread_cond_wait(&self->changed, &self->lock);
            continue;
        }
        riposte_error failure = self->failure;
        int round = self->finished + 1;
        pthread_mutex_unlock(&self->lock);
        if (failure.status == RIPOSTE_OK) failure.status = send_round(self, round, &failure);
        pthread_mutex_lock(&self->lock);
        self->failure = failure;
        self->finished = round;
        pthread_cond_broadcast(&self->changed);
    }
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

static void close_exchange(void *exchange) {
    rp_exchange *self = exchange;
    pthread_mutex_lock(&self->lock);
    self->closing = true;
    pthread_cond_broadcast(&self->changed);
    pthread_mutex_unlock(&self->lock);
    pthread_join(self->thread, NULL);
    rp_pool_free(&self->pool);
}

riposte_status rp_exchange_open(rp_pool *pool, const riposte_team *team, const rp_network *network,
                                rp_exchange **exchange, riposte_error *error) {
    *exchange = NULL;
    if (rp_ranks(team) == 1) return RIPOSTE_OK;
    for (size_t i = 0; i < network->parameters.count; i++) {
        const rp_parameter *parameter = network->parameters.items[i].parameter;
        RP_TRY(rp_team_follow(team, parameter->value.data, floats_of(parameter) * sizeof(float),
                              error));
    }
    rp_exchange *self;
    RP_NEW(pool, self, 1);
    *self = (rp_exchange){team, network, .lock = PTHREAD_MUTEX_INITIALIZER,
                          .changed = PTHREAD_COND_INITIALIZER};
    RP_NEW(pool, self->rounds, network->parameters.count);
    RP_NEED(pthread_create(&self->thread, NULL, send_rounds, self) == 0);
    RP_NEED(rp_pool_defer(pool, close_exchange, self));
    *exchange = self;
    return RIPOSTE_OK;
}

void rp_exchange_start(rp_exchange *exchange, const char *const *layers) {
    if (!exchange) return;
    pthread_mutex_lock(&exchange->lock);
    exchange->started++;
    for (; *layers; layers++)
        for (size_t i = 0; i < exchange->network->parameters.count; i++)
            if (strncmp(exchange->network->parameters.items[i].name, *layers, strlen(*layers)) == 0)
                exchange->rounds[i] = exchange->started;
    pthread_cond_broadcast(&exchange->changed);
    pthread_mutex_unlock(&exchange->lock);
}

riposte_status rp_exchange_finish(rp_exchange *exchange, riposte_error *error) {
    if (!exchange) return RIPOSTE_OK;
    pthread_mutex_lock(&exchange->lock);
    while (exchange->finished < exchange->started)
        pthread_cond_wait(&exchange->changed, &exchange->lock);
    exchange->started = exchange->finished = 0;
    pthread_mutex_unlock(&exchange->lock);
    if (exchange->failure.status != RIPOSTE_OK)
        return RP_FAIL(exchange->failure.status, "%s", exchange->failure.message);
    RP_TRY(send_round(exchange, 0, error));
    memset(exchange->rounds, 0, exchange->network->parameters.count * sizeof *exchange->rounds);
    return RIPOSTE_OK;
}
