/* METEOR's table has three lines for each entry: a probability, a phrase and its paraphrase. Of its
 * five million entries a corpus needs a few, so it is filtered as it is unpacked. */
#include "metrics/meteor/relations.h"

#include "base/stream.h"

#include <string.h>

enum { FILTERED_WORDS = 4, FILTER_BITS_FOR_EACH_GRAM = 8, LONGEST_PHRASE = 16 };

typedef struct {
    uint32_t words[LONGEST_PHRASE];
    size_t count; /* 0 if the corpus cannot hold it */
} phrase;

typedef struct {
    rp_relations *relations;
    rp_stream stream;
    uint64_t *filter, mask; /* a bit for the hash of each short n-gram of the corpus */
    rp_buffer first_text;   /* entries come in runs with the same first phrase */
    phrase first;
} reader;

static riposte_status make_filter(rp_pool *pool, reader *in, riposte_error *error) {
    rp_sentences all = in->relations->corpus->all;
    size_t tokens = 0, bits = 64;
    for (size_t s = 0; s < all.count; s++) tokens += all.items[s].count;
    while (bits < tokens * FILTERED_WORDS * FILTER_BITS_FOR_EACH_GRAM) bits *= 2;
    RP_NEW(pool, in->filter, bits / 64);
    in->mask = bits - 1;
    for (const rp_sentence *sentence = all.items; sentence < all.items + all.count; sentence++)
        for (size_t start = 0; start < sentence->count; start++) {
            uint64_t hash = 0;
            for (size_t i = start; i < RP_MIN(start + FILTERED_WORDS, sentence->count); i++) {
                hash = rp_hash_pair(hash, sentence->ids[i]);
                in->filter[(hash & in->mask) / 64] |= (uint64_t)1 << hash % 64;
            }
        }
    return RIPOSTE_OK;
}

static void parse_phrase(const reader *in, rp_span line, phrase *parsed) {
    const char *end = line.text + line.length - (line.length && line.text[line.length - 1] == '\r');
    uint64_t hash = 0;
    size_t count = 0;
    parsed->count = 0;
    for (const char *start = line.text, *stop; start < end; start = stop + 1) {
        for (stop = start; stop < end && *stop != ' ';) stop++;
        if (stop == start) continue;
        uint32_t word =
            rp_lexicon_find(&in->relations->corpus->words, start, (size_t)(stop - start));
        if (word == RP_ABSENT || count == LONGEST_PHRASE) return;
        parsed->words[count++] = word;
        hash = rp_hash_pair(hash, word);
        if (count > 1 && count <= FILTERED_WORDS &&
            !(in->filter[(hash & in->mask) / 64] >> hash % 64 & 1))
            return;
    }
    parsed->count = count;
}

static riposte_status number_phrase(rp_relations *relations, const phrase *words, uint32_t *number,
                                    riposte_error *error) {
    *number = RP_ABSENT;
    for (size_t i = 0; i < words->count; i++)
        RP_TRY(rp_numbering_add(relations->pool, &relations->phrases,
                                rp_gram_key(*number, words->words[i]), number, error));
    return RIPOSTE_OK;
}

static riposte_status malformed(const reader *in, riposte_error *error) {
    return RP_FAIL(RIPOSTE_BAD_INPUT,
                   "%s:%zu: expected a probability, a phrase and its paraphrase on three lines; "
                   "give METEOR 1.5's paraphrase-en.gz",
                   in->stream.path, in->stream.line);
}

static riposte_status read_pair(reader *in, uint32_t entry, riposte_error *error) {
    rp_span line;
    RP_TRY(rp_stream_until(&in->stream, '\n', &line, error));
    if (!line.text) return malformed(in, error);
    if (!entry || line.length != in->first_text.count ||
        memcmp(line.text, in->first_text.items, line.length) != 0) {
        in->first_text.count = 0;
        RP_TRY(rp_buffer_append(in->stream.pool, &in->first_text, line.text, line.length, error));
        parse_phrase(in, line, &in->first);
    }
    RP_TRY(rp_stream_until(&in->stream, '\n', &line, error));
    if (!line.text) return malformed(in, error);
    if (!in->first.count) return RIPOSTE_OK;
    phrase second;
    parse_phrase(in, line, &second);
    if (!second.count) return RIPOSTE_OK;
    rp_relations *relations = in->relations;
    uint32_t a, b;
    RP_TRY(number_phrase(relations, &in->first, &a, error));
    RP_TRY(number_phrase(relations, &second, &b, error));
    RP_PUSH(relations->pool, relations->items, (rp_relation){a, b, entry, RP_PARAPHRASE, true});
    RP_PUSH(relations->pool, relations->items, (rp_relation){b, a, entry, RP_PARAPHRASE, false});
    return RIPOSTE_OK;
}

riposte_status rp_relate_paraphrases(rp_relations *relations, const char *path,
                                     riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    reader in = {relations};
    RP_TRY(rp_stream_open(&scratch, path, &in.stream, error));
    RP_TRY(make_filter(&scratch, &in, error));
    for (uint32_t entry = 0;;) {
        rp_span line;
        RP_TRY(rp_stream_until(&in.stream, '\n', &line, error));
        if (!line.text) return entry ? RIPOSTE_OK : malformed(&in, error);
        if (*line.text == '\n' || *line.text == '\r') continue;
        if (*line.text < '0' || *line.text > '9') return malformed(&in, error);
        RP_TRY(read_pair(&in, entry++, error));
    }
}
