/* Deciding from the evidence what may stay. */
#include "text/privacy/evidence.h"

#include <math.h>

/* The most that hiding rare ordinary words may cost, as a share of all words. */
#define MOST_HIDDEN_SHARE 0.05
#define MOST_HIDDEN_SUSPECT_SHARE 0.005

/* Until so many words are shared, a rare word is most likely an ordinary one. */
enum { WORDS_TO_JUDGE_RARITY = 2000, WORDS_TO_JUDGE_SUSPECTS = 600 };

enum {
    LEAST_WORDS_IN_SLOT = 3,
    LEAST_USES_TO_TELL = 40,
    LEAST_DIALOGS_TO_TELL_ECHOES = 500,
    LEAST_USES_IN_SHEET = 3
};

/* How many customers must share a thing for it to stay. */
typedef struct {
    uint32_t detail; /* a value or a proper name */
    uint32_t word, echoed_word, opening_word;
    bool writes_capitals;
    size_t dialogs;
    const rp_evidence *evidence;
} thresholds;

static bool is_agents_own(const rp_usage *usage) {
    return usage->seen[RP_SEEN_AGENT_FIRST] && usage->seen[RP_SEEN_AGENT_LOWER];
}

static uint32_t all_uses(const rp_usage *usage) {
    return usage->uses;
}

static uint32_t echoes(const rp_usage *usage) {
    return usage->seen[RP_SEEN_ECHOED];
}

/* Of a word that only ever opens an agent's sentence, as a name might. */
static uint32_t openings(const rp_usage *usage) {
    return usage->seen[RP_SEEN_LOWER] ? 0 : usage->seen[RP_SEEN_AGENT_FIRST];
}

/* The highest threshold, up to `most`, at which the rare ordinary words cost `share` or less. */
static uint32_t affordable_threshold(const rp_evidence *evidence, uint32_t most,
                                     uint32_t (*cost)(const rp_usage *), double share) {
    double all = 0, hidden[RP_MOST_CUSTOMERS_COUNTED + 1] = {0};
    for (size_t i = 0; i < evidence->usages.count; i++) {
        const rp_usage *usage = &evidence->usages.items[i];
        if (usage->value || !usage->customer_count) continue;
        all += usage->uses;
        bool ordinary = usage->seen[RP_SEEN_LOWER] || !usage->seen[RP_SEEN_PROPER];
        if (ordinary && !usage->is_tag && !is_agents_own(usage))
            hidden[usage->customer_count] += cost(usage);
    }
    uint32_t threshold = 1;
    for (double sum = hidden[1]; threshold < most && sum <= share * all;)
        sum += hidden[++threshold];
    return threshold;
}

static thresholds choose_thresholds(const rp_evidence *evidence, size_t dialogs) {
    long digits = lround(log10((double)dialogs + 1));
    thresholds least = {.detail = (uint32_t)RP_MIN(RP_MAX(digits, 2), RP_MOST_CUSTOMERS_COUNTED),
                        .writes_capitals = evidence->capital_openings * 10 > evidence->openings * 8,
                        .word = 1,
                        .dialogs = dialogs,
                        .evidence = evidence};
    size_t shared = 0;
    for (size_t i = 0; i < evidence->usages.count; i++)
        shared += !evidence->usages.items[i].value && evidence->usages.items[i].customer_count > 1;
    if (shared >= WORDS_TO_JUDGE_RARITY)
        least.word = affordable_threshold(evidence, least.detail, all_uses, MOST_HIDDEN_SHARE);
    if (shared < WORDS_TO_JUDGE_SUSPECTS) return least;
    least.echoed_word =
        affordable_threshold(evidence, least.detail, echoes, MOST_HIDDEN_SUSPECT_SHARE);
    least.opening_word =
        affordable_threshold(evidence, least.detail, openings, MOST_HIDDEN_SUSPECT_SHARE);
    return least;
}

/* An agent who names a customer's town first has it from the booking, or from its code. */
static uint8_t echo_standing(const rp_usage *usage) {
    const uint32_t *seen = usage->seen;
    bool customers_place = seen[RP_SEEN_AS_PLACE] * (size_t)3 > seen[RP_SEEN_OPEN] &&
                           seen[RP_SEEN_CUSTOMER_FIRST] > (size_t)4 * seen[RP_SEEN_AGENT_FIRST];
    return customers_place || seen[RP_SEEN_ECHOED] > 2 * seen[RP_SEEN_AGENT_FIRST] ? RP_ONLY_ECHOED
                                                                                   : 0;
}

