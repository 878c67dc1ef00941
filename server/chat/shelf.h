/* The models in service, which can be replaced while requests use them. */
#ifndef SERVER_CHAT_SHELF_H
#define SERVER_CHAT_SHELF_H

#include "cli.h"

#include <time.h>

typedef struct {
    cli_list model_paths, block_files, knowledge_files;
    riposte_reply_options reply; /* what a request does not choose itself */
    int workers;
} shelf_settings;

/* One loading of the files. */
typedef struct {
    riposte_model **models;
    riposte_agent **agents; /* one for each worker */
    const char **blocked;
    json_t *blocked_lines;
    time_t loaded;
    int borrowers;
} edition;

typedef struct shelf shelf;

/* Ends the program if the files cannot be loaded. */
shelf *shelf_open(const shelf_settings *settings);
void shelf_close(shelf *all);

/* Loads the files again on another thread. A failure is printed, and changes nothing. */
void shelf_reload(shelf *all);
size_t shelf_reloads(const shelf *all, bool succeeded);

/* The newest edition, which stays whole until it is given back. Any thread may call these. */
edition *shelf_borrow(shelf *all);
void shelf_give_back(shelf *all, edition *borrowed);

/* riposte_agent_reply on one thread, with the edition's block list. */
riposte_status edition_reply(const edition *loaded, int worker, const riposte_dialog *dialogs,
                             size_t count, riposte_reply_options options,
                             const riposte_answer **answers, riposte_error *error);

#endif
