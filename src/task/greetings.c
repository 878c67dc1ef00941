/*
 * Taking customers' names out of the agent's greetings, as in "Hi Priya," or "..., Priya!". A name
 * that no call or result holds cannot become a gap, so it would be kept and said to others.
 */
#include "task/corpus.h"

enum { FEWEST_NAMES = 5, LONGEST_NAME = 2 };

typedef struct {
    rp_step *step;
    size_t first, end; /* terms: the name, and the comma before it */
    uint32_t place;    /* the number of the word before */
} address;

typedef struct {
    size_t uses, names, commonest;
} place_counts;

static bool is_mark(const rp_step *step, size_t term, const char *marks) {
    return term < step->term_count && step->terms[term].shape == RP_TERM_MARK &&
           strchr(marks, step->text.text[step->terms[term].start]);
}

static bool opens_sentence(const rp_step *step, size_t term) {
    return !term || is_mark(step, term - 1, ".!?");
}

/* Finds capitalised words before a mark, that follow a comma or a sentence's first word. */
static bool find_address(rp_step *step, size_t word, address *found, rp_value *name) {
    const rp_term *terms = step->terms;
    size_t first = word + 1 + is_mark(step, word + 1, ","), end = first;
    bool opens = opens_sentence(step, word);
    if (terms[word].shape != RP_TERM_LOWER && !(opens && terms[word].shape == RP_TERM_CAPITAL))
        return false;
    while (end < step->term_count && end - first < LONGEST_NAME &&
           terms[end].shape == RP_TERM_CAPITAL)
        end++;
    if (end == first || !is_mark(step, end, ",.!?") || (first == word + 1 && !opens)) return false;
    *found = (address){step, word + 1, end};
    *name = rp_value_of(
        (rp_span){step->text.text + terms[first].start, terms[end - 1].end - terms[first].start});
    return true;
}

static bool is_in_cells(const rp_transcript *dialog, uint64_t key) {
    for (size_t i = 0; i < dialog->cells.count; i++)
        if (dialog->cells.items[i].value.key == key) return true;
    return false;
}

static riposte_status remove_address(rp_pool *pool, const address *found, riposte_error *error) {
    rp_step *step = found->step;
    uint32_t from = step->terms[found->first - 1].end, to = step->terms[found->end].start;
    const char *text =
        rp_pool_format(pool, "%.*s%s", (int)from, step->text.text, step->text.text + to);
    RP_NEED(text);
    step->text = rp_span_of(text);
    size_t kept = found->first;
    for (size_t i = found->end; i < step->term_count; i++, kept++) {
        step->terms[kept] = step->terms[i];
        step->terms[kept].start -= to - from;
        step->terms[kept].end -= to - from;
    }
    step->term_count = (uint16_t)kept;
    return RIPOSTE_OK;
}

typedef struct {
    rp_pool *pool;
    RP_ARRAY(address) addresses;
    rp_numbering place_keys;
    RP_ARRAY(place_counts) places;
    rp_tallies names;
} survey;

static riposte_status survey_step(survey *seen, const rp_transcript *dialog, rp_step *step,
                                  riposte_error *error) {
    for (size_t word = 0; word < step->term_count; word++) {
        address found;
        rp_value name;
        uint32_t number;
        if (!find_address(step, word, &found, &name) || is_in_cells(dialog, name.key)) continue;
        RP_TRY(rp_numbering_add(seen->pool, &seen->place_keys, step->terms[word].hash, &found.place,
                                error));
        while (seen->places.count <= found.place)
            RP_PUSH(seen->pool, seen->places, (place_counts){0});
        size_t known = seen->names.keys.keys.count;
        RP_TRY(rp_tallies_add(seen->pool, &seen->names, rp_join(name.key, found.place), dialog,
                              &number, error));
        place_counts *place = &seen->places.items[found.place];
        place->uses++;
        place->names += number == known;
        place->commonest = RP_MAX(place->commonest, seen->names.tallies.items[number].count);
        RP_PUSH(seen->pool, seen->addresses, found);
        word = found.end;
    }
    return RIPOSTE_OK;
}

/* Many different words in one place are names. A few, or mostly one, are the language's own, as in
 * "Guten Tag". */
riposte_status rp_remove_greeted_names(const rp_task_corpus *corpus, riposte_error *error) {
    RP_SCOPED_POOL(pool);
    survey seen = {&pool};
    for (rp_transcript *dialog = corpus->items; dialog < corpus->items + corpus->count; dialog++)
        for (rp_step *step = dialog->steps; step < dialog->steps + dialog->step_count; step++)
            if (step->type == RP_SPEECH_STEP) RP_TRY(survey_step(&seen, dialog, step, error));
    for (size_t i = seen.addresses.count; i--;) {
        const place_counts *place = &seen.places.items[seen.addresses.items[i].place];
        if (place->names >= FEWEST_NAMES && place->commonest * 4 <= place->uses * 3)
            RP_TRY(remove_address(corpus->items->pool, &seen.addresses.items[i], error));
    }
    return RIPOSTE_OK;
}
