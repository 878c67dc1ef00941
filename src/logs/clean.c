#include "logs/clean.h"

riposte_status rp_clean_message(rp_reader *reader, rp_span text, rp_span author,
                                rp_speaker *speaker, riposte_turn *turn, riposte_error *error) {
    text = rp_span_trim(text);
    if (*speaker != RP_CUSTOMER && rp_is_marked_as_note(text)) *speaker = RP_NOTE;
    if (author.length) RP_TRY(rp_reader_share(reader, author, &turn->author, error));
    return rp_reader_copy(reader, text, &turn->text, error);
}
