#include "generate/vocabulary.h"

#include "base/parcel.h"
#include "base/span.h"
#include "base/team.h"

#include <stdlib.h>
#include <string.h>

enum { ALWAYS_REPLY_WORDS = 3000, USES_FOR_ONE_DROPPED = 150 };

static const char *const symbols[RP_FIRST_WORD] = {"<unk>", "<eos>", "<U>", "<S>"};

typedef struct {
    const char *text;
    size_t uses, reply_uses;
    bool inherited, inherited_for_replies;
} entry;

typedef struct {
    rp_pool *pool;
    rp_lexicon words;
    RP_ARRAY(entry) entries;
} tally;

static riposte_status count_word(tally *counts, rp_span word, entry more, riposte_error *error) {
    uint32_t number;
    RP_TRY(rp_lexicon_add(counts->pool, &counts->words, word.text, word.length, &number, error));
    if (number >= counts->entries.count)
        RP_PUSH(counts->pool, counts->entries, (entry){counts->words.texts.items[number]});
    entry *word_entry = &counts->entries.items[number];
    word_entry->uses += more.uses;
    word_entry->reply_uses += more.reply_uses;
    word_entry->inherited |= more.inherited;
    word_entry->inherited_for_replies |= more.inherited_for_replies;
    return RIPOSTE_OK;
}

static riposte_status count_dialog(tally *counts, const riposte_dialog *dialog,
                                   const rp_style *style, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_spans tokens = {0};
    for (size_t t = 0; t < dialog->turn_count; t++) {
        tokens.count = 0;
        RP_TRY(rp_style_split(style, &scratch, dialog->turns[t].text, &tokens, error));
        for (size_t i = 0; i < tokens.count; i++)
            RP_TRY(count_word(counts, tokens.items[i],
                              (entry){.uses = 1, .reply_uses = rp_is_example(&dialog->turns[t])},
                              error));
    }
    return RIPOSTE_OK;
}

static int by_uses(const void *left, const void *right) {
    const entry *a = left, *b = right;
    if (a->uses != b->uses) return a->uses > b->uses ? -1 : 1;
    return strcmp(a->text, b->text);
}

static int by_reply_uses(const void *left, const void *right) {
    const entry *a = left, *b = right;
    if (a->inherited_for_replies != b->inherited_for_replies)
        return a->inherited_for_replies ? -1 : 1;
    if (a->reply_uses != b->reply_uses) return a->reply_uses > b->reply_uses ? -1 : 1;
    return by_uses(left, right);
}

/* A search never picks the rarest words of a large vocabulary, yet they would take half its time.
 */
static int count_reply_words(const entry *entries, size_t count) {
    size_t uses = 0, uses_dropped = 0;
    for (size_t i = 0; i < count; i++) uses += entries[i].reply_uses;
    for (; !entries[count - 1].inherited_for_replies; count--) {
        uses_dropped += entries[count - 1].reply_uses;
        if (uses_dropped &&
            (count <= ALWAYS_REPLY_WORDS || uses_dropped > uses / USES_FOR_ONE_DROPPED))
            break;
    }
    return (int)count;
}

static riposte_status add_other_ranks(tally *counts, const riposte_team *team,
                                      riposte_error *error) {
    if (rp_ranks(team) == 1) return RIPOSTE_OK;
    rp_parcel own = {counts->pool};
    for (size_t i = 0; i < counts->entries.count; i++) {
        rp_span word = rp_span_of(counts->entries.items[i].text);
        RP_PARCEL_PUT(&own, word.length);
        rp_parcel_put(&own, word.text, word.length);
        RP_PARCEL_PUT(&own, counts->entries.items[i].uses);
        RP_PARCEL_PUT(&own, counts->entries.items[i].reply_uses);
    }
    RP_NEED(!own.failed);
    for (int rank = 0; rank < rp_ranks(team); rank++) {
        RP_SCOPED_POOL(scratch);
        rp_parcel heard = {0};
        RP_TRY(rp_team_hear(team, &scratch, rank, own.bytes, &heard.bytes, error));
        while (rank != rp_rank(team) && rp_parcel_has_more(&heard)) {
            entry more = {0};
            rp_span word;
            RP_PARCEL_TAKE(&heard, word.length);
            word.text = rp_parcel_take(&heard, word.length);
            RP_PARCEL_TAKE(&heard, more.uses);
            RP_PARCEL_TAKE(&heard, more.reply_uses);
            RP_TRY(count_word(counts, word, more, error));
        }
    }
    return RIPOSTE_OK;
}

