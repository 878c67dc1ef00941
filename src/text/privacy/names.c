/* The places where names stand: greetings, direct address, titles and introductions. */
#include "text/privacy/reading.h"

enum {
    MOST_TITLES = 4,
    MOST_NAME_WORDS = 3,
    MOST_HAN_NAME_CHARACTERS = 3,
    MOST_KANJI_NAME_CHARACTERS = 6
};

static bool may_be_name(const rp_item *item) {
    return rp_is_word(item) && !(item->cues & RP_CUE_NOT_NAME) && !(item->standing & RP_KEPT);
}

static bool is_capitalised_name(const rp_item *item) {
    return may_be_name(item) && rp_has_capital(item);
}

static void mark(rp_item *first, const rp_item *end, rp_naming naming, rp_bearer bearer) {
    for (rp_item *item = first; item < end; item++) {
        if (item->naming < naming) item->naming = naming;
        if (!item->bearer) item->bearer = bearer;
    }
}

/* The word after a title at `item`, or NULL. */
static rp_item *after_title(rp_item *item) {
    if (!(item->cues & RP_CUE_TITLE)) return NULL;
    bool short_title = item->token.length <= 3 && item->key.text[0] == 'm';
    rp_item *name = item + 1 + (rp_is_mark(item + 1, ".") && item->token.length <= 4);
    if (!may_be_name(name) || item[-1].value) return NULL;
    if (rp_has_capital(name)) return rp_has_capital(item) || item->token.length != 4 ? name : NULL;
    return short_title && !rp_key_is(item, "ms") ? name : NULL;
}

/* The end of the name that would start at `first`; `first` if there is none. */
static rp_item *end_of_name(rp_item *first) {
    rp_item *name = first, *titled;
    for (int titles = 0; titles < MOST_TITLES && (titled = after_title(name)); titles++)
        name = titled;
    if (!may_be_name(name)) return first;
    rp_item *end = name + 1;
    for (int words = 1; words < MOST_NAME_WORDS && rp_has_capital(name); words++) {
        rp_item *next = end;
        while (next - end < 2 && next->cues & RP_CUE_NAME_PARTICLE) next++;
        bool is_code = next->capitals != name->capitals && next->token.length > 1;
        if (!is_capitalised_name(next) || is_code || next->cues & RP_CUE_CALENDAR) break;
        end = next + 1;
    }
    return end;
}

static bool starts_with_surname(const rp_item *item) {
    const char *second = item->key.text;
    rp_next_character(&second);
    rp_span initial = {item->key.text, (size_t)(second - item->key.text)};
    return item->token.runs_on && rp_is_word(item) && rp_cues_of(initial, RP_CUE_SURNAME);
}

/* Dictionaries cut unknown names into pieces: this takes those that fit in so many characters. */
static rp_item *end_of_running_name(rp_item *first, size_t most_characters) {
    rp_item *end = first;
    for (size_t characters = 0; may_be_name(end) && end->token.runs_on; end++) {
        characters += rp_count_characters(end->key);
        if (characters > most_characters || (end > first && end->token.spaced)) break;
    }
    return end;
}

/* The word before `item`, across a comma. */
static const rp_item *word_before(const rp_item *item) {
    return item - (rp_is_comma(item - 1) ? 2 : 1);
}

static bool near_opening(const rp_item *item) {
    return item->opens || item[-1].opens || (rp_is_word(item - 1) && item[-2].opens);
}

static rp_naming after_greeting(const rp_item *name, const rp_item *end) {
    bool comma = rp_is_comma(name - 1);
    if (rp_has_capital(name))
        return rp_is_pause(end) ? RP_SURELY_NAME : comma ? RP_HINTED_NAME : RP_LIKELY_NAME;
    if (rp_is_pause(end)) return comma ? RP_LIKELY_NAME : RP_SURELY_NAME;
    return comma ? RP_UNNAMED : RP_HINTED_NAME;
}

