/* English words whose full stop does not end a sentence, for the metrics' own tokenisers. */
#ifndef RP_METRICS_ABBREVIATIONS_H
#define RP_METRICS_ABBREVIATIONS_H

#include "base/lexicon.h"

#include <string.h>

/* Whether `list`, which has a space on both sides of each entry, holds the word. */
static inline bool rp_is_listed(const char *list, rp_span word) {
    for (const char *at = list; (at = strchr(at, ' ')) && *++at;)
        if (strncmp(at, word.text, word.length) == 0 && at[word.length] == ' ') return true;
    return false;
}

/* `word` comes without its stop. */
static inline bool rp_is_abbreviation(rp_span word) {
    if (word.length == 1 && *word.text >= 'A' && *word.text <= 'Z') return true;
    return rp_is_listed(" Mr Mrs Ms Dr MR MRS MS DR Prof Rev St Sr Capt Col Gen Lt Sgt Gov Sen Rep "
                        "Corp Bros Asst Bldg v vs rev ",
                        word);
}

#endif
