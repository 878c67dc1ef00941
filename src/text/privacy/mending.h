/* Making a reply whole without the details that could not be filled in. */
#ifndef RP_TEXT_PRIVACY_MENDING_H
#define RP_TEXT_PRIVACY_MENDING_H

#include "text/privacy/reading.h"

/* The words around a missing item need these cues. */
enum {
    RP_MENDING_LOOKS_BACK = 4,
    RP_CUES_FOR_MENDING = RP_CUE_GREETING | RP_CUE_NEEDS_NAME | RP_CUE_THANKS | RP_CUE_IS |
                          RP_CUE_NUMBER | RP_CUE_LABEL | RP_CUE_YOUR
};

/* What becomes of one item of a reply. Zeroed, it stays. */
typedef struct {
    rp_span instead;
    bool missing; /* it cannot stay, and nothing takes its place */
    bool dropped;
} rp_edit;

/* A placeholder's name, without the brackets. */
static inline rp_span rp_placeholder_name(const rp_item *item) {
    return (rp_span){item->key.text + RP_BRACKET_BYTES,
                     item->key.length - (size_t)2 * RP_BRACKET_BYTES};
}

/* Writes the reply into `pool` with `edits`, one for each item; NULL if it is past mending. */
riposte_status rp_mend(rp_pool *pool, const rp_reading *reply, rp_edit *edits, bool writes_capitals,
                       const char **text, riposte_error *error);

#endif
