#include "task/numerals.h"

#include "base/stored.h"
#include "task/terms.h"

#include <unicode/udat.h>
#include <unicode/unum.h>
#include <unicode/ureldatefmt.h>
#include <unicode/ustring.h>

enum { ROLE_BITS = 4, MOST_UNITS = 64 };

static const char *const LANGUAGES[] = {"en", "es", "de", "fr", "pt", "it", "nl", "sv",
                                        "da", "nb", "fi", "pl", "cs", "tr", "ru", "id"};

typedef struct {
    rp_pool *pool;
    rp_numbering words;
    RP_ARRAY(uint32_t) meanings;
    UChar units[MOST_UNITS]; /* what ICU wrote last */
    UErrorCode status;
} table;

uint64_t rp_undotted_hash(rp_span word) {
    char letters[RP_FIGURE_BYTES];
    size_t length = 0, at = 0;
    if (word.length > sizeof letters) return 0;
    for (size_t i = 0; i < word.length; i++)
        if (word.text[i] != '.') letters[length++] = word.text[i];
    rp_term term;
    return rp_next_term((rp_span){letters, length}, &at, &term) && at == length ? term.hash : 0;
}

/* Lists the last word that ICU wrote. Only round numbers may be phrases, such as "one hundred". */
static riposte_status list(table *words, int32_t length, rp_numeral_role role, uint32_t number,
                           riposte_error *error) {
    char text[4 * MOST_UNITS];
    int32_t kept = 0, bytes = 0;
    for (int32_t i = 0; U_SUCCESS(words->status) && i < length; i++) {
        UChar unit = words->units[i];
        if (unit == ' ' && number >= 100) kept = 0;
        else if (unit != 0xad && (unit < '0' || unit > '9')) words->units[kept++] = unit;
    }
    u_strToUTF8(text, sizeof text, &bytes, words->units, kept, &words->status);
    uint64_t hash = U_SUCCESS(words->status) ? rp_undotted_hash((rp_span){text, (size_t)bytes}) : 0;
    words->status = U_ZERO_ERROR; /* a word that a locale lacks is no failure */
    if (!hash) return RIPOSTE_OK;
    uint32_t at;
    RP_TRY(rp_numbering_add(words->pool, &words->words, hash, &at, error));
    if (at == words->meanings.count)
        RP_PUSH(words->pool, words->meanings, number << ROLE_BITS | role);
    return RIPOSTE_OK;
}

static void close_number_format(void *format) {
    unum_close(format);
}

static void close_date_format(void *format) {
    udat_close(format);
}

static void close_relative_format(void *format) {
    ureldatefmt_close(format);
}

static riposte_status list_numbers(table *words, const char *language, rp_numeral_role role,
                                   riposte_error *error) {
    RP_SCOPED_POOL(pool);
    UErrorCode status = U_ZERO_ERROR;
    UNumberFormat *format = unum_open(role == RP_ORDINAL_ENDING ? UNUM_ORDINAL : UNUM_SPELLOUT,
                                      NULL, 0, language, NULL, &status);
    RP_NEED(format && rp_pool_defer(&pool, close_number_format, format));
    if (role == RP_ORDINAL)
        unum_setTextAttribute(format, UNUM_DEFAULT_RULESET, u"%spellout-ordinal", -1, &status);
    uint32_t last = role == RP_CARDINAL ? 1000000 : 31;
    for (uint32_t n = 0; U_SUCCESS(status) && n <= last; n += n < 100    ? 1
                                                              : n < 1000 ? 100
                                                                         : last - 1000) {
        int32_t length =
            unum_format(format, (int32_t)n, words->units, MOST_UNITS, NULL, &words->status);
        RP_TRY(list(words, length, role, n, error));
    }
    return RIPOSTE_OK;
}

