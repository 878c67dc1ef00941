#include "retrieve/features.h"

#include "retrieve/archive.h"
#include "text/letters.h"
#include "text/privacy.h"

enum { MOST_TURNS = 8, LETTERS_TOGETHER = 4, MOST_LETTERS = 24 };

typedef enum { FIRST_WORD, FIRST_PAIR, LAST_WORD, LENGTH, PLACE, SHAPES } shape;

static const float phrase_weight = 0.7F, letters_weight = 2, earlier_weight = 0.5F;

/* The words of one speaker's turns in a row. */
typedef struct {
    rp_span words[RP_MOST_WORDS];
    uint64_t hashes[RP_MOST_WORDS];
    size_t count;
} passage;

static riposte_status add(rp_bag *bag, uint64_t hash, rp_feature_kind kind, float weight,
                          riposte_error *error) {
    size_t count = bag->features.keys.count;
    uint32_t number;
    if (count == RP_MOST_FEATURES) return RIPOSTE_OK;
    bag->weights[count] = weight;
    return rp_numbering_add(bag->pool, &bag->features, rp_feature(hash, kind), &number, error);
}

/* Of a long passage, the start and the end say the most. */
static riposte_status read_passage(rp_pool *pool, const rp_style *style, const riposte_turn *turns,
                                   size_t count, passage *text, riposte_error *error) {
    rp_spans words = {0};
    for (size_t i = 0; i < count; i++)
        RP_TRY(rp_style_split(style, pool, rp_newest_part(turns[i].text), &words, error));
    text->count = RP_MIN(words.count, (size_t)RP_MOST_WORDS);
    for (size_t i = 0; i < text->count; i++) {
        text->words[i] = words.items[i < RP_MOST_WORDS / 2 ? i : i + words.count - text->count];
        text->hashes[i] = rp_hash(text->words[i].text, text->words[i].length);
    }
    return RIPOSTE_OK;
}

static riposte_status add_letters(rp_bag *bag, rp_span word, riposte_error *error) {
    if (rp_is_placeholder(word.text, word.length)) return RIPOSTE_OK;
    uint16_t letters[MOST_LETTERS + 2] = {' '};
    size_t count = 1;
    for (size_t at = 0; at < word.length && count <= MOST_LETTERS;) {
        UChar32 letter;
        U8_NEXT_OR_FFFD((const uint8_t *)word.text, at, word.length, letter);
        letters[count++] = (uint16_t)letter;
    }
    letters[count++] = ' ';
    if (count <= LETTERS_TOGETHER) return RIPOSTE_OK;
    float weight = letters_weight / sqrtf((float)(count + 1 - LETTERS_TOGETHER));
    uint64_t window = 0;
    for (size_t i = 0; i < count; i++) {
        window = window << 16 | letters[i];
        if (i + 1 >= LETTERS_TOGETHER)
            RP_TRY(add(bag, rp_hash_mix(window), RP_LETTERS, weight, error));
    }
    return RIPOSTE_OK;
}

static riposte_status add_words(rp_bag *bag, const passage *text, bool earlier_agent, float weight,
                                riposte_error *error) {
    const uint64_t *hashes = text->hashes;
    bag->words_read += text->count;
    for (size_t i = 0; i < text->count; i++) {
        RP_TRY(add(bag, hashes[i], earlier_agent ? RP_AGENT_WORD : RP_WORD, weight, error));
        if (i)
            RP_TRY(add(bag, rp_hash_pair(hashes[i - 1], hashes[i]),
                       earlier_agent ? RP_AGENT_PAIR : RP_PAIR, weight * phrase_weight, error));
    }
    return RIPOSTE_OK;
}

static riposte_status add_shape(rp_bag *bag, riposte_role role, shape which, uint64_t value,
                                riposte_error *error) {
    return add(bag, rp_hash_pair(role * SHAPES + which, value), RP_SHAPE, 1, error);
}

