/* A request in OpenAI's form, checked. */
#ifndef SERVER_CHAT_QUESTION_H
#define SERVER_CHAT_QUESTION_H

#include "server/chat/job.h"

typedef struct {
    job work;
    json_t *body; /* owns the JSON below */
    size_t count, most_tokens, prompt_tokens;
    bool stream, with_usage;
    json_t *stops;         /* an array, or NULL */
    const json_t *tools;   /* those on offer, or NULL */
    const char *only_tool; /* or NULL */
    bool call_required;
    riposte_setting *variables;
} question;

/* Steps of a protocol whose jobs are questions. */
bool question_start(job *work);
void question_fail(job *work, const riposte_error *error);
void question_end(job *work);
void question_tidy(job *work);

bool question_offers(const question *asked, const char *tool);

/* Adds a JSON object's variables to the options, in place of the server's own of the same name.
 * Gives the new list, for the caller to free; or NULL, where the object is not one of strings. */
riposte_setting *add_variables(riposte_reply_options *options, json_t *object);

#endif
