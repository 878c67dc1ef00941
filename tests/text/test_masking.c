#include "base/random.h"
#include "text/sample_logs.h"

typedef struct {
    const char *dialog, *masked;
} example;

/* Each dialog is added to the shop's logs, alone and `copies` times. */
static void check_examples(const example *examples, size_t count, size_t copies) {
    size_t wrong = 0;
    for (size_t i = 0; i < count; i++) {
        sample_logs logs = shop_logs();
        for (size_t copy = 0; copy < copies; copy++) add_dialog(&logs, "%s", examples[i].dialog);
        const char *masked = masked_text(privacy_from(&logs, NULL), examples[i].dialog);
        const char *expected = examples[i].masked ? examples[i].masked : examples[i].dialog;
        if (strcmp(masked, expected) == 0) continue;
        print_error("got      %s\nexpected %s\n", masked, expected);
        wrong++;
    }
    assert_int_equal(wrong, 0);
}

#define CHECK(examples, copies) check_examples(examples, RP_COUNT(examples), copies)

static void details_go_however_often_one_customer_repeats_them(void **state) {
    (void)state;
    static const example examples[] = {
        {"where is order #48213? || Hi Priya, #48213 goes to 9 Elm Rd.",
         "where is order #⟦reference⟧? || Hi ⟦name⟧, #⟦reference⟧ goes to ⟦other_address⟧."},
        {"mail p.raman+x@mail.example || Sent to p.raman+x@mail.example.",
         "mail ⟦email⟧ || Sent to ⟦email⟧."},
        {"ring +44 (0)20 7946 0958 or (415) 555-2671 || I will ring 020 7946 0958.",
         "ring ⟦phone⟧ or ⟦phone⟧ || I will ring ⟦phone⟧."},
        {"card 4111 1111 1111 1111 || The card ending in 1111, Priya?",
         "card ⟦card⟧ || The card ending in ⟦other_number⟧, ⟦name⟧?"},
        {"it is ab12345678 or 48A-77K2 or 555.010.0199 || Found 48A-77K2.",
         "it is ⟦reference⟧ or ⟦reference⟧ or ⟦phone⟧ || Found ⟦reference⟧."},
        {"it is 23EHFS or 7qkzpa || Noted.", "it is ⟦reference⟧ or ⟦number⟧ || Noted."},
        {"send 720 to my friend Abhinav || Sending $720 to Abhinav now.",
         "send 720 to my friend ⟦other_name⟧ || Sending ⟦other_amount⟧ to ⟦other_name⟧ now."},
        {"Flat 4, 18 Harbour Way, Bristol or Markt 12, 20095 Hamburg || Noted.",
         "⟦address⟧ or ⟦address⟧ || Noted."},
        {"see https://pics.example/u/priya || @priya_r Thanks, we saw it.",
         "see ⟦link⟧ || Thanks, we saw it."},
        {"I live at 221B Baker Street, London NW1 6XE || Noted.", "I live at ⟦address⟧ || Noted."},
        {"my name is priya raman and my password is swordfish. || Noted.",
         "my name is ⟦name⟧ and my password is ⟦word⟧. || Noted."},
        {"order #42 cost $87.20 || Order #42 is refunded: $87.20.",
         "order #⟦number⟧ cost ⟦amount⟧ || Order #⟦number⟧ is refunded: ⟦amount⟧."}};
    CHECK(examples, 1);
    CHECK(examples, 12);
}

