#include "logs/columns.h"

#include "base/decimal.h"
#include "logs/sample.h"
#include "logs/transcript.h"

enum { LISTED_BYTES = 300 };

static bool is_taken(const rp_columns *columns, int column) {
    for (int heading = 0; heading < RP_HEADINGS; heading++)
        if (columns->of[heading] == column) return true;
    return false;
}

/* The free column with the best name, of those in which a quarter of the cells pass the test. */
static int best_named(const rp_columns *columns, rp_heading heading, rp_cell_test *test) {
    int best = RP_NO_COLUMN;
    size_t best_rank = SIZE_MAX;
    for (int column = 0; column < (int)columns->table->header.count; column++) {
        size_t rank = rp_heading_rank(heading, &columns->names[column]);
        if (!rank || rank >= best_rank || is_taken(columns, column)) continue;
        if (test && !(rp_share_passing(columns->table, column, test) >= 0.25)) continue;
        best = column;
        best_rank = rank;
    }
    return best;
}

/* Gives `heading` a column with one of the names of `like`, unless it has one or is given. */
static void choose(const rp_reader *reader, rp_columns *columns, rp_heading heading,
                   rp_heading like, rp_cell_test *test) {
    if (columns->of[heading] == RP_NO_COLUMN && !rp_heading_option(reader->options, heading))
        columns->of[heading] = best_named(columns, like, test);
}

static const char *list_header(rp_pool *pool, const rp_row *header) {
    rp_buffer list = {0};
    for (int column = 0; column < (int)header->count && list.count < LISTED_BYTES; column++)
        if (rp_buffer_format(pool, &list, NULL, "%s\"%.*s\"", column ? ", " : "",
                             RP_QUOTE(rp_cell(header, column))) != RIPOSTE_OK)
            break;
    return list.count ? list.items : "none";
}

static riposte_status take_given(rp_reader *reader, rp_columns *columns, riposte_error *error) {
    const rp_row *header = &columns->table->header;
    for (int heading = 0; heading < RP_HEADINGS_WITH_OPTIONS; heading++) {
        const char *given = rp_heading_option(reader->options, heading);
        if (!given || strcmp(given, "none") == 0) continue;
        int column = rp_column_named(header, given);
        double place;
        if (column == RP_NO_COLUMN && rp_decimal_parse(given, strlen(given), &place) &&
            place >= 1 && place <= header->count)
            column = (int)place - 1;
        if (column == RP_NO_COLUMN)
            return RP_FAIL(RIPOSTE_BAD_INPUT,
                           "there is no column \"%s\"; give --%s-column one of %s", given,
                           rp_heading_word(heading), list_header(reader->scratch, header));
        columns->of[heading] = column;
    }
    return RIPOSTE_OK;
}

rp_span rp_role_in(const rp_columns *columns, const rp_row *row, int column) {
    rp_span cell = rp_cell(row, column);
    if (!cell.length) return cell;
    rp_span direction = rp_direction_in(&columns->names[column], cell);
    return direction.length ? direction : cell;
}

/* Above 1 for a column that names both sides, or a speaker that the options list. */
static double judge_roles(const rp_reader *reader, const rp_columns *columns, int column) {
    size_t seen[RP_SPEAKER_KINDS] = {0}, filled = 0;
    for (size_t i = 0; i < rp_sample_size(columns->table); i++) {
        rp_span role = rp_role_in(columns, rp_sampled_row(columns->table, i), column);
        if (!role.length) continue;
        filled++;
        if (rp_is_listed(reader->options->agents, role) ||
            rp_is_listed(reader->options->customers, role))
            return 1.75;
        seen[rp_usual_speaker(role)]++;
    }
    if (!filled) return 0;
    double known = 1 - (double)seen[RP_UNKNOWN_SPEAKER] / (double)filled;
    return known + (known > 0.5 && seen[RP_CUSTOMER] && seen[RP_STAFF] + seen[RP_BOT]);
}

/* Whether a column's cells name both sides, whatever its heading. If so, it becomes the role. */
static bool choose_role_by_cells(const rp_reader *reader, rp_columns *columns) {
    double best = 1;
    int found = RP_NO_COLUMN;
    for (int column = 0; column < (int)columns->table->header.count; column++) {
        if (is_taken(columns, column) && column != columns->of[RP_HEAD_AUTHOR]) continue;
        double score = judge_roles(reader, columns, column);
        /* An agent's name in a column of assignees says nothing of who wrote the row. */
        if (rp_heading_rank(RP_HEAD_AGENT_NAME, &columns->names[column]) ||
            rp_heading_rank(RP_HEAD_CUSTOMER_NAME, &columns->names[column]) || score <= 1)
            continue;
        if (rp_heading_rank(RP_HEAD_ROLE, &columns->names[column])) score += 0.25;
        else if (rp_heading_rank(RP_HEAD_AUTHOR, &columns->names[column])) score += 0.125;
        if (score <= best) continue;
        best = score;
        found = column;
    }
    columns->of[RP_HEAD_ROLE] = found;
    return found != RP_NO_COLUMN;
}

