#include "logs/knowledge.h"

#include "base/file.h"
#include "logs/facts.h"

static riposte_status read_fact_lines(rp_pool *pool, rp_source *source, rp_facts *facts,
                                      riposte_error *error) {
    for (rp_span line; rp_source_filled_line(source, &line);) {
        rp_fact_line fact;
        rp_cut_line_number(&line);
        if (!rp_fact_split(line, &fact))
            return RP_FAIL(RIPOSTE_BAD_INPUT,
                           "this line is no fact; write it as \"1 name field value\"");
        RP_TRY(rp_facts_add(pool, facts, &fact, error));
    }
    return RIPOSTE_OK;
}

riposte_status rp_knowledge_read(rp_pool *pool, const char *path, rp_facts *facts,
                                 riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_buffer content;
    rp_source source;
    RP_TRY(rp_file_read(&scratch, path, RP_MOST_FILE_BYTES, &content, error));
    riposte_status status = rp_source_open(&scratch, content, NULL, &source, error);
    if (status == RIPOSTE_OK) status = read_fact_lines(pool, &source, facts, error);
    return rp_source_locate(&source, path, status, error);
}
