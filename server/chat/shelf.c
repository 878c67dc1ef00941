#include "server/chat/shelf.h"

#include <malloc.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>

struct shelf {
    const shelf_settings *settings;
    pthread_mutex_t lock; /* of `newest` and every edition's `borrowers` */
    edition *newest;      /* the shelf itself counts as a borrower */
    pthread_t loader;
    sem_t wanted;
    atomic_bool closing;
    atomic_size_t reloads[2]; /* failed, succeeded */
};

riposte_status edition_reply(const edition *loaded, int worker, const riposte_dialog *dialogs,
                             size_t count, riposte_reply_options options,
                             const riposte_answer **answers, riposte_error *error) {
    options.blocked = loaded->blocked;
    options.blocked_count = json_array_size(loaded->blocked_lines);
    options.threads = 1;
    return riposte_agent_reply(loaded->agents[worker], dialogs, count, &options, answers, error);
}

static void free_edition(const shelf_settings *settings, edition *loaded) {
    for (int i = 0; i < settings->workers; i++) riposte_agent_free(loaded->agents[i]);
    for (size_t i = 0; i < settings->model_paths.count; i++) riposte_model_free(loaded->models[i]);
    json_decref(loaded->blocked_lines);
    free(loaded->blocked);
    free(loaded->agents);
    free(loaded->models);
    free(loaded);
    malloc_trim(0);
}

static bool read_block_list(cli_list files, edition *loaded, riposte_error *error) {
    for (size_t i = 0; i < files.count; i++)
        if (cli_load_lines(files.items[i], loaded->blocked_lines, error)) return false;
    size_t count = json_array_size(loaded->blocked_lines);
    loaded->blocked = cli_need(calloc(count + 1, sizeof *loaded->blocked));
    for (size_t i = 0; i < count; i++)
        loaded->blocked[i] = json_string_value(json_array_get(loaded->blocked_lines, i));
    return true;
}

/* A trial reply shows that the model works with the options, and warms the agent up. */
static bool open_agent(const shelf_settings *settings, edition *loaded, int worker,
                       riposte_error *error) {
    riposte_agent **agent = &loaded->agents[worker];
    if (riposte_agent_open((const riposte_model *const *)loaded->models,
                           settings->model_paths.count, agent, error))
        return false;
    for (size_t i = 0; i < settings->knowledge_files.count; i++)
        if (riposte_agent_add_knowledge(*agent, settings->knowledge_files.items[i], error))
            return false;
    const riposte_dialog trial = {&(riposte_turn){RIPOSTE_USER, "hello"}, 1};
    const riposte_answer *answer;
    return edition_reply(loaded, worker, &trial, 1, settings->reply, &answer, error) == RIPOSTE_OK;
}

static bool fill_edition(const shelf_settings *settings, edition *loaded, riposte_error *error) {
    if (!read_block_list(settings->block_files, loaded, error)) return false;
    for (size_t i = 0; i < settings->model_paths.count; i++)
        if (riposte_model_open(settings->model_paths.items[i], &loaded->models[i], error))
            return false;
    for (int worker = 0; worker < settings->workers; worker++)
        if (!open_agent(settings, loaded, worker, error)) return false;
    return true;
}

static edition *load(const shelf_settings *settings, riposte_error *error) {
    edition *loaded = cli_need(malloc(sizeof *loaded));
    *loaded =
        (edition){cli_need(calloc(settings->model_paths.count, sizeof(riposte_model *))),
                  cli_need(calloc((size_t)settings->workers, sizeof(riposte_agent *))),
                  .blocked_lines = cli_need(json_array()), .loaded = time(NULL), .borrowers = 1};
    if (fill_edition(settings, loaded, error)) return loaded;
    free_edition(settings, loaded);
    return NULL;
}

static void replace(shelf *all, edition *fresh) {
    pthread_mutex_lock(&all->lock);
    edition *old = all->newest;
    all->newest = fresh;
    pthread_mutex_unlock(&all->lock);
    shelf_give_back(all, old);
}

static void *keep_loading(void *context) {
    shelf *all = context;
    while (!all->closing) {
        if (sem_wait(&all->wanted) != 0) continue;
        while (sem_trywait(&all->wanted) == 0) continue; /* one loading serves them all */
        if (all->closing) break;
        riposte_error error;
        edition *fresh = load(all->settings, &error);
        if (fresh) replace(all, fresh);
        all->reloads[fresh != NULL]++;
        if (fresh) cli_note("reloaded");
        else cli_note("not reloaded, so the old model stays in service: %s", error.message);
    }
    return NULL;
}

shelf *shelf_open(const shelf_settings *settings) {
    riposte_error error;
    shelf *all = cli_take(1, sizeof *all);
    *all = (shelf){settings, PTHREAD_MUTEX_INITIALIZER, load(settings, &error)};
    if (!all->newest) cli_fail_with(&error);
    sem_init(&all->wanted, 0, 0);
    if (pthread_create(&all->loader, NULL, keep_loading, all) != 0)
        cli_fail("cannot start a thread; raise the limit on processes");
    return all;
}

void shelf_close(shelf *all) {
    all->closing = true;
    sem_post(&all->wanted);
    pthread_join(all->loader, NULL);
    replace(all, NULL);
}

void shelf_reload(shelf *all) {
    sem_post(&all->wanted);
}

size_t shelf_reloads(const shelf *all, bool succeeded) {
    return all->reloads[succeeded];
}

edition *shelf_borrow(shelf *all) {
    pthread_mutex_lock(&all->lock);
    edition *borrowed = all->newest;
    borrowed->borrowers++;
    pthread_mutex_unlock(&all->lock);
    return borrowed;
}

void shelf_give_back(shelf *all, edition *borrowed) {
    pthread_mutex_lock(&all->lock);
    bool unused = --borrowed->borrowers == 0;
    pthread_mutex_unlock(&all->lock);
    if (unused) free_edition(all->settings, borrowed);
}