/* A column that names each ticket's customer tells the sides if some authors are named alike. */
static riposte_status choose_requester(rp_reader *reader, rp_columns *columns,
                                       riposte_error *error) {
    const rp_table *table = columns->table;
    if (reader->options->agents || reader->options->customers) return RIPOSTE_OK;
    for (int column = 0; column < (int)table->header.count; column++) {
        if (is_taken(columns, column) ||
            !rp_heading_rank(RP_HEAD_REQUESTER, &columns->names[column]))
            continue;
        size_t alike = 0;
        for (size_t i = 0; i < rp_sample_size(table); i++) {
            const rp_row *row = rp_sampled_row(table, i);
            rp_span cell = rp_cell(row, column);
            alike += cell.length && rp_same_span(cell, rp_cell_of(columns, row, RP_HEAD_ROLE));
        }
        if (alike * 10 < rp_sample_size(table) || alike == rp_sample_size(table)) continue;
        columns->of[RP_HEAD_REQUESTER] = column;
        return rp_reader_warn(reader, error,
                              "every author but the one in \"%.*s\" is taken for an agent; if that "
                              "is wrong, use --agent or --customer",
                              RP_QUOTE(rp_cell(&table->header, column)));
    }
    return RIPOSTE_OK;
}

/* For rows of messages whose roles are not evident. A ticket list has authors too, but only one
 * row for each ticket. */
static riposte_status choose_role_by_name(rp_reader *reader, rp_columns *columns,
                                          riposte_error *error) {
    choose(reader, columns, RP_HEAD_ROLE, RP_HEAD_IS_CUSTOMER, NULL);
    choose(reader, columns, RP_HEAD_ROLE, RP_HEAD_IS_AGENT, NULL);
    choose(reader, columns, RP_HEAD_ROLE, RP_HEAD_ROLE, NULL);
    int conversation = columns->of[RP_HEAD_CONVERSATION];
    if (columns->of[RP_HEAD_ROLE] != RP_NO_COLUMN || reader->options->role_column)
        return RIPOSTE_OK;
    bool repeats;
    RP_TRY(rp_has_repeats(reader->scratch, columns->table, conversation, &repeats, error));
    if (!repeats) return RIPOSTE_OK;
    columns->of[RP_HEAD_ROLE] = columns->of[RP_HEAD_AUTHOR];
    choose(reader, columns, RP_HEAD_ROLE, RP_HEAD_AUTHOR, NULL);
    if (columns->of[RP_HEAD_ROLE] != RP_NO_COLUMN) return choose_requester(reader, columns, error);
    return RP_FAIL(RIPOSTE_BAD_INPUT,
                   "no column says who wrote each message; give --role-column one of %s, or if "
                   "this is a ticket list with no replies, export the messages too",
                   list_header(reader->scratch, &columns->table->header));
}

static void choose_question(const rp_reader *reader, rp_columns *columns) {
    choose(reader, columns, RP_HEAD_QUESTION, RP_HEAD_QUESTION, NULL);
    if (columns->of[RP_HEAD_QUESTION] == RP_NO_COLUMN)
        columns->of[RP_HEAD_QUESTION] = columns->of[RP_HEAD_TEXT];
    columns->of[RP_HEAD_TEXT] = RP_NO_COLUMN;
    choose(reader, columns, RP_HEAD_QUESTION, RP_HEAD_CUSTOMER_SIDE, rp_is_prose);
    choose(reader, columns, RP_HEAD_QUESTION, RP_HEAD_SUBJECT, NULL);
    if (columns->of[RP_HEAD_ANSWER] != RP_NO_COLUMN)
        choose(reader, columns, RP_HEAD_QUESTION, RP_HEAD_CUSTOMER_SIDE, NULL);
    int question = columns->of[RP_HEAD_QUESTION];
    if (question == RP_NO_COLUMN || !rp_name_rank(&columns->names[question], "instruction")) return;
    choose(reader, columns, RP_HEAD_INPUT, RP_HEAD_INPUT, NULL);
    choose(reader, columns, RP_HEAD_ANSWER, RP_HEAD_AGENT_SIDE, NULL);
}

