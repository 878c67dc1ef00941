/*
 * The ratings file, in JSON Lines. The first line is the study: the systems, and for each item its
 * context and every system's reply. Each later line is a rating. Lines are only ever added.
 */
#ifndef SERVER_RATING_LEDGER_H
#define SERVER_RATING_LEDGER_H

#include "cli.h"

enum { LOWEST_RATING = 1, HIGHEST_RATING = 5, MOST_RATERS = 1000 };

typedef struct {
    const char *name;
    unsigned char *ratings; /* by item and system; 0 where there is none */
} rater;

typedef struct {
    const char *path;
    int file;
    json_t *study;
    size_t system_count, item_count;
    rater raters[MOST_RATERS];
    size_t rater_count;
} ledger;

/* These two end the program on a failure. A ledger that is opened to add to is locked. It is made
 * from `study` if it is new, and must hold the same study if it is not; NULL takes what it holds.
 */
ledger *ledger_read(const char *path);
ledger *ledger_open(const char *path, json_t *study);

/* `systems` is an array of names. An item has "id", "context" and "replies". Takes both. */
json_t *ledger_study(json_t *systems, json_t *items, uint64_t seed);

json_t *ledger_item(const ledger *book, size_t item);
const char *ledger_reply(const ledger *book, size_t item, size_t system);
const char *ledger_system(const ledger *book, size_t system);

/* A rater's ratings of one item, by system, or NULL if the rater has given none at all. */
const unsigned char *ledger_ratings(const ledger *book, const char *name, size_t item);

/* Rates every system that gave this reply. It is on disk once this returns true; otherwise nothing
 * has changed, and errno says why. */
bool ledger_add(ledger *book, const char *name, size_t item, const char *reply, int rating);

#endif