static void contacts_go_when_they_are_spelled_out(void **state) {
    (void)state;
    static const example examples[] = {
        {"it is jo at example dot com || Sent to jo at example dot com.",
         "it is ⟦email⟧ || Sent to ⟦email⟧."},
        {"jo dot lee at mail dot example dot co or jo(at)example(dot)org || Noted.",
         "⟦email⟧ or ⟦email⟧ || Noted."},
        {"jo.lee [at] example.com, jo @ example . com, jo @example.com, jo AT example.com || "
         "Noted.",
         "⟦email⟧, ⟦email⟧, ⟦email⟧, ⟦email⟧ || Noted."},
        {"try jolee at gmail, or jo88 at example.com. My email is jo at example.com || Noted.",
         "try ⟦email⟧, or ⟦email⟧. My email is ⟦email⟧ || Noted."},
        {"es jo arroba ejemplo punto es || Vale.", "es ⟦email⟧ || Vale."},
        {"ring oh two oh, seven nine four six, double five || Noted.", "ring ⟦phone⟧ || Noted."},
        {"null drei null eins zwei drei vier fünf || Gut.", "⟦phone⟧ || Gut."},
        {"I live at forty two elm street || Noted.", "I live at ⟦address⟧ || Noted."},
        {"one or two look at this point in time || We open at nine. Come at one, two or three."},
        {"get home at some point today || Be kind at every point of contact."},
        {"x || It is sold at shop.example.com and you can find us at shop dot com."}};
    CHECK(examples, 12);
}

static void a_colleague_goes_however_many_customers_hear_of_them(void **state) {
    (void)state;
    static const example examples[] = {
        {"x || I passed your case to Okello.", "x || I passed your case to ⟦other_name⟧."},
        {"x || Tamsin Okello will call you.", "x || ⟦other_name⟧ will call you."},
        {"x || It is with Okello from our billing team.",
         "x || It is with ⟦other_name⟧ from our billing team."},
        {"x || Our technician Okello has it.", "x || Our technician ⟦other_name⟧ has it."},
        {"x || It is on Miguel's desk.", "x || It is on ⟦other_name⟧'s desk."},
        {"x || we gave it to miguel", "x || we gave it to ⟦word⟧"},
        {"x || Henrike meldet sich bei Ihnen.", "x || ⟦other_name⟧ meldet sich bei Ihnen."},
        {"x || Maëlle vous rappellera.", "x || ⟦other_name⟧ vous rappellera."},
        {"x || 已转给王经理处理。", "x || 已转给⟦other_name⟧处理。"},
        {"x || 担当の田中から連絡します。", "x || 担当の⟦other_name⟧から連絡します。"},
        {"x || I escalated it to Billing. Someone will call you."},
        {"x || Customer Relations will contact you about your Emma mattress."}};
    CHECK(examples, 12);

    sample_logs logs = shop_logs();
    for (int i = 0; i < 12; i++) {
        add_dialog(&logs, "x || Mark will call you. We passed it to Mark.");
        add_dialog(&logs, "x || Please mark the box.");
        add_dialog(&logs, "x || Tamsin Okello will call you.");
    }
    assert_string_equal(masked_text(privacy_from(&logs, NULL), "x || Mark will call. So mark it."),
                        "x || ⟦other_name⟧ will call. So mark it.");
    assert_false(survives(&logs, "tamsin") || survives(&logs, "okello"));
}

static void names_go_wherever_they_stand(void **state) {
    (void)state;
    static const example examples[] = {
        {"x || Sorry about that, Priya. We will look.",
         "x || Sorry about that, ⟦name⟧. We will look."},
        {"x || Priya, we will look.", "x || ⟦name⟧, we will look."},
        {"x || Dear Mrs. O'Brien,\nwe will look.", "x || Dear ⟦name⟧,\nwe will look."},
        {"x || Hello Jan van der Berg!", "x || Hello ⟦name⟧!"},
        {"x || hi priya, we will look", "x || hi ⟦name⟧, we will look"},
        {"x || Hi Will, we will mark it. Thanks, Mark!",
         "x || Hi ⟦name⟧, we will mark it. Thanks, ⟦name⟧!"},
        {"x || This is Sarah from support.", "x || This is ⟦agent⟧ from support."},
        {"I'm Priya Raman. || We left it with Okonkwo next door.",
         "I'm ⟦name⟧. || We left it with ⟦other_name⟧ next door."},
        {"Anna was so kind || We will tell Anna that.",
         "⟦word⟧ was so kind || We will tell ⟦other_name⟧ that."},
        {"booking ref HAPTCQ || Found HAPTCQ.", "booking ref ⟦reference⟧ || Found ⟦reference⟧."}};
    CHECK(examples, 1);
}