static uint8_t standing_of_value(const rp_usage *usage, const thresholds *least) {
    const uint32_t *seen = usage->seen;
    if (usage->value == RP_VALUE_CARD) return 0;
    bool is_the_firm = usage->value == RP_VALUE_HANDLE && seen[RP_SEEN_CUSTOMER_FIRST] >= 20 &&
                       seen[RP_SEEN_CUSTOMER_FIRST] * (size_t)5 >= least->dialogs;
    if (is_the_firm || usage->published) return RP_STAYS;
    if (usage->customer_count < least->detail) return 0;
    if (usage->is_code) return RP_STAYS | echo_standing(usage);
    return seen[RP_SEEN_AGENT_FIRST] * 4 >= seen[RP_SEEN_ECHOED] ? RP_STAYS : 0;
}

/* Where agents write capitals, one use in lower case outweighs all hints. */
static size_t votes_for_name(const rp_usage *usage, const thresholds *least) {
    bool hints_count = !usage->seen[RP_SEEN_LOWER] || !least->writes_capitals;
    return usage->seen[RP_SEEN_AS_NAME] + (hints_count ? usage->seen[RP_SEEN_HINTED] : 0);
}

static bool is_name(const rp_usage *usage, const thresholds *least) {
    const uint32_t *seen = usage->seen;
    size_t votes = votes_for_name(usage, least);
    return votes && votes * 3 >= seen[RP_SEEN_AGENT_AMID] && votes * 10 >= seen[RP_SEEN_OPEN];
}

/* Whether a name is a common word as well. */
static bool is_also_word(const rp_usage *usage, const thresholds *least) {
    const uint32_t *seen = usage->seen;
    size_t votes = votes_for_name(usage, least);
    if (seen[RP_SEEN_LOWER] >= 2 * votes + least->detail) return true;
    if (least->writes_capitals)
        return seen[RP_SEEN_AGENT_LOWER] * 20 > seen[RP_SEEN_AS_NAME] + 20 * (least->word > 1);
    return seen[RP_SEEN_AGENT_AMID] > votes;
}

/* A firm may also "be in touch", but most of its uses are of other kinds. A sheet of general
 * answers may name its founder, say, but hardly again and again. */
static bool is_spoken_of(const rp_usage *usage) {
    const uint32_t *seen = usage->seen;
    uint32_t as_person = seen[RP_SEEN_AS_PERSON];
    if (as_person < (usage->published ? LEAST_USES_IN_SHEET : 1)) return false;
    return as_person * (size_t)3 >= seen[RP_SEEN_OPEN] ||
           (as_person > 1 && as_person * (size_t)2 > seen[RP_SEEN_PROPER] && seen[RP_SEEN_PROPER]);
}

static uint8_t place_in_clause(const rp_usage *usage) {
    if (usage->clause_ends * 8 > usage->agent_uses) return RP_ENDS_CLAUSES;
    bool never =
        usage->agent_uses >= LEAST_USES_TO_TELL && usage->clause_ends * 40 < usage->agent_uses;
    return never ? RP_ENDS_NOTHING : 0;
}

static uint32_t customers_needed(const rp_usage *usage, const thresholds *least) {
    const uint32_t *seen = usage->seen;
    const rp_usage *led = usage->leads ? &least->evidence->usages.items[usage->leads - 1] : NULL;
    bool leads_name = led && !led->seen[RP_SEEN_LOWER] && led->customer_count < least->detail;
    bool proper = usage->is_tag || ((seen[RP_SEEN_PROPER] || leads_name) && !seen[RP_SEEN_LOWER]);
    bool fills_slot = usage->slot &&
                      least->evidence->slot_words.items[usage->slot - 1] >= LEAST_WORDS_IN_SLOT &&
                      !seen[RP_SEEN_AGENT_FIRST];
    /* A name that is only ever tacked on, as in "thanks Ken", may be several people's. */
    bool tacked_on = proper && !usage->is_tag && !seen[RP_SEEN_AGENT_AMID] && least->opening_word;
    if (tacked_on) return RP_MIN(least->detail + 2, (uint32_t)RP_MOST_CUSTOMERS_COUNTED);
    if (proper || fills_slot) return least->detail;
    if (is_agents_own(usage)) return 1;
    uint32_t suspect = echoes(usage)     ? least->echoed_word
                       : openings(usage) ? least->opening_word
                                         : 0;
    return RP_MAX(least->word, suspect);
}

