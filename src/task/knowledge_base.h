/* The knowledge base as a model keeps it, to answer calls itself. */
#ifndef RP_TASK_KNOWLEDGE_BASE_H
#define RP_TASK_KNOWLEDGE_BASE_H

#include "task/schema.h"

typedef struct {
    const char **texts;
    const uint32_t *facts; /* entity, field and value, as numbers of texts */
    size_t text_count, fact_count;
} rp_knowledge_base;

/* `facts` may be NULL. */
riposte_status rp_knowledge_base_build(rp_pool *pool, const rp_facts *facts,
                                       rp_knowledge_base *base, riposte_error *error);
riposte_status rp_knowledge_base_save(const rp_facts *facts, const rp_section *out,
                                      riposte_error *error);
riposte_status rp_knowledge_base_load(const rp_section *in, rp_knowledge_base *base,
                                      riposte_error *error);

/* The entities that have all the arguments' values, as lines of facts or a JSON array. NULL if an
 * argument is not a field of the knowledge base. */
riposte_status rp_knowledge_base_query(const rp_knowledge_base *base, rp_pool *pool,
                                       json_t *arguments, bool as_facts, const char **result,
                                       riposte_error *error);

#endif