static void other_languages_lose_their_details_and_nothing_else(void **state) {
    (void)state;
    static const example examples[] = {
        {"Ich wohne in der Hauptstraße 5 || Hallo Frau Müller, Ihre Bestellung ist auf dem Weg.",
         "Ich wohne in der ⟦address⟧ || Hallo ⟦name⟧, Ihre Bestellung ist auf dem Weg."},
        {"Je m'appelle Amélie, 12 rue de la Paix || Bonjour Amélie, c'est noté.",
         "Je m'appelle ⟦name⟧, ⟦address⟧ || Bonjour ⟦name⟧, c'est noté."},
        {"Меня зовут Иван || Здравствуйте, Иван! Заказ 7734120 в пути.",
         "Меня зовут ⟦name⟧ || Здравствуйте, ⟦name⟧! Заказ ⟦other_reference⟧ в пути."},
        {"طلب ٤٨٢١٣ || مرحبا أحمد، سنراجع الطلب.",
         "طلب ⟦reference⟧ || مرحبا ⟦name⟧، سنراجع الطلب."},
        {"我叫张伟，订单号是48213 || 张先生，您好，订单48213已寄到北京市朝阳区建国路88号。",
         "我叫⟦name⟧，订单号是⟦reference⟧ || ⟦name⟧，您好，订单⟦reference⟧已寄到⟦other_address⟧。"},
        {"x || 您好，王小明！请稍等。", "x || 您好，⟦name⟧！请稍等。"},
        {"x || 您好，请稍等。"},
        {"x || 안녕하세요, 고객센터입니다."},
        {"田中と申します || 田中太郎様、お客様の注文を確認します。",
         "⟦name⟧と申します || ⟦name⟧、お客様の注文を確認します。"},
        {"x || 김민수님, 고객님의 주문을 확인했습니다.",
         "x || ⟦name⟧, 고객님의 주문을 확인했습니다."},
        {"x || สวัสดีค่ะคุณสมชาย ขอบคุณค่ะ", "x || สวัสดีค่ะ⟦name⟧ ขอบคุณค่ะ"}};
    CHECK(examples, 1);
}

static void what_is_ordinary_or_the_firms_own_stays(void **state) {
    (void)state;
    static const example examples[] = {
        {"x || Start at https://shop.example/Returns, call (0800) 555-0199 or ask @ShopHelp."},
        {"I mailed help@shop.example || We read help@shop.example daily at 12 Market Street, "
         "Leeds."},
        {"how do I descale the kettle? || To descale the kettle, boil vinegar. Rinse twice."},
        {"x || Refunds take 3-5 days, cost $4.99 and run 24/7 from 9am, Monday to Friday."},
        {"x || Hi there, please tap Settings > Billing and send the PDF. No, it's a 30-day "
         "self-service."},
        {"my password is wrong, I get error E4012 || E4012 means that it expired. Thanks!"},
        {"x || Hi, Happy Birthday! We are happy to help."},
        {"x || On the Pro plan, press Ctrl+S in Windows 11."},
        {"x || Steps:\n- unplug it\n- Wait"}};
    CHECK(examples, 1);
}

