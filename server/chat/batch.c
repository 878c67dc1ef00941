#include "server/chat/batch.h"

#include "answers.h"

#include <errno.h>
#include <string.h>

typedef struct {
    const edition *loaded;
    int worker;
    FILE *log;
    job *open[MOST_IN_BATCH]; /* those that still need an answer */
    size_t open_count;
} batch;

/* The reader of log files makes the dialog, so a request means what the same line of a file does.
 */
static riposte_logs *read_dialog(job *work) {
    json_t *record = cli_need(json_pack("{s:O}", "messages", work->messages));
    riposte_logs *logs;
    riposte_error error;
    if (riposte_logs_from_json(record, NULL, &logs, &error) != RIPOSTE_OK) {
        work->steps->fail(work, &error);
        logs = NULL;
    }
    json_decref(record);
    return logs;
}

static void write_log(FILE *log, const job *work, const riposte_answer *answer) {
    flockfile(log);
    bool failed_before = ferror(log);
    http_put_json(log, json_pack("{s:I, s:O, s:o}", "time", (json_int_t)time(NULL), "messages",
                                 work->messages, "answer", cli_answer_json(NULL, answer)));
    fputc('\n', log);
    if (fflush(log) != 0 && !failed_before)
        cli_note("cannot write the conversation log: %s; free some space", strerror(errno));
    funlockfile(log);
}

static void answer_alike(batch *all, job *const *jobs, const riposte_dialog *dialogs,
                         size_t count) {
    riposte_reply_options options = jobs[0]->options;
    if (jobs[0]->any_seed) options.seed = (uint64_t)(http_now() * 1e9);
    const riposte_answer *answers;
    riposte_error error;
    if (edition_reply(all->loaded, all->worker, dialogs, count, options, &answers, &error)) {
        if (count == 1) jobs[0]->steps->fail(jobs[0], &error);
        else /* one bad dialog must not fail its neighbours */
            for (size_t i = 0; i < count; i++) answer_alike(all, &jobs[i], &dialogs[i], 1);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        if (all->log) write_log(all->log, jobs[i], &answers[i]);
        if (jobs[i]->steps->take(jobs[i], all->loaded->agents[all->worker], &answers[i]))
            all->open[all->open_count++] = jobs[i];
    }
}

/* Compares the options that a request may choose. */
static bool are_alike(const job *first, const job *second) {
    const riposte_reply_options *a = &first->options, *b = &second->options;
    return a->count == b->count && a->temperature == b->temperature && a->seed == b->seed &&
           first->any_seed == second->any_seed && a->min_confidence == b->min_confidence &&
           a->explain == b->explain && a->variables == b->variables;
}

/* Answers the oldest open job, and all that can share its call. */
static void answer_some(batch *all) {
    job *leader = all->open[0], *jobs[MOST_IN_BATCH];
    riposte_logs *logs[MOST_IN_BATCH];
    riposte_dialog dialogs[MOST_IN_BATCH];
    size_t count = 0, waiting = all->open_count, found;
    all->open_count = 0;
    for (size_t i = 0; i < waiting; i++) {
        job *work = all->open[i];
        if (!are_alike(leader, work)) all->open[all->open_count++] = work;
        else if (http_now() > work->request->deadline)
            http_refuse(work->request, HTTP_TIMEOUT, NULL,
                        "the request waited too long for its turn; try again, or raise --timeout");
        else if ((logs[count] = read_dialog(work))) {
            dialogs[count] = *riposte_logs_dialogs(logs[count], &found);
            jobs[count++] = work;
        }
    }
    if (count) answer_alike(all, jobs, dialogs, count);
    for (size_t i = 0; i < count; i++) riposte_logs_free(logs[i]);
}

void batch_answer(const edition *loaded, int worker, FILE *log, job *const *jobs, size_t count) {
    batch all = {loaded, worker, log};
    for (size_t i = 0; i < count; i++)
        if (jobs[i]->steps->start(jobs[i])) all.open[all.open_count++] = jobs[i];
    while (all.open_count) answer_some(&all);
    for (size_t i = 0; i < count; i++)
        if (jobs[i]->steps->tidy) jobs[i]->steps->tidy(jobs[i]);
}