static uint8_t standing_of_word(const rp_usage *usage, uint32_t cues, const thresholds *least) {
    const uint32_t *seen = usage->seen;
    if (cues & RP_CUE_NOT_NAME) return RP_STAYS | RP_STAYS_CAPITALISED | place_in_clause(usage);
    if (is_name(usage, least)) return is_also_word(usage, least) ? RP_STAYS | RP_ALSO_NAME : 0;
    if (is_spoken_of(usage))
        return seen[RP_SEEN_OPEN] >= seen[RP_SEEN_AS_PERSON] + least->detail &&
                       seen[RP_SEEN_AGENT_LOWER]
                   ? RP_STAYS | RP_ALSO_NAME
                   : 0;
    if (usage->published) return RP_STAYS | RP_STAYS_CAPITALISED;
    if (usage->customer_count < customers_needed(usage, least)) return 0;
    uint8_t standing = RP_STAYS | place_in_clause(usage);
    if (usage->customer_count >= least->detail || seen[RP_SEEN_AGENT_LOWER])
        standing |= RP_STAYS_CAPITALISED;
    if (seen[RP_SEEN_AS_NAME] * 4 > seen[RP_SEEN_PROPER] && seen[RP_SEEN_LOWER])
        standing |= RP_ALSO_NAME;
    bool particular = seen[RP_SEEN_LOWER] * 4 < seen[RP_SEEN_OPEN] &&
                      seen[RP_SEEN_OPEN] * (size_t)5 < least->dialogs;
    if (particular && least->dialogs >= LEAST_DIALOGS_TO_TELL_ECHOES)
        standing |= echo_standing(usage);
    return standing;
}

static riposte_status add_kept(rp_pool *pool, rp_privacy *book, const char *text,
                               riposte_error *error) {
    rp_reading row;
    RP_TRY(rp_read_turn(book, pool, &(riposte_turn){RIPOSTE_USER, text}, &row, error));
    rp_entry entry = {.standing = RP_STAYS | RP_STAYS_CAPITALISED | RP_KEPT};
    for (size_t i = 0; i < row.count; i++)
        RP_TRY(rp_wordbook_add(pool, book, row.items[i].key, entry, error));
    return RIPOSTE_OK;
}

static riposte_status add_earlier(rp_pool *pool, rp_privacy *book, const rp_privacy *earlier,
                                  riposte_error *error) {
    for (size_t i = 0; i < earlier->entries.count; i++)
        RP_TRY(rp_wordbook_add(pool, book, rp_span_of(earlier->keys.texts.items[i]),
                               earlier->entries.items[i], error));
    return RIPOSTE_OK;
}

riposte_status rp_privacy_learn_with(const riposte_dialog *dialogs, size_t count,
                                     const rp_privacy_options *options, const rp_section *out,
                                     riposte_error *error) {
    RP_SCOPED_POOL(pool);
    rp_privacy book = {0};
    rp_evidence evidence = {0};
    RP_TRY(rp_wordbook_open(&pool, &book, error));
    for (size_t i = 0; i < options->kept_count; i++)
        RP_TRY(add_kept(&pool, &book, options->kept[i], error));
    if (options->earlier) RP_TRY(add_earlier(&pool, &book, options->earlier, error));
    RP_TRY(rp_learn_greetings(&pool, &book, dialogs, count, error));
    RP_TRY(rp_gather_evidence(&pool, &book, dialogs, count, &evidence, error));
    thresholds least = choose_thresholds(&evidence, count);
    book.writes_capitals = least.writes_capitals;
    book.writes_stops = (evidence.unstopped_replies + 10) * 25 < evidence.replies;
    for (size_t i = 0; i < evidence.usages.count; i++) {
        const rp_usage *usage = &evidence.usages.items[i];
        rp_span key = rp_span_of(evidence.keys.texts.items[i]);
        rp_entry entry = rp_wordbook_find(&book, key);
        if (entry.standing & RP_KEPT) continue;
        bool cleared_before = entry.standing & RP_STAYS;
        entry.standing = usage->value ? standing_of_value(usage, &least)
                                      : standing_of_word(usage, entry.cues, &least);
        if (cleared_before && (is_name(usage, &least) || is_spoken_of(usage)))
            entry.standing |= RP_ALSO_NAME;
        if (entry.standing) RP_TRY(rp_wordbook_add(&pool, &book, key, entry, error));
    }

    return rp_wordbook_save(&book, out, error);
}

riposte_status rp_privacy_learn(const riposte_dialog *dialogs, size_t count, const rp_section *out,
                                riposte_error *error) {
    return rp_privacy_learn_with(dialogs, count, &(rp_privacy_options){0}, out, error);
}