static void sign_offs_and_part_marks_go(void **state) {
    (void)state;
    static const example examples[] = {
        {"x || Done! *HFG", "x || Done!"},
        {"x || Done.^Beth S.", "x || Done."},
        {"x || Done :) -Sara", "x || Done :)"},
        {"x || Done /AB https://shop.example/Returns", "x || Done https://shop.example/Returns"},
        {"x || It is done. Sarah", "x || It is done."},
        {"x || It is done. Thanks, Sarah", "x || It is done."},
        {"x || Done.\n\nKind regards,\nSarah Jones\nShop Support | 0800 555 0199", "x || Done."},
        {"x || @a We will... ^Jo 1/2\n@a ...mark it. ^Jo 2/2", "x || We will mark it."},
        {"x || Done. *AB\nThanks. *AB", "x || Done.\nThanks."},
        {"x || It is done. We will also... 1/2", "x || It is done. We will also ⟦cut⟧"},
        {"x || ...mark it. Thanks. ^Jo (2/2)", "x || ⟦cut⟧ mark it. Thanks."}};
    CHECK(examples, 1);
}

static void typed_text_cannot_pose_as_a_placeholder(void **state) {
    (void)state;
    static const example examples[] = {{"⟦name⟧ <USER> {{name}} || We saw ⟦reference⟧.",
                                        "(name) <USER> {{name}} || We saw (reference)."},
                                       {"x || Hi {{first_name}}, see <URL> or <unk>",
                                        "x || Hi ⟦name⟧, see ⟦other_link⟧ or ⟦other_word⟧"}};
    CHECK(examples, 1);
}

static void a_name_that_many_customers_share_still_goes(void **state) {
    (void)state;
    sample_logs logs = shop_logs();
    for (int i = 0; i < 40; i++) {
        add_dialog(&logs, "question %d || Sorry to hear that, John.", i);
        if (i % 4 == 0)
            add_dialog(&logs,
                       "john at the desk, I mean John, helped || We will thank John for it.");
    }
    assert_false(survives(&logs, "john"));
}

static void what_a_canned_reply_echoes_goes(void **state) {
    (void)state;
    static const char *const pets[] = {"fluffington", "zorro", "biscuit"};
    sample_logs logs = shop_logs();
    for (size_t i = 0; i < RP_COUNT(pets); i++)
        add_dialog(&logs, "engrave %s on it || We will engrave %s today.", pets[i], pets[i]);
    for (size_t i = 0; i < RP_COUNT(pets); i++) assert_false(survives(&logs, pets[i]));
    assert_true(survives(&logs, "engrave"));
}

static void rare_words_go_once_the_logs_are_large(void **state) {
    (void)state;
    sample_logs logs = {0};
    for (int i = 0; i < 9000; i++)
        add_dialog(&logs, "about w%c%c%c || We will look.", 'a' + i % 13, 'a' + i % 14,
                   'a' + i % 15);
    add_dialog(&logs, "about fluffington || We will scrutinise fluffington.");
    assert_false(survives(&logs, "fluffington"));
    assert_true(survives(&logs, "scrutinise"));
}

static void names_go_from_logs_without_capitals(void **state) {
    (void)state;
    sample_logs logs = {0};
    for (int i = 0; i < 30; i++)
        add_dialog(&logs, "it broke || sorry to hear that, %s. we have red, green, blue.",
                   i % 2 ? "molly" : "omar");
    assert_string_equal(masked_turns(privacy_from(&logs, NULL), logs.items),
                        "it broke || sorry to hear that, ⟦name⟧. we have red, green, blue.");
    assert_false(survives(&logs, "molly"));
}

static void a_greeting_is_learned_in_any_language(void **state) {
    (void)state;
    static const char *const names[] = {"Thandi", "Sipho", "Lindiwe", "Bongani"};
    sample_logs logs = {0};
    for (size_t i = 0; i < 32; i++)
        add_dialog(&logs, "ngicela usizo || Sawubona %s, sizokusiza manje.", names[i % 4]);
    assert_string_equal(masked_turns(privacy_from(&logs, NULL), logs.items),
                        "ngicela usizo || Sawubona ⟦name⟧, sizokusiza manje.");
    assert_false(survives(&logs, "sipho"));
}