/* How surely an agent is addressing somebody by the words from `name` to `end`. */
static rp_naming addressing(const rp_reading *row, const rp_item *name, const rp_item *end) {
    const rp_item *before = word_before(name);
    if (before->cues & RP_CUE_GREETING && near_opening(before)) return after_greeting(name, end);
    bool capitalised = rp_has_capital(name), greeted = before->standing & RP_PRECEDES_NAMES;
    bool thanked = before->cues & RP_CUE_THANKS ||
                   (rp_key_is(before, "you") && rp_key_is(before - 1, "thank"));
    if (!rp_is_pause(end) || rp_is_mark(end, ":"))
        return capitalised && thanked && rp_key_is(end, "for") ? RP_COULD_BE_NAME : RP_UNNAMED;
    if (name->capitals == RP_LOWER_CASE && row->has_capitals) {
        bool after_thanks = thanked && before == name - 1 && !rp_key_is(before, "welcome");
        return after_thanks && near_opening(before) ? RP_HINTED_NAME : RP_UNNAMED;
    }
    if ((greeted || (capitalised && thanked)) && near_opening(before)) return RP_LIKELY_NAME;
    if (thanked && name->capitals == RP_LOWER_CASE) return RP_HINTED_NAME;
    if (name->opens) {
        bool names_menu = name->cues & RP_CUE_MENU;
        if (names_menu || name->standing & RP_PRECEDES_NAMES || (!capitalised && !rp_is_comma(end)))
            return RP_UNNAMED;
        return name == row->items && name->capitals && rp_is_comma(end) ? RP_HINTED_NAME
                                                                        : RP_COULD_BE_NAME;
    }
    if (!rp_is_comma(name - 1))
        return thanked || before->standing & RP_ENDS_CLAUSES ? RP_COULD_BE_NAME : RP_UNNAMED;
    bool in_list = capitalised
                       ? rp_is_comma(end) && rp_has_capital(before) && !before->opens
                       : rp_is_comma(before - 1) || (rp_is_comma(end) && rp_is_pause(end + 2));
    if (in_list) return RP_UNNAMED;
    if (name->capitals == RP_CAPITALISED) return RP_LIKELY_NAME;
    return name->capitals ? RP_HINTED_NAME : RP_COULD_BE_NAME;
}

static rp_naming introducing(const rp_item *name, const rp_item *end) {
    const rp_item *verb = name - 1, *noun = name - 2;
    bool capitalised = rp_has_capital(name);
    if (verb->cues & RP_CUE_CALLED) return capitalised ? RP_SURELY_NAME : RP_LIKELY_NAME;
    if (verb->cues & RP_CUE_IS && noun->cues & RP_CUE_NAME && noun[-1].cues & RP_CUE_MY)
        return capitalised ? RP_SURELY_NAME : RP_LIKELY_NAME;
    bool this_is = verb->cues & RP_CUE_IS && (rp_key_is(noun, "this") || rp_key_is(noun, "hier"));
    if (!this_is && !(verb->cues & RP_CUE_AM && verb[-1].value == RP_NO_VALUE))
        return name->opens && capitalised && rp_key_is(end, "here") && rp_is_pause(end + 1)
                   ? RP_HINTED_NAME
                   : RP_UNNAMED;
    bool stands_alone = rp_is_pause(end) || rp_list_holds(" and from with at ", end->key);
    if (name->capitals != RP_CAPITALISED || !stands_alone) return RP_UNNAMED;
    /* In German the capital may as well be a noun's: "ich bin Kunde". */
    return name->proper ? RP_LIKELY_NAME : rp_key_is(verb, "bin") ? RP_HINTED_NAME : RP_UNNAMED;
}

/* "my password is swordfish", but not "my password is expired" */
static bool is_secret(const rp_item *item) {
    const rp_item *noun = item - (item[-1].cues & RP_CUE_IS ? 2 : 1);
    if (!(noun->cues & RP_CUE_SECRET) || noun == item - 1) return false;
    return !rp_span_ends(item->key, "ed") && !rp_span_ends(item->key, "ing") &&
           (rp_is_pause(item + 1) || item[1].cues & RP_CUE_NOT_NAME);
}

/* her name is Ada; my friend Ada; "payee_name": "Ada" */
static bool is_announced(const rp_item *name) {
    if (name[-1].cues & RP_CUE_IS && name[-2].cues & RP_CUE_NAME) return true;
    if (rp_is_mark(name - 1, "\"") && rp_is_mark(name - 2, ":"))
        return rp_span_ends(name[-4].key, "name");
    if (rp_key_is(name - 1, "familie")) return rp_list_holds(" bei an von ", name[-2].key);
    const rp_item *person = word_before(name);
    if (!(person->cues & RP_CUE_PERSON)) return false;
    if (person[-1].cues & RP_CUE_GERMAN) return person == name - 1 && person[-1].cues & RP_CUE_MY;
    return name->proper && !rp_has_capital(person);
}

