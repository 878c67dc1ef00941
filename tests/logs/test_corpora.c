/* The formats of research corpora, and what all formats share. */
#include "logs/knowledge.h"
#include "logs/reading.h"
#include "logs/source.h"

static void dstc6_text_keeps_every_line_as_a_turn(void **state) {
    (void)state;
    ASSERT_READS("S: hello\nU: hi <USER>\nU: a &amp; <b>b</b>\nS: yes : <URL>\n \t\n\nU: bye", NULL,
                 "A:hello|U:hi <USER>|U:a &amp; <b>b</b>|A:yes : <URL>||U:bye");
    ASSERT_READS("\xEF\xBB\xBFU: hi\r\nS: yes\r\n\r\nU: no\rS: oh\r", NULL,
                 "U:hi|A:yes||U:no|A:oh");
    ASSERT_READS("Customer: hi\nAgent: yes\nSystem: closed\n", NULL, "U:hi|A:yes");
    ASSERT_READS("Ann: hi\nBo: yes\n", OPTIONS(.agents = "bo"), "U:hi|A:yes");
    ASSERT_REFUSED("U: hi\nS: yes\nand more\n", NULL, "f:3: this line has no speaker");
}

static void dstc6_outputs_and_hidden_turns(void **state) {
    (void)state;
    ASSERT_READS("U: a\nS_REF: b\nS_HYP: c\n\nU: d\nS_HYP: e\n", NULL, "U:a|A:b||U:d");
    ASSERT_READS("U: __MISSING__\nS: b\nU: c\nS: __UNDISCLOSED__\n", NULL, "U:|A:b|U:c|a:");
}

static void babi_gathers_facts_into_one_turn(void **state) {
    (void)state;
    ASSERT_READS("1 hi\thello\n2 <SILENCE>\tapi_call R_size big\n3 x R_size big\n4 x R_rank 2\n5 "
                 "\t see x\n\n\n1 y R_size small\n2 hi\thello\n1 yo\tho\n2 any left\n",
                 NULL,
                 "U:hi|A:hello|U:<SILENCE>|A:api_call R_size big|T:x R_size big\nx R_rank "
                 "2|U:|A:see x||T:y R_size small|U:hi|A:hello||U:yo|A:ho|U:any left");
    ASSERT_READS("1\u00A0hi\u00A0there\tyes\n", NULL, "U:hi there|A:yes");
    ASSERT_READS("1 go\tapi_call a\n2 x size big\n", NULL, "U:go|A:api_call a|T:x size big");
    ASSERT_REFUSED("1 hi\thello\n2 a\tb\nc\td\n", NULL, "f:3: this line has no number");
    ASSERT_REFUSED("1 x R_size\tbig\n1 x R_rank\t2\n", NULL, "--kb");
}

static void track_1_gets_speakers_candidates_and_answer(void **state) {
    (void)state;
    const riposte_logs *logs =
        read_logs("[{\"dialog_id\": \"d1\", \"utterances\": [\"hi\", \"api_call a\", \"x r_size "
                  "very big\", \"<silence>\"], \"candidates\": [{\"candidate_id\": \"c1\", "
                  "\"utterance\": \"no\"}, {\"candidate_id\": 7, \"utterance\": \"see x\"}], "
                  "\"answer\": {\"candidate_id\": 7, \"utterance\": \"see x\"}},\n"
                  "{\"dialog_id\": \"d2\", \"utterances\": [\"welcome\", \"hi\"], \"candidates\": "
                  "[{\"candidate_id\": \"c3\", \"utterance\": \"no\"}]}]",
                  NULL);
    assert_string_equal(
        picture_of(logs),
        "U:hi|A:api_call a|T:x r_size very big|U:<silence>|A:see x||A:welcome|U:hi");
    const riposte_dialog *first = dialog_at(logs, 0);
    assert_string_equal(first->id, "d1");
    assert_int_equal(first->candidate_count, 2);
    assert_string_equal(first->candidates[1].id, "7");
    assert_ptr_equal(first->candidates[0].text, dialog_at(logs, 1)->candidates[0].text);
    ASSERT_REFUSED("[{\"utterances\": [\"a\"]},\n"
                   "{\"utterances\": [\"a\", 2]}]",
                   NULL, "f:2: utterance 2 is not text");
}