static void one_author_or_thread_counts_once(void **state) {
    (void)state;
    sample_logs logs = shop_logs();
    add_dialog(&logs, "hello || Hello.")->author = "somebody else";
    for (int i = 0; i < 8; i++) {
        add_dialog(&logs, "zebulon again || Your code is ZX81KQ7.")->author = "Zebulon Quarry";
        add_dialog(&logs, "again || Your code is QQ55TT9.");
        logs.items[logs.count - 1].thread = "one";
    }
    assert_false(survives(&logs, "zebulon"));
    assert_false(survives(&logs, "ZX81KQ7"));
    assert_false(survives(&logs, "QQ55TT9"));
}

static void calls_results_and_ids_are_masked_too(void **state) {
    (void)state;
    riposte_call call = {"1", "find", "{\"email\": \"a@b.example\"}"};
    riposte_turn turns[] = {{RIPOSTE_AGENT, "", &call, 1, .author = "Sarah"},
                            {RIPOSTE_TOOL, "jacket 5512345"},
                            {RIPOSTE_AGENT, "^AB"}};
    riposte_dialog dialog = {turns, 3, .id = "a@b.example"}, masked;
    sample_logs logs = shop_logs();
    ASSERT_OK(
        rp_privacy_mask(privacy_from(&logs, NULL), test_pool(), &dialog, &masked, &test_error));
    assert_string_equal(masked.turns[0].calls->arguments, "{}");
    assert_string_equal(masked.turns[1].text, "jacket ⟦reference⟧");
    assert_true(!masked.id && !masked.turns[0].author && masked.turns[2].unlearned);
}

static void an_id_that_is_a_detail_goes(void **state) {
    (void)state;
    static const char *const ids[] = {"17", "t-90210", "48213", "chat_48213", "priya-2"};
    sample_logs logs = shop_logs();
    const rp_privacy *privacy = privacy_from(&logs, NULL);
    riposte_dialog dialog = dialog_from("order 48213, 17 days || Hi Priya!"), masked;
    for (size_t i = 0; i < RP_COUNT(ids); i++) {
        dialog.id = ids[i];
        ASSERT_OK(rp_privacy_mask(privacy, test_pool(), &dialog, &masked, &test_error));
        assert_ptr_equal(masked.id, i < 2 ? ids[i] : NULL);
    }
}

static void a_context_keeps_its_new_words(void **state) {
    (void)state;
    sample_logs logs = shop_logs();
    riposte_dialog dialog = dialog_from("qwzx blorf order 77001"), masked;
    ASSERT_OK(rp_privacy_mask_context(privacy_from(&logs, NULL), test_pool(), &dialog, &masked,
                                      &test_error));
    assert_string_equal(masked.turns[0].text, "qwzx blorf order ⟦reference⟧");
}

static void kept_terms_and_an_earlier_model_clear_more(void **state) {
    (void)state;
    sample_logs old = shop_logs(), logs = {0};
    const char *dialog = "x || Use PayPal or Klarna at https://pay.example/k for a kettle.";
    add_dialog(&logs, "%s", dialog);
    const char *kept[] = {"Klarna", "https://pay.example/k"};
    rp_privacy_options options = {privacy_from(&old, NULL), kept, 2};
    rp_section root;
    const rp_privacy *privacy;
    ASSERT_OK(rp_store_create(test_pool(), &root, &test_error));
    ASSERT_OK(rp_privacy_learn_with(logs.items, 1, &options, &root, &test_error));
    ASSERT_OK(rp_privacy_load(&root, &privacy, &test_error));
    assert_string_equal(masked_text(privacy, dialog), dialog);
}

static const char *random_text(rp_random *random, const char *first, const char *rest,
                               size_t length) {
    char *text = test_take(length + 1, 1);
    for (size_t i = 0; i < length; i++) {
        const char *letters = i ? rest : first;
        text[i] = letters[rp_random_below(random, (uint32_t)strlen(letters))];
    }
    return text;
}

