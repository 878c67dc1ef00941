/* CSV and TSV with one message, or one exchange, in each row. */
#include "base/random.h"
#include "logs/reading.h"

#define CLEAN "U:hi, there|A:yes||U:help|A:ok"

static void every_spelling_of_a_message_table_agrees(void **state) {
    (void)state;
    static const char *const forms[] = {
        "conversation_id,role,text\n"
        "1,customer,\"hi, there\"\n"
        "1,agent,yes\n"
        "2,customer,help\n"
        "2,agent,ok",
        "\xEF\xBB\xBFsep=;\r\nSupport export;;\r\n\r\n Ticket ID ;SPEAKER;Message "
        "Body\r\n1;Customer;hi, there\r\n;;\r\n2;END-USER;help\r\n1.0;Agent ;yes\r\n Ticket ID "
        ";SPEAKER;Message Body\r\n2;Admin;ok\r\nTotal;;\r\n",
        "body\twhatever\tthread\nhi, "
        "there\tuser\ta\nyes\tassistant\t\nhelp\tuser\tb\nok\tassistant\t\n",
        "id|is_agent|comment\n1|FALSE|hi, there\n1|TRUE|yes\n2|0|help\n2|1|ok\n",
        "conversation_id;message_type;sender_type;private;content\n1;0;Contact;f;hi, "
        "there\n1;1;User;t;psst\n1;2;;f;assigned\n1;1;User;f;yes\n2;0;Contact;f;help\n2;3;;f;rate "
        "us\n2;1;User;f;ok\n",
        "conversation_id;message_body;message_author_type;message_type\n1;hi, "
        "there;lead;comment\n1;wait;bot;comment\n1;psst;admin;note\n1;yes;admin;comment\n1;;admin;"
        "close\n2;help;user;comment\n2;ok;admin;comment\n",
        "Ticket;Author;Public comment?;Comment\n1;Customer;;hi, "
        "there\n1;Acme;;psst\n1;Acme;x;yes\n2;Customer;x;help\n2;Acme;x;ok\n",
        "Ticketnummer;Rolle;Intern;Nachricht\n1;Kunde;FALSCH;hi, "
        "there\n1;Agent;WAHR;psst\n1;Agent;FALSCH;yes\n2;Kunde;FALSCH;help\n2;Agent;FALSCH;ok\n",
        "ticket;role;text\n1;ｕｓｅｒ;hi, there\n1;Agent.;yes\n2;user;help\n2;agent;ok\n",
        "Question;Answer\nhi, there;yes\n;stray\nhelp;ok\n",

        "Subject;Description;Agent;Reply;Internal notes\nA;hi, there;Ann Lee;yes;he is a pain in "
        "the neck\nB;help;Bo;ok;\n",
    };
    for (size_t i = 0; i < RP_COUNT(forms); i++) ASSERT_READS(forms[i], NULL, CLEAN);
    ASSERT_READS("id\tcustomer\tagent\n1\thi\tCan I help?\n", NULL, "U:hi|A:Can I help?");
}

static void options_name_what_is_unusual(void **state) {
    (void)state;
    ASSERT_READS("k#w#what#shh\n1#P#hi, there#n\n1#R#psst#y\n1#R#yes#n\n2#P#help#n\n2#R#ok#n\n",
                 OPTIONS(.delimiter = "#", .conversation_column = "k", .role_column = "W",
                         .text_column = "3", .private_column = "shh", .agents = "r"),
                 CLEAN);
    ASSERT_READS("hi, there\tyes\nhelp\tok\n",
                 OPTIONS(.question_column = "1", .answer_column = "2"), CLEAN);
    const char *mail = "ticket;to;sender email;comment\n1;desk@acme.example;p@notacme.example;hi, "
                       "there\n1;p@notacme.example;Ann "
                       "<ann@eu.acme.example>;yes\n2;desk@acme.example;q@b.example;help\n2;q@b."
                       "example;BO@ACME.example;ok\n";
    ASSERT_REFUSED(mail, NULL, "f:2: cannot tell whether");
    ASSERT_READS(mail, OPTIONS(.agents = "@acme.example"), CLEAN);
    ASSERT_READS("role,text\nuser,hi\nbot,yes\n", OPTIONS(.conversation_column = "none"),
                 "U:hi|A:yes");
}

