/*
 * The pieces in which replies are streamed, counted and cut by `max_tokens`: words with the spaces
 * before them, and single characters in scripts that have no spaces. They are the same for every
 * system, and never split a character.
 */
#ifndef SERVER_CHAT_TOKENS_H
#define SERVER_CHAT_TOKENS_H

#include <stddef.h>

/* Where the token that starts at byte `at` ends. */
size_t token_end(const char *text, size_t length, size_t at);

size_t token_count(const char *text, size_t length);

#endif