static void track_1_facts_are_found_by_shape_when_renamed(void **state) {
    (void)state;
    ASSERT_READS("[{\"utterances\": [\"ka zu mi\", \"ka lo pe\", \"ta fa 1\", \"ta fb two words\", "
                 "\"ta fc 3\", \"tb fa 4\", \"tb fb 5\", \"tb fc 6\", \"ka zu na\"]}, "
                 "{\"utterances\": [\"tc fa 7\", \"ka zu mi\"]}]",
                 NULL,
                 "U:ka zu mi|A:ka lo pe|T:ta fa 1\nta fb two words\nta fc 3\ntb fa 4\ntb fb 5\ntb "
                 "fc 6|U:ka zu na||T:tc fa 7|U:ka zu mi");
}

static void parlai_episodes_and_escapes(void **state) {
    (void)state;
    const riposte_logs *logs =
        read_logs("text:a: "
                  "b\\nc\tlabels:d__PIPE__e|other\tepisode_done:False\ntext:f\tlabels:g\tlabel_"
                  "candidates:h|g\tepisode_done:True\nid:x\ttext:i\n",
                  NULL);
    assert_string_equal(picture_of(logs), "U:a: b\nc|A:d|e|U:f|A:g||U:i");
    assert_string_equal(dialog_at(logs, 0)->candidates[1].text, "g");
    ASSERT_REFUSED("text:a\tlabels:b\nrest of b\n", NULL, "f:2: ");
}

static const char *picture_of_facts(const rp_facts *facts) {
    rp_buffer picture = {0};
    for (size_t i = 0; i < facts->count; i++)
        APPEND(&picture, "%s/%s/%s;", facts->items[i].entity, facts->items[i].field,
               facts->items[i].value);
    return picture.items;
}

static void knowledge_bases_agree_in_every_form(void **state) {
    (void)state;
    static const char *const forms[] = {
        "1 old mill R_size\tvery big\n1 old mill R_rank\t2\n",
        "1 old mill R_size very big\r\n\r\n1 old mill R_rank 2\r\n",
        "Places, as of May\n\n1 old mill R_size\tvery big\n1 old mill R_rank\t2\n",
        "old mill\tR_size\tvery big\nold mill\tR_rank\t2\n",
        "name,R_size,R_rank\nold mill,very big,2\n",
        "place\tR_size\tR_rank\nold mill\tvery big\t2\n",
        "Places;;;\n;R_size;Name;R_rank\n0;very big;old mill;2\n;;;\n",
        "entity,field,value\nold mill,R_size,very big\nold mill,R_rank,2\n",
        "[{\"R_size\": \"very big\", \"name\": \"old mill\", \"R_rank\": 2, \"none\": null}]",
        "{\"places\": [{\"place\": \"old mill\", \"R_size\": [\"very big\"], \"R_rank\": 2}]}",
        "{\"old mill\": {\"R_size\": \"very big\", \"R_rank\": 2}}",
        "[[\"old mill\", \"R_size\", \"very big\"], [\"old mill\", \"R_rank\", 2]]",
    };
    for (size_t i = 0; i < RP_COUNT(forms); i++) {
        rp_facts facts = {0};
        ASSERT_OK(
            rp_knowledge_read(test_pool(), scratch_file("kb", forms[i]), &facts, &test_error));
        assert_string_equal(picture_of_facts(&facts),
                            "old mill/R_size/very big;old mill/R_rank/2;");
    }
}

static void bad_knowledge_bases_are_refused(void **state) {
    (void)state;
    static const char *const cases[][2] = {{"1 a b c\n1 a b\n", "kb:2: this line is no fact"},
                                           {"name,size\n,big\n", "kb:2: this entry has no name"},
                                           {"[]", "no facts"},
                                           {"words\n", "no knowledge base"}};
    for (size_t i = 0; i < RP_COUNT(cases); i++)
        ASSERT_FAILS(rp_knowledge_read(test_pool(), scratch_file("kb", cases[i][0]), &(rp_facts){0},
                                       &test_error),
                     cases[i][1]);
}

