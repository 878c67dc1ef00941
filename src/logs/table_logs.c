/* Tables with one message, or one question and its answer, in each row. */
#include "logs/clean.h"
#include "logs/entries.h"
#include "logs/formats.h"
#include "logs/transcript.h"

#include <strings.h>

static riposte_status add_message(rp_reader *reader, const rp_columns *columns, const rp_row *row,
                                  rp_heading heading, rp_speaker speaker, riposte_error *error) {
    riposte_turn turn = {.text = ""};
    rp_span text = rp_cell_of(columns, row, heading);
    if (speaker && speaker <= RP_BOT)
        RP_TRY(rp_clean_message(reader, text, rp_entry_author(columns, row, speaker), &speaker,
                                &turn, error));
    if (speaker > RP_BOT || *turn.text) return rp_reader_add(reader, speaker, turn, error);
    rp_reader_note(reader, !speaker && text.length ? RP_DROPPED_NO_SPEAKER : RP_DROPPED_NO_TEXT);
    return RIPOSTE_OK;
}

/* An instruction that a neighbouring row has too is to the agent, and no customer's. */
static bool is_standing_instruction(const rp_columns *columns, const rp_row *row) {
    const rp_row *first = columns->table->rows.items,
                 *last = first + columns->table->rows.count - 1;
    rp_span own = rp_cell_of(columns, row, RP_HEAD_QUESTION);
    return (row > first && rp_same_span(own, rp_cell_of(columns, row - 1, RP_HEAD_QUESTION))) ||
           (row < last && rp_same_span(own, rp_cell_of(columns, row + 1, RP_HEAD_QUESTION)));
}

static riposte_status add_exchange(rp_reader *reader, const rp_columns *columns,
                                   const rp_entry *entry, riposte_error *error) {
    bool has_input = rp_cell_of(columns, entry->row, RP_HEAD_INPUT).length;
    if (has_input && is_standing_instruction(columns, entry->row))
        rp_reader_note(reader, RP_DROPPED_EVENT);
    else RP_TRY(add_message(reader, columns, entry->row, RP_HEAD_QUESTION, RP_CUSTOMER, error));
    if (has_input)
        RP_TRY(add_message(reader, columns, entry->row, RP_HEAD_INPUT, RP_CUSTOMER, error));
    if (!reader->turns.count || !rp_cell_of(columns, entry->row, RP_HEAD_ANSWER).length)
        return RIPOSTE_OK;
    return add_message(reader, columns, entry->row, RP_HEAD_ANSWER, entry->speaker, error);
}

/* Exports that overlap repeat a row, with its time. */
static bool is_duplicate(const rp_columns *columns, const rp_row *row, const rp_row *before) {
    if (columns->of[RP_HEAD_TIME] == RP_NO_COLUMN || row->count != before->count) return false;
    const char *a = row->cells, *b = before->cells;
    for (uint32_t i = 0; i < row->count; i++, b += strlen(a) + 1, a += strlen(a) + 1)
        if (strcmp(a, b) != 0) return false;
    return true;
}

/* Numbers the conversations in order of arrival. */
static riposte_status number_conversations(rp_reader *reader, rp_entries *entries, rp_lexicon *ids,
                                           riposte_error *error) {
    const rp_columns *columns = entries->columns;
    for (size_t i = 0; i < entries->count; i++) {
        rp_entry *entry = &entries->items[i];
        reader->source.place = entry->row->line;
        rp_span id;
        RP_TRY(rp_id_in(columns, entry->row, RP_HEAD_CONVERSATION, &id, error));
        /* Merged cells leave the id in the first row of a conversation only. */
        if (!id.length && i) {
            entry->conversation = entry[-1].conversation;
            if (columns->of[RP_HEAD_CONVERSATION] != RP_NO_COLUMN && entry->speaker)
                rp_reader_note(reader, RP_CHANGED_CONTINUED);
        } else
            RP_TRY(rp_lexicon_add(reader->scratch, ids, id.text, id.length, &entry->conversation,
                                  error));
    }
    const riposte_log_note *joined = &reader->notes[RP_CHANGED_CONTINUED];
    if (!joined->count) return RIPOSTE_OK;
    return rp_reader_warn(
        reader, error,
        "rows with no conversation id, the first at line %u, are joined to the row above",
        joined->first_line);
}

static riposte_status add_conversations(rp_reader *reader, rp_entries *entries,
                                        riposte_error *error) {
    const rp_columns *columns = entries->columns;
    rp_lexicon ids = {0};
    RP_TRY(number_conversations(reader, entries, &ids, error));
    RP_TRY(rp_entries_sort(reader, entries, ids.texts.count, error));
    for (size_t i = 0; i < entries->count; i++) {
        const rp_entry *entry = &entries->items[i];
        reader->source.place = entry->row->line;
        if (i && is_duplicate(columns, entry->row, entry[-1].row))
            rp_reader_note(reader, RP_DROPPED_DUPLICATE);
        else if (columns->layout == RP_EXCHANGE_ROWS)
            RP_TRY(add_exchange(reader, columns, entry, error));
        else RP_TRY(add_message(reader, columns, entry->row, RP_HEAD_TEXT, entry->speaker, error));
        bool last = i + 1 == entries->count || entry[1].conversation != entry->conversation;
        if (!last || !reader->turns.count) continue;
        riposte_dialog dialog = {0};
        rp_span id = rp_span_of(ids.texts.count ? ids.texts.items[entry->conversation] : "");
        if (id.length) RP_TRY(rp_reader_copy(reader, id, &dialog.id, error));
        RP_TRY(rp_reader_end_dialog(reader, dialog, error));
    }
    return RIPOSTE_OK;
}

