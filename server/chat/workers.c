#include "server/chat/workers.h"

#include "server/chat/batch.h"

#include <pthread.h>
#include <sys/eventfd.h>
#include <unistd.h>

typedef struct {
    workers *all;
    int number;
    pthread_t thread;
} worker;

struct workers {
    shelf *models;
    FILE *log;
    worker *each;
    int count, wake;

    pthread_mutex_t lock; /* of all that follows */
    pthread_cond_t changed;
    job_queue waiting, finished;
    size_t waiting_count, idle_count;
    bool stopping;
};

/* Leaves a like share for each idle worker. Gives 0 at the stop. */
static size_t take_batch(workers *all, job **jobs) {
    pthread_mutex_lock(&all->lock);
    all->idle_count++;
    while (!all->waiting_count && !all->stopping) pthread_cond_wait(&all->changed, &all->lock);
    size_t count = (all->waiting_count + all->idle_count - 1) / all->idle_count;
    if (count > MOST_IN_BATCH) count = MOST_IN_BATCH;
    for (size_t i = 0; i < count; i++) jobs[i] = job_pop(&all->waiting);
    all->waiting_count -= count;
    all->idle_count--;
    pthread_mutex_unlock(&all->lock);
    return count;
}

static void hand_back(workers *all, job *const *jobs, size_t count) {
    pthread_mutex_lock(&all->lock);
    for (size_t i = 0; i < count; i++) STAILQ_INSERT_TAIL(&all->finished, jobs[i], link);
    pthread_mutex_unlock(&all->lock);
    eventfd_write(all->wake, 1);
}

static void *keep_working(void *context) {
    const worker *self = context;
    workers *all = self->all;
    job *jobs[MOST_IN_BATCH];
    for (size_t count; (count = take_batch(all, jobs));) {
        edition *loaded = shelf_borrow(all->models);
        batch_answer(loaded, self->number, all->log, jobs, count);
        hand_back(all, jobs, count);
        shelf_give_back(all->models, loaded);
    }
    return NULL;
}

workers *workers_start(shelf *models, int count, FILE *log) {
    workers *all = cli_take(1, sizeof *all);
    *all = (workers){models,
                     log,
                     cli_take((size_t)count, sizeof(worker)),
                     count,
                     .wake = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC),
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .changed = PTHREAD_COND_INITIALIZER};
    STAILQ_INIT(&all->waiting);
    STAILQ_INIT(&all->finished);
    for (int i = 0; i < count; i++) {
        worker *one = &all->each[i];
        *one = (worker){all, i};
        if (all->wake < 0 || pthread_create(&one->thread, NULL, keep_working, one) != 0)
            cli_fail("cannot start %d threads; choose fewer with --threads", count);
    }
    return all;
}

void workers_stop(workers *all) {
    pthread_mutex_lock(&all->lock);
    all->stopping = true;
    pthread_mutex_unlock(&all->lock);
    pthread_cond_broadcast(&all->changed);
    for (int i = 0; i < all->count; i++) pthread_join(all->each[i].thread, NULL);
    close(all->wake);
}

void workers_add(workers *all, job *work) {
    pthread_mutex_lock(&all->lock);
    STAILQ_INSERT_TAIL(&all->waiting, work, link);
    all->waiting_count++;
    pthread_mutex_unlock(&all->lock);
    pthread_cond_signal(&all->changed);
}

job *workers_next_finished(workers *all) {
    pthread_mutex_lock(&all->lock);
    job *work = job_pop(&all->finished);
    if (!work) eventfd_read(all->wake, &(eventfd_t){0});
    pthread_mutex_unlock(&all->lock);
    return work;
}

int workers_wake(const workers *all) {
    return all->wake;
}
