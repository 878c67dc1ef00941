#include "retrieve/archive.h"

#include <string.h>

enum { NEWEST_BYTES = 2000 };

riposte_status rp_list_examples(rp_pool *pool, rp_dialogs dialogs, rp_example_list *list,
                                riposte_error *error) {
    for (size_t i = 0; i < dialogs.count; i++) {
        const riposte_dialog *dialog = &dialogs.items[i];
        for (size_t turn = 0; turn < dialog->turn_count; turn++)
            if (rp_is_example(&dialog->turns[turn]) && *dialog->turns[turn].text)
                RP_PUSH(pool, *list, (rp_example){dialog, turn});
    }
    return RIPOSTE_OK;
}

const char *rp_example_source(rp_pool *pool, rp_example example) {
    const riposte_dialog *dialog = example.dialog;
    const char *file = dialog->file, *slash = file ? strrchr(file, '/') : NULL;
    uint32_t line = dialog->turns[example.turn].line;
    const char *place = file && line ? rp_pool_format(pool, "%s:%u", slash ? slash + 1 : file, line)
                                     : rp_pool_format(pool, "turn %zu", example.turn + 1);
    return place && dialog->id ? rp_pool_format(pool, "dialog %s (%s)", dialog->id, place) : place;
}

static riposte_status write_texts(const rp_archive *old, const rp_examples *examples,
                                  const rp_section *out, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    const char **replies, **sources;
    RP_NEW(&scratch, replies, examples->id_limit);
    RP_NEW(&scratch, sources, examples->id_limit);
    for (size_t id = 0; id < old->count; id++) {
        replies[id] = old->replies[id];
        sources[id] = old->sources[id];
    }
    for (size_t id = old->count; id < examples->id_limit; id++) {
        replies[id] = rp_example_reply(examples->items[id - old->count]);
        RP_NEED(sources[id] = rp_example_source(&scratch, examples->items[id - old->count]));
    }
    RP_TRY(rp_section_put_strings(out, "replies", replies, examples->id_limit, error));
    return rp_section_put_strings(out, "sources", sources, examples->id_limit, error);
}

riposte_status rp_archive_write(rp_pool *pool, const rp_training *training, const rp_section *out,
                                rp_examples *examples, riposte_error *error) {
    rp_archive old = {0};
    rp_example_list list = {0};
    if (training->from) RP_TRY(rp_archive_load(training->from, &old, error));
    RP_TRY(rp_list_examples(pool, training->train, &list, error));
    size_t train_count = list.count;
    if (!train_count)
        return RP_FAIL(RIPOSTE_BAD_INPUT, "no agent turn in the logs holds text to answer with; "
                                          "for tool calls alone, use --system qdlm");
    RP_TRY(rp_list_examples(pool, training->dev, &list, error));
    *examples = (rp_examples){list.items, train_count, list.count - train_count, old.count,
                              old.count + (training->options->dev ? train_count : list.count)};
    if (examples->id_limit > INT32_MAX)
        return RP_FAIL(RIPOSTE_BAD_INPUT, "the logs hold too many replies; use fewer dialogs");
    return write_texts(&old, examples, out, error);
}

riposte_status rp_archive_load(const rp_section *in, rp_archive *archive, riposte_error *error) {
    size_t count;
    RP_TRY(rp_section_get_strings(in, "replies", &archive->replies, &archive->count, error));
    RP_TRY(rp_section_get_strings(in, "sources", &archive->sources, &count, error));
    return count == archive->count ? RIPOSTE_OK : RP_DAMAGED(in, "sources");
}

const char *rp_newest_part(const char *text) {
    size_t length = strlen(text);
    if (length <= NEWEST_BYTES) return text;
    const char *start = text + length - NEWEST_BYTES;
    while ((*start & 0xC0) == 0x80) start++;
    return start;
}
