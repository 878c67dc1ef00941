#include "logs/records.h"

#include "logs/names.h"

/* Between records there may be comments, and the byte-order marks of files joined with cat. */
static size_t blank_length(const char *at) {
    if (*at == '#' || strncmp(at, "//", 2) == 0) return strcspn(at, "\n");
    return strncmp(at, "\xEF\xBB\xBF", 3) == 0 ? 3 : strspn(at, " \t\n");
}

static void skip_blanks(rp_source *source) {
    for (size_t blank; (blank = blank_length(source->at));) rp_source_skip(source, blank);
}

bool rp_is_json(rp_source source) {
    skip_blanks(&source);
    if (*source.at != '[') return *source.at == '{';
    source.at++;
    skip_blanks(&source);
    return strchr("{[]", *source.at);
}

static riposte_status refuse(rp_source *source, const json_error_t *fault, riposte_error *error) {
    RP_NEED(json_error_code(fault) != json_error_out_of_memory);
    RP_TRY(rp_check_record_size((size_t)RP_MAX(fault->position, 0), error));
    /* A record on one line that was cut short is noticed only on the next. */
    const char *end = strchrnul(source->at, '\n');
    bool one_line = end - source->at > 2 && (!*end || end[1] == *source->at || !end[1]);
    if (!one_line && fault->line > 1) source->place += (uint32_t)fault->line - 1;
    return RP_FAIL(RIPOSTE_BAD_INPUT, "this is not valid JSON (%s); mend or remove the record",
                   fault->text);
}

static json_t *load_record(const rp_source *source, json_error_t *fault) {
    size_t length = RP_MIN((size_t)(source->end - source->at), RP_MOST_RECORD_BYTES + 8U);
    return json_loadb(source->at, length, JSON_DISABLE_EOF_CHECK, fault);
}

static riposte_status visit_record(rp_source *source, rp_record_visitor *visit, void *user,
                                   riposte_error *error) {
    source->place = source->line;
    json_error_t fault;
    json_t *record = load_record(source, &fault);
    if (!record) return refuse(source, &fault, error);
    rp_source_skip(source, (size_t)fault.position);
    rp_source_release(source);
    riposte_status status = visit(user, record, error);
    json_decref(record);
    return status;
}

static riposte_status visit_items(rp_source *source, rp_record_visitor *visit, void *user,
                                  riposte_error *error) {
    do {
        source->at++;
        skip_blanks(source);
        if (*source->at == ']') break;
        RP_TRY(visit_record(source, visit, user, error));
        skip_blanks(source);
    } while (*source->at == ',');
    source->place = source->line;
    if (*source->at != ']')
        return RP_FAIL(RIPOSTE_BAD_INPUT, "this is not valid JSON (%s); mend it or copy it again",
                       *source->at ? "',' or ']' expected" : "the file is cut short");
    source->at++;
    return RIPOSTE_OK;
}

json_t *rp_first_item(rp_source source) {
    skip_blanks(&source);
    if (*source.at++ != '[') return NULL;
    return load_record(&source, NULL);
}

riposte_status rp_each_record(rp_source *source, bool open_arrays, rp_record_visitor *visit,
                              void *user, riposte_error *error) {
    for (skip_blanks(source); *source->at; skip_blanks(source)) {
        RP_TRY((open_arrays && *source->at == '[' ? visit_items : visit_record)(source, visit, user,
                                                                                error));
        if (*source->at == ',') source->at++;
    }
    return RIPOSTE_OK;
}

json_t *rp_member(const json_t *object, const char *names) {
    json_t *best = json_object_getn(object, names, strcspn(names, " ")), *value;
    if (best && !json_is_null(best)) return best;
    best = NULL;
    size_t best_rank = SIZE_MAX;
    const char *key;
    json_object_foreach ((json_t *)object, key, value) {
        rp_name name = rp_name_of(rp_span_of(key));
        size_t rank = rp_name_rank(&name, names);
        if (!rank || rank >= best_rank || json_is_null(value)) continue;
        best = value;
        best_rank = rank;
    }
    return best;
}

rp_span rp_scalar_text(const json_t *value, rp_digits *digits) {
    if (json_is_boolean(value)) return rp_span_of(json_is_true(value) ? "true" : "false");
    if (!json_is_number(value)) return rp_string_span(value);
    size_t length = json_dumpb(value, digits->text, sizeof digits->text,
                               JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    return (rp_span){digits->text, RP_MIN(length, sizeof digits->text)};
}
