/* HTML, quoted mail and signatures go; plain text stays as it is. */
#include "base/json.h"
#include "logs/reading.h"

static const riposte_turn *cleaned(const char *text, const char *author, bool verbatim) {
    json_t *record = json_pack("{s[{ss ss ss*}]}", "messages", "role", "assistant", "content", text,
                               "name", author);
    const char *line = rp_json_text(test_pool(), rp_json_keep(test_pool(), record));
    return dialog_at(read_logs(line, OPTIONS(.verbatim = verbatim)), 0)->turns;
}

static void check_all(const char *const (*cases)[2], size_t count) {
    for (size_t i = 0; i < count; i++) {
        assert_string_equal(cleaned(cases[i][0], NULL, false)->text, cases[i][1]);
        assert_string_equal(cleaned(cases[i][0], NULL, true)->text, cases[i][0]);
    }
}

static void html_becomes_what_a_reader_sees(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"<P>Hi&nbsp;<b>there</b>,\n you</P><p>one<BR/>two</p>", "Hi there, you\n\none\ntwo"},
        {"<!DOCTYPE html><html><head><style>p{}</style></head><body><!-- <p>x</p> --><div>1 < 2 "
         "&lt;b&gt; <URL><o:p></o:p></div></body></html>",
         "1 < 2 <b> <URL>"},
        {"See <a href=\"https://a.example/?x=1&amp;y=2\">this page</a> or <a "
         "href='https://b.example/'>b.example</a>.",
         "See this page (https://a.example/?x=1&y=2) or b.example."},
        {"<ol><li><p>Open</p></li><li>Close</li></ol><ul><li>Done</li></ul>",
         "1. Open\n\n2. Close\n\n- Done"},
        {"<div>Yes.</div><div class=\"gmail_quote\"><div>On "
         "Monday</div>old</div><blockquote>old<blockquote>older</blockquote>old</blockquote>",
         "Yes."},
        {"<p>Yes.</p><p>On 2 Jan 2024, Priya wrote:</p><blockquote>old</blockquote>", "Yes."},
        {"<p><a href=https://a.example/signature>Sign</a></p>",
         "Sign (https://a.example/signature)"},
        {"&lt;p&gt;a &amp;amp; b&lt;/p&gt;", "a & b"},
        {"caf&eacute; &#8364;5 &#x1F600; &rsquo; AT&T &bogus; &#0; &#xD800;",
         "café €5 😀 ’ AT&T &bogus; &#0; &#xD800;"},
    };
    check_all(cases, RP_COUNT(cases));
}

static void quoted_mail_is_dropped(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"Yes.\n\nOn Tue, Jan 2, 2024 at 9:00 AM Priya <p@a.example> wrote:\n> old\n>\n> older",
         "Yes."},
        {"Yes.\r\n\r\nOn Tue, Jan 2, 2024 at 9:00 AM Priya <\r\np@a.example> wrote:\r\nold",
         "Yes."},
        {"Yes.\nOn Monday, Priya wrote:\nold", "Yes."},
        {"Priya wrote:\n> one?\nYes.\n> two?\nNo.", "Yes.\nNo."},
        {"Ja.\n\nAm 02.01.2024 um 09:00 schrieb Priya:\nalt", "Ja."},
        {"Yes.\n-----Original Message-----\nold", "Yes."},
        {"Yes.\n________\nFrom: Priya\nSent: Tuesday\nTo: Desk\nSubject: Late\n\nold", "Yes."},
        {"##- Please type your reply above this line -##\nYes.", "Yes."},
        {"Yes.\n\n> old\n> older", "Yes."},
        {"Yes. On Tue, 2 Jan 2024, Priya wrote: > old", "Yes."},
    };
    check_all(cases, RP_COUNT(cases));
}

static void signatures_are_dropped(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"Hi,\n\nIt ships today.\n\nBest regards,\nAnn Lee\nSupport | Acme\n+1 555 0100",
         "Hi,\n\nIt ships today."},
        {"It ships today.\n\nThanks,\nAnn\nAcme Inc.\n\nThis email and any files are meant for you "
         "alone.",
         "It ships today."},
        {"It ships today.\nKind regards, Ann Lee", "It ships today."},
        {"It ships today.\n-- \nann", "It ships today."},
        {"It ships today.\n\nSent from my iPhone", "It ships today."},
        {"It ships today.\n\nAnn Lee\nCustomer Success Manager\nacme.example", "It ships today."},
        {"It ships today.\nCheers,\nAnn\nP.S. Keep the box.",
         "It ships today.\nP.S. Keep the box."},
        {"Es kommt heute.\n\nMit freundlichen Grüßen\nAnn Lee", "Es kommt heute."},
    };
    check_all(cases, RP_COUNT(cases));
    assert_string_equal(cleaned("It ships today.\n\nAnn\nAcme", "Ann Lee", false)->text,
                        "It ships today.");
    assert_string_equal(cleaned("Where is it?\nThanks,\nPriya", NULL, false)->author, "Priya");
}

static void plain_text_is_not_harmed(void **state) {
    (void)state;
    static const char *const texts[] = {
        "hi <USER> , see <URL> or write to <desk@a.example> if a<b and c>d <3",
        "Wrap it in `<b>bold</b>`, or use the <div> tag.",
        "<s> a sentence </s>",
        "> 3 hours late",
        "Still late\n>:(",
        "The error says:\n> no such order",
        "Open Settings\n> Account\nand press Save.",
        "From: Oslo\nTo: Rome\nDate: Friday",
        "My trip\nFrom: Oslo\nTo: Rome\nDate: Friday",
        "On Monday you wrote:\nit ships today",
        "Still waiting. On 12/10 the agent wrote: it ships today",
        "Hi Priya,\nThanks!\nGreat",
        "It broke.\nThanks\nMy order is 48213",
        "Got it.\nThanks!\nPlease Note\nWe will send you a new one today.",
        "That helps.\nThanks, Priya",
        "Send it to:\n\nAcme Returns\nService Centre\n9 Elm Rd",
        "It was late.\nSent from my old address, so please look under that one.",
        "a\n\n\n  b",
    };
    for (size_t i = 0; i < RP_COUNT(texts); i++)
        assert_string_equal(cleaned(texts[i], NULL, false)->text, texts[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(html_becomes_what_a_reader_sees),
        cmocka_unit_test(quoted_mail_is_dropped),
        cmocka_unit_test(signatures_are_dropped),
        cmocka_unit_test(plain_text_is_not_harmed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
