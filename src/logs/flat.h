/* Flat JSON records as a table: each key is a column, and {"a": {"b": 1}} is the column "a b". */
#ifndef RP_LOGS_FLAT_H
#define RP_LOGS_FLAT_H

#include "logs/records.h"
#include "logs/table.h"

/* Zeroed it is empty. */
typedef struct {
    rp_table table;
    rp_lexicon keys;
    rp_buffer header, key, texts, row;
    RP_ARRAY(size_t) starts; /* by column, in `texts`, of the record in hand */
} rp_flat;

riposte_status rp_flat_add(rp_pool *pool, rp_flat *flat, const json_t *record, uint32_t line,
                           riposte_error *error);

#endif
