#include "text/privacy/masking.h"

enum { SHORTEST_CODE = 5, LONGEST_CODE = 10 };

static uint64_t hash_of(const rp_item *item) {
    return rp_hash(item->key.text, item->key.length);
}

rp_mention rp_mention_of(const rp_masking *masking, const rp_item *item) {
    uint32_t number = rp_numbering_find(&masking->keys, hash_of(item));
    return number == RP_ABSENT ? (rp_mention){0} : masking->mentions.items[number];
}

static riposte_status note(rp_masking *masking, const rp_item *item, rp_mention news,
                           riposte_error *error) {
    uint32_t number;
    RP_TRY(rp_numbering_add(masking->pool, &masking->keys, hash_of(item), &number, error));
    if (number == masking->mentions.count) RP_PUSH(masking->pool, masking->mentions, news);
    rp_mention *mention = &masking->mentions.items[number];
    if (!mention->customers) mention->customers = news.customers;
    if (!mention->bearer) mention->bearer = news.bearer;
    mention->is_name |= news.is_name;
    return RIPOSTE_OK;
}

static bool stays(const rp_item *item) {
    return item->standing & (item->proper ? RP_STAYS_CAPITALISED : RP_STAYS) ||
           item->cues & RP_CUE_NOT_NAME;
}

static bool stands_as_name(const rp_masking *masking, const rp_reading *row, const rp_item *item) {
    if (!item->naming || item->naming == RP_SURELY_NAME) return item->naming;
    if (!stays(item))
        return !masking->keeps_new_words || rp_has_capital(item) || item->naming > RP_COULD_BE_NAME;
    if (item->naming == RP_LIKELY_NAME && row->by_agent && rp_is_comma(item - 1) && item->proper)
        return true;
    if (!(item->standing & RP_ALSO_NAME)) return false;
    if (item->naming == RP_LIKELY_NAME) return true;
    /* "Sadly, ..." is not addressed to a Mr Sadly, and "Hi, Will you ..." not to Will. */
    bool mostly_name = !(item->standing & RP_STAYS_CAPITALISED);
    return mostly_name && rp_is_pause(item + 1) && (rp_has_capital(item) || !row->has_capitals);
}

bool rp_is_hidden_name(const rp_masking *masking, const rp_reading *row, const rp_item *item) {
    if (stands_as_name(masking, row, item)) return true;
    if (!rp_is_word(item) || (stays(item) && !item->proper)) return false;
    return rp_mention_of(masking, item).is_name;
}

static riposte_status note_author(rp_masking *masking, const char *author, riposte_error *error) {
    rp_reading row;
    RP_TRY(rp_read_author(masking->book, masking->pool, author, &row, error));
    for (const rp_item *item = row.items; !rp_is_margin(item); item++)
        if (item->naming)
            RP_TRY(note(masking, item, (rp_mention){NULL, true, RP_THE_CUSTOMER}, error));
    return RIPOSTE_OK;
}

riposte_status rp_masking_read(rp_masking *masking, const riposte_turn *turn, rp_reading *row,
                               riposte_error *error) {
    RP_TRY(rp_read_turn(masking->book, masking->pool, turn, row, error));
    if (turn->author && turn->role == RIPOSTE_USER)
        RP_TRY(note_author(masking, turn->author, error));
    for (const rp_item *item = row->items; !rp_is_margin(item); item++) {
        rp_mention news = {0};
        if (item->naming && stands_as_name(masking, row, item))
            news = (rp_mention){NULL, true, item->bearer};
        bool particular =
            item->value || (rp_is_word(item) && !stays(item)) || item->standing & RP_ONLY_ECHOED;
        if (!row->by_agent && particular) news.customers = item;
        if (news.customers || news.is_name) RP_TRY(note(masking, item, news, error));
    }
    return RIPOSTE_OK;
}

rp_value_kind rp_kind_of(const rp_item *item) {
    if (item->value || !rp_is_word(item) || item->standing & RP_STAYS) return item->value;
    if (item->capitals != RP_UPPER_CASE || memchr(item->key.text, '-', item->key.length))
        return RP_NO_VALUE;
    const rp_item *label = rp_label_of(item);
    bool shouted = item[-1].capitals == RP_UPPER_CASE || item[1].capitals == RP_UPPER_CASE;
    bool fits = item->token.length >= SHORTEST_CODE && item->token.length <= LONGEST_CODE;
    return fits && (!shouted || (label && label->cues & RP_CUE_LABEL)) ? RP_VALUE_REFERENCE
                                                                       : RP_NO_VALUE;
}