/* "my friend ada was late", but not "my friend booked it": a name needs a verb after it. */
static bool is_announced_in_lower_case(const rp_item *name) {
    const rp_item *next = name + 1;
    if (!(name[-1].cues & RP_CUE_PERSON) || !(name[-2].cues & RP_CUE_MY)) return false;
    if (rp_list_holds(" never always already only even ever often got gets will won don doesn didn"
                      " hasn hadn isn wasn couldn wouldn cannot must might ",
                      name->key) ||
        (name->key.length > 6 && rp_span_ends(name->key, "ly")))
        return false;
    if (rp_list_holds(" is was has had 's will can did does ", next->key)) return true;
    if (rp_span_ends(name->key, "ed") || rp_span_ends(name->key, "ing") ||
        rp_span_ends(name->key, "s"))
        return false;
    bool inflected = rp_span_ends(next->key, "ed") || rp_span_ends(next->key, "s");
    return rp_is_pause(next) || (inflected && may_be_name(next)) ||
           rp_list_holds(" and who got bought paid said sent lost left took told ", next->key);
}

static void mark_name_at(const rp_reading *row, rp_item *name) {
    rp_item *end = end_of_name(name);
    if (end == name) return;
    rp_naming introduced = introducing(name, end);
    if (introduced) {
        mark(name, end, introduced, row->by_agent ? RP_THE_AGENT : RP_THE_CUSTOMER);
        bool surname_follows = !rp_has_capital(name) && may_be_name(end) &&
                               (rp_is_pause(end + 1) || end[1].cues & RP_CUE_NOT_NAME);
        if (surname_follows) mark(end, end + 1, RP_HINTED_NAME, name->bearer);
    }
    bool spoken_of = name[-1].cues & RP_CUE_PERSON && is_announced(name);
    rp_naming addressed = row->by_agent && !spoken_of ? addressing(row, name, end) : RP_UNNAMED;
    if (addressed) mark(name, end, addressed, RP_THE_CUSTOMER);
    if (after_title(name)) mark(name, end, RP_SURELY_NAME, RP_SOMEBODY);
    if (rp_has_capital(name) && is_announced(name)) mark(name, end, RP_LIKELY_NAME, RP_SOMEBODY);
    if (!rp_has_capital(name) && is_announced_in_lower_case(name))
        mark(name, end, RP_HINTED_NAME, RP_SOMEBODY);
    if (is_secret(name)) mark(name, name + 1, RP_LIKELY_NAME, RP_A_SECRET);
}

/* 王先生, 田中様 */
static void mark_before_title(const rp_reading *row, rp_item *title) {
    rp_item *first = title - 1;
    if (!may_be_name(first)) return;
    bool chinese = rp_list_holds(" 先生 女士 小姐 ", title->key);
    size_t most = chinese ? MOST_HAN_NAME_CHARACTERS : MOST_KANJI_NAME_CHARACTERS;
    size_t characters = rp_count_characters(first->key);
    for (rp_item *at = first - 1; may_be_name(at) && at->token.runs_on; at--) {
        characters += rp_count_characters(at->key);
        bool particle = ublock_getCode(rp_first_character(at->key.text)) == UBLOCK_HIRAGANA;
        if (characters > most || particle) break;
        if (!chinese || starts_with_surname(at)) first = at;
    }
    mark(first, title + 1, RP_SURELY_NAME, row->by_agent ? RP_THE_CUSTOMER : RP_SOMEBODY);
}

/* 김민수님, and 王先生 where the dictionary knows it whole */
static bool holds_title(const rp_item *item) {
    static const char *const titles[] = {"님", "씨", "先生", "女士", "小姐"};
    for (size_t i = 0; i < RP_COUNT(titles); i++) {
        const char *title = memmem(item->key.text, item->key.length, titles[i], strlen(titles[i]));
        if (!title || title == item->key.text) continue;
        rp_span titled = {item->key.text, (size_t)(title - item->key.text) + strlen(titles[i])};
        return !rp_cues_of(titled, RP_CUE_NOT_NAME);
    }
    return false;
}

/* 由张伟明签收: signed for by somebody */
static void mark_before_receipt(rp_item *first) {
    const rp_item *last = end_of_running_name(first, MOST_HAN_NAME_CHARACTERS);
    for (const rp_item *end = first + 1; end <= last; end++)
        if (rp_list_holds(" 签 签收 簽 簽收 代 代收 ", end->key)) {
            mark(first, end, RP_SURELY_NAME, RP_SOMEBODY);
            return;
        }
}

