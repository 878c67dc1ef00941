/* Filling a reply's placeholders from the caller's variables and from its own conversation. */
#include "text/privacy/masking.h"
#include "text/privacy/mending.h"

#include <strings.h>

enum { MOST_VALUES_TRIED = 64, LONGEST_FILLED_NAME = 40 };

typedef struct {
    const riposte_setting *variables;
    size_t variable_count;
    const riposte_dialog *unread; /* the context, until a reply needs it */
    rp_masking masking;
    RP_ARRAY(const rp_item *) values; /* the customer's, in order */
    rp_span name;
    rp_span greeting; /* the word that stood before `name` */
    rp_naming naming; /* how sure `name` is */
} sources;

static rp_span text_of(const rp_item *item) {
    return (rp_span){item->token.text, item->token.length};
}

/* The first name, or the title with the surname. Calling somebody by a wrong name is worse than by
 * none, so only the plain cases count. */
static void note_name(sources *from, const rp_reading *row, const rp_item *item) {
    if (item->bearer != RP_THE_CUSTOMER || item[-1].naming || item->naming < from->naming) return;
    if (!rp_is_hidden_name(&from->masking, row, item)) return;
    bool unknown = !(item->standing & RP_STAYS);
    if (item->naming < (row->by_agent && unknown && item->opens ? RP_HINTED_NAME : RP_LIKELY_NAME))
        return;
    if (item->naming < RP_SURELY_NAME && !row->by_agent && (!unknown || !rp_has_capital(item)))
        return;
    const rp_item *last = item;
    if (item->cues & RP_CUE_TITLE || item->token.runs_on)
        while (last[1].naming) last++;
    size_t length = (size_t)(rp_token_end(&last->token) - item->token.text);
    if (length > LONGEST_FILLED_NAME) return;
    from->name = (rp_span){item->token.text, length};
    from->greeting = item[-1].key;
    from->naming = item->naming;
}

/* "Priya Raman" gives a name; "priya99" and "Customer" do not. */
static riposte_status note_author(sources *from, const char *author, riposte_error *error) {
    if (from->naming || strpbrk(author, "@_,0123456789")) return RIPOSTE_OK;
    rp_reading row;
    RP_TRY(rp_read_author(from->masking.book, from->masking.pool, author, &row, error));
    const rp_item *first = row.items;
    if (first->naming && first->capitals == RP_CAPITALISED && first->token.length > 1 &&
        !(first->standing & RP_STAYS_CAPITALISED) && !(first->cues & RP_CUE_TITLE))
        from->name = text_of(first);
    return RIPOSTE_OK;
}

static riposte_status read_context(sources *from, riposte_error *error) {
    const riposte_dialog *context = from->unread;
    from->unread = NULL;
    for (size_t t = 0; context && t < context->turn_count; t++) {
        const riposte_turn *turn = &context->turns[t];
        rp_reading row;
        RP_TRY(rp_masking_read(&from->masking, turn, &row, error));
        if (turn->author && turn->role == RIPOSTE_USER)
            RP_TRY(note_author(from, turn->author, error));
        for (const rp_item *item = row.items; !rp_is_margin(item); item++) {
            note_name(from, &row, item);
            if (!row.by_agent && rp_kind_of(item)) RP_PUSH(from->masking.pool, from->values, item);
        }
    }
    return RIPOSTE_OK;
}

static rp_span variable_named(const sources *from, rp_span name, const char *suffix) {
    for (size_t i = from->variable_count; i-- > 0;) {
        const riposte_setting *variable = &from->variables[i];
        if (strncasecmp(variable->name, name.text, name.length) == 0 &&
            strcasecmp(variable->name + name.length, suffix) == 0)
            return rp_span_of(variable->value);
    }
    return (rp_span){0};
}

/* After "order", a variable called order, order_number or order_id. */
static rp_span variable_for_label(const sources *from, rp_span label) {
    static const char *const suffixes[] = {"", "_number", "_id", "_code"};
    rp_span value = {0};
    for (size_t i = 0; i < RP_COUNT(suffixes) && label.length && !value.length; i++)
        value = variable_named(from, label, suffixes[i]);
    return value;
}

static rp_value_kind kind_named(rp_span name) {
    for (int kind = RP_VALUE_NUMBER; kind < RP_VALUE_BLANK; kind++)
        if (rp_span_is(name, rp_value_names[kind])) return kind;
    return RP_NO_VALUE;
}

static bool is_numbered(rp_value_kind kind) {
    return kind == RP_VALUE_NUMBER || kind == RP_VALUE_REFERENCE;
}

typedef struct {
    rp_value_kind kind;
    rp_span label;
    bool identifies; /* it stands where an order number or the like would */
} wanted;

static wanted want_of(const rp_item *placeholder, rp_span name) {
    const rp_item *label = rp_label_of(placeholder);
    wanted want = {kind_named(name)};
    if (label && !(label->cues & RP_CUE_NOT_NAME)) want.label = label->key;
    want.identifies = rp_is_mark(placeholder - 1, "#") && !want.label.length;
    want.identifies |= label && label->cues & RP_CUE_LABEL;
    const char *underscore = memchr(name.text, '_', name.length);
    if (!want.kind && underscore &&
        rp_list_holds(" _number _id ",
                      (rp_span){underscore, (size_t)(name.text + name.length - underscore)}))
        want = (wanted){RP_VALUE_REFERENCE, {name.text, (size_t)(underscore - name.text)}, true};
    return want;
}