static void a_listed_agent_s_note_stays_private(void **state) {
    (void)state;
    ASSERT_READS(
        "ticket,role,author,text\n1,customer,Priya,hi\n1,note,Ann,psst\n1,tier 2,Ann,yes\n",
        OPTIONS(.agents = "Ann"), "U:hi|A:yes");
}

static void drops_are_counted_and_authors_kept(void **state) {
    (void)state;
    const riposte_logs *logs = read_logs(
        "Export\nticket,role,name,private,time,text\n7,customer,Priya,no,1,\"a\nb\"\n7,agent,Ann,"
        "yes,2,\"refund him, he's a "
        "pain\"\n7,agent,Ann,no,3,\n7,,,no,3,stray\n7,agent,Ann,no,4,c\n7,agent,Ann,no,4,c\n",
        NULL);
    assert_string_equal(picture_of(logs), "U:a\nb|A:c");
    static const char *const reasons[] = {"above the header", "private note", "no text",
                                          "no speaker", "duplicate"};
    for (size_t i = 0; i < RP_COUNT(reasons); i++) assert_int_equal(noted(logs, reasons[i]), 1);
    const riposte_dialog *dialog = dialog_at(logs, 0);
    assert_string_equal(dialog->id, "7");
    assert_string_equal(dialog->turns[0].author, "Priya");
    assert_string_equal(dialog->turns[1].author, "Ann");
    assert_int_equal(dialog->turns[1].line, 8);
}

static void a_ticket_list_has_no_replies(void **state) {
    (void)state;
    const riposte_logs *logs =
        read_logs("Ticket ID,Type,Subject,Description,Requester,Agent,Resolution,First response "
                  "time\n1,question,Late,Where is it?,Priya Rao,Ann "
                  "Lee,Fixed,3\n2,incident,Broken,It broke,Sam Roe,Bo Day,Won't do,4\n",
                  NULL);
    assert_string_equal(picture_of(logs), "U:Where is it?||U:It broke");
    assert_true(warned(logs, "ticket list"));
    ASSERT_REFUSED("id,status,priority\n1,open,low\n", NULL, "no messages or replies");
}

static void ambiguous_tables_name_the_cause(void **state) {
    (void)state;
    ASSERT_REFUSED("id,role,text\n1,user,a\n2,agent,b\n", NULL, "--conversation-column");
    ASSERT_REFUSED("ticket,text\n1,a\n1,b\n", NULL, "--role-column");
    ASSERT_REFUSED("ticket,role,text\n1,user,a\n1,agent,b\n1,boss,c\n", NULL,
                   "f:4: cannot tell whether the role \"boss\"");
    ASSERT_REFUSED("ticket,role,private,text\n1,user,no,a\n1,agent,maybe,b\n", NULL,
                   "f:3: cannot tell whether \"maybe\"");
    ASSERT_REFUSED("ticket,role,text\n1,user,a, b\n", NULL, "f:2: this row has 4 cells");
    ASSERT_REFUSED("ticket,role,text\n1,user,\"a\n1,note,psst\n1,agent,\"b, c\"\n", NULL,
                   "f:2: a quoted cell is not closed");
    ASSERT_REFUSED("ticket,role,text\n1.23E+17,user,a\n", NULL, "f:2: a spreadsheet has rounded");
    ASSERT_REFUSED("ticket,role,text\n1,user,\n", NULL, "every row was dropped (no text)");
    ASSERT_REFUSED("ticket,role,text\n", NULL, "no rows below the header");
    ASSERT_REFUSED("question,answer\na,b\n", OPTIONS(.answer_column = "reply"),
                   "no column \"reply\"");
}

