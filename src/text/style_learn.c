/* Learning how a team writes: each word's usual spelling, then the rules for spaces and capitals.
 */
#include "base/span.h"
#include "text/layout.h"
#include "text/letters.h"
#include "text/style.h"

/* One way of writing a word. */
typedef struct {
    uint32_t word;
    uint32_t uses, uses_in_sentence;
    bool fixed;       /* rules cannot change it */
    uint8_t writings; /* a bit for each rp_writing that gives it */
} spelling;

typedef struct {
    rp_pool *pool;
    rp_lexicon words, written;
    RP_ARRAY(spelling) spellings; /* by the number in `written` */
    const char **usual;           /* by word */
    /* All the rows, end to end with their margins. */
    RP_ARRAY(rp_glyph) glyphs;
    RP_ARRAY(uint32_t) spelled; /* RP_ABSENT in margins */
    RP_ARRAY(uint8_t) spacing;  /* a bit for the right answer; none where there is no question */
} writing_sample;

static riposte_status add_margin(writing_sample *sample, riposte_error *error) {
    for (int i = 0; i < RP_GLYPHS_BEFORE; i++) {
        RP_PUSH(sample->pool, sample->glyphs, (rp_glyph){0});
        RP_PUSH(sample->pool, sample->spelled, RP_ABSENT);
        RP_PUSH(sample->pool, sample->spacing, 0);
    }
    return RIPOSTE_OK;
}

static riposte_status number_spelling(writing_sample *sample, const rp_token *token,
                                      uint32_t *number, riposte_error *error) {
    rp_pool *pool = sample->pool;
    RP_TRY(rp_lexicon_add(pool, &sample->written, token->text, token->length, number, error));
    if (*number < sample->spellings.count) return RIPOSTE_OK;
    rp_span lower;
    spelling found = {.fixed = rp_has_one_spelling(token)};
    RP_TRY(rp_layout_word(pool, token, &lower, error));
    RP_TRY(rp_lexicon_add(pool, &sample->words, lower.text, lower.length, &found.word, error));
    RP_PUSH(pool, sample->spellings, found);
    return RIPOSTE_OK;
}

static rp_span text_of(const rp_lexicon *lexicon, uint32_t number) {
    return rp_span_of(lexicon->texts.items[number]);
}

static riposte_status add_row(writing_sample *sample, const rp_tokens *tokens,
                              riposte_error *error) {
    rp_layout layout = {0};
    for (size_t i = 0; i < tokens->count; i++) {
        const rp_token *token = &tokens->items[i];
        uint32_t number;
        RP_TRY(number_spelling(sample, token, &number, error));
        spelling *used = &sample->spellings.items[number];
        rp_glyph glyph = rp_next_glyph(&layout, token, text_of(&sample->words, used->word));
        used->uses++;
        used->uses_in_sentence += !glyph.opens || used->fixed;
        RP_PUSH(sample->pool, sample->glyphs, glyph);
        RP_PUSH(sample->pool, sample->spelled, number);
        RP_PUSH(sample->pool, sample->spacing, i ? 1U << token->spaced : 0);
    }
    rp_close_glyphs(sample->glyphs.items + sample->glyphs.count - tokens->count, tokens->count);
    return add_margin(sample, error);
}

static riposte_status read_sample(writing_sample *sample, const riposte_dialog *dialogs,
                                  size_t count, riposte_error *error) {
    rp_tokens tokens = {0};
    RP_TRY(add_margin(sample, error));
    for (size_t d = 0; d < count; d++)
        for (size_t t = 0; t < dialogs[d].turn_count; t++) {
            if (dialogs[d].turns[t].role != RIPOSTE_AGENT) continue;
            tokens.count = 0;
            RP_TRY(rp_tokenize(sample->pool, dialogs[d].turns[t].text, &tokens, error));
            RP_TRY(add_row(sample, &tokens, error));
        }
    return RIPOSTE_OK;
}

static riposte_status writes_as(rp_pool *pool, rp_span lower, const char *usual, rp_writing writing,
                                const char *wanted, bool *same, riposte_error *error) {
    rp_buffer text = {0};
    RP_TRY(rp_append_written(pool, &text, lower, rp_span_of(usual), writing, error));
    *same = text.items && strcmp(text.items, wanted) == 0;
    return RIPOSTE_OK;
}

/* The commonest spelling inside sentences; a capital that only opens them says nothing. */
static riposte_status choose_usual_spellings(writing_sample *sample, riposte_error *error) {
    uint64_t *best;
    RP_NEW(sample->pool, best, sample->words.texts.count);
    RP_NEW(sample->pool, sample->usual, sample->words.texts.count);
    for (uint32_t i = 0; i < sample->spellings.count; i++) {
        RP_SCOPED_POOL(scratch);
        const spelling *way = &sample->spellings.items[i];
        uint64_t weight = (uint64_t)way->uses_in_sentence << 32 | way->uses;
        if (weight <= best[way->word]) continue;
        best[way->word] = weight;
        rp_span lower = text_of(&sample->words, way->word);
        const char *text = sample->written.texts.items[i];
        bool only_opens = false;
        if (!way->uses_in_sentence)
            RP_TRY(writes_as(&scratch, lower, "", RP_WRITE_TITLE, text, &only_opens, error));
        sample->usual[way->word] = only_opens ? lower.text : text;
    }
    return RIPOSTE_OK;
}