/* A placeholder's name in two parts; no `kind` means that the item stays. */
typedef struct {
    const char *origin, *kind;
} verdict;

static verdict judge_blank(const rp_item *item) {
    static const char customer[] = " user name first_name firstname customer_name customer"
                                   " client_name person_name your_name person ";
    rp_span name = {item->key.text + RP_BRACKET_BYTES,
                    item->key.length - 2 * (size_t)RP_BRACKET_BYTES};
    if (rp_list_holds(" your_name agent_name agent ", name)) return (verdict){"", "agent"};
    bool greeted = (item[-1].cues | (rp_is_comma(item - 1) ? item[-2].cues : 0)) & RP_CUE_GREETING;
    if (greeted || rp_list_holds(customer, name)) return (verdict){"", "name"};
    if (rp_list_holds(" url link ", name)) return (verdict){RP_OTHER, "link"};
    if (rp_list_holds(" number numbers ", name)) return (verdict){RP_OTHER, "reference"};
    if (rp_list_holds(" email phone address date ", name) || !(item->standing & RP_STAYS) ||
        rp_list_holds(" unk redacted ", name))
        return (verdict){RP_OTHER, "word"};
    return (verdict){0};
}

static verdict judge_value(const rp_masking *masking, const rp_reading *row, const rp_item *item) {
    if (item->value == RP_VALUE_BLANK) return judge_blank(item);
    if (row->by_agent && rp_list_holds(" @customer @user ", item->key))
        return (verdict){"", "name"};
    if (item->standing & RP_KEPT || item->technical) return (verdict){0};
    const rp_item *echoed = row->by_agent ? rp_mention_of(masking, item).customers : NULL;
    bool listed = item->standing & RP_STAYS;
    if (!echoed) {
        bool theirs = item->labelled && (!row->by_agent || item->standing & RP_ONLY_ECHOED);
        if (item->plain || (listed && !theirs)) return (verdict){0};
        return (verdict){row->by_agent ? RP_OTHER : "", rp_value_names[item->value]};
    }
    bool theirs = echoed->labelled || item->labelled || item->value == RP_VALUE_AMOUNT;
    bool tiny =
        item->plain && item->token.length <= 3 && (item->token.length == 1 || item->capitals);
    if (echoed->technical || (!theirs && (listed || tiny))) return (verdict){0};
    return (verdict){"", rp_value_names[echoed->value ? echoed->value : item->value]};
}

static verdict judge_name(const rp_masking *masking, const rp_reading *row, const rp_item *item) {
    rp_mention mention = rp_mention_of(masking, item);
    rp_bearer bearer = item->bearer ? item->bearer : mention.bearer;
    /* Agents speak to their customers; a name that they speak of is somebody else's. */
    bool spoken_of = !item->naming || (item->naming == RP_COULD_BE_NAME && mention.customers &&
                                       !item->opens && !rp_is_comma(item - 1));
    if (row->by_agent && spoken_of && bearer == RP_THE_CUSTOMER) bearer = RP_SOMEBODY;
    if (bearer == RP_A_SECRET) return (verdict){row->by_agent ? RP_OTHER : "", "word"};
    if (bearer == RP_THE_AGENT) return (verdict){"", "agent"};
    return (verdict){bearer == RP_THE_CUSTOMER ? "" : RP_OTHER, "name"};
}

static verdict judge_word(const rp_masking *masking, const rp_reading *row, const rp_item *item) {
    if (rp_is_hidden_name(masking, row, item)) return judge_name(masking, row, item);
    if (stays(item)) return (verdict){0};
    if (rp_kind_of(item)) {
        bool supplied = row->by_agent && !rp_mention_of(masking, item).customers;
        return (verdict){supplied ? RP_OTHER : "", "reference"};
    }
    if (item->proper) return (verdict){RP_OTHER, "name"};
    return masking->keeps_new_words ? (verdict){0} : (verdict){"", "word"};
}

static verdict judge(const rp_masking *masking, const rp_reading *row, const rp_item *item) {
    if (item->value) return judge_value(masking, row, item);
    if (item->token.kind == RP_TOKEN_HASHTAG && !stays(item)) return (verdict){"", "tag"};
    if (rp_is_word(item)) return judge_word(masking, row, item);
    return item->naming == RP_SURELY_NAME ? judge_name(masking, row, item) : (verdict){0};
}

static bool is_person(verdict judged) {
    return judged.kind && (strcmp(judged.kind, "name") == 0 || strcmp(judged.kind, "agent") == 0);
}