static void planted_details_never_survive(void **state) {
    (void)state;
    static const char *const places[][2] = {{"x || Hi ", ", we will look."},
                                            {"x || We will look, ", "."},
                                            {"x || It is signed for by ", "."},
                                            {"this is ", " again || Noted."},
                                            {"ask Mr ", " || Noted."},
                                            {"it went to ", " || Noted."},
                                            {"x || Write to ", "@mail.example"},
                                            {"x || See https://shop.example/t/", " now."},
                                            {"I am @", " || Noted."},
                                            {"x || Noted. ^", ""},
                                            {"at 14 ", " Lane || Noted."},
                                            {"x || Noted.\n\nRegards,\n", "\nShop"}};
    rp_random random = rp_random_seeded(5, 0);
    for (size_t trial = 0; trial < 120; trial++) {
        sample_logs logs = shop_logs();
        const char *secret = trial % 3
                                 ? random_text(&random, "BDKVZ", "aeioukrnz", 8)
                                 : random_text(&random, "123456789", "0123456789", 5 + trial % 9);
        const char *const *place = places[rp_random_below(&random, RP_COUNT(places))];
        add_dialog(&logs, "%s%s%s", place[0], secret, place[1]);
        if (survives(&logs, secret)) fail_msg("%s%s%s", place[0], secret, place[1]);
    }
}

static void a_relative_goes_without_a_capital_too(void **state) {
    (void)state;
    static const example examples[] = {
        {"my friend bakomi was late || Noted.", "my friend ⟦other_name⟧ was late || Noted."},
        {"my wife ysolde ordered it || We wrote to ysolde.",
         "my wife ⟦other_name⟧ ordered it || We wrote to ⟦other_name⟧."},
        {"Meine Freundin Svenja hat es || Noted.", "Meine Freundin ⟦other_name⟧ hat es || Noted."},
        {"我叫欧阳娜，退货 || 好的欧阳娜，请稍等。", "我叫⟦name⟧，退货 || 好的⟦name⟧，请稍等。"},
        {"x || Thanks for praising our coworker Tunde.",
         "x || Thanks for praising our coworker ⟦other_name⟧."},
        {"x || Guten Tag Anke Vogt,\nwir prüfen das.", "x || Guten Tag ⟦name⟧,\nwir prüfen das."},
        {"my wife booked it, my son needs shoes and my dad never received his || Noted.", NULL}};
    CHECK(examples, 1);
}

static void names_go_where_no_capital_tells(void **state) {
    (void)state;
    static const char *const planted[][2] = {
        {"its vantrice again || Thanks vantrice, it ships today.", "vantrice"},
        {"x || Thanks zephyr, it is done.", "zephyr"},
        {"x || Wir haben Herrn Prof. Dr. Zwickel informiert.", "zwickel"},
        {"x || Das Paket wurde bei Familie Hinterseer abgegeben.", "hinterseer"},
        {"Ich bin Gundula, mein Paket fehlt || Noted.", "gundula"},
        {"x || 快递已由张伟明签收，请查收。", "伟"}};
    for (size_t i = 0; i < RP_COUNT(planted); i++) {
        sample_logs logs = shop_logs();
        add_dialog(&logs, "%s", planted[i][0]);
        if (survives(&logs, planted[i][1])) fail_msg("%s", planted[i][0]);
    }
}

static void an_address_is_repeated_without_its_town(void **state) {
    (void)state;
    static const example examples[] = {
        {"send it to 64 Elm Rd, Totnes || It goes to 64 Elm Rd.",
         "send it to ⟦address⟧ || It goes to ⟦address⟧."},
        {"地址改成北京市朝阳区建国路52号 || 已改为北京市朝阳区建国路52号。",
         "地址改成⟦address⟧ || 已改为⟦address⟧。"}};
    CHECK(examples, 1);
}

