/* Tool calls in chat JSON, and pairing results with them. */
#ifndef RP_LOGS_CALLS_H
#define RP_LOGS_CALLS_H

#include "logs/reader.h"
#include "logs/records.h"

enum { RP_MOST_OPEN_CALLS = 256 };

typedef struct {
    riposte_call call;
    bool named_here; /* the file gave it no id */
} rp_open_call;

/* The calls of the dialog in hand. */
typedef struct {
    rp_open_call open[RP_MOST_OPEN_CALLS]; /* without a result so far, oldest first */
    size_t open_count;
    size_t made;
    riposte_call fresh[RP_MOST_OPEN_CALLS]; /* of the message in hand */
    size_t fresh_count;
    bool damaged; /* one of those has unreadable arguments */
} rp_calls;

/* Reads one call, or a list of them. Every call gets an id and a JSON object of arguments. */
riposte_status rp_calls_read(rp_reader *reader, rp_calls *calls, const json_t *value,
                             riposte_error *error);

/* Moves the calls that were just read into the turn. */
riposte_status rp_calls_attach(rp_reader *reader, rp_calls *calls, riposte_turn *turn,
                               riposte_error *error);

/* Once the user speaks again, only its id can tie a result to an earlier call. */
void rp_calls_close_unnamed(rp_calls *calls);

/* Adds `result` as the answer to the call that `message` names, or to the oldest open one. */
riposte_status rp_calls_answer(rp_reader *reader, rp_calls *calls, const json_t *message,
                               rp_span result, riposte_error *error);

#endif
