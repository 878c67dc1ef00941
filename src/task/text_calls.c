/* Telling calls that are written as text, as in bAbI, from what the agent says. */
#include "task/corpus.h"
#include "task/qdlm.h"

enum { MOST_SAMPLED_DIALOGS = 500 };

typedef struct {
    size_t turns, answered, words, echoes;
    rp_dialog_tally dialogs;
} opening;

typedef struct {
    uint32_t opening;
    size_t count, echoes;
} echoed_word;

typedef struct {
    rp_pool *pool;
    const rp_numbering *known;
    rp_numbering said; /* by the user in the dialog in hand */
    rp_numbering opening_keys, echo_keys;
    RP_ARRAY(opening) openings;
    RP_ARRAY(echoed_word) echoes;
} survey;

static bool holds(const rp_numbering *keys, uint64_t key) {
    return rp_numbering_find(keys, key) != RP_ABSENT;
}

static riposte_status count_speech(survey *seen, const rp_transcript *transcript, size_t at,
                                   riposte_error *error) {
    const rp_step *step = &transcript->steps[at];
    rp_span word;
    uint64_t key = rp_opening_key(step, &word);
    uint32_t number, echo;
    if (!key || holds(seen->known, key)) return RIPOSTE_OK;
    RP_TRY(rp_numbering_add(seen->pool, &seen->opening_keys, key, &number, error));
    if (number == seen->openings.count) RP_PUSH(seen->pool, seen->openings, (opening){0});
    opening *group = &seen->openings.items[number];
    group->turns++;
    group->answered += at + 1 < transcript->step_count && step[1].type == RP_RESULT_STEP;
    rp_tally_add(&group->dialogs, transcript);
    for (const rp_term *term = step->terms; term < step->terms + step->term_count; term++) {
        if (term->shape == RP_TERM_MARK || step->text.text + term->start < word.text + word.length)
            continue;
        group->words++;
        uint64_t value = rp_join(0, term->hash);
        bool echoed = holds(&seen->said, value) || holds(seen->known, value);
        RP_TRY(rp_numbering_add(seen->pool, &seen->echo_keys, rp_join(key, value), &echo, error));
        if (echo == seen->echoes.count) RP_PUSH(seen->pool, seen->echoes, (echoed_word){number});
        seen->echoes.items[echo].count++;
        seen->echoes.items[echo].echoes += echoed;
    }
    return RIPOSTE_OK;
}

static riposte_status count_dialog(survey *seen, const rp_transcript *transcript,
                                   riposte_error *error) {
    rp_numbering_clear(&seen->said);
    for (size_t i = 0; i < transcript->step_count; i++) {
        const rp_step *step = &transcript->steps[i];
        if (step->type == RP_SPEECH_STEP) RP_TRY(count_speech(seen, transcript, i, error));
        for (uint32_t t = 0, number; step->type == RP_USER_STEP && t < step->term_count; t++)
            RP_TRY(rp_numbering_add(seen->pool, &seen->said, rp_join(0, step->terms[t].hash),
                                    &number, error));
    }
    return RIPOSTE_OK;
}

riposte_status rp_find_text_calls(rp_pool *pool, const rp_task_corpus *corpus,
                                  const rp_numbering *known, rp_numbering *openings,
                                  size_t *dialogs, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    survey seen = {&scratch, known};
    for (size_t i = 0; i < corpus->taught; i++)
        RP_TRY(count_dialog(&seen, &corpus->items[i], error));
    /* A word that is always there is part of a sentence, whoever else says it. */
    for (size_t i = 0; i < seen.echoes.count; i++) {
        opening *group = &seen.openings.items[seen.echoes.items[i].opening];
        if (seen.echoes.items[i].count * 10 < group->turns * 9)
            group->echoes += seen.echoes.items[i].echoes;
    }
    *dialogs = 0;
    for (size_t i = 0; i < seen.openings.count; i++) {
        const opening *group = &seen.openings.items[i];
        uint64_t key = seen.opening_keys.keys.items[i];
        bool echoing = rp_is_shared(&group->dialogs) &&
                       group->dialogs.count * 100 >= corpus->taught &&
                       group->echoes * 100 >= group->words * 85 && group->words > 0 &&
                       (group->words >= 2 * group->turns || group->answered * 2 > group->turns);
        if (!echoing && key != rp_key_of("api_call")) continue;
        uint32_t number;
        RP_TRY(rp_numbering_add(pool, openings, key, &number, error));
        *dialogs += group->dialogs.count;
    }
    return RIPOSTE_OK;
}

static bool uses_tools(const riposte_dialog *dialog) {
    for (size_t i = 0; i < dialog->turn_count; i++)
        if (dialog->turns[i].call_count || dialog->turns[i].role == RIPOSTE_TOOL) return true;
    return false;
}

riposte_status rp_is_task(rp_dialogs dialogs, bool *task, riposte_error *error) {
    size_t with_tools = 0;
    for (size_t i = 0; i < dialogs.count; i++) with_tools += uses_tools(&dialogs.items[i]);
    *task = with_tools && with_tools * 10 >= dialogs.count;
    if (*task || !dialogs.count) return RIPOSTE_OK;

    RP_SCOPED_POOL(pool);
    rp_schema schema = rp_schema_empty(&pool);
    rp_task_corpus sample = {.taught = RP_MIN(dialogs.count, (size_t)MOST_SAMPLED_DIALOGS)};
    RP_NEW(&pool, sample.items, sample.taught);
    for (size_t i = 0; i < sample.taught; i++)
        RP_TRY(rp_transcript_read(&pool, &schema, &dialogs.items[i * dialogs.count / sample.taught],
                                  &sample.items[i], error));
    rp_numbering openings = {0};
    RP_TRY(rp_find_text_calls(&pool, &sample, &(rp_numbering){0}, &openings, &with_tools, error));
    *task = with_tools * 10 >= sample.taught;
    return RIPOSTE_OK;
}