/* Whatever its heading, a column in which most cells hold both sides' turns. */
static bool choose_transcript(const rp_reader *reader, rp_columns *columns) {
    const riposte_read_options *options = reader->options;
    for (int column = 0; column < (int)columns->table->header.count; column++) {
        if ((options->text_column && column != columns->of[RP_HEAD_TEXT]) ||
            !(rp_share_passing(columns->table, column, rp_holds_transcript) > 0.5))
            continue;
        columns->layout = RP_TRANSCRIPT_ROWS;
        columns->of[RP_HEAD_TEXT] = RP_NO_COLUMN;
        columns->of[RP_HEAD_TRANSCRIPT] = column;
        if (columns->of[RP_HEAD_CONVERSATION] == column)
            columns->of[RP_HEAD_CONVERSATION] = RP_NO_COLUMN;
        return true;
    }
    return false;
}

static riposte_status choose_layout(rp_reader *reader, rp_columns *columns, riposte_error *error) {
    const riposte_read_options *options = reader->options;
    int *of = columns->of;
    choose(reader, columns, RP_HEAD_CONVERSATION, RP_HEAD_CONVERSATION, NULL);
    choose(reader, columns, RP_HEAD_TEXT, RP_HEAD_TEXT, NULL);
    bool exchanges = options->question_column || options->answer_column;
    bool messages =
        !exchanges && (of[RP_HEAD_ROLE] != RP_NO_COLUMN ||
                       (!options->role_column && choose_role_by_cells(reader, columns)));
    if (messages && of[RP_HEAD_TEXT] != RP_NO_COLUMN) return RIPOSTE_OK;
    /* In a ticket list, "Response" may be a count or a tick. */
    bool asks = best_named(columns, RP_HEAD_QUESTION, NULL) != RP_NO_COLUMN;
    choose(reader, columns, RP_HEAD_ANSWER, RP_HEAD_ANSWER, asks ? NULL : rp_is_no_code);
    if (!exchanges && !messages && !asks && of[RP_HEAD_ANSWER] == RP_NO_COLUMN &&
        choose_transcript(reader, columns))
        return RIPOSTE_OK;
    choose(reader, columns, RP_HEAD_ANSWER, RP_HEAD_AGENT_SIDE, rp_is_prose);
    if (!exchanges && of[RP_HEAD_ANSWER] == RP_NO_COLUMN) {
        if (of[RP_HEAD_TEXT] != RP_NO_COLUMN) RP_TRY(choose_role_by_name(reader, columns, error));
        if (of[RP_HEAD_ROLE] != RP_NO_COLUMN) return RIPOSTE_OK;
    }
    columns->layout = RP_EXCHANGE_ROWS;
    of[RP_HEAD_ROLE] = RP_NO_COLUMN;
    choose_question(reader, columns);
    return RIPOSTE_OK;
}

static riposte_status choose_grouping(rp_reader *reader, rp_columns *columns,
                                      riposte_error *error) {
    int *of = columns->of;
    if (reader->options->conversation_column) return RIPOSTE_OK;
    choose(reader, columns, RP_HEAD_TWEET, RP_HEAD_TWEET, NULL);
    choose(reader, columns, RP_HEAD_PARENT, RP_HEAD_PARENT, NULL);
    if (of[RP_HEAD_TWEET] != RP_NO_COLUMN && of[RP_HEAD_PARENT] != RP_NO_COLUMN) {
        columns->layout = RP_TWEET_ROWS;
        of[RP_HEAD_CONVERSATION] = RP_NO_COLUMN;
        return RIPOSTE_OK;
    }
    if (of[RP_HEAD_CONVERSATION] != RP_NO_COLUMN) return RIPOSTE_OK;
    /* An "id" that never repeats is the message's own; then try the next best name. */
    for (int column; (column = best_named(columns, RP_HEAD_SOME_ID, NULL)) != RP_NO_COLUMN;) {
        bool repeats;
        RP_TRY(rp_has_repeats(reader->scratch, columns->table, column, &repeats, error));
        if (repeats) {
            of[RP_HEAD_CONVERSATION] = column;
            if (rp_name_rank(&columns->names[column], "id")) return RIPOSTE_OK;
            return rp_reader_warn(reader, error,
                                  "rows are grouped by the column \"%s\"; if that is wrong, give "
                                  "--conversation-column",
                                  columns->names[column].text);
        }
        columns->names[column] = (rp_name){""};
    }
    return RP_FAIL(RIPOSTE_BAD_INPUT,
                   "no column says which conversation a message is in; give --conversation-column "
                   "one of %s, or \"none\" if the file is a single conversation",
                   list_header(reader->scratch, &columns->table->header));
}

