#include "text/sample_logs.h"

#include <stdio.h>
#include <strings.h>

#define BETWEEN_TURNS " || "

riposte_dialog dialog_from(const char *turns) {
    size_t count = 1;
    for (const char *at = turns; (at = strstr(at, BETWEEN_TURNS)); at++) count++;
    riposte_turn *made = test_take(count, sizeof *made);
    for (size_t t = 0; t < count; t++) {
        const char *end = strstr(turns, BETWEEN_TURNS);
        made[t].role = t % 2 ? RIPOSTE_AGENT : RIPOSTE_USER;
        made[t].text =
            rp_pool_copy(test_pool(), turns, end ? (size_t)(end - turns) : strlen(turns));
        if (end) turns = end + strlen(BETWEEN_TURNS);
    }
    return (riposte_dialog){made, count};
}

static riposte_status push_dialog(sample_logs *logs, riposte_dialog dialog, riposte_error *error) {
    RP_PUSH(test_pool(), *logs, dialog);
    return RIPOSTE_OK;
}

riposte_turn *add_dialog(sample_logs *logs, const char *format, ...) {
    char turns[2000];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(turns, sizeof turns, format, arguments);
    va_end(arguments);
    riposte_dialog dialog = dialog_from(turns);
    ASSERT_OK(push_dialog(logs, dialog, &test_error));
    return (riposte_turn *)dialog.turns;
}

sample_logs shop_logs(void) {
    static const char *const names[] = {"Anna", "Omar", "Jade", "Luis", "Mei", "Tom", "Ines"};
    static const char *const topics[][2] = {
        {"how do I send something back?", "start at https://shop.example/Returns within 30 days."},
        {"can I ring you?", "yes, call 0800 555 0199 or write to help@shop.example."},
        {"the zip on my jacket broke", "sorry about that. We will replace it, and mark it urgent."},
        {"do you take PayPal?", "we take PayPal and cards. Ask @ShopHelp if it fails."},
        {"where is your store?", "find us at 12 Market Street, Leeds."}};
    sample_logs logs = {0};
    for (size_t i = 0; i < 30; i++)
        add_dialog(&logs, "%s || Hi %s, %s", topics[i % 5][0], names[i % 7], topics[i % 5][1]);
    return logs;
}

const rp_privacy *privacy_from(const sample_logs *logs, rp_section *stored) {
    rp_section root;
    const rp_privacy *privacy;
    ASSERT_OK(rp_store_create(test_pool(), &root, &test_error));
    ASSERT_OK(rp_privacy_learn(logs->items, logs->count, &root, &test_error));
    ASSERT_OK(rp_privacy_load(&root, &privacy, &test_error));
    if (stored) *stored = root;
    return privacy;
}

const char *masked_turns(const rp_privacy *privacy, const riposte_dialog *dialog) {
    riposte_dialog masked;
    rp_buffer text = {0};
    ASSERT_OK(rp_privacy_mask(privacy, test_pool(), dialog, &masked, &test_error));
    for (size_t t = 0; t < masked.turn_count; t++)
        ASSERT_OK(rp_buffer_format(test_pool(), &text, &test_error, "%s%s", t ? BETWEEN_TURNS : "",
                                   masked.turns[t].text));
    REQUIRE(text.items);
    return text.items;
}

const char *masked_text(const rp_privacy *privacy, const char *turns) {
    riposte_dialog dialog = dialog_from(turns);
    return masked_turns(privacy, &dialog);
}

static bool tensor_holds(const rp_stored *tensor, const char *text) {
    size_t length = strlen(text);
    for (size_t at = 0; at + length <= rp_stored_bytes(tensor); at++)
        if (strncasecmp((const char *)tensor->data + at, text, length) == 0) return true;
    return false;
}

bool survives(const sample_logs *logs, const char *text) {
    rp_section stored;
    const rp_privacy *privacy = privacy_from(logs, &stored);
    for (size_t i = 0; i < stored.store->tensors.count; i++)
        if (tensor_holds(&stored.store->tensors.items[i], text)) return true;
    for (size_t d = 0; d < logs->count; d++)
        if (strcasestr(masked_turns(privacy, &logs->items[d]), text)) return true;
    return false;
}
