/* From the census to the schema: which fields, tools and values are kept, and what they are like.
 */
#include "task/census.h"
#include "task/codes.h"
#include "task/paths.h"
#include "task/personal.h"
#include "text/letters.h"

enum { FEW_VALUES = 8 };

/* Counts are of pairs of a value and a dialog; the knowledge base is one more dialog. */
typedef struct {
    uint32_t number; /* in the schema, or RP_ABSENT */
    size_t distinct, uses, rare_uses, commonest;
    size_t calls, listed_calls;
    size_t forms[RP_FORM_COUNT];
    size_t spellings[RP_AS_TITLE + 1];
    size_t traits[RP_ALL_TRAITS + 1]; /* uses by the set of traits */
} profile;

typedef struct {
    rp_pool *pool;
    rp_census census;
    profile *profiles;
    rp_schema *schema;
} builder;

static void count_spelling(profile *field, rp_span text) {
    size_t small[2] = {0}, capitals[2] = {0}; /* inside words, and at their starts */
    for (const char *at = text.text; at < text.text + text.length;) {
        bool opens = at == text.text || at[-1] == ' ';
        UChar32 character = rp_next_character(&at);
        small[opens] += u_islower(character) != 0;
        capitals[opens] += u_isupper(character) != 0;
    }
    field->spellings[RP_AS_TYPED]++;
    field->spellings[RP_IN_LOWER_CASE] += !capitals[0] && !capitals[1];
    field->spellings[RP_IN_UPPER_CASE] += !small[0] && !small[1];
    field->spellings[RP_AS_PLAIN_TITLE] += !small[1] && !capitals[0];
    field->spellings[RP_AS_TITLE] += !small[1];
}

static riposte_status take_profiles(builder *from, riposte_error *error) {
    RP_NEW(from->pool, from->profiles, from->census.fields.count);
    for (size_t i = 0; i < from->census.values.count; i++) {
        const rp_counted_value *value = &from->census.values.items[i];
        profile *field = &from->profiles[value->field];
        size_t uses = value->dialogs.count + value->listed;
        field->distinct++;
        field->uses += uses;
        field->rare_uses += rp_is_shared(&value->dialogs) ? 0 : uses;
        field->commonest = RP_MAX(field->commonest, uses);
        field->forms[rp_form_of(value->value.text)] += uses;
        field->traits[rp_value_traits(value->value.text)] += uses;
        field->calls += value->calls;
        field->listed_calls += value->listed ? value->calls : 0;
        if (value->calls) count_spelling(field, value->value.text);
    }
    return RIPOSTE_OK;
}

/* Where the values are codes or addresses, a new one has what nearly all of them have. */
static unsigned find_traits(const profile *seen) {
    unsigned shared = 0;
    for (unsigned trait = 1; trait < RP_ALL_TRAITS; trait *= 2) {
        size_t uses = 0;
        for (unsigned set = 0; set <= RP_ALL_TRAITS; set++)
            uses += set & trait ? seen->traits[set] : 0;
        if (seen->distinct >= RP_SHARED_DIALOGS && uses * 100 >= seen->uses * 97) shared |= trait;
    }
    return shared & (RP_HAS_DIGIT | RP_HAS_AT) ? shared : 0;
}

static rp_field describe_field(const rp_counted_field *counted, const profile *seen) {
    rp_field field = {.listed = counted->listed && seen->listed_calls * 100 >= seen->calls * 99,
                      .closed = seen->distinct <= FEW_VALUES && seen->uses >= 5 * seen->distinct};
    field.traits = find_traits(seen);
    /* An either-or has no third value. */
    field.listed |= counted->slot && seen->distinct == 2 && !seen->rare_uses && seen->uses >= 30;
    for (rp_form form = 0; form < RP_FORM_COUNT; form++)
        if (seen->uses && seen->forms[form] * 10 >= seen->uses * 9) field.form = form;
    field.personal = !counted->listed && field.form != RP_FORM_FLAG &&
                     rp_is_personal_field(counted->name, field.form == RP_FORM_NUMBER);
    if (field.personal) field.listed = field.closed = false;
    for (rp_spelling way = RP_AS_TITLE; way > RP_AS_TYPED; way--)
        if (seen->calls &&
            seen->spellings[way] * 100 >=
                seen->spellings[RP_AS_TYPED] * (way == RP_AS_PLAIN_TITLE ? 99 : 95) &&
            (way != RP_AS_PLAIN_TITLE || seen->distinct > 50))
            field.spelling = way;
    return field;
}

/* A key of results that few dialogs have may itself be a customer's, as in a map by order number.
 */