/* Whether a value could be the one wanted, though the customer did not call it the same. */
static bool could_serve(const wanted *want, const rp_item *value) {
    rp_value_kind kind = rp_kind_of(value);
    if (!is_numbered(want->kind))
        return kind == want->kind && kind != RP_VALUE_TIME && kind != RP_VALUE_DATE &&
               !(kind != RP_VALUE_AMOUNT && value->standing & RP_STAYS);
    const rp_item *label = rp_label_of(value);
    bool has_label = label && label->cues & RP_CUE_LABEL;
    if (has_label && want->label.length && want->identifies) return false;
    if (!value->value && !has_label && !rp_is_mark(value - 1, "#"))
        return false; /* mere shouting */
    if (kind == RP_VALUE_REFERENCE) return want->kind == kind || want->identifies;
    bool has_noun = label && !has_label && !(label->cues & RP_CUE_NOT_NAME);
    return kind == RP_VALUE_NUMBER && value->labelled && want->identifies && !has_noun;
}

/* The newest value that the customer called the same, or else the only one that could serve. */
static rp_span value_from_context(const sources *from, const wanted *want) {
    const rp_item *only = NULL;
    bool several = false;
    for (size_t i = from->values.count, tried = 0; i-- > 0 && tried++ < MOST_VALUES_TRIED;) {
        const rp_item *value = from->values.items[i], *label = rp_label_of(value);
        rp_value_kind kind = rp_kind_of(value);
        bool alike = is_numbered(want->kind)
                         ? is_numbered(kind) &&
                               !(want->identifies && value->token.length < 3 && !value->labelled)
                         : kind == want->kind;
        if (alike && label && rp_same_span(label->key, want->label)) return text_of(value);
        if (!could_serve(want, value)) continue;
        several |= only && !rp_same_span(only->key, value->key);
        if (!only) only = value;
    }
    return only && !several ? text_of(only) : (rp_span){0};
}

/* "Sehr geehrte" and "Estimado" suit only some people, and a name does not tell which. */
static rp_span name_for(const sources *from, const rp_item *placeholder) {
    const rp_item *greeting = placeholder - 1;
    bool gendered = greeting->cues & RP_CUE_NEEDS_NAME && !greeting->token.runs_on &&
                    !rp_list_holds(" dear gentile beste geachte sayın ", greeting->key);
    return gendered && !rp_same_span(greeting->key, from->greeting) ? (rp_span){0} : from->name;
}

static rp_span value_for(const sources *from, const rp_item *placeholder) {
    rp_span name = rp_placeholder_name(placeholder), value = variable_named(from, name, "");
    if (value.length) return value;
    if (rp_span_is(name, "name")) return name_for(from, placeholder);
    bool supplied = rp_span_starts(name, RP_OTHER);
    if (supplied) name = (rp_span){name.text + strlen(RP_OTHER), name.length - strlen(RP_OTHER)};
    wanted want = want_of(placeholder, name);
    if (!want.kind || want.kind == RP_VALUE_CARD) return value;
    value = variable_for_label(from, want.label);
    if (!value.length && supplied && rp_list_holds(" address link amount date time ", name))
        value = variable_named(from, name, "");
    if (!value.length && !supplied && want.identifies && !want.label.length)
        value = variable_for_label(from, rp_span_of("order"));
    return value.length || supplied ? value : value_from_context(from, &want);
}

static riposte_status finish(sources *from, rp_pool *pool, const char **reply,
                             riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    const rp_privacy *book = from->masking.book;
    rp_reading row;
    rp_edit *edits;
    RP_TRY(rp_read_words(book, &scratch, *reply, &row, error));
    RP_NEW(&scratch, edits, row.count);
    bool edited = false;
    for (size_t i = 0; i < row.count; i++) {
        rp_item *item = &row.items[i];
        bool is_placeholder = item->token.kind == RP_TOKEN_PLACEHOLDER;
        if (!is_placeholder && !(item->standing & RP_ONLY_ECHOED)) continue;
        RP_TRY(read_context(from, error));
        for (rp_item *near = item - RP_MENDING_LOOKS_BACK; !book && near <= item + 1; near++)
            if (rp_is_word(near)) near->cues = rp_cues_of(near->key, RP_CUES_FOR_MENDING);
        if (!is_placeholder && rp_mention_of(&from->masking, item).customers) continue;
        rp_span value = is_placeholder ? value_for(from, item) : (rp_span){0};
        if (value.length > 1 && value.text[0] == '#' && rp_is_mark(item - 1, "#"))
            value = (rp_span){value.text + 1, value.length - 1};
        edits[i] = (rp_edit){value, .missing = !value.length};
        edited = true;
    }
    return edited ? rp_mend(pool, &row, edits, !book || book->writes_capitals, reply, error)
                  : RIPOSTE_OK;
}

riposte_status rp_privacy_fill(const rp_privacy *privacy, rp_pool *pool,
                               const riposte_dialog *context, const riposte_setting *variables,
                               size_t variable_count, const char **replies, size_t reply_count,
                               riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    sources from = {variables, variable_count, context, {privacy, &scratch, true}};
    for (size_t i = 0; i < reply_count; i++)
        if (replies[i] && (privacy || strstr(replies[i], RP_PLACEHOLDER_OPEN)))
            RP_TRY(finish(&from, pool, &replies[i], error));
    return RIPOSTE_OK;
}

riposte_status rp_privacy_mend(rp_pool *pool, const char *reply, const char **mended,
                               riposte_error *error) {
    *mended = reply;
    return rp_privacy_fill(NULL, pool, NULL, NULL, 0, mended, 1, error);
}

riposte_status rp_privacy_always_finishes(const char *reply, bool *finishes, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    RP_TRY(rp_privacy_mend(&scratch, reply, &reply, error));
    *finishes = reply != NULL;
    return RIPOSTE_OK;
}