static riposte_status add_lone_exchanges(rp_reader *reader, const rp_entries *entries,
                                         riposte_error *error) {
    for (size_t i = 0; i < entries->count; i++) {
        reader->source.place = entries->items[i].row->line;
        RP_TRY(add_exchange(reader, entries->columns, &entries->items[i], error));
        RP_TRY(rp_reader_end_turns(reader, error));
    }
    return RIPOSTE_OK;
}

static riposte_status add_transcripts(rp_reader *reader, const rp_columns *columns,
                                      riposte_error *error) {
    for (size_t i = 0; i < columns->table->rows.count; i++) {
        const rp_row *row = &columns->table->rows.items[i];
        reader->source.place = row->line;
        RP_TRY(rp_add_transcript(reader, rp_cell_of(columns, row, RP_HEAD_TRANSCRIPT), error));
        if (!reader->turns.count) continue;
        riposte_dialog dialog = {0};
        rp_span id = rp_cell_of(columns, row, RP_HEAD_CONVERSATION);
        if (id.length) RP_TRY(rp_reader_copy(reader, id, &dialog.id, error));
        RP_TRY(rp_reader_end_dialog(reader, dialog, error));
    }
    return RIPOSTE_OK;
}

riposte_status rp_read_rows(rp_reader *reader, const rp_table *table, riposte_error *error) {
    static const char *const layouts[] = {"table of messages", "table of questions and answers",
                                          "table of tweets", "table of transcripts"};
    rp_columns columns;
    rp_entries entries;
    RP_TRY(rp_columns_choose(reader, table, &columns, error));
    if (!table->rows.count)
        return RP_FAIL(RIPOSTE_BAD_INPUT,
                       "there are no rows below the header; check the export that made it");
    reader->file.format = layouts[columns.layout];
    if (columns.layout == RP_TRANSCRIPT_ROWS) return add_transcripts(reader, &columns, error);
    RP_TRY(rp_entries_list(reader, &columns, &entries, error));
    if (columns.layout == RP_TWEET_ROWS) return rp_add_threads(reader, &entries, error);
    if (columns.layout == RP_MESSAGE_ROWS) return add_conversations(reader, &entries, error);
    if (columns.of[RP_HEAD_ANSWER] == RP_NO_COLUMN) {
        reader->file.format = "table of questions";
        RP_TRY(rp_reader_warn(reader, error,
                              "no column holds replies, as in a ticket list; if one does, name it "
                              "with --answer-column"));
    }
    if (columns.of[RP_HEAD_CONVERSATION] == RP_NO_COLUMN)
        return add_lone_exchanges(reader, &entries, error);
    return add_conversations(reader, &entries, error);
}

static riposte_status given_delimiter(const char *given, char *delimiter, riposte_error *error) {
    *delimiter = 0;
    if (!given) return RIPOSTE_OK;
    if (strcasecmp(given, "tab") == 0 || strcmp(given, "\\t") == 0) *delimiter = '\t';
    else if (strlen(given) == 1 && !(*given & 0x80) && !strchr("\"\r\n", *given))
        *delimiter = *given;
    else return RP_FAIL(RIPOSTE_BAD_CALL, "--delimiter takes one ASCII character, or \"tab\"");
    return RIPOSTE_OK;
}

static bool names_columns_by_number(const riposte_read_options *options) {
    const char *text = options->text_column ? options->text_column : options->question_column;
    return text && rp_is_digit(*text);
}

/* Stands in for the header of a table that has none. */
static riposte_status number_columns(rp_reader *reader, rp_table *table, riposte_error *error) {
    rp_buffer cells = {0};
    for (uint32_t i = 0; i < table->header.count; i++, cells.count++)
        RP_TRY(rp_buffer_format(reader->scratch, &cells, error, "%u", i + 1));
    table->header = (rp_row){cells.items, table->header.count, 0};
    table->title_rows = 0;
    return rp_reader_choice(reader, "header", rp_span_of("none"), error);
}

riposte_status rp_read_table(rp_reader *reader, riposte_error *error) {
    const riposte_read_options *options = reader->options;
    rp_source start = reader->source;
    rp_table table;
    char delimiter;
    RP_TRY(given_delimiter(options->delimiter, &delimiter, error));
    RP_TRY(rp_csv_find_header(reader->scratch, &reader->source, delimiter, rp_judge_log_header,
                              options, &table, error));
    if (!table.named && names_columns_by_number(options)) {
        reader->source = start;
        RP_TRY(number_columns(reader, &table, error));
    } else if (!table.named && !table.regular) {
        reader->source.place = 0;
        return RP_FAIL(RIPOSTE_BAD_INPUT,
                       "this is in none of the formats of logs: chat JSON, CSV with a header, "
                       "\"U: \" and \"S: \" lines, bAbI or ParlAI; check the path, or --format");
    }
    reader->source.place = table.first_title_line;
    for (uint32_t i = 0; i < table.title_rows; i++) rp_reader_note(reader, RP_DROPPED_TITLE);
    rp_span shown = table.delimiter == '\t' ? rp_span_of("tab") : (rp_span){&table.delimiter, 1};
    RP_TRY(rp_reader_choice(reader, "delimiter", shown, error));
    RP_TRY(rp_csv_read_rows(reader->scratch, &reader->source, &table, error));
    return rp_read_rows(reader, &table, error);
}