static riposte_status add_field(builder *from, uint32_t counted, riposte_error *error) {
    const rp_counted_field *seen = &from->census.fields.items[counted];
    rp_schema *schema = from->schema;
    if (from->profiles[counted].number != RP_ABSENT || schema->fields.count == RP_MOST_FIELDS ||
        !(seen->slot || seen->listed || rp_is_shared(&seen->dialogs)))
        return RIPOSTE_OK;
    rp_field field = describe_field(seen, &from->profiles[counted]);
    field.kind = from->profiles[counted].number = (uint32_t)schema->fields.count;
    if (schema->form_kinds[field.form] != RP_ABSENT) field.kind = schema->form_kinds[field.form];
    RP_NEED(field.name = rp_pool_copy(from->pool, seen->name.text, seen->name.length));
    return rp_schema_add_field(schema, field, error);
}

/* Inside an argument a rare key may be a customer's, and there may be more keys than slots. */
static bool is_slot(const builder *from, const rp_counted_argument *argument) {
    enum { MOST_INNER_SLOTS = RP_MOST_SLOTS * 3 / 4 };
    return !*argument->path || from->profiles[argument->field].number != RP_ABSENT ||
           (rp_is_shared(&from->census.fields.items[argument->field].dialogs) &&
            from->schema->fields.count < MOST_INNER_SLOTS);
}

static riposte_status add_tool(builder *from, const rp_counted_tool *seen, riposte_error *error) {
    rp_schema *schema = from->schema;
    rp_tool tool = {.textual = seen->textual};
    RP_NEED(tool.name = rp_pool_copy(from->pool, seen->name.text, seen->name.length));
    RP_NEW(schema->pool, tool.arguments, seen->arguments.count);
    size_t left_out = 0;
    for (size_t i = 0; i < seen->arguments.count; i++) {
        const rp_counted_argument *counted = &seen->arguments.items[i];
        if (!is_slot(from, counted)) {
            left_out += rp_item_place(counted->path) ? 0 : counted->count;
            continue;
        }
        RP_TRY(add_field(from, counted->field, error));
        if (schema->fields.count > RP_MOST_SLOTS || schema->tools.count == RP_MOST_TOOLS)
            return RP_FAIL(
                RIPOSTE_BAD_INPUT,
                "the logs have over %d tools or %d names of arguments; train a model for "
                "each group of tools",
                RP_MOST_TOOLS, RP_MOST_SLOTS);
        rp_argument *argument = &tool.arguments[tool.argument_count++];
        *argument = (rp_argument){
            from->profiles[counted->field].number, counted->count >= seen->calls,
            counted->quoted * 2 >= counted->count,
            rp_pool_copy(schema->pool, counted->blank.text, counted->blank.length), counted->path};
        RP_NEED(argument->blank);
    }
    tool.opaque = left_out * 5 > seen->calls;
    return rp_schema_add_tool(schema, tool, error);
}

static rp_field *text_field(const builder *from, uint32_t counted) {
    uint32_t number = from->profiles[counted].number;
    rp_field *field = number == RP_ABSENT ? NULL : &from->schema->fields.items[number];
    return field && field->form == RP_FORM_TEXT ? field : NULL;
}

static void merge(rp_schema *schema, uint32_t a, uint32_t b) {
    for (size_t i = 0; i < schema->fields.count; i++)
        if (schema->fields.items[i].kind == RP_MAX(a, b))
            schema->fields.items[i].kind = RP_MIN(a, b);
}

/* Two fields are of one kind if half the values of the smaller are the other's too. */
static riposte_status merge_kinds(builder *from, riposte_error *error) {
    const rp_counted_value *values = from->census.values.items;
    rp_numbering pairs = {0};
    RP_ARRAY(size_t) overlaps = {0};
    for (size_t i = 0; i < from->census.values.count; i++) {
        uint32_t a = values[i].field, pair;
        for (uint32_t j = values[i].next; text_field(from, a) && j != RP_ABSENT;
             j = values[j].next) {
            uint32_t b = values[j].field;
            if (!text_field(from, b)) continue;
            RP_TRY(rp_numbering_add(from->pool, &pairs, (uint64_t)RP_MIN(a, b) << 32 | RP_MAX(a, b),
                                    &pair, error));
            if (pair == overlaps.count) RP_PUSH(from->pool, overlaps, 0);
            size_t smaller = RP_MIN(from->profiles[a].distinct, from->profiles[b].distinct);
            if (++overlaps.items[pair] == smaller / 2 + 1)
                merge(from->schema, text_field(from, a)->kind, text_field(from, b)->kind);
        }
    }
    return RIPOSTE_OK;
}

/* A result may give back a personal argument under another name. */
static void spread_personal(rp_schema *schema) {
    rp_field *fields = schema->fields.items;
    for (size_t slot = 0; slot < schema->slot_count; slot++)
        for (size_t i = schema->slot_count; fields[slot].personal && i < schema->fields.count; i++)
            fields[i].personal |=
                fields[i].form == RP_FORM_TEXT && fields[i].kind == fields[slot].kind;
}