/* The rest of a name goes with its first word: a surname may be a common word, as Baker is. */
static const rp_item *end_of_person(const rp_masking *masking, const rp_reading *row,
                                    const rp_item *item) {
    for (item++; !item->value; item++) {
        bool surname =
            item->proper && item->capitals == RP_CAPITALISED && !(item->standing & RP_KEPT);
        if (!surname && !is_person(judge(masking, row, item))) break;
    }
    return item;
}

static riposte_status write_row(const rp_masking *masking, const rp_reading *row, rp_buffer *text,
                                riposte_error *error) {
    rp_pool *pool = masking->pool;
    if (row->starts_midway) RP_TRY(rp_buffer_format(pool, text, error, RP_PLACEHOLDER("cut") " "));
    for (const rp_item *item = row->items; !rp_is_margin(item);) {
        if (item->token.spaced && item > row->items)
            RP_TRY(rp_buffer_append(pool, text, " ", 1, error));
        verdict judged = judge(masking, row, item);
        rp_span kept = item->value == RP_VALUE_BLANK
                           ? item->key
                           : (rp_span){item->token.text, item->token.length};
        if (!judged.kind) RP_TRY(rp_buffer_append(pool, text, kept.text, kept.length, error));
        else
            RP_TRY(rp_buffer_format(pool, text, error, RP_PLACEHOLDER("%s%s"), judged.origin,
                                    judged.kind));
        item = is_person(judged) ? end_of_person(masking, row, item) : item + 1;
    }
    if (row->stops_midway) RP_TRY(rp_buffer_format(pool, text, error, " " RP_PLACEHOLDER("cut")));
    return RIPOSTE_OK;
}

static riposte_status mask_turn(rp_masking *masking, rp_pool *pool, const riposte_turn *turn,
                                riposte_turn *masked, riposte_error *error) {
    rp_reading row;
    rp_buffer text = {0};
    RP_TRY(rp_masking_read(masking, turn, &row, error));
    RP_RESERVE(masking->pool, text, strlen(turn->text) + 64);
    RP_TRY(write_row(masking, &row, &text, error));
    *masked = *turn;
    masked->author = NULL;
    masked->unlearned |= row.by_agent && !text.count && !turn->call_count;
    RP_NEED(masked->text = rp_pool_copy(pool, text.items, text.count));
    if (!turn->call_count) return RIPOSTE_OK;
    riposte_call *calls;
    RP_NEW(pool, calls, turn->call_count);
    for (size_t i = 0; i < turn->call_count; i++)
        calls[i] = (riposte_call){turn->calls[i].id, turn->calls[i].name, "{}"};
    masked->calls = calls;
    return RIPOSTE_OK;
}

/* Replies name their source by its id, which some exports make of an address or a phone number. */
static const char *unless_contact(const char *id) {
    return id && strpbrk(id, "@+") ? NULL : id;
}

static riposte_status mask_dialog(const rp_privacy *privacy, bool keeps_new_words, rp_pool *pool,
                                  const riposte_dialog *dialog, riposte_dialog *masked,
                                  riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_masking masking = {privacy, &scratch, keeps_new_words};
    riposte_turn *turns;
    RP_NEW(pool, turns, dialog->turn_count);
    for (size_t t = 0; t < dialog->turn_count; t++)
        RP_TRY(mask_turn(&masking, pool, &dialog->turns[t], &turns[t], error));
    riposte_candidate *candidates;
    RP_NEW(pool, candidates, dialog->candidate_count);
    for (size_t i = 0; i < dialog->candidate_count; i++) {
        riposte_turn turn = {RIPOSTE_AGENT, dialog->candidates[i].text}, masked_turn;
        RP_TRY(mask_turn(&masking, pool, &turn, &masked_turn, error));
        candidates[i] = (riposte_candidate){dialog->candidates[i].id, masked_turn.text};
    }
    *masked = *dialog;
    masked->turns = turns;
    masked->candidates = candidates;
    if (!keeps_new_words) masked->id = unless_contact(dialog->id);
    return RIPOSTE_OK;
}

riposte_status rp_privacy_mask(const rp_privacy *privacy, rp_pool *pool,
                               const riposte_dialog *dialog, riposte_dialog *masked,
                               riposte_error *error) {
    return mask_dialog(privacy, false, pool, dialog, masked, error);
}

riposte_status rp_privacy_mask_context(const rp_privacy *privacy, rp_pool *pool,
                                       const riposte_dialog *dialog, riposte_dialog *masked,
                                       riposte_error *error) {
    return mask_dialog(privacy, true, pool, dialog, masked, error);
}
