#include "agent/checks.h"

#include "base/team.h"

#include <limits.h>
#include <string.h>
#include <unicode/ustring.h>

static bool is_ascii(const char *text) {
    size_t length = strlen(text);
    unsigned char seen = 0;
#pragma omp simd reduction(| : seen)
    for (size_t i = 0; i < length; i++) seen |= (unsigned char)text[i];
    return seen < 0x80;
}

static bool is_text(const char *text) {
    if (!text) return false;
    if (is_ascii(text)) return true;
    UErrorCode code = U_ZERO_ERROR;
    u_strFromUTF8(NULL, 0, NULL, text, -1, &code);
    return U_SUCCESS(code) || code == U_BUFFER_OVERFLOW_ERROR;
}

static bool is_text_or_absent(const char *text) {
    return !text || is_text(text);
}

static bool are_texts(const char *const *texts, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!texts || !is_text(texts[i])) return false;
    return true;
}

static bool is_sound(const riposte_turn *turn) {
    if ((unsigned)turn->role > RIPOSTE_TOOL || !is_text(turn->text) ||
        !is_text_or_absent(turn->author) || (turn->call_count && !turn->calls))
        return false;
    for (size_t i = 0; i < turn->call_count; i++)
        if (!is_text(turn->calls[i].name) || !is_text(turn->calls[i].arguments)) return false;
    return true;
}

riposte_status rp_check_dialogs(rp_dialogs dialogs, riposte_error *error) {
    for (size_t i = 0; i < dialogs.count; i++) {
        const riposte_dialog *dialog = &dialogs.items[i];
        for (size_t turn = 0; turn < dialog->turn_count; turn++)
            if (!dialog->turns || !is_sound(&dialog->turns[turn]))
                return RP_FAIL(RIPOSTE_BAD_INPUT,
                               "turn %zu lacks its role or text, or is not UTF-8; send UTF-8 text",
                               turn + 1);
        for (size_t choice = 0; choice < dialog->candidate_count; choice++)
            if (!dialog->candidates || !is_text(dialog->candidates[choice].text))
                return RP_FAIL(RIPOSTE_BAD_INPUT,
                               "candidate %zu lacks its text, or is not UTF-8; send UTF-8 text",
                               choice + 1);
    }
    return RIPOSTE_OK;
}

typedef struct {
    const char *name;
    double value, least, most;
} range;

/* A NAN passes: it leaves the choice open. */
static riposte_status check_ranges(const range *ranges, size_t count, riposte_error *error) {
    for (const range *one = ranges; one < ranges + count; one++)
        if (one->value < one->least || one->value > one->most)
            return RP_FAIL(RIPOSTE_BAD_CALL, "%s is %g; choose from %g to %g", one->name,
                           one->value, one->least, one->most);
    return RIPOSTE_OK;
}

riposte_status rp_check_train_options(const riposte_train_options *options, riposte_error *error) {
    const range ranges[] = {
        {"system", options->system, RIPOSTE_SYSTEM_AUTO, RIPOSTE_SYSTEM_MEMNET},
        {"epochs", options->epochs, 0, INT_MAX},
        {"patience", options->patience, 0, INT_MAX},
        {"batch", options->batch, 0, 1 << 20},
        {"accumulate", options->accumulate, 0, 1 << 20},
        {"vocabulary", options->vocabulary, 0, 1 << 22},
        {"layers", options->layers, 0, 64},
        {"cells", options->cells, 0, 1 << 14},
        {"embedding", options->embedding, 0, 1 << 14},
        {"dropout", options->dropout, 0, 0.99F},
        {"learning rate", options->learning_rate, 0, INFINITY},
        {"similarity weight", options->similarity_weight, 0, 1e6},
        {"history", options->history, 0, 1000},
        {"clusters", options->clusters, 0, 1 << 20},
        {"threads", options->threads, 0, RIPOSTE_MOST_THREADS},
        {"rank", rp_rank(options->team), 0, rp_ranks(options->team) - 1},
    };
    RP_TRY(check_ranges(ranges, RP_COUNT(ranges), error));
    if (!are_texts(options->kept, options->kept_count))
        return RP_FAIL(RIPOSTE_BAD_INPUT, "a text to keep is not UTF-8; give it as UTF-8");
    if (options->adversarial && !options->from)
        return RP_FAIL(RIPOSTE_BAD_CALL,
                       "--adversarial needs a trained generator; add --from MODEL");
    if (!isnan(options->similarity_weight) && options->similarity_weight > 0 &&
        !options->adversarial)
        return RP_FAIL(RIPOSTE_BAD_CALL,
                       "--similarity-weight is a part of --adversarial; add that");
    if (options->examples_first && options->steer)
        return RP_FAIL(RIPOSTE_BAD_CALL, "choose one of --examples-first and --steer");
    return RIPOSTE_OK;
}

static bool are_settings(const riposte_setting *settings, size_t count, bool values_needed) {
    for (size_t i = 0; i < count; i++)
        if (!settings || !is_text(settings[i].name) || !is_text_or_absent(settings[i].value) ||
            (values_needed && !settings[i].value))
            return false;
    return true;
}

riposte_status rp_check_reply_options(const riposte_reply_options *options, riposte_error *error) {
    const range ranges[] = {
        {"count", options->count, 0, RIPOSTE_MOST_REPLIES},
        {"beam", options->beam, 0, RIPOSTE_MOST_BEAM},
        {"max words", options->max_words, 0, RIPOSTE_MOST_WORDS},
        {"word bonus", options->word_bonus, -100, 100},
        {"temperature", options->temperature, 0, 100},
        {"min confidence", options->min_confidence, 0, 1},
        {"threads", options->threads, 0, RIPOSTE_MOST_THREADS},
    };
    RP_TRY(check_ranges(ranges, RP_COUNT(ranges), error));
    const char *fault =
        !are_settings(options->variables, options->variable_count, true)   ? "a variable"
        : !are_settings(options->required, options->required_count, false) ? "a required slot"
        : !are_texts(options->blocked, options->blocked_count)             ? "a blocked text"
        : !are_texts(options->tools, options->tool_count)                  ? "a tool's name"
                                                                           : NULL;
    return fault ? RP_FAIL(RIPOSTE_BAD_INPUT, "%s is missing or not UTF-8; give it as UTF-8", fault)
                 : RIPOSTE_OK;
}
