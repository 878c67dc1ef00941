/* A conversation in one text, such as a table's cell: "Customer: ..." and "Agent: ..." lines. */
#ifndef RP_LOGS_TRANSCRIPT_H
#define RP_LOGS_TRANSCRIPT_H

#include "logs/reader.h"

/* Whether it opens with a speaker's usual name, and has lines of both sides. */
bool rp_holds_transcript(rp_span text);

/* Adds the turns. A line that opens with no known speaker goes on from the one above. */
riposte_status rp_add_transcript(rp_reader *reader, rp_span text, riposte_error *error);

#endif
