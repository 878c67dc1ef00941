#include "server/rating/booth.h"

#include "server/http/pages.h"
#include "server/rating/summary.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum { NAME_SIZE = 101 };

/* "Ann" and "ann " are one rater. Responds if there is no usable name. */
static bool read_rater(http_request *request, const char *given, char name[NAME_SIZE]) {
    if (given && strlen(given) < NAME_SIZE && cli_is_utf8(given)) {
        size_t length = 0;
        for (given += strspn(given, " "); *given; given++)
            name[length++] = (char)tolower((unsigned char)*given);
        while (length && name[length - 1] == ' ') length--;
        name[length] = '\0';
        if (length) return true;
    }
    http_refuse(request, HTTP_BAD_REQUEST, "rater", "'rater' must be a name of 1 to 100 bytes");
    return false;
}

static bool is_rated(const ledger *book, const char *name, size_t item) {
    const unsigned char *ratings = ledger_ratings(book, name, item);
    return ratings && !memchr(ratings, 0, book->system_count);
}

static size_t count_rated(const ledger *book, const char *name) {
    size_t count = 0;
    for (size_t item = 0; item < book->item_count; item++) count += is_rated(book, name, item);
    return count;
}

typedef struct {
    uint64_t place;
    const char *text;
    int rating;
} shown_reply;

static int by_place(const void *first, const void *second) {
    const shown_reply *a = first, *b = second;
    return a->place != b->place ? (a->place < b->place ? -1 : 1) : strcmp(a->text, b->text);
}

/* Each distinct reply once. The order depends on the text, the rater and the item, so it tells
 * nothing of the systems and is the same when the page is loaded again. */
static json_t *shuffled_replies(const ledger *book, const char *name, size_t item) {
    uint64_t seed = (uint64_t)json_integer_value(json_object_get(book->study, "seed"));
    seed = XXH3_64bits_withSeed(name, strlen(name), seed) + item;
    const unsigned char *ratings = ledger_ratings(book, name, item);
    shown_reply *shown = cli_need(calloc(book->system_count, sizeof *shown));
    for (size_t system = 0; system < book->system_count; system++) {
        const char *text = ledger_reply(book, item, system);
        shown[system] = (shown_reply){XXH3_64bits_withSeed(text, strlen(text), seed), text,
                                      ratings ? ratings[system] : 0};
    }
    qsort(shown, book->system_count, sizeof *shown, by_place);
    json_t *replies = json_array();
    for (size_t i = 0; i < book->system_count; i++)
        if (!i || by_place(&shown[i - 1], &shown[i]))
            json_array_append_new(
                replies, json_pack("{s:s, s:o?}", "text", shown[i].text, "rating",
                                   shown[i].rating ? json_integer(shown[i].rating) : NULL));
    free(shown);
    return replies;
}

static http_outcome refuse_item(const ledger *book, http_request *request) {
    return http_refuse(request, HTTP_BAD_REQUEST, "item", "'item' must be from 1 to %zu",
                       book->item_count);
}

/* With no item named, the first that the rater has not finished, or else the last. */
static http_outcome show_item(void *state, http_request *request) {
    const ledger *book = state;
    char name[NAME_SIZE];
    if (!read_rater(request, http_parameter(request, "rater"), name)) return HTTP_ANSWERED;
    const char *asked = http_parameter(request, "item");
    size_t item = asked ? strtoull(asked, NULL, 10) - 1 : 0;
    if (item >= book->item_count) return refuse_item(book, request);
    while (!asked && item + 1 < book->item_count && is_rated(book, name, item)) item++;
    return http_respond(request,
                        json_pack("{s:I, s:I, s:I, s:O, s:o}", "item", (json_int_t)item + 1,
                                  "items", (json_int_t)book->item_count, "rated",
                                  (json_int_t)count_rated(book, name), "context",
                                  json_object_get(ledger_item(book, item), "context"), "replies",
                                  shuffled_replies(book, name, item)));
}

static bool has_reply(const ledger *book, size_t item, const char *text) {
    for (size_t system = 0; text && system < book->system_count; system++)
        if (strcmp(ledger_reply(book, item, system), text) == 0) return true;
    return false;
}

/* A rating names its reply by the text, so a page left open from another study cannot misfile it.
 */
static http_outcome save(ledger *book, http_request *request, const json_t *body) {
    char name[NAME_SIZE];
    if (!read_rater(request, json_string_value(json_object_get(body, "rater")), name))
        return HTTP_ANSWERED;
    size_t item = (size_t)json_integer_value(json_object_get(body, "item")) - 1;
    const char *reply = json_string_value(json_object_get(body, "reply"));
    json_int_t rating = json_integer_value(json_object_get(body, "rating"));
    if (item >= book->item_count) return refuse_item(book, request);
    if (!has_reply(book, item, reply))
        return http_refuse(request, HTTP_BAD_REQUEST, "reply",
                           "this item has no such reply; load the page again");
    if (rating < LOWEST_RATING || rating > HIGHEST_RATING)
        return http_refuse(request, HTTP_BAD_REQUEST, "rating", "'rating' must be from %d to %d",
                           LOWEST_RATING, HIGHEST_RATING);
    if (ledger_add(book, name, item, reply, (int)rating))
        return http_respond(request,
                            json_pack("{s:I}", "rated", (json_int_t)count_rated(book, name)));
    const char *cause = strerror(errno);
    cli_note("%s: cannot save a rating: %s", book->path, cause);
    return http_refuse(request, HTTP_FAILED, NULL, "the ratings file cannot be written: %s", cause);
}

static http_outcome take_rating(void *state, http_request *request) {
    json_t *body = http_read_object(request);
    if (body) save(state, request, body);
    json_decref(body);
    return HTTP_ANSWERED;
}

/* Watching the means move after each rating would show whose reply it was. */
static http_outcome show_results(void *state, http_request *request) {
    const ledger *book = state;
    char name[NAME_SIZE];
    if (!read_rater(request, http_parameter(request, "rater"), name)) return HTTP_ANSWERED;
    if (count_rated(book, name) == book->item_count)
        return http_respond(request, summarise_ratings(book));
    return http_refuse(request, HTTP_FORBIDDEN, NULL, "the results show once you have rated all");
}

const http_route booth_routes[] = {{"GET", "/api/item", show_item},
                                   {"POST", "/api/rating", take_rating},
                                   {"GET", "/api/results", show_results},
                                   {"GET", "/", http_rating_page, .open = true},
                                   {"GET", HTTP_ASSETS, http_asset, .open = true},
                                   {0}};