/* 王经理, 同事李娜, 担当の田中 */
static const rp_item *end_of_colleague(rp_item *first) {
    if (rp_key_is(first - 1, "の") && rp_list_holds(" 担当 者 担当者 同僚 ", first[-2].key))
        return ublock_getCode(rp_first_character(first->key.text)) == UBLOCK_HIRAGANA ||
                       rp_list_holds(" 者 方 部署 スタッフ ", first->key)
                   ? NULL
                   : first + 1;
    if (!starts_with_surname(first)) return NULL;
    const rp_item *end = end_of_running_name(first, MOST_HAN_NAME_CHARACTERS);
    if (rp_count_characters(first->key) == 1 &&
        rp_list_holds(" 经理 經理 主管 师傅 師傅 老师 ", first[1].key))
        return first + 2;
    return rp_list_holds(" 同事 专员 專員 ", first[-1].key) ? end : NULL;
}

static void mark_running_name_at(const rp_reading *row, rp_item *item) {
    rp_bearer speaker = row->by_agent ? RP_THE_AGENT : RP_THE_CUSTOMER;
    bool thai = ublock_getCode(rp_first_character(item->key.text)) == UBLOCK_THAI;
    if (thai) {
        bool greeted = (item[-1].cues | item[-2].cues | item[-3].cues) & RP_CUE_GREETING;
        if (row->by_agent && greeted && rp_key_is(item, "คุณ") && may_be_name(item + 1))
            mark(item, end_of_running_name(item, 14), RP_LIKELY_NAME, RP_THE_CUSTOMER);
        if (item[-1].cues & RP_CUE_CALLED) mark(item, item + 1, RP_LIKELY_NAME, speaker);
        return;
    }
    bool introduced =
        item[-1].cues & (RP_CUE_CALLED | RP_CUE_AM) ||
        (item[-1].cues & RP_CUE_IS && (item[-2].cues & RP_CUE_NAME || rp_key_is(item - 2, "我")));
    rp_item *end = end_of_running_name(item, MOST_HAN_NAME_CHARACTERS);
    if (rp_key_is(item + 1, "と") && rp_span_starts(item[2].key, "申"))
        mark(item, item + 1, RP_SURELY_NAME, speaker);
    bool set_apart = rp_is_pause(end) || end->cues & RP_CUE_GREETING;
    bool greeted = (word_before(item)->cues | end[rp_is_comma(end)].cues) & RP_CUE_GREETING;
    const rp_item *colleague = end_of_colleague(item);
    if (colleague) mark(item, colleague, RP_SURELY_NAME, RP_SOMEBODY);
    else if (introduced && starts_with_surname(item)) mark(item, end, RP_SURELY_NAME, speaker);
    else if (row->by_agent && greeted && set_apart && starts_with_surname(item))
        mark(item, end, RP_SURELY_NAME, RP_THE_CUSTOMER);
    else if (rp_list_holds(" 由 被 ", item[-1].key) && starts_with_surname(item))
        mark_before_receipt(item);
}

/* There one word is often a whole clause, so standing between commas says nothing. */
static bool is_korean(const rp_item *item) {
    return !item->capitals &&
           ublock_getCode(rp_first_character(item->key.text)) == UBLOCK_HANGUL_SYLLABLES;
}

/* "On behalf of *ABC" */
static bool is_colleagues_sign(const rp_item *item) {
    return rp_is_mark(item - 1, "*^") && item[-1].token.spaced && !item->token.spaced &&
           item->capitals == RP_UPPER_CASE && item->token.length <= 3 && !rp_is_mark(item + 1, "*");
}

void rp_find_names(rp_reading *row) {
    for (rp_item *item = row->items; !rp_is_margin(item); item++) {
        if (!may_be_name(item)) continue;
        if (is_colleagues_sign(item)) mark(item - 1, item + 1, RP_SURELY_NAME, RP_SOMEBODY);
        else if (item->cues & RP_CUE_TITLE_AFTER) mark_before_title(row, item);
        else if (item->capitals == RP_CASELESS && holds_title(item))
            mark(item, item + 1, RP_SURELY_NAME, row->by_agent ? RP_THE_CUSTOMER : RP_SOMEBODY);
        else if (item->token.runs_on) mark_running_name_at(row, item);
        else if (is_korean(item))
            mark(item, item + ((item[-1].cues & RP_CUE_NAME) != 0), RP_LIKELY_NAME, RP_SOMEBODY);
        else if (!item->naming) mark_name_at(row, item);
        if (!row->by_agent && item->key.text == row->signer.text)
            mark(item, end_of_name(item), RP_LIKELY_NAME, RP_THE_CUSTOMER);
    }
}
