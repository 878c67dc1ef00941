/* Knowledge bases, as bAbI facts, CSV or JSON. */
#ifndef RP_LOGS_KNOWLEDGE_H
#define RP_LOGS_KNOWLEDGE_H

#include "base/pool.h"

/* Spelled as in the file; any part may be several words. */
typedef struct {
    const char *entity, *field, *value;
} rp_fact;

typedef RP_ARRAY(rp_fact) rp_facts;

/* Appends the file's facts. */
riposte_status rp_knowledge_read(rp_pool *pool, const char *path, rp_facts *facts,
                                 riposte_error *error);

#endif
