/* Writing a dialog anew, with a placeholder for each item that may not stay. */
#include "text/privacy/masking.h"
#include "text/privacy/people.h"

enum { USUAL_ITEM_BYTES = 8 };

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
    bool theirs =
        echoed->labelled || item->labelled ||
        (item->value == RP_VALUE_AMOUNT && (echoed->value == item->value || item->key.length > 2));
    bool tiny =
        item->plain && item->token.length <= 3 && (item->token.length == 1 || item->capitals);
    if (echoed->technical || (!theirs && (listed || tiny))) return (verdict){0};
    if ((item->value == RP_VALUE_AMOUNT) != (echoed->value == RP_VALUE_AMOUNT))
        return (verdict){RP_OTHER, rp_value_names[item->value]};
    return (verdict){"", rp_value_names[echoed->value ? echoed->value : item->value]};
}

static verdict judge_name(const rp_masking *masking, const rp_reading *row, const rp_item *item) {
    rp_mention mention = rp_mention_of(masking, item);
    rp_bearer bearer = item->bearer ? item->bearer : mention.bearer;
    /* Agents speak to their customers; a name that they speak of is somebody else's. */
    bool spoken_of = !item->naming || (item->naming == RP_COULD_BE_NAME && mention.customers &&
                                       !item->opens && !rp_is_comma(item - 1));
    if (row->by_agent && spoken_of && !item->token.runs_on && bearer == RP_THE_CUSTOMER)
        bearer = RP_SOMEBODY;
    if (bearer == RP_A_SECRET) return (verdict){row->by_agent ? RP_OTHER : "", "word"};
    if (bearer == RP_THE_AGENT) return (verdict){"", "agent"};
    return (verdict){bearer == RP_THE_CUSTOMER ? "" : RP_OTHER, "name"};
}

static verdict judge_word(const rp_masking *masking, const rp_reading *row, const rp_item *item) {
    if (rp_is_hidden_name(masking, row, item)) return judge_name(masking, row, item);
    if (rp_is_cleared(item)) return (verdict){0};
    if (rp_kind_of(item)) {
        bool supplied = row->by_agent && !rp_mention_of(masking, item).customers;
        return (verdict){supplied ? RP_OTHER : "", "reference"};
    }
    if (item->proper || rp_stands_as_person(item)) return (verdict){RP_OTHER, "name"};
    return masking->keeps_new_words ? (verdict){0} : (verdict){"", "word"};
}

static verdict judge(const rp_masking *masking, const rp_reading *row, const rp_item *item) {
    if (item->value) return judge_value(masking, row, item);
    if (item->token.kind == RP_TOKEN_HASHTAG && !rp_is_cleared(item)) return (verdict){"", "tag"};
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

static riposte_status mask_row(const rp_masking *masking, rp_pool *pool, const rp_reading *row,
                               const char **masked, riposte_error *error) {
    rp_buffer text = {0};
    RP_RESERVE(masking->pool, text, row->count * USUAL_ITEM_BYTES + 1);
    RP_TRY(write_row(masking, row, &text, error));
    RP_NEED(*masked = rp_pool_copy(pool, text.items, text.count));
    return RIPOSTE_OK;
}

static riposte_status mask_turn(rp_masking *masking, rp_pool *pool, const riposte_turn *turn,
                                riposte_turn *masked, riposte_error *error) {
    rp_reading row;
    RP_TRY(rp_masking_read(masking, turn, &row, error));
    *masked = *turn;
    masked->author = NULL;
    masked->unlearned |= row.by_agent && !row.count && !turn->call_count;
    RP_TRY(mask_row(masking, pool, &row, &masked->text, error));
    if (!turn->call_count) return RIPOSTE_OK;
    riposte_call *calls;
    RP_NEW(pool, calls, turn->call_count);
    for (size_t i = 0; i < turn->call_count; i++)
        calls[i] = (riposte_call){turn->calls[i].id, turn->calls[i].name, "{}"};
    masked->calls = calls;
    return RIPOSTE_OK;
}

/* Replies name their source by its id, which some exports make of a contact, a name or an order. */
static riposte_status id_is_detail(const rp_masking *masking, const char *id, bool *is_detail,
                                   riposte_error *error) {
    *is_detail = strpbrk(id, "@+") != NULL;
    char *parts = rp_pool_string(masking->pool, id);
    RP_NEED(parts);
    for (char *at = parts; (at = strpbrk(at, "-_.:/"));) *at = ' ';
    for (int pass = 0; pass < 2; pass++) {
        rp_reading row;
        RP_TRY(rp_read_turn(masking->book, masking->pool,
                            &(riposte_turn){RIPOSTE_USER, pass ? parts : id}, &row, error));
        for (const rp_item *item = row.items; !rp_is_margin(item); item++) {
            rp_mention mention = rp_mention_of(masking, item);
            *is_detail |= mention.is_name || (mention.is_value && !item->plain);
        }
    }
    return RIPOSTE_OK;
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
        riposte_turn turn = {RIPOSTE_AGENT, dialog->candidates[i].text};
        rp_reading row; /* not noted: one candidate must not change another */
        RP_TRY(rp_read_turn(privacy, &scratch, &turn, &row, error));
        candidates[i].id = dialog->candidates[i].id;
        RP_TRY(mask_row(&masking, pool, &row, &candidates[i].text, error));
    }
    *masked = *dialog;
    masked->turns = turns;
    masked->candidates = candidates;
    bool hides_id = false;
    if (dialog->id && !keeps_new_words)
        RP_TRY(id_is_detail(&masking, dialog->id, &hides_id, error));
    if (hides_id) masked->id = NULL;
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
