#include "agent/propose.h"

#include "agent/wording.h"
#include "text/loops.h"

#include <string.h>

/* Each try asks for this many more than are wanted. Most dialogs need only the first. */
static const int spare_replies[] = {0, 10, 100};
enum { LONG_LIST = 10 };

static uint64_t hash_text(const char *text) {
    return rp_hash(text, strlen(text));
}

uint64_t rp_reply_key(const riposte_reply *reply, const char *wording) {
    uint64_t key = hash_text(wording);
    if (!reply->call) return key;
    return rp_hash_pair(key, hash_text(reply->call->name) + hash_text(reply->call->arguments));
}

static bool is_allowed(const riposte_call *call, const riposte_reply_options *options) {
    if (!call || !options->tools) return true;
    for (size_t i = 0; i < options->tool_count; i++)
        if (strcmp(options->tools[i], call->name) == 0) return true;
    return false;
}

/* Gives the reply its finished `text`, and says whether it may be offered. */
static riposte_status admit(const rp_proposer *proposer, rp_pool *scratch, rp_numbering *seen,
                            riposte_reply *reply, const char *text, bool *admitted,
                            riposte_error *error) {
    const riposte_model *model = proposer->model;
    *admitted = false;
    if (!text || (!*text && !reply->call) || !is_allowed(reply->call, proposer->options))
        return RIPOSTE_OK;
    const char *wording, *pattern;
    RP_TRY(rp_wording(scratch, text, &wording, error));
    pattern = wording;
    if (model->masked) RP_TRY(rp_wording(scratch, reply->text, &pattern, error));
    bool loops = false; /* only a system that writes word by word can; people's replies stand */
    if (model->system->likelihood) RP_TRY(rp_text_loops(text, &loops, error));
    bool wordless = model->system->likelihood && !reply->call && !wording[1];
    if (loops || wordless || rp_blocklist_holds(proposer->blocklist, text, wording, pattern))
        return RIPOSTE_OK;
    size_t known = seen->keys.count;
    uint32_t number;
    RP_TRY(rp_numbering_add(scratch, seen, rp_reply_key(reply, wording), &number, error));
    *admitted = number == known;
    reply->text = text;
    return RIPOSTE_OK;
}

static riposte_status finish(const rp_proposer *proposer, const riposte_dialog *context,
                             riposte_answer *answer, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    const riposte_reply_options *options = proposer->options;
    const char **texts;
    RP_NEW(&scratch, texts, answer->reply_count);
    for (size_t i = 0; i < answer->reply_count; i++) texts[i] = answer->replies[i].text;
    if (proposer->model->privacy)
        RP_TRY(rp_privacy_fill(proposer->model->privacy, proposer->pool, context,
                               options->variables, options->variable_count, texts,
                               answer->reply_count, error));
    rp_numbering seen = {0};
    size_t kept = 0;
    for (size_t i = 0; i < answer->reply_count && kept < (size_t)options->count; i++) {
        riposte_reply reply = answer->replies[i];
        bool admitted;
        RP_TRY(admit(proposer, &scratch, &seen, &reply, texts[i], &admitted, error));
        if (admitted) answer->replies[kept++] = reply;
        /* A task's runner-up is another step, not another wording of the right one. */
        if (!admitted && i == 0 && !proposer->model->system->free_text) answer->handoff = true;
    }
    answer->reply_count = kept;
    return RIPOSTE_OK;
}

typedef struct {
    const rp_proposer *proposer;
    rp_dialogs contexts; /* unmasked */
    const size_t *places;
} reply_judge;

static riposte_status admits(const void *user, size_t place, const char *reply, bool *admitted,
                             riposte_error *error) {
    const reply_judge *judge = user;
    riposte_answer trial = {&(riposte_reply){reply}, 1};
    RP_TRY(finish(judge->proposer, &judge->contexts.items[judge->places[place]], &trial, error));
    *admitted = trial.reply_count > 0;
    return RIPOSTE_OK;
}

/* Where a generator wrote nothing but loops, the start of its best reply is the only guess. */
static riposte_status cut_loop(const rp_proposer *proposer, const riposte_dialog *context,
                               riposte_reply best, riposte_answer *answer, riposte_error *error) {
    size_t length;
    RP_TRY(rp_text_before_loop(best.text, &length, error));
    if (!best.text[length]) return RIPOSTE_OK;
    RP_NEED(best.text = rp_pool_copy(proposer->pool, best.text, length));
    answer->replies[0] = best;
    answer->reply_count = 1;
    answer->handoff = true;
    return finish(proposer, context, answer, error);
}

riposte_status rp_propose(const rp_proposer *proposer, rp_dialogs contexts, riposte_answer *answers,
                          riposte_error *error) {
    const riposte_model *model = proposer->model;
    rp_dialogs masked;
    RP_TRY(rp_model_mask(model, proposer->pool, contexts, &masked, error));
    riposte_dialog *asked;
    size_t *places, open = contexts.count, wanted = (size_t)proposer->options->count;
    RP_NEW(proposer->pool, asked, open);
    RP_NEW(proposer->pool, places, open);
    for (size_t i = 0; i < open; i++) places[i] = i;

    riposte_reply_options options = *proposer->options;
    /* A long list nearly always loses a reply, and asking again would double the time. */
    size_t first = wanted >= LONG_LIST ? 1 : 0;
    for (size_t attempt = first; attempt < RP_COUNT(spare_replies) && open; attempt++) {
        options.count = proposer->options->count + spare_replies[attempt];
        riposte_answer *got;
        RP_NEW(proposer->pool, got, open);
        for (size_t i = 0; i < open; i++) asked[i] = masked.items[places[i]];
        rp_request request = {{asked, open},
                              &options,
                              proposer->pool,
                              admits,
                              &(reply_judge){proposer, contexts, places}};
        RP_TRY(model->system->propose(model->loaded, proposer->scratch, &request, got, error));
        open = 0;
        for (size_t i = 0; i < request.contexts.count; i++) {
            bool may_have_more = got[i].reply_count >= (size_t)options.count;
            const riposte_dialog *context = &contexts.items[places[i]];
            riposte_reply best = got[i].reply_count ? got[i].replies[0] : (riposte_reply){0};
            RP_TRY(finish(proposer, context, &got[i], error));
            bool is_last = !may_have_more || attempt + 1 == RP_COUNT(spare_replies);
            if (is_last && !got[i].reply_count && best.text && model->system->likelihood)
                RP_TRY(cut_loop(proposer, context, best, &got[i], error));
            answers[places[i]] = got[i];
            if (may_have_more && got[i].reply_count < wanted) places[open++] = places[i];
        }
    }
    return RIPOSTE_OK;
}