static void stray_quotes_are_text(void **state) {
    (void)state;
    ASSERT_READS("question,answer\na 5\" screen,\"say \"\"hi\"\"\"\n", NULL,
                 "U:a 5\" screen|A:say \"hi\"");
    ASSERT_READS("question\tanswer\n\"Hi\" he said\tb\n\"open\tc\n", NULL,
                 "U:\"Hi\" he said|A:b||U:\"open|A:c");
}

static const char *timed(const char *later, const char *earlier) {
    return rp_pool_format(test_pool(),
                          "ticket|role|created at (UTC)|text\n1|agent|%s|b\n1|user|%s|a\n", later,
                          earlier);
}

static void ordinary_times_put_messages_in_order(void **state) {
    (void)state;
    static const char *const pairs[][2] = {
        {"2024-02-01T00:00:00Z", "2024-01-31T23:59:59Z"},
        {"2024-01-01 10:00:00.5", "2024-01-01 10:00:00.25"},
        {"2024-01-01T09:00:00-05:00", "2024-01-01T12:00:00+0100"},
        {"Wed Nov 01 01:00:00 +0000 2017", "Tue Oct 31 22:10:47 +0000 2017"},
        {"Sun, 3 Nov 2024 01:10:00 PST", "Sun, 3 Nov 2024 01:50:00 PDT"},
        {"April 2nd, 2024 at 1:05 p.m.", "April 2nd, 2024 at 12:30 PM"},
        {"1/13/24 1:00 AM", "1/13/24 12:30 AM"},
        {"01/02/2024 08:00", "31/01/2024 09:00"},
        {"01.02.2024 08:00", "02.01.2024 09:00"},
        {"1-Jan-25", "31-Dec-24"},
        {"1. Mai 2024 08.05", "30. April 2024 09.00"},
        {"2024年10月1日 9:00", "2024年9月30日 10:00"},
        {"20240301T000000Z", "20240229T235959Z"},
        {"1700000000", "999999999"},
        {"45293,5", "45293,25"},
        {"1,700,000,010", "1,700,000,009"},
        {"10", "9"},
    };
    for (size_t i = 0; i < RP_COUNT(pairs); i++)
        ASSERT_READS(timed(pairs[i][0], pairs[i][1]), NULL, "U:a|A:b");
    ASSERT_READS(
        "ticket,role,date,time,text\n1,agent,2024-01-01,10:00,b\n1,user,2024-01-01,9:00,a\n", NULL,
        "U:a|A:b");
    ASSERT_READS("ticket,role,time,text\n1,user,23:59,a\n1,agent,0:01,b\n", NULL, "U:a|A:b");
    ASSERT_READS("ticket,role,time,text\n1,user,2,c\n1,agent,1,b\n1,user,1,a\n", NULL,
                 "U:a|A:b|U:c");
}

static void doubtful_times_are_never_guessed_in_silence(void **state) {
    (void)state;
    const char *both_ways = timed("01/02/2024", "02/01/2024");
    ASSERT_REFUSED(both_ways, NULL, "--date-order");
    ASSERT_READS(both_ways, OPTIONS(.date_order = "dmy"), "U:a|A:b");
    ASSERT_READS(both_ways, OPTIONS(.date_order = "mdy"), "A:b|U:a");
    ASSERT_READS(timed("01/02/2024 10:00", "01/02/2024 09:00"), NULL, "U:a|A:b");
    ASSERT_REFUSED(timed("13/01/2024", "01/13/2024"), NULL, "f:3: the time \"01/13/2024\"");
    ASSERT_REFUSED(timed("2024-01-01", "soon"), NULL, "f:3: the time \"soon\" cannot be read");
    assert_true(warned(read_logs(timed("today", "2 days ago"), NULL), "order of the rows"));
}