riposte_status rp_vocabulary_learn(rp_pool *pool, rp_dialogs dialogs, const rp_style *style,
                                   int size, const rp_vocabulary *earlier, const riposte_team *team,
                                   rp_vocabulary *vocabulary, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    tally counts = {&scratch};
    for (int i = 0; i < RP_FIRST_WORD; i++)
        RP_TRY(count_word(&counts, rp_span_of(symbols[i]),
                          (entry){.inherited = true, .inherited_for_replies = true}, error));
    for (int i = RP_FIRST_WORD; earlier && i < rp_vocabulary_size(earlier); i++)
        RP_TRY(count_word(
            &counts, rp_span_of(earlier->words.texts.items[i]),
            (entry){.inherited = true, .inherited_for_replies = i < earlier->reply_words}, error));
    for (size_t d = 0; d < dialogs.count; d++)
        RP_TRY(count_dialog(&counts, &dialogs.items[d], style, error));
    RP_TRY(add_other_ranks(&counts, team, error));

    entry *entries = counts.entries.items;
    size_t kept = RP_FIRST_WORD;
    qsort(entries + RP_FIRST_WORD, counts.entries.count - RP_FIRST_WORD, sizeof *entries, by_uses);
    for (size_t i = RP_FIRST_WORD; i < counts.entries.count; i++)
        if (i < (size_t)size || entries[i].inherited) entries[kept++] = entries[i];
    qsort(entries + RP_FIRST_WORD, kept - RP_FIRST_WORD, sizeof *entries, by_reply_uses);

    *vocabulary = (rp_vocabulary){.reply_words = count_reply_words(entries, kept)};
    for (size_t i = 0; i < kept; i++) {
        uint32_t number;
        RP_TRY(rp_lexicon_add(pool, &vocabulary->words, entries[i].text, strlen(entries[i].text),
                              &number, error));
    }
    return RIPOSTE_OK;
}

int rp_vocabulary_find(const rp_vocabulary *vocabulary, rp_span word) {
    uint32_t number = rp_lexicon_find(&vocabulary->words, word.text, word.length);
    return number == RP_ABSENT || number < RP_FIRST_WORD ? RP_UNKNOWN : (int)number;
}

riposte_status rp_vocabulary_save(const rp_vocabulary *vocabulary, const rp_section *out,
                                  riposte_error *error) {
    RP_TRY(rp_section_put_strings(out, "words", vocabulary->words.texts.items,
                                  vocabulary->words.texts.count, error));
    return rp_section_put(out, "reply_words", (rp_stored){RP_I32, 1, 0, &vocabulary->reply_words},
                          error);
}

riposte_status rp_vocabulary_load(const rp_section *in, rp_vocabulary *vocabulary,
                                  riposte_error *error) {
    *vocabulary = (rp_vocabulary){0};
    rp_stored count = {RP_I32, 1};
    RP_TRY(rp_section_get_lexicon(in, "words", &vocabulary->words, error));
    RP_TRY(rp_section_get(in, "reply_words", &count, error));
    vocabulary->reply_words = *(const int *)count.data;
    if (vocabulary->reply_words < RP_FIRST_WORD ||
        vocabulary->reply_words > rp_vocabulary_size(vocabulary))
        return RP_DAMAGED(in, "reply_words");
    return RIPOSTE_OK;
}