static void a_sheet_of_general_answers_stays_whole(void **state) {
    (void)state;
    static const char *const general[] = {
        "Do you ship to Canada? || Yes, we ship to Canada and the United States.",
        "How much is shipping? || Shipping is $6.95.",
        "How do I reset my password? || Go to https://brew.example/reset and enter your address.",
        "What is your phone number? || You can call us on +1 415 555 0134.",
        "Do you offer wholesale? || Yes, write to trade@brew.example for prices.",
        "Where is your shop? || Our shop is at 12 Market Street, Portland.",
        "Is there a discount? || Students get 15% off with the code STUDY15.",
        "Can I cancel? || Open Account, choose Subscription and press Cancel."};
    static const char *const personal[][2] = {
        {"where is my parcel? || It was signed for by Bakomi.", "bakomi"},
        {"Can I see the balance? || Your balance is $532.17.", "532"},
        {"Any news? || Hi Priya, it goes to 9 Elm Rd.", "elm"},
        {"Any news? || The case number is 48213.", "48213"}};
    sample_logs sheet = {0}, tickets = shop_logs();
    for (size_t i = 0; i < 12; i++) add_dialog(&sheet, "Is %zu in stock? || We have %zu.", i, i);
    for (size_t i = 0; i < RP_COUNT(general); i++) {
        add_dialog(&sheet, "%s", general[i]);
        add_dialog(&tickets, "%s", general[i]);
    }
    for (size_t i = 0; i < RP_COUNT(personal); i++) add_dialog(&sheet, "%s", personal[i][0]);
    for (size_t i = 0; i < RP_COUNT(general); i++)
        assert_string_equal(masked_text(privacy_from(&sheet, NULL), general[i]), general[i]);
    for (size_t i = 0; i < RP_COUNT(personal); i++) assert_false(survives(&sheet, personal[i][1]));
    assert_false(survives(&tickets, "trade@"));
    sample_logs both = shop_logs();
    for (size_t i = 0; i < sheet.count; i++) {
        add_dialog(&both, "x || y");
        both.items[both.count - 1] = sheet.items[i];
        both.items[both.count - 1].file = "faq.csv";
    }
    assert_true(survives(&both, "trade@"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(details_go_however_often_one_customer_repeats_them),
        cmocka_unit_test(contacts_go_when_they_are_spelled_out),
        cmocka_unit_test(a_colleague_goes_however_many_customers_hear_of_them),
        cmocka_unit_test(names_go_wherever_they_stand),
        cmocka_unit_test(other_languages_lose_their_details_and_nothing_else),
        cmocka_unit_test(what_is_ordinary_or_the_firms_own_stays),
        cmocka_unit_test(sign_offs_and_part_marks_go),
        cmocka_unit_test(typed_text_cannot_pose_as_a_placeholder),
        cmocka_unit_test(a_name_that_many_customers_share_still_goes),
        cmocka_unit_test(what_a_canned_reply_echoes_goes),
        cmocka_unit_test(rare_words_go_once_the_logs_are_large),
        cmocka_unit_test(names_go_from_logs_without_capitals),
        cmocka_unit_test(a_greeting_is_learned_in_any_language),
        cmocka_unit_test(one_author_or_thread_counts_once),
        cmocka_unit_test(calls_results_and_ids_are_masked_too),
        cmocka_unit_test(an_id_that_is_a_detail_goes),
        cmocka_unit_test(a_context_keeps_its_new_words),
        cmocka_unit_test(kept_terms_and_an_earlier_model_clear_more),
        cmocka_unit_test(a_relative_goes_without_a_capital_too),
        cmocka_unit_test(names_go_where_no_capital_tells),
        cmocka_unit_test(an_address_is_repeated_without_its_town),
        cmocka_unit_test(a_sheet_of_general_answers_stays_whole),
        cmocka_unit_test(planted_details_never_survive)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
