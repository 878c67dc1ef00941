/* The usual names of speakers and of yes and no, however they are spelled. */
#ifndef RP_LOGS_NAMES_H
#define RP_LOGS_NAMES_H

#include "logs/source.h"

/* A name in lower case, with only its letters and digits: "Author Type" is "authortype". */
typedef struct {
    char text[96];
} rp_name;

rp_name rp_name_of(rp_span text);

/* The place of `name` in a list of words between single spaces, from 1; 0 if it is not there. */
size_t rp_name_rank(const rp_name *name, const char *words);

typedef enum {
    RP_UNKNOWN_SPEAKER,
    RP_CUSTOMER,
    RP_STAFF,
    RP_BOT,   /* the agent, in a file with no other */
    RP_EVENT, /* instructions and status lines */
    RP_NOTE,
    RP_TOOL_RESULT,
    RP_SPEAKER_KINDS
} rp_speaker;

/* By the usual names alone. */
rp_speaker rp_usual_speaker(rp_span role);

/* By the options first, which may list the role or the author. Either may be empty. */
rp_speaker rp_speaker_of(const riposte_read_options *options, rp_span role, rp_span author);

riposte_status rp_refuse_speaker(rp_span role, riposte_error *error);

/* Whether a comma-separated list, which may be NULL, has the name or its e-mail domain. */
bool rp_is_listed(const char *list, rp_span name);

typedef enum { RP_NEITHER, RP_NO, RP_YES } rp_truth;

rp_truth rp_truth_of(rp_span text);

/* Fields that are true of one side's messages. */
#define RP_CUSTOMER_FLAGS                                                                          \
    "inbound incoming isinbound isincoming iscustomer fromcustomer isfromcustomer "                \
    "isuser fromuser isenduser isclient"
#define RP_AGENT_FLAGS                                                                             \
    "outbound outgoing isoutbound isoutgoing isagent fromagent isfromagent isstaff "               \
    "isadmin issupport fromme isfromme"

/* The role that such a flag or a `message_type` code stands for; empty for any other field. */
rp_span rp_direction_in(const rp_name *field, rp_span value);

/* Whether a field such as "private", "public" or "type" makes its message a private note.
 * RP_NEITHER is for a flag whose value cannot be read. */
rp_truth rp_field_hides(const rp_name *field, rp_span value);

/* Whether a message opens by calling itself a private note. */
bool rp_is_marked_as_note(rp_span text);

#endif
