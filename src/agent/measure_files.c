/* Files of replies and references. A reply may look like anything, so a file is taken for one of
 * the structured forms only if most of its lines have that form's shape. */
#include "base/decimal.h"
#include "base/file.h"
#include "base/json.h"
#include "logs/source.h"

#include <stdlib.h>

typedef RP_ARRAY(const char *) text_list;

typedef struct {
    riposte_reply_file shown; /* first, as callers hold a pointer to it */
    rp_pool pool;
    rp_source source;
    RP_ARRAY(riposte_item) items;
    /* Of all items, one after the other. Until the end, items hold only their counts. */
    text_list replies, references, context;
    RP_ARRAY(double) scores;
} reply_file;

static riposte_status begin_item(reply_file *file, riposte_error *error) {
    RP_PUSH(&file->pool, file->items, (riposte_item){0});
    return RIPOSTE_OK;
}

static riposte_item *last_item(const reply_file *file) {
    return &file->items.items[file->items.count - 1];
}

static riposte_status add_text(reply_file *file, text_list *all, riposte_texts *own, rp_span text,
                               riposte_error *error) {
    const char *copy = rp_pool_copy(&file->pool, text.text, text.length);
    RP_NEED(copy);
    RP_PUSH(&file->pool, *all, copy);
    own->count++;
    return RIPOSTE_OK;
}

/* `score` is NAN where the file gives none. */
static riposte_status add_reply(reply_file *file, rp_span text, double score,
                                riposte_error *error) {
    RP_PUSH(&file->pool, file->scores, score);
    return add_text(file, &file->replies, &last_item(file)->replies, rp_span_trim(text), error);
}

static riposte_status read_lines(reply_file *file, riposte_error *error) {
    file->shown.plain = true;
    for (rp_span line; rp_source_line(&file->source, &line);) {
        RP_TRY(begin_item(file, error));
        RP_TRY(add_reply(file, line, NAN, error));
    }
    return RIPOSTE_OK;
}

/* ---- DSTC6 ---- */

static bool has_speaker(rp_span line) {
    rp_span name = rp_span_cut(&line, ' ');
    return name.length && *name.text != '#' && memchr(name.text, ':', name.length);
}

static bool is_dstc6(rp_source source) {
    bool marked = false;
    long majority = 0;
    for (rp_span line; rp_source_filled_line(&source, &line);) {
        majority += has_speaker(line) ? 1 : -1;
        marked |= rp_span_starts(line, "S_HYP:") || rp_span_starts(line, "S_REF:");
    }
    return marked && majority > 0;
}

/* A dialog ends at an empty line or with its S_HYP, unless its references follow that. */
static riposte_status read_dstc6(reply_file *file, riposte_error *error) {
    const size_t prefix = strlen("S_HYP:");
    bool open = false, references_follow = false;
    for (rp_span line; rp_source_line(&file->source, &line);) {
        line = rp_span_trim(line);
        if (line.length && !has_speaker(line)) continue; /* a title or comment */
        bool reference = rp_span_starts(line, "S_REF:");
        if (!line.length ||
            (open && last_item(file)->replies.count && !(reference && references_follow)))
            open = false;
        if (!line.length) continue;
        if (!open) RP_TRY(begin_item(file, error));
        open = true;
        riposte_item *item = last_item(file);
        if (reference) {
            RP_TRY(add_text(file, &file->references, &item->references,
                            rp_span_trim(rp_span_from(line, prefix)), error));
        } else if (rp_span_starts(line, "S_HYP:")) {
            references_follow = !item->references.count;
            RP_TRY(add_reply(file, rp_span_from(line, prefix), NAN, error));
        } else {
            RP_TRY(add_text(file, &file->context, &item->context, line, error));
        }
    }
    return RIPOSTE_OK;
}

/* ---- N-best lists ---- */

/* Gives what comes before the first "|||", or all, and leaves what follows it in `rest`. */
static rp_span cut_field(rp_span *rest) {
    const char *bars = memmem(rest->text, rest->length, "|||", 3);
    rp_span field = {rest->text, bars ? (size_t)(bars - rest->text) : rest->length};
    *rest = rp_span_from(*rest, field.length + (bars ? 3 : 0));
    return rp_span_trim(field);
}

static bool is_numbered(rp_span line) {
    size_t digits = strspn(line.text, "0123456789");
    return digits && rp_span_starts(rp_span_trim(rp_span_from(line, digits)), "|||");
}

static bool is_n_best(rp_source source) {
    long majority = 0;
    for (rp_span line; rp_source_filled_line(&source, &line);)
        majority += is_numbered(line) ? 1 : -1;
    return majority > 0;
}