static riposte_status find_writings(writing_sample *sample, riposte_error *error) {
    for (uint32_t i = 0; i < sample->spellings.count; i++) {
        RP_SCOPED_POOL(scratch);
        spelling *way = &sample->spellings.items[i];
        for (int writing = 0; writing < RP_WRITING_COUNT && !way->fixed; writing++) {
            bool same;
            RP_TRY(writes_as(&scratch, text_of(&sample->words, way->word), sample->usual[way->word],
                             writing, sample->written.texts.items[i], &same, error));
            way->writings |= same << writing;
        }
    }
    return RIPOSTE_OK;
}

typedef struct {
    const rp_glyph *glyphs;
    rp_layout_question question;
    int level;
} asking;

static uint64_t context_of(const void *user, size_t example) {
    const asking *ask = user;
    return rp_layout_context(ask->question, ask->level, ask->glyphs + example);
}

static riposte_status learn_answers(const writing_sample *sample, rp_layout_question question,
                                    rp_rules *rules, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    size_t count = sample->glyphs.count - RP_GLYPHS_BEFORE - RP_GLYPHS_AFTER;
    asking ask = {sample->glyphs.items + RP_GLYPHS_BEFORE, question};
    uint8_t *right, *chosen;
    RP_NEW(&scratch, right, count);
    RP_NEW(&scratch, chosen, count);
    for (size_t i = 0; i < count; i++) {
        uint32_t spelled = sample->spelled.items[RP_GLYPHS_BEFORE + i];
        if (spelled == RP_ABSENT) continue;
        right[i] = question == RP_ASK_SPACE ? sample->spacing.items[RP_GLYPHS_BEFORE + i]
                                            : sample->spellings.items[spelled].writings;
        chosen[i] = rp_layout_default(question, ask.glyphs + i);
    }
    for (; ask.level < RP_LAYOUT_LEVELS; ask.level++) {
        /* One slip of the keys makes a rule only for that very reply. */
        uint32_t least_gain = ask.level == RP_LAYOUT_WHOLE_ROW ? 1 : 2;
        rp_rule_level level = {context_of, &ask, count, right, chosen, least_gain};
        RP_TRY(rp_rules_learn_level(sample->pool, rules, &level, error));
    }
    return RIPOSTE_OK;
}

static riposte_status save_spellings(const writing_sample *sample, const rp_style *earlier,
                                     const rp_section *out, riposte_error *error) {
    RP_ARRAY(const char *) words = {0}, spellings = {0};
    for (size_t i = 0; earlier && i < earlier->words.texts.count; i++) {
        RP_PUSH(sample->pool, words, earlier->words.texts.items[i]);
        RP_PUSH(sample->pool, spellings, earlier->spellings[i]);
    }
    for (uint32_t i = 0; i < sample->words.texts.count; i++) {
        rp_span word = text_of(&sample->words, i);
        if (earlier && rp_lexicon_find(&earlier->words, word.text, word.length) != RP_ABSENT)
            continue;
        if (strcmp(sample->words.texts.items[i], sample->usual[i]) == 0) continue;
        RP_PUSH(sample->pool, words, sample->words.texts.items[i]);
        RP_PUSH(sample->pool, spellings, sample->usual[i]);
    }
    RP_TRY(rp_section_put_strings(out, "words", words.items, words.count, error));
    return rp_section_put_strings(out, "spellings", spellings.items, spellings.count, error);
}

riposte_status rp_style_learn_with(const riposte_dialog *dialogs, size_t count,
                                   const rp_style *earlier, const rp_section *out,
                                   riposte_error *error) {
    RP_SCOPED_POOL(pool);
    writing_sample sample = {.pool = &pool};
    rp_rules rules = {0};
    RP_TRY(read_sample(&sample, dialogs, count, error));
    RP_TRY(choose_usual_spellings(&sample, error));
    RP_TRY(save_spellings(&sample, earlier, out, error));
    if (earlier) return rp_rules_save(&earlier->rules, out, error);
    RP_TRY(find_writings(&sample, error));
    for (int question = 0; question < RP_QUESTION_COUNT && sample.spellings.count; question++)
        RP_TRY(learn_answers(&sample, question, &rules, error));

    return rp_rules_save(&rules, out, error);
}

riposte_status rp_style_learn(const riposte_dialog *dialogs, size_t count, const rp_section *out,
                              riposte_error *error) {
    return rp_style_learn_with(dialogs, count, NULL, out, error);
}
