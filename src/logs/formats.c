#include "logs/formats.h"

#include <strings.h>

static const struct {
    const char *name;
    bool (*recognise)(rp_source source);
    riposte_status (*read)(rp_reader *reader, riposte_error *error);
} formats[] = {
    {"json", rp_is_json, rp_read_json},
    {"parlai", rp_is_parlai, rp_read_parlai},
    {"babi", rp_is_babi, rp_read_babi},
    {"dstc6", rp_is_transcript, rp_read_transcript},
};

riposte_status rp_read_any_format(rp_reader *reader, riposte_error *error) {
    const char *named = reader->options->format;
    for (size_t i = 0; i < RP_COUNT(formats); i++)
        if (named ? strcasecmp(named, formats[i].name) == 0 : formats[i].recognise(reader->source))
            return formats[i].read(reader, error);
    if (!named || strcasecmp(named, "table") == 0) return rp_read_table(reader, error);
    return RP_FAIL(RIPOSTE_BAD_CALL,
                   "--format %s is unknown; choose json, table, dstc6, babi or parlai", named);
}