/* Only replies have the habits that make three words in a row worth learning. */
static riposte_status add_message(rp_bag *bag, const passage *text, riposte_role role,
                                  riposte_error *error) {
    const uint64_t *hashes = text->hashes;
    RP_TRY(add_words(bag, text, false, 1, error));
    for (size_t i = 0; i < text->count; i++) {
        RP_TRY(add_letters(bag, text->words[i], error));
        if (i < 2) continue;
        uint64_t ends = rp_hash_pair(hashes[i - 2], hashes[i]);
        RP_TRY(add(bag, ends, RP_PHRASE, phrase_weight, error));
        if (role == RIPOSTE_AGENT)
            RP_TRY(add(bag, rp_hash_pair(ends, hashes[i - 1]), RP_PHRASE, phrase_weight, error));
    }
    RP_TRY(add_shape(bag, role, LENGTH, (uint64_t)(2 * log2((double)text->count + 1)), error));
    if (!text->count) return RIPOSTE_OK;
    RP_TRY(add_shape(bag, role, FIRST_WORD, hashes[0], error));
    if (text->count > 1)
        RP_TRY(add_shape(bag, role, FIRST_PAIR, rp_hash_pair(hashes[0], hashes[1]), error));
    return add_shape(bag, role, LAST_WORD, hashes[text->count - 1], error);
}

static void list_message_words(rp_bag *bag, const passage *text) {
    bag->message_word_count = 0;
    for (size_t i = 0; i < text->count; i++)
        if (u_isalpha(rp_first_character(text->words[i].text)))
            bag->message_words[bag->message_word_count++] = rp_feature(text->hashes[i], RP_WORD);
}

/* Where the run of turns that ends at `end` begins. */
static size_t run_start(const riposte_turn *turns, size_t end, bool of_agent) {
    while (end && (turns[end - 1].role == RIPOSTE_AGENT) == of_agent) end--;
    return end;
}

riposte_status rp_bag_of_context(rp_bag *bag, const riposte_dialog *context, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    static const riposte_turn none;
    size_t end = RP_MIN(context->turn_count, (size_t)MOST_TURNS);
    const riposte_turn *turns = end ? context->turns + context->turn_count - end : &none;
    size_t message = run_start(turns, end, false), answer = run_start(turns, message, true);
    passage text;
    rp_numbering_clear(&bag->features);
    RP_TRY(read_passage(&scratch, bag->style, turns + message, end - message, &text, error));
    RP_TRY(add_message(bag, &text, RIPOSTE_USER, error));
    bag->message_end = bag->features.keys.count;
    list_message_words(bag, &text);
    RP_TRY(add_shape(bag, RIPOSTE_USER, PLACE, RP_MIN(message, (size_t)4), error));
    RP_TRY(read_passage(&scratch, bag->style, turns + answer, message - answer, &text, error));
    RP_TRY(add_words(bag, &text, true, earlier_weight, error));
    for (size_t turn = answer; turn--;) {
        if (turns[turn].role == RIPOSTE_AGENT) continue;
        RP_TRY(read_passage(&scratch, bag->style, turns + turn, 1, &text, error));
        for (size_t i = 0; i < text.count; i++)
            RP_TRY(add(bag, text.hashes[i], RP_WORD, earlier_weight, error));
    }
    return RIPOSTE_OK;
}

riposte_status rp_bag_of_reply(rp_bag *bag, const char *reply, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    passage text;
    rp_numbering_clear(&bag->features);
    RP_TRY(read_passage(&scratch, bag->style, &(riposte_turn){.text = reply}, 1, &text, error));
    RP_TRY(add_message(bag, &text, RIPOSTE_AGENT, error));
    bag->message_end = 0;
    return add_shape(bag, RIPOSTE_AGENT, PLACE, 0, error);
}

riposte_status rp_bag_of_word(rp_bag *bag, rp_span word, riposte_error *error) {
    rp_numbering_clear(&bag->features);
    bag->message_end = 0;
    RP_TRY(add(bag, rp_hash(word.text, word.length), RP_WORD, 1, error));
    return add_letters(bag, word, error);
}
