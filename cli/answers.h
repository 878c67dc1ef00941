/* Writing answers out. Whatever a reply holds, it stays one record. */
#ifndef CLI_ANSWERS_H
#define CLI_ANSWERS_H

#include "cli.h"

/* On one line with no line end: the text, then any call that the text does not already spell. */
void cli_put_turn(FILE *stream, const char *text, const riposte_call *calls, size_t call_count);
void cli_put_reply(FILE *stream, const riposte_reply *reply);

/* The object that `reply --json` prints. */
json_t *cli_answer_json(const char *id, const riposte_answer *answer);

/* Prints a JSON value for people: a line for each field or item, indented by depth. */
void cli_put_outline(FILE *stream, const json_t *value, int indent);

/* The same for an answer's explanation, if it has one. */
void cli_put_explanation(FILE *stream, const riposte_answer *answer);

#endif