static void append_quoted(rp_buffer *table, const char *text) {
    APPEND(table, "\"");
    for (; *text; text++) APPEND(table, *text == '"' ? "%c\"" : "%c", *text);
    APPEND(table, "\"");
}

static void any_texts_in_any_order_of_rows_come_back(void **state) {
    (void)state;
    enum { TURNS = 12 };
    static const char *const pieces[] = {"\"", ",",    ";",     "\t", "|", "\n",
                                         " ",  "text", "agent", "谢", "\\"};
    for (uint64_t seed = 0; seed < 200; seed++) {
        rp_random random = rp_random_seeded(seed, 0);
        rp_buffer texts[TURNS] = {0}, table = {0}, picture = {0};
        for (int i = 0; i < TURNS; i++) {
            APPEND(&texts[i], "x");
            for (uint32_t left = rp_random_below(&random, 9); left--;)
                APPEND(&texts[i], "%s", pieces[rp_random_below(&random, RP_COUNT(pieces))]);
            APPEND(&texts[i], "y");
            APPEND(&picture, "%s%c:%s", i ? "|" : "", "UA"[i % 2], texts[i].items);
        }
        uint32_t order[TURNS];
        rp_random_permutation(&random, order, TURNS);
        char mark = ",;\t|"[seed % 4];
        APPEND(&table, "text%cticket%crole%ctime\n", mark, mark, mark);
        for (int i = 0; i < TURNS; i++) {
            append_quoted(&table, texts[order[i]].items);
            APPEND(&table, "%c1%c%s%c%u\r\n", mark, mark, order[i] % 2 ? "agent" : "user", mark,
                   order[i]);
        }
        ASSERT_READS(table.items, NULL, picture.items);
    }
}

static void notes_are_known_by_their_other_marks(void **state) {
    (void)state;
    static const char *const forms[] = {
        "ticket,role,Staff only,text\n1,customer,no,help\n1,agent,yes,psst\n1,agent,no,ok\n",
        "工单号,角色,内部备注,内容\n1,客户,否,help\n1,客服,是,psst\n1,客服,否,ok\n",
        "问题,答案,内部备注\nhelp,ok,这个客户很麻烦，不要给他退款\n",
        "ticket,role,text\n1,customer,help\n1,Agent (internal),psst\n1,agent,ok\n",
        "ticket,role,text\n1,customer,help\n1,agent,PRIVATE NOTE - psst\n1,agent,(internal) psst\n"
        "1,agent,Interne Notiz: psst\n1,agent,【内部】psst\n1,agent,内部备注：psst\n"
        "1,agent,<p>Internal note</p><p>psst</p>\n1,agent,<think>psst</think> ok\n",
        "{\"messages\":[{\"role\":\"user\",\"content\":\"help\"},{\"role\":\"assistant\","
        "\"content\":\"psst\",\"metadata\":{\"private\":true}},{\"role\":\"assistant\","
        "\"content\":\"ok\\n\\n祝好\\n客服小王\",\"metadata\":{\"type\":\"text\"}}]}\n",
        "Q: help\nA: ok\n"};
    for (size_t i = 0; i < RP_COUNT(forms); i++) ASSERT_READS(forms[i], NULL, "U:help|A:ok");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_of_a_message_table_agrees),
        cmocka_unit_test(options_name_what_is_unusual),
        cmocka_unit_test(a_listed_agent_s_note_stays_private),
        cmocka_unit_test(notes_are_known_by_their_other_marks),
        cmocka_unit_test(drops_are_counted_and_authors_kept),
        cmocka_unit_test(a_ticket_list_has_no_replies),
        cmocka_unit_test(ambiguous_tables_name_the_cause),
        cmocka_unit_test(stray_quotes_are_text),
        cmocka_unit_test(ordinary_times_put_messages_in_order),
        cmocka_unit_test(doubtful_times_are_never_guessed_in_silence),
        cmocka_unit_test(any_texts_in_any_order_of_rows_come_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