static void other_encodings_need_the_option(void **state) {
    (void)state;
    const char *content = "U: hi\nS: yes\nU: can\x92t log in\n";
    ASSERT_REFUSED(content, NULL, "f:3: this is not UTF-8");
    ASSERT_REFUSED(content, NULL, "--encoding");
    ASSERT_READS(content, OPTIONS(.encoding = "windows-1252"), "U:hi|A:yes|U:can’t log in");
    ASSERT_REFUSED(content, OPTIONS(.encoding = "ascii"), "f:3: this is not ascii");
    ASSERT_REFUSED(content, OPTIONS(.encoding = "runes"), "--encoding runes is unknown");
}

static void what_is_no_log_is_refused(void **state) {
    (void)state;
    ASSERT_REFUSED("", NULL, "f: it is empty");
    ASSERT_REFUSED("\xEF\xBB\xBF \n\n", NULL, "f: it is empty");
    ASSERT_REFUSED("Some notes.\nMore of them.\n", NULL, "none of the formats");
    ASSERT_REFUSED("PK\3\4\xFF", NULL, "workbook");
    ASSERT_REFUSED("U: hi\n", OPTIONS(.format = "xml"), "--format xml is unknown");
}

static void long_turns_and_dialogs_are_read_whole(void **state) {
    (void)state;
    rp_buffer content = {0};
    APPEND(&content, "U: ");
    for (int i = 0; i < 200000; i++) APPEND(&content, "! ");
    APPEND(&content, "\n\n");
    for (int i = 0; i < 2500; i++) APPEND(&content, "U: a\nS: b %d\n", i);
    const riposte_logs *logs = read_logs(content.items, NULL);
    assert_int_equal(strlen(dialog_at(logs, 0)->turns[0].text), 399999);
    assert_int_equal(dialog_at(logs, 1)->turn_count, 5000);
    assert_string_equal(dialog_at(logs, 1)->turns[4999].text, "b 2499");
}

static void a_record_past_the_limit_is_refused(void **state) {
    (void)state;
    static const char *const starts[] = {"U: a\nU: ", "question,answer\na,\"",
                                         "{\"messages\": []}\n{\"messages\": \""};
    char *content = test_take(RP_MOST_RECORD_BYTES + 100, 1);
    for (size_t i = 0; i < RP_COUNT(starts); i++) {
        memset(content, 'x', RP_MOST_RECORD_BYTES + 99);
        memcpy(content, starts[i], strlen(starts[i]));
        ASSERT_REFUSED(content, NULL, "f:2: this record is larger than the limit of 32 MB");
    }
}

/* Memory is handed back as a large file is read, which must not touch what is still needed. */
static void large_files_read_like_small_ones(void **state) {
    (void)state;
    enum { DIALOGS = 6000, WIDTH = 1000 };
    static const char *const forms[][2] = {
        {"U: ", "\n\n"},
        {"1 ", "\tb\n"},
        {"text:", "\tepisode_done:True\n"},
        {"{\"messages\": [{\"role\": \"user\", \"content\": \"", "\"}]}\n"}};
    for (size_t form = 0; form < RP_COUNT(forms); form++) {
        rp_buffer content = {0};
        for (int i = 0; i < DIALOGS; i++)
            APPEND(&content, "%s%0*d%s", forms[form][0], WIDTH, i, forms[form][1]);
        const riposte_logs *logs = read_logs(content.items, NULL);
        for (int i = 0; i < DIALOGS; i++) {
            const char *text = dialog_at(logs, i)->turns[0].text;
            REQUIRE(strlen(text) == WIDTH && strtol(text, NULL, 10) == i);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dstc6_text_keeps_every_line_as_a_turn),
        cmocka_unit_test(dstc6_outputs_and_hidden_turns),
        cmocka_unit_test(babi_gathers_facts_into_one_turn),
        cmocka_unit_test(track_1_gets_speakers_candidates_and_answer),
        cmocka_unit_test(track_1_facts_are_found_by_shape_when_renamed),
        cmocka_unit_test(parlai_episodes_and_escapes),
        cmocka_unit_test(knowledge_bases_agree_in_every_form),
        cmocka_unit_test(bad_knowledge_bases_are_refused),
        cmocka_unit_test(other_encodings_need_the_option),
        cmocka_unit_test(what_is_no_log_is_refused),
        cmocka_unit_test(long_turns_and_dialogs_are_read_whole),
        cmocka_unit_test(a_record_past_the_limit_is_refused),
        cmocka_unit_test(large_files_read_like_small_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
