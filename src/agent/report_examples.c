/* A report gets passed around, so its dialogs are masked whatever the model is, and it shows no
 * dialog's id, no tool's result and no argument's value. */
#include "agent/report.h"

#include "agent/masking.h"
#include "agent/report_values.h"

#include <string.h>

enum { EXAMPLES = 6, EARLIER_TURNS = 3, MOST_SHOWN_BYTES = 600 };

typedef struct {
    const rp_evaluation *job;
    const char *const *names;
    const rp_privacy *privacy;
    FILE *stream;
    const rp_lexicon *values; /* of the dialog being shown, or NULL */
} page;

/* The model that has read the most has cleared the most ordinary words. */
static riposte_status find_privacy(rp_pool *pool, page *out, riposte_error *error) {
    const rp_evaluation *job = out->job;
    json_int_t most = -1;
    for (size_t m = 0; m < job->model_count; m++) {
        json_int_t read =
            json_integer_value(json_object_get(job->models[m]->facts, "train_dialogs"));
        if (!job->models[m]->privacy || read <= most) continue;
        out->privacy = job->models[m]->privacy;
        most = read;
    }
    return out->privacy ? RIPOSTE_OK : rp_privacy_of(pool, job->dialogs, &out->privacy, error);
}

/* Marks the arguments that `truth`, which may be NULL, has otherwise. */
static void put_call(FILE *stream, const riposte_call *call, const riposte_call *truth) {
    json_t *arguments = json_loads(call->arguments, JSON_DECODE_INT_AS_REAL, NULL), *value;
    json_t *expected = truth ? json_loads(truth->arguments, JSON_DECODE_INT_AS_REAL, NULL) : NULL;
    const char *name, *separator = "";
    rp_html(stream, "<code>{t}(", call->name);
    json_object_foreach (arguments, name, value) {
        bool wrong = truth && !json_equal(value, json_object_get(expected, name));
        rp_html(stream, wrong ? "{t}<mark>{t}</mark>" : "{t}{t}", separator, name);
        separator = ", ";
    }
    fputs(")</code> ", stream);
    json_decref(arguments);
    json_decref(expected);
}

/* Finishes a <dt> that the caller has begun. */
static riposte_status put_turn(rp_pool *pool, const page *out, const char *speaker,
                               const riposte_turn *turn, const riposte_call *true_call,
                               riposte_error *error) {
    rp_html(out->stream, "{t}</dt><dd dir='auto'>", speaker);
    for (size_t c = 0; c < turn->call_count; c++) put_call(out->stream, &turn->calls[c], true_call);
    if (turn->call_count) return RIPOSTE_OK;
    const char *text = turn->role == RIPOSTE_TOOL ? "(the result)" : turn->text;
    if (out->values && turn->role != RIPOSTE_TOOL)
        RP_TRY(rp_hide_values(pool, out->values, &text, error));
    size_t length = strnlen(text, MOST_SHOWN_BYTES);
    while ((text[length] & 0xc0) == 0x80) length--;
    RP_NEED(text = rp_pool_format(pool, "%.*s%s", (int)length, text, text[length] ? "…" : ""));
    rp_html(out->stream, "{t}", text);
    return RIPOSTE_OK;
}

static riposte_status put_answer(const page *out, size_t asked, size_t system,
                                 riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    const rp_outcome *outcome = rp_outcome_of(out->job, asked, system);
    riposte_dialog dialog, masked;
    RP_TRY(rp_dialog_with_reply(&scratch, out->job, asked, outcome->reply.text, SIZE_MAX, &dialog,
                                error));
    RP_TRY(rp_privacy_mask(out->privacy, &scratch, &dialog, &masked, error));
    riposte_turn turn = {RIPOSTE_AGENT, masked.turns[masked.turn_count - 1].text,
                         outcome->reply.call, outcome->reply.call != NULL};
    rp_html(out->stream, "<dt><i class='c{n}'></i>", system % RP_CHART_COLOURS);
    const riposte_turn *truth = rp_true_turn(out->job, asked);
    RP_TRY(put_turn(&scratch, out, out->names[system], &turn,
                    truth->call_count == 1 ? truth->calls : NULL, error));
    rp_html(out->stream, "<small>confidence {2}{t}", outcome->reply.confidence,
            outcome->handoff ? ", handed off" : "");
    if (!isnan(outcome->cider) && !turn.calls) rp_html(out->stream, ", CIDEr {2}", outcome->cider);
    else fputs(outcome->right ? ", right" : ", wrong", out->stream);
    fputs("</small></dd>\n", out->stream);
    return RIPOSTE_OK;
}