static riposte_status read_n_best(reply_file *file, riposte_error *error) {
    unsigned long current = 0;
    for (rp_span line; rp_source_filled_line(&file->source, &line);) {
        if (!is_numbered(line))
            return RP_FAIL(RIPOSTE_BAD_INPUT, "expected 'ITEM ||| text ||| score'; mend the line");
        unsigned long number = strtoul(cut_field(&line).text, NULL, 10);
        if (file->items.count ? number - current > 1 : number > 1)
            return RP_FAIL(RIPOSTE_BAD_INPUT,
                           "item %lu is out of turn; number the items from 0, in order, with none "
                           "left out",
                           number);
        if (!file->items.count || number != current) RP_TRY(begin_item(file, error));
        current = number;
        rp_span text = cut_field(&line), last = {0};
        while (line.length) last = cut_field(&line);
        double score = NAN;
        if (last.length && !(rp_decimal_parse(last.text, last.length, &score) && isfinite(score)))
            return RP_FAIL(RIPOSTE_BAD_INPUT, "'%.*s' is no score; end the line with a number",
                           RP_QUOTE(last));
        RP_TRY(add_reply(file, text, score, error));
    }
    return RIPOSTE_OK;
}

/* ---- JSON Lines ---- */

/* The line's array of replies, or NULL. */
static json_t *parse_replies(rp_pool *pool, rp_span line) {
    json_t *record = rp_json_keep(pool, json_loadb(line.text, line.length, 0, NULL));
    json_t *replies = json_is_object(record) ? json_object_get(record, "replies") : record;
    return json_is_array(replies) ? replies : NULL;
}

/* Unlike the other forms, the first line decides: no reply looks like it. */
static bool is_json_lines(rp_source source) {
    RP_SCOPED_POOL(scratch);
    rp_span line;
    if (!rp_source_filled_line(&source, &line)) return false;
    json_t *replies = parse_replies(&scratch, line);
    return replies && (*line.text == '{' || json_is_string(json_array_get(replies, 0)));
}

static riposte_status read_json_lines(reply_file *file, riposte_error *error) {
    for (rp_span line; rp_source_filled_line(&file->source, &line);) {
        RP_SCOPED_POOL(scratch);
        json_t *replies = parse_replies(&scratch, line), *reply;
        bool whole = replies != NULL;
        size_t index;
        RP_TRY(begin_item(file, error));
        json_array_foreach (replies, index, reply) {
            json_t *score = json_object_get(reply, "score");
            const char *text =
                json_string_value(json_is_object(reply) ? json_object_get(reply, "text") : reply);
            if (!text) whole = false;
            else
                RP_TRY(add_reply(file, rp_span_of(text),
                                 json_is_number(score) ? json_number_value(score) : NAN, error));
        }
        if (!whole)
            return RP_FAIL(RIPOSTE_BAD_INPUT,
                           "expected an array of texts or a line of 'reply --json'; mend the line");
    }
    return RIPOSTE_OK;
}

/* ---- Any of them ---- */

static void take_texts(riposte_texts *texts, const text_list *all, size_t *taken) {
    if (texts->count) texts->items = all->items + *taken;
    *taken += texts->count;
}

static void link_items(reply_file *file) {
    size_t replies = 0, references = 0, context = 0;
    for (size_t i = 0; i < file->items.count; i++) {
        riposte_item *item = &file->items.items[i];
        bool scored = item->replies.count > 0;
        for (size_t r = 0; r < item->replies.count; r++)
            scored &= !isnan(file->scores.items[replies + r]);
        if (scored) item->scores = file->scores.items + replies;
        take_texts(&item->replies, &file->replies, &replies);
        take_texts(&item->references, &file->references, &references);
        take_texts(&item->context, &file->context, &context);
        if (!file->shown.dstc6) item->references = item->replies;
    }
    file->shown.items = file->items.items;
    file->shown.count = file->items.count;
}

static riposte_status read_items(reply_file *file, riposte_error *error) {
    file->shown.dstc6 = is_dstc6(file->source);
    if (file->shown.dstc6) return read_dstc6(file, error);
    if (is_n_best(file->source)) return read_n_best(file, error);
    return is_json_lines(file->source) ? read_json_lines(file, error) : read_lines(file, error);
}

static riposte_status read_file(reply_file *file, const char *path, const char *encoding,
                                riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_buffer content;
    RP_TRY(rp_file_read(&scratch, path, RP_MOST_FILE_BYTES, &content, error));
    riposte_status status = rp_source_open(&scratch, content, encoding, &file->source, error);
    if (status == RIPOSTE_OK) status = read_items(file, error);
    RP_TRY(rp_source_locate(&file->source, path, status, error));
    if (!file->items.count)
        return RP_FAIL(RIPOSTE_BAD_INPUT, "%s: it is empty; give one reply on each line", path);
    link_items(file);
    return RIPOSTE_OK;
}

riposte_status riposte_reply_file_read(const char *path, const char *encoding,
                                       riposte_reply_file **file, riposte_error *error) {
    rp_pool pool = {0};
    reply_file *made;
    *file = NULL;
    RP_NEW(&pool, made, 1);
    made->pool = pool;
    riposte_status status = read_file(made, path, encoding, error);
    if (status == RIPOSTE_OK) *file = &made->shown;
    else riposte_reply_file_free(&made->shown);
    return status;
}

void riposte_reply_file_free(riposte_reply_file *file) {
    if (file) rp_pool_free(&((reply_file *)file)->pool);
}
