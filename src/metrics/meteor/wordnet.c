#include "metrics/meteor/relations.h"

#include "base/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PARTS = 4, MOST_FILE_BYTES = 256 << 20, LONGEST_LEMMA = 100 };

static const char *const parts_of_speech[PARTS] = {"noun", "verb", "adj", "adv"};

const char *rp_wordnet_folder(void) {
    const char *folders[] = {getenv("WNSEARCHDIR"), "/usr/share/wordnet",
                             "/usr/local/WordNet-3.0/dict"};
    for (size_t i = 0; i < RP_COUNT(folders); i++) {
        char path[4096];
        if (!folders[i]) continue;
        snprintf(path, sizeof path, "%s/index.noun", folders[i]);
        if (access(path, R_OK) == 0) return folders[i];
    }
    return NULL;
}

/* The files are sorted by their lines' first words, so they need no parsing but of lines found. */
typedef struct {
    rp_pool *pool;
    rp_buffer indexes[PARTS], exceptions[PARTS];
    rp_memberships *synsets;
} dictionary;

static size_t line_start(const rp_buffer *file, size_t at) {
    const char *before = memrchr(file->items, '\n', at);
    return before ? (size_t)(before + 1 - file->items) : 0;
}

static int compare_head(const char *line, rp_span word) {
    int order = strncmp(line, word.text, word.length);
    return order ? order : line[word.length] != ' ';
}

/* The first line that begins with the word, or NULL. */
static const char *find_line(const rp_buffer *file, rp_span word) {
    size_t low = 0, high = file->count;
    while (low < high) {
        size_t start = line_start(file, (low + high) / 2);
        if (compare_head(file->items + start, word) >= 0) high = start;
        else low = (size_t)(strchrnul(file->items + start, '\n') + 1 - file->items);
    }
    return low < file->count && !compare_head(file->items + low, word) ? file->items + low : NULL;
}

/* Steps to the next field of the line. At the line's end its length is 0. */
static rp_span next_field(rp_span field) {
    const char *start = field.text + field.length;
    start += strspn(start, " ");
    return (rp_span){start, strcspn(start, " \r\n")};
}

static riposte_status add_synsets(dictionary *book, rp_span lemma, uint32_t word,
                                  riposte_error *error) {
    for (uint32_t part = 0; part < PARTS; part++) {
        rp_span field = {find_line(&book->indexes[part], lemma), lemma.length};
        while (field.text && (field = next_field(field)).length) {
            if (field.length != 8) continue; /* only a synset's offset has eight digits */
            uint32_t synset = (uint32_t)strtoul(field.text, NULL, 10) * PARTS + part;
            RP_PUSH(book->pool, *book->synsets, rp_gram_key(synset, word));
        }
    }
    return RIPOSTE_OK;
}

static riposte_status add_irregular_bases(dictionary *book, rp_span form, uint32_t word,
                                          bool *irregular, riposte_error *error) {
    for (int part = 0; part < PARTS; part++)
        for (const char *line = find_line(&book->exceptions[part], form);
             line && !compare_head(line, form);) {
            rp_span field = {line, form.length};
            while ((field = next_field(field)).length)
                RP_TRY(add_synsets(book, field, word, error));
            line = strchr(field.text, '\n');
            if (line) line++;
            *irregular = true;
        }
    return RIPOSTE_OK;
}

/* The first of WordNet's rules of detachment that gives a lemma of any part of speech. */
static riposte_status add_regular_base(dictionary *book, rp_span form, uint32_t word,
                                       riposte_error *error) {
    static const char *const rules[][2] = {
        {"s", ""},      {"ses", "s"}, {"xes", "x"}, {"zes", "z"}, {"ches", "ch"}, {"shes", "sh"},
        {"men", "man"}, {"ies", "y"}, {"es", ""},   {"ed", "e"},  {"ed", ""},     {"ing", "e"},
        {"ing", ""},    {"er", ""},   {"est", ""},  {"er", "e"},  {"est", "e"}};
    const char *end = form.text + form.length;
    if (form.length <= 2 || strcmp(end - 2, "ss") == 0) return RIPOSTE_OK;
    size_t before = book->synsets->count;
    for (size_t r = 0; r < RP_COUNT(rules) && book->synsets->count == before; r++) {
        size_t cut = strlen(rules[r][0]);
        if (cut > form.length || strcmp(end - cut, rules[r][0]) != 0) continue;
        char base[LONGEST_LEMMA + 1];
        int length =
            snprintf(base, sizeof base, "%.*s%s", (int)(form.length - cut), form.text, rules[r][1]);
        if (length) RP_TRY(add_synsets(book, (rp_span){base, (size_t)length}, word, error));
    }
    return RIPOSTE_OK;
}

riposte_status rp_wordnet_synsets(rp_pool *pool, const char *folder, const rp_lexicon *words,
                                  rp_memberships *synsets, riposte_error *error) {
    RP_SCOPED_POOL(files);
    dictionary book = {.pool = pool, .synsets = synsets};
    for (int part = 0; part < PARTS; part++) {
        const char *index = rp_pool_format(&files, "%s/index.%s", folder, parts_of_speech[part]);
        const char *exceptions = rp_pool_format(&files, "%s/%s.exc", folder, parts_of_speech[part]);
        RP_NEED(index && exceptions);
        RP_TRY(rp_file_read(&files, index, MOST_FILE_BYTES, &book.indexes[part], error));
        RP_TRY(rp_file_read(&files, exceptions, MOST_FILE_BYTES, &book.exceptions[part], error));
    }
    for (uint32_t w = 0; w < words->texts.count; w++) {
        rp_span form = {words->texts.items[w], strlen(words->texts.items[w])};
        bool irregular = false;
        if (form.length > LONGEST_LEMMA) continue;
        RP_TRY(add_synsets(&book, form, w, error));
        RP_TRY(add_irregular_bases(&book, form, w, &irregular, error));
        if (!irregular) RP_TRY(add_regular_base(&book, form, w, error));
    }
    return RIPOSTE_OK;
}