static riposte_status put_example(page *out, size_t asked, riposte_error *error) {
    static const char *const speakers[] = {"Customer", "Agent", "Tool"};
    RP_SCOPED_POOL(scratch);
    riposte_dialog dialog = rp_asked_dialog(out->job, asked), masked;
    size_t last = dialog.turn_count - 1;
    const riposte_dialog *whole = &out->job->dialogs.items[out->job->asked.items[asked].dialog];
    RP_TRY(rp_privacy_mask(out->privacy, &scratch, &dialog, &masked, error));
    if (out->job->has_calls) RP_TRY(rp_collect_values(&scratch, whole, &out->values, error));
    rp_html(out->stream, "<article><h3>Dialog {n}, turn {n}</h3><dl>\n",
            out->job->asked.items[asked].dialog + 1, last + 1);
    for (size_t t = last - RP_MIN(last, (size_t)EARLIER_TURNS); t <= last; t++) {
        riposte_turn turn = dialog.turns[t];
        turn.text = masked.turns[t].text;
        fputs("<dt>", out->stream);
        RP_TRY(put_turn(&scratch, out, t == last ? "True reply" : speakers[turn.role], &turn, NULL,
                        error));
        fputs("</dd>\n", out->stream);
    }
    for (size_t s = 0; s < out->job->system_count; s++) RP_TRY(put_answer(out, asked, s, error));
    fputs("</dl></article>\n", out->stream);
    return RIPOSTE_OK;
}

/* Higher for an answer that is better, or that is as good and more confident; and lower for a
 * confident miss. NAN for an answer that was not judged. */
static double merit(const rp_evaluation *job, size_t asked) {
    const double typical_cider = 0.1;
    const rp_outcome *outcome = rp_outcome_of(job, asked, job->system_count - 1);
    double weight = 0.01 + outcome->reply.confidence;
    if (job->scripted || rp_true_turn(job, asked)->call_count || outcome->reply.call)
        return outcome->right ? weight : -weight;
    if (job->has_calls) return NAN;
    return outcome->cider >= typical_cider ? outcome->cider
                                           : weight * (outcome->cider - typical_cider);
}

/* The best for a `sign` of 1, and the worst for -1. One true reply is shown once. */
static riposte_status put_examples(page *out, const char *heading, float sign,
                                   riposte_error *error) {
    RP_SCOPED_POOL(pool);
    RP_ARRAY(rp_scored) order = {0};
    for (uint32_t i = 0; i < out->job->asked.count; i++) {
        float score = sign * (float)merit(out->job, i);
        if (score > 0) RP_PUSH(&pool, order, (rp_scored){score, i});
    }
    if (!order.count) return RIPOSTE_OK;
    rp_sort_scored(order.items, order.count);
    rp_html(out->stream,
            "<h2>{t}</h2>\n<p>Chosen by the answers of <b>{t}</b>. Customers' details are "
            "masked{t}.</p>\n<div class='cards'>\n",
            heading, out->names[out->job->system_count - 1],
            out->job->has_calls ? ", as are the values of calls; a wrong argument is marked" : "");
    rp_lexicon shown = {0};
    for (size_t i = 0; i < order.count && shown.texts.count < EXAMPLES; i++) {
        const riposte_turn *truth = rp_true_turn(out->job, order.items[i].index);
        const char *text = truth->call_count ? truth->calls->arguments : truth->text;
        uint32_t number, before = (uint32_t)shown.texts.count;
        RP_TRY(rp_lexicon_add(&pool, &shown, text, strlen(text), &number, error));
        if (number == before) RP_TRY(put_example(out, order.items[i].index, error));
    }
    fputs("</div>\n", out->stream);
    return RIPOSTE_OK;
}

riposte_status rp_write_examples(const rp_evaluation *job, const char *const *names, FILE *stream,
                                 riposte_error *error) {
    RP_SCOPED_POOL(pool);
    page out = {job, names, NULL, stream};
    RP_TRY(find_privacy(&pool, &out, error));
    RP_TRY(put_examples(&out, "Best examples", 1, error));
    return put_examples(&out, "Worst examples: confident, and far from the true reply", -1, error);
}