static riposte_status list_calendar(table *words, const char *language, riposte_error *error) {
    static const struct {
        UDateFormatSymbolType type;
        rp_numeral_role role;
        int32_t first, count;
    } lists[] = {{UDAT_MONTHS, RP_MONTH, 0, 12},
                 {UDAT_SHORT_MONTHS, RP_MONTH, 0, 12},
                 {UDAT_AM_PMS, RP_HALF_DAY, 0, 2},
                 {UDAT_WEEKDAYS, RP_WEEKDAY, 1, 7}};
    RP_SCOPED_POOL(pool);
    UErrorCode status = U_ZERO_ERROR;
    UDateFormat *format =
        udat_open(UDAT_PATTERN, UDAT_PATTERN, language, u"UTC", -1, u"d", -1, &status);
    RP_NEED(format && rp_pool_defer(&pool, close_date_format, format));
    for (size_t i = 0; i < RP_COUNT(lists); i++)
        for (int32_t n = 0; n < lists[i].count; n++) {
            int32_t length = udat_getSymbols(format, lists[i].type, lists[i].first + n,
                                             words->units, MOST_UNITS, &words->status);
            rp_numeral_role role = lists[i].role;
            int32_t number = role == RP_MONTH ? n + 1 : role == RP_HALF_DAY ? 12 * n : n;
            RP_TRY(list(words, length, role, (uint32_t)number, error));
        }
    return RIPOSTE_OK;
}

static riposte_status list_near_days(table *words, const char *language, riposte_error *error) {
    RP_SCOPED_POOL(pool);
    UErrorCode status = U_ZERO_ERROR;
    URelativeDateTimeFormatter *format =
        ureldatefmt_open(language, NULL, UDAT_STYLE_LONG, UDISPCTX_CAPITALIZATION_NONE, &status);
    RP_NEED(format && rp_pool_defer(&pool, close_relative_format, format));
    for (uint32_t n = 0; n <= 2; n++) {
        int32_t length = ureldatefmt_format(format, n, UDAT_REL_UNIT_DAY, words->units, MOST_UNITS,
                                            &words->status);
        RP_TRY(list(words, length, RP_DAYS_AHEAD, n, error));
    }
    return RIPOSTE_OK;
}

static riposte_status list_language(table *words, const char *language, riposte_error *error) {
    RP_TRY(list_numbers(words, language, RP_CARDINAL, error));
    RP_TRY(list_calendar(words, language, error));
    return list_near_days(words, language, error);
}

riposte_status rp_numerals_learn(rp_pool *pool, const rp_numbering *words, rp_numerals *numerals,
                                 riposte_error *error) {
    size_t best = 0, most = 0;
    for (size_t i = 0; i < RP_COUNT(LANGUAGES); i++) {
        RP_SCOPED_POOL(trial);
        table tried = {.pool = &trial};
        RP_TRY(list_language(&tried, LANGUAGES[i], error));
        size_t used = 0;
        for (size_t j = 0; j < tried.words.keys.count; j++)
            used += rp_numbering_find(words, tried.words.keys.items[j]) != RP_ABSENT;
        /* A stray word or two is chance. */
        if (i && used <= most + 2) continue;
        best = i;
        most = used;
    }
    table chosen = {.pool = pool};
    RP_TRY(list_language(&chosen, LANGUAGES[best], error));
    RP_TRY(list_numbers(&chosen, LANGUAGES[best], RP_ORDINAL, error));
    RP_TRY(list_numbers(&chosen, LANGUAGES[best], RP_ORDINAL_ENDING, error));
    *numerals = (rp_numerals){chosen.words, chosen.meanings.items};
    return RIPOSTE_OK;
}

riposte_status rp_numerals_save(const rp_numerals *numerals, const rp_section *out,
                                riposte_error *error) {
    RP_TRY(rp_put_keys(out, "numerals", &numerals->words, error));
    return rp_put_vector(out, "meanings", RP_U32, numerals->meanings, numerals->words.keys.count,
                         error);
}

riposte_status rp_numerals_load(const rp_section *in, rp_numerals *numerals, riposte_error *error) {
    RP_TRY(rp_get_keys(in, "numerals", &numerals->words, error));
    return rp_get_indices(in, "meanings", numerals->words.keys.count, 1000001 << ROLE_BITS,
                          &numerals->meanings, error);
}

rp_numeral rp_numeral_of(const rp_numerals *numerals, uint64_t hash) {
    uint32_t at = rp_numbering_find(&numerals->words, hash);
    uint32_t meaning = at == RP_ABSENT ? 0 : numerals->meanings[at];
    return (rp_numeral){meaning & ((1 << ROLE_BITS) - 1), meaning >> ROLE_BITS};
}
