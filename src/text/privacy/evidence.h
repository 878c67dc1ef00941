/* Counting how each word and value is used. Counts are of conversations, never of occurrences. */
#ifndef RP_TEXT_PRIVACY_EVIDENCE_H
#define RP_TEXT_PRIVACY_EVIDENCE_H

#include "text/privacy/reading.h"

enum { RP_MOST_CUSTOMERS_COUNTED = 6 };

/* An open use is one in a conversation where the word is never taken for a name. */
typedef enum {
    RP_SEEN_AS_NAME,
    RP_SEEN_HINTED,
    RP_SEEN_OPEN,
    RP_SEEN_LOWER,       /* open, without a capital */
    RP_SEEN_PROPER,      /* open, with a name's capital */
    RP_SEEN_AGENT_LOWER, /* open, by an agent, without a capital or as an acronym */
    RP_SEEN_AGENT_AMID,  /* open, by an agent, where no name is addressed or repeated */
    RP_SEEN_AS_PERSON,   /* open, but as somebody who is spoken of */
    RP_SEEN_AS_PLACE,    /* open, capitalised, after "from" or the like */
    RP_SEEN_AGENT_FIRST,
    RP_SEEN_CUSTOMER_FIRST,
    RP_SEEN_ECHOED,
    RP_SIGHTING_KINDS
} rp_sighting;

typedef struct {
    uint32_t seen[RP_SIGHTING_KINDS];
    uint32_t uses, agent_uses, clause_ends;        /* occurrences */
    uint32_t customers[RP_MOST_CUSTOMERS_COUNTED]; /* the first few who vouch for it */
    uint32_t slot;  /* 1 + the number of the slot that an agent first echoed it in, or 0 */
    uint32_t leads; /* 1 + the number of a proper name that it opened a sentence with, or 0 */
    uint8_t customer_count, value;
    bool is_tag, is_code; /* a hashtag; a short code such as a model's */
    bool is_given_name;
    bool published;     /* in an answer that is meant for everybody */
    uint16_t sightings; /* in the conversation being read, a bit for each */
} rp_usage;

typedef struct {
    rp_lexicon keys;
    RP_ARRAY(rp_usage) usages; /* by the number of the key */
    /* A slot is a reply with one word left open. Many words in one slot show a canned reply. */
    rp_numbering slots;
    RP_ARRAY(uint32_t) slot_words;
    size_t openings, capital_openings; /* of agents' sentences */
    size_t replies, unstopped_replies;
} rp_evidence;

/* Adds to `book` the words that this team's greetings have before a name. */
riposte_status rp_learn_greetings(rp_pool *pool, rp_privacy *book, const riposte_dialog *dialogs,
                                  size_t count, riposte_error *error);

riposte_status rp_gather_evidence(rp_pool *pool, const rp_privacy *book,
                                  const riposte_dialog *dialogs, size_t count,
                                  rp_evidence *evidence, riposte_error *error);

/* In each file that is a sheet of general questions, marks what the answers hold as `published`. */
riposte_status rp_note_general_answers(const rp_privacy *book, const riposte_dialog *dialogs,
                                       size_t count, rp_evidence *evidence, riposte_error *error);

#endif
