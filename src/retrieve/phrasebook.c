#include "retrieve/phrasebook.h"

#include "base/span.h"
#include "base/stored.h"
#include "retrieve/sentences.h"
#include "text/privacy.h"

enum { LEANS = 64, SEEN = 128 }; /* traits while building */

typedef struct {
    rp_pool *pool;
    const rp_style *style;
    rp_lexicon words, sentences;
    rp_numbering wordings; /* of the mended replies so far */
    RP_ARRAY(uint8_t) traits;
    rp_growing_lists tokens, logged, mended;
} builder;

/* "Please give them a call" makes sense only in the reply that said who they are. */
static bool points_back(rp_span word) {
    static const char *const pronouns[] = {"he",  "him", "his", "she",   "her", "they", "them",
                                           "ihm", "lui", "él",  "ellos", "他",  "她",   "他们"};
    for (size_t i = 0; i < RP_COUNT(pronouns); i++)
        if (rp_span_is(word, pronouns[i])) return true;
    return false;
}

static riposte_status number_sentence(builder *self, rp_pool *scratch, rp_span text,
                                      uint32_t *number, riposte_error *error) {
    RP_TRY(rp_lexicon_add(self->pool, &self->sentences, text.text, text.length, number, error));
    if (*number < self->traits.count) return RIPOSTE_OK;
    rp_spans words = {0};
    RP_PUSH(self->pool, self->traits, 0);
    RP_TRY(
        rp_style_split(self->style, scratch, self->sentences.texts.items[*number], &words, error));
    for (size_t i = 0; i < RP_MIN(words.count, (size_t)RP_MOST_REPLY_TOKENS); i++) {
        uint32_t word;
        RP_TRY(rp_lexicon_add(self->pool, &self->words, words.items[i].text, words.items[i].length,
                              &word, error));
        RP_PUSH(self->pool, self->tokens.items, word);
        if (points_back(words.items[i])) self->traits.items[*number] = LEANS;
    }
    return rp_lists_close(self->pool, &self->tokens, error);
}

static void note_use(uint8_t *traits, rp_sentence_text sentence, bool first, bool last) {
    *traits |= ((*traits & (SEEN | LEANS)) == SEEN ? RP_STOCK : SEEN) |
               (first ? RP_OPENS : RP_FOLLOWS) | (last ? RP_CLOSES : 0) |
               (sentence.stops ? RP_LEADS : 0);
}

static riposte_status add_reply(builder *self, const char *text, bool teaches,
                                rp_growing_lists *replies, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_sentence_texts sentences = {0};
    RP_TRY(rp_split_sentences(&scratch, text, &sentences, error));
    for (size_t i = 0; i < sentences.count; i++) {
        uint32_t number;
        RP_TRY(number_sentence(self, &scratch, sentences.items[i].text, &number, error));
        RP_PUSH(self->pool, replies->items, number);
        if (teaches)
            note_use(&self->traits.items[number], sentences.items[i], !i, i + 1 == sentences.count);
    }
    return rp_lists_close(self->pool, replies, error);
}

/* A reply teaches how its sentences are used only the first time, and only if it is one paragraph.
 */
static riposte_status add_example(builder *self, const char *text, bool teaches,
                                  riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    const char *mended;
    RP_TRY(rp_privacy_mend(&scratch, text, &mended, error));
    RP_TRY(add_reply(self, text, false, &self->logged, error));
    if (!mended) return add_reply(self, text, false, &self->mended, error);
    size_t known = self->wordings.keys.count;
    uint32_t number;
    RP_TRY(rp_numbering_add(self->pool, &self->wordings, rp_hash(mended, strlen(mended)), &number,
                            error));
    teaches = teaches && number == known && !strchr(mended, '\n');
    return add_reply(self, mended, teaches, &self->mended, error);
}

static riposte_status save_lists(const rp_growing_lists *growing, const rp_section *out,
                                 const char *name, riposte_error *error) {
    rp_lists lists = rp_lists_so_far(growing);
    return rp_lists_save(&lists, out, name, error);
}

riposte_status rp_phrasebook_build(const rp_archive *archive, size_t id_limit,
                                   const rp_style *style, const rp_section *out,
                                   riposte_error *error) {
    RP_SCOPED_POOL(pool);
    builder self = {&pool, style};
    for (size_t id = 0; id < archive->count; id++)
        RP_TRY(add_example(&self, archive->replies[id], id < id_limit, error));
    size_t count = self.traits.count;
    RP_TRY(rp_section_put_strings(out, "words", self.words.texts.items, self.words.texts.count,
                                  error));
    RP_TRY(rp_section_put_strings(out, "sentences", self.sentences.texts.items, count, error));
    RP_TRY(rp_put_vector(out, "traits", RP_U8, self.traits.items, count, error));
    RP_TRY(save_lists(&self.tokens, out, "tokens", error));
    RP_TRY(save_lists(&self.logged, out, "logged", error));
    return save_lists(&self.mended, out, "mended", error);
}

riposte_status rp_phrasebook_load(const rp_section *in, size_t example_count, rp_phrasebook *book,
                                  riposte_error *error) {
    size_t count;
    RP_TRY(rp_section_get_strings(in, "words", &book->words, &book->word_count, error));
    RP_TRY(rp_section_get_strings(in, "sentences", &book->texts, &count, error));
    RP_TRY(rp_get_vector(in, "traits", RP_U8, count, &book->traits, error));
    RP_TRY(rp_lists_load(in, "tokens", book->word_count, &book->tokens, error));
    RP_TRY(rp_lists_load(in, "logged", count, &book->logged, error));
    RP_TRY(rp_lists_load(in, "mended", count, &book->mended, error));
    if (book->tokens.count != count || book->logged.count != example_count ||
        book->mended.count != example_count)
        return RP_DAMAGED(in, "sentences");
    return RIPOSTE_OK;
}

rp_sentence rp_phrasebook_spell(const rp_phrasebook *book, rp_list sentences,
                                uint32_t room[RP_MOST_REPLY_TOKENS]) {
    size_t length = 0;
    for (size_t i = 0; i < sentences.count && length < RP_MOST_REPLY_TOKENS; i++) {
        rp_list words = rp_list_at(&book->tokens, sentences.items[i]);
        size_t count = RP_MIN(words.count, RP_MOST_REPLY_TOKENS - length);
        memcpy(room + length, words.items, count * sizeof *room);
        length += count;
    }
    return (rp_sentence){room, length};
}

void rp_phrasebook_fetch(const rp_phrasebook *book, rp_list sentences) {
    for (size_t i = 0; i < sentences.count; i++)
        __builtin_prefetch(rp_list_at(&book->tokens, sentences.items[i]).items);
}