static riposte_status choose_time(rp_reader *reader, rp_columns *columns, riposte_error *error) {
    choose(reader, columns, RP_HEAD_TIME, RP_HEAD_TIME, rp_is_moment);
    if (columns->of[RP_HEAD_TIME] != RP_NO_COLUMN) {
        if (rp_share_passing(columns->table, columns->of[RP_HEAD_TIME], rp_is_date_alone) > 0.5)
            choose(reader, columns, RP_HEAD_CLOCK, RP_HEAD_CLOCK, rp_has_clock);
        return RIPOSTE_OK;
    }
    int unread = best_named(columns, RP_HEAD_TIME, NULL);
    if (unread == RP_NO_COLUMN || reader->options->time_column ||
        isnan(rp_share_passing(columns->table, unread, rp_is_moment)))
        return RIPOSTE_OK;
    return rp_reader_warn(reader, error,
                          "the column \"%s\" holds no times that can be read, so "
                          "messages are taken in the order of the rows",
                          columns->names[unread].text);
}

static riposte_status choose_flags(rp_reader *reader, rp_columns *columns, riposte_error *error) {
    const char *given = reader->options->private_column;
    for (int column = 0; column < (int)columns->table->header.count; column++) {
        rp_flag_column flag = {column, columns->names[column]};
        /* A second column of roles may still mark notes. */
        if (column != columns->of[RP_HEAD_ROLE] && rp_heading_rank(RP_HEAD_ROLE, &flag.field))
            flag.field = (rp_name){"type"};
        double prose = rp_share_passing(columns->table, column, rp_is_prose);
        flag.says_public = !isnan(prose) && rp_field_hides(&flag.field, rp_span_of("no")) == RP_YES;
        if (column == columns->of[RP_HEAD_PRIVATE]) {
            if (!flag.says_public) flag.field = (rp_name){"private"};
        } else if ((given && strcmp(given, "none") == 0) ||
                   rp_field_hides(&flag.field, rp_span_of("note")) != RP_YES ||
                   (prose > 0.25 && rp_share_passing(columns->table, column, rp_is_no_code) > 0.5))
            continue;
        RP_PUSH(reader->scratch, columns->flags, flag);
    }
    return RIPOSTE_OK;
}

static riposte_status note_choices(rp_reader *reader, const rp_columns *columns,
                                   riposte_error *error) {
    for (size_t i = 0; i < RP_HEAD_SOME_ID + columns->flags.count; i++) {
        bool flag = i >= RP_HEAD_SOME_ID;
        int column = flag ? columns->flags.items[i - RP_HEAD_SOME_ID].column : columns->of[i];
        if (column == RP_NO_COLUMN || i == RP_HEAD_PRIVATE) continue;
        const char *name = rp_pool_format(reader->pool, "%s column%s",
                                          rp_heading_word(flag ? RP_HEAD_PRIVATE : (rp_heading)i),
                                          i > RP_HEAD_SOME_ID ? " too" : "");
        RP_NEED(name);
        RP_TRY(rp_reader_choice(reader, name, rp_cell(&columns->table->header, column), error));
    }
    return RIPOSTE_OK;
}

riposte_status rp_columns_choose(rp_reader *reader, const rp_table *table, rp_columns *columns,
                                 riposte_error *error) {
    *columns = (rp_columns){.table = table};
    reader->source.place = table->header.line;
    for (int heading = 0; heading < RP_HEADINGS; heading++) columns->of[heading] = RP_NO_COLUMN;
    RP_NEW(reader->scratch, columns->names, table->header.count);
    for (int column = 0; column < (int)table->header.count; column++)
        columns->names[column] = rp_heading_name(rp_cell(&table->header, column));
    RP_TRY(take_given(reader, columns, error));
    RP_TRY(choose_layout(reader, columns, error));
    if (columns->layout == RP_TRANSCRIPT_ROWS) return note_choices(reader, columns, error);
    bool exchanges = columns->layout == RP_EXCHANGE_ROWS;
    if (columns->of[exchanges ? RP_HEAD_QUESTION : RP_HEAD_TEXT] == RP_NO_COLUMN)
        return RP_FAIL(RIPOSTE_BAD_INPUT,
                       "no messages or replies were found in the columns %s; name them with "
                       "--text-column and --role-column, or --question-column and "
                       "--answer-column, or if this is a ticket list, export the messages too",
                       list_header(reader->scratch, &table->header));
    if (!exchanges) RP_TRY(choose_grouping(reader, columns, error));
    if (!exchanges || columns->of[RP_HEAD_CONVERSATION] != RP_NO_COLUMN)
        RP_TRY(choose_time(reader, columns, error));
    choose(reader, columns, RP_HEAD_AUTHOR, RP_HEAD_AUTHOR, NULL);
    choose(reader, columns, RP_HEAD_CUSTOMER_NAME, RP_HEAD_CUSTOMER_NAME, NULL);
    choose(reader, columns, RP_HEAD_AGENT_NAME, RP_HEAD_AGENT_NAME, NULL);
    RP_TRY(choose_flags(reader, columns, error));
    return note_choices(reader, columns, error);
}