/* The items of a list are of one kind, however few values the later ones have. */
static void merge_items(rp_schema *schema, const rp_tool *tool) {
    for (size_t i = 0; i < tool->argument_count; i++) {
        const rp_field *own = &schema->fields.items[tool->arguments[i].slot],
                       *first =
                           &schema->fields.items[tool->arguments[rp_item_in_front(tool, i)].slot];
        if (own->form == first->form && own->form == RP_FORM_TEXT)
            merge(schema, own->kind, first->kind);
    }
}

static bool has_digit_or_at(rp_span text) {
    for (size_t i = 0; i < text.length; i++)
        if (text.text[i] == '@' || (text.text[i] >= '0' && text.text[i] <= '9')) return true;
    return false;
}

/* A customer may come back, so a few dialogs are not enough for a value to be kept. It must not
 * look like an identifier, and it must be common, or its field must look like a vocabulary: few
 * rare values, and some common ones. */
static bool is_vocabulary(const builder *from, const rp_counted_value *value,
                          const rp_field *field) {
    const profile *seen = &from->profiles[value->field];
    size_t slots = from->schema->slot_count, uses = value->dialogs.count;
    size_t dialogs = from->census.fields.items[value->field].dialogs.count;
    if (field->personal || !(slots ? field->kind < slots : field->closed) ||
        !rp_is_shared(&value->dialogs) || (!field->closed && has_digit_or_at(value->value.text)))
        return false;
    return (seen->rare_uses * 2 <= seen->uses && seen->commonest * 25 >= dialogs) ||
           (uses >= 3 * RP_SHARED_DIALOGS && uses * 25 >= dialogs);
}

static riposte_status add_values(builder *from, riposte_error *error) {
    for (size_t i = 0; i < from->census.values.count; i++) {
        const rp_counted_value *value = &from->census.values.items[i];
        const rp_field *field = text_field(from, value->field);
        if (value->calls && rp_form_of(value->value.text) == RP_FORM_FLAG) {
            rp_field *flag = &from->schema->fields.items[from->profiles[value->field].number];
            if (flag->form == RP_FORM_FLAG) flag->truths[flag->truths[0].key != 0] = value->value;
        }
        if (!field || !(value->listed || is_vocabulary(from, value, field))) continue;
        const char *text =
            rp_pool_copy(from->schema->pool, value->value.text.text, value->value.text.length);
        RP_NEED(text);
        RP_TRY(rp_schema_add_meaning(from->schema, text, NULL, field->kind, error));
    }
    return RIPOSTE_OK;
}

/* The latest year of the dates in calls. If nearly all share a month, the logs may be of one day:
 * the first of those dates. */
static void find_calendar(const builder *from) {
    size_t months[13] = {0}, total = 0;
    int first_days[13] = {0};
    rp_day *calendar = &from->schema->calendar, day;
    for (size_t i = 0; i < from->census.values.count; i++) {
        const rp_counted_value *value = &from->census.values.items[i];
        if (!value->calls || !rp_day_parse(value->value.text, &day)) continue;
        total += value->calls;
        if (day.year > calendar->year) memset(months, 0, sizeof months);
        calendar->year = RP_MAX(calendar->year, day.year);
        if (day.year < calendar->year) continue;
        if (!months[day.month] || day.day < first_days[day.month]) first_days[day.month] = day.day;
        months[day.month] += value->calls;
    }
    for (int month = 1; month <= 12; month++)
        if (total && months[month] * 10 >= total * 9)
            *calendar = (rp_day){calendar->year, month, first_days[month]};
}

riposte_status rp_learn_layout(const rp_task_corpus *corpus, const rp_facts *knowledge,
                               rp_schema *schema, riposte_error *error) {
    RP_SCOPED_POOL(pool);
    builder from = {&pool, .schema = schema};
    RP_TRY(rp_take_census(&pool, corpus, knowledge, &from.census, error));
    RP_TRY(take_profiles(&from, error));
    for (size_t i = 0; i < from.census.fields.count; i++) from.profiles[i].number = RP_ABSENT;
    for (size_t i = 0; i < from.census.tools.count; i++)
        RP_TRY(add_tool(&from, &from.census.tools.items[i], error));
    schema->slot_count = schema->fields.count;
    for (uint32_t i = 0; i < from.census.fields.count; i++) RP_TRY(add_field(&from, i, error));
    RP_TRY(merge_kinds(&from, error));
    for (size_t i = 0; i < schema->tools.count; i++) merge_items(schema, &schema->tools.items[i]);
    spread_personal(schema);
    find_calendar(&from);
    return add_values(&from, error);
}
