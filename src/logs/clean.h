/* Cleaning a help-desk message of HTML, quoted mail and signature blocks. */
#ifndef RP_LOGS_CLEAN_H
#define RP_LOGS_CLEAN_H

#include "logs/reader.h"

/* Fills the turn's text and author; a signature names the author where nothing else does. A
 * message that calls itself a private note changes the speaker. Plain text is only trimmed. */
riposte_status rp_clean_message(rp_reader *reader, rp_span text, rp_span author,
                                rp_speaker *speaker, riposte_turn *turn, riposte_error *error);

#endif
