#include "logs/entries.h"

static bool repeats_header(const rp_columns *columns, const rp_row *row) {
    const rp_row *header = &columns->table->header;
    if (row->count < 2 || !header->line) return false;
    for (int column = 0; column < (int)row->count; column++) {
        if (!rp_same_span(rp_cell(row, column), rp_cell(header, column))) return false;
    }
    return true;
}

rp_span rp_entry_author(const rp_columns *columns, const rp_row *row, rp_speaker speaker) {
    bool customer = speaker == RP_CUSTOMER;
    rp_span author = rp_span_of("");
    if (customer || columns->layout != RP_EXCHANGE_ROWS)
        author = rp_cell_of(columns, row, RP_HEAD_AUTHOR);
    if (!author.length)
        author = rp_cell_of(columns, row, customer ? RP_HEAD_CUSTOMER_NAME : RP_HEAD_AGENT_NAME);
    if (!author.length) author = rp_role_in(columns, row, columns->of[RP_HEAD_ROLE]);
    return author.length && rp_usual_speaker(author) ? rp_span_of("") : author;
}

riposte_status rp_id_in(const rp_columns *columns, const rp_row *row, rp_heading heading,
                        rp_span *id, riposte_error *error) {
    *id = rp_cell_of(columns, row, heading);
    size_t digits = RP_MIN(strspn(id->text, "0123456789"), id->length);
    rp_span tail = rp_span_from(*id, digits);
    if (!digits || !tail.length || (*tail.text != '.' && *tail.text != ',')) return RIPOSTE_OK;
    if (tail.length > 1 && tail.length < 4 && strspn(tail.text + 1, "0") == tail.length - 1)
        id->length = digits;
    else if (digits == 1 && strcasestr(tail.text, "e+"))
        return RP_FAIL(RIPOSTE_BAD_INPUT,
                       "a spreadsheet has rounded the id %.*s, so that different ids look alike; "
                       "use the export as it was downloaded",
                       RP_QUOTE(*id));
    return RIPOSTE_OK;
}

/* A private note or a status line is neither side's message. */
static riposte_status apply_flags(const rp_columns *columns, const rp_row *row, rp_speaker *speaker,
                                  riposte_error *error) {
    for (size_t i = 0; i < columns->flags.count && *speaker != RP_NOTE; i++) {
        const rp_flag_column *flag = &columns->flags.items[i];
        rp_span cell = rp_cell(row, flag->column);
        rp_truth hidden = rp_field_hides(&flag->field, cell);
        bool unticked = flag->says_public && !cell.length && *speaker != RP_CUSTOMER;
        if (hidden == RP_YES || unticked) *speaker = RP_NOTE;
        else if (cell.length > 4 && rp_usual_speaker(cell) == RP_EVENT) *speaker = RP_EVENT;
        else if (hidden == RP_NEITHER)
            return RP_FAIL(RIPOSTE_BAD_INPUT,
                           "cannot tell whether \"%.*s\" in the column \"%.*s\" marks a private "
                           "note; write true or false there, or give --private-column none",
                           RP_QUOTE(cell),
                           RP_QUOTE(rp_cell(&columns->table->header, flag->column)));
    }
    return RIPOSTE_OK;
}

static rp_span role_of(const rp_columns *columns, const rp_row *row) {
    return rp_role_in(columns, row, columns->of[RP_HEAD_ROLE]);
}

static bool is_unnamed(const rp_columns *columns, const rp_entry *entry) {
    return !entry->speaker && role_of(columns, entry->row).length &&
           rp_cell_of(columns, entry->row, RP_HEAD_TEXT).length;
}

/* Where one side is known and there is just one other speaker, that is the other side. */
static riposte_status settle_unknown(rp_reader *reader, rp_entries *entries, const size_t *seen,
                                     riposte_error *error) {
    bool has_customer = seen[RP_CUSTOMER], has_agent = seen[RP_STAFF];
    rp_name only = {""};
    rp_span first = {0};
    for (size_t i = 0; i < entries->count; i++) {
        rp_entry *entry = &entries->items[i];
        if (!is_unnamed(entries->columns, entry)) continue;
        rp_span role = role_of(entries->columns, entry->row);
        if (!first.text) {
            first = role;
            only = rp_name_of(role);
            reader->source.place = entry->row->line;
        }
        if (has_customer == has_agent || strcmp(only.text, rp_name_of(role).text) != 0)
            return rp_refuse_speaker(first, error);
        entry->speaker = has_agent ? RP_CUSTOMER : RP_STAFF;
        RP_TRY(apply_flags(entries->columns, entry->row, &entry->speaker, error));
    }
    if (!first.text) return RIPOSTE_OK;
    return rp_reader_warn(reader, error,
                          "\"%.*s\" is taken for the %s; if it is not, "
                          "use --agent or --customer",
                          RP_QUOTE(first), has_agent ? "customer" : "agent");
}

riposte_status rp_entries_list(rp_reader *reader, const rp_columns *columns, rp_entries *entries,
                               riposte_error *error) {
    const rp_table *table = columns->table;
    size_t seen[RP_SPEAKER_KINDS] = {0};
    *entries = (rp_entries){.columns = columns};
    RP_NEW(reader->scratch, entries->items, table->rows.count);
    for (const rp_row *row = table->rows.items; row < table->rows.items + table->rows.count;
         row++) {
        reader->source.place = row->line;
        if (repeats_header(columns, row)) {
            rp_reader_note(reader, RP_DROPPED_HEADER);
            continue;
        }
        rp_speaker speaker = RP_STAFF;
        if (columns->layout != RP_EXCHANGE_ROWS)
            speaker = rp_speaker_of(reader->options, role_of(columns, row),
                                    rp_cell_of(columns, row, RP_HEAD_AUTHOR));
        rp_span requester = rp_cell_of(columns, row, RP_HEAD_REQUESTER);
        if (!speaker && requester.length && role_of(columns, row).length)
            speaker = rp_same_span(requester, role_of(columns, row)) ? RP_CUSTOMER : RP_STAFF;
        if (speaker == RP_TOOL_RESULT) speaker = RP_EVENT; /* a table has no calls */
        seen[speaker]++;
        if (speaker) RP_TRY(apply_flags(columns, row, &speaker, error));
        entries->items[entries->count++] = (rp_entry){.row = row, .speaker = speaker};
    }
    return seen[RP_UNKNOWN_SPEAKER] ? settle_unknown(reader, entries, seen, error) : RIPOSTE_OK;
}
