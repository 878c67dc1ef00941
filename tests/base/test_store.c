#include "base/file.h"
#include "base/store.h"
#include "support/check.h"

#include <signal.h>
#include <sys/resource.h>

static const float weights[] = {1, 2, 3, 4, 5, 6};

static rp_section example_store(void) {
    static const char *const words[] = {"", "café", "b"};
    rp_section root;
    ASSERT_OK(rp_store_create(test_pool(), &root, &test_error));
    rp_section part = rp_section_of(&root, "part");
    ASSERT_OK(rp_section_put_strings(&part, "words", words, 3, &test_error));
    ASSERT_OK(rp_section_put(&part, "weights", (rp_stored){RP_F32, 2, 3, weights}, &test_error));
    ASSERT_OK(rp_section_put(&part, "empty", (rp_stored){RP_U64, 0, 0, NULL}, &test_error));
    ASSERT_OK(rp_section_put_json(&root, "settings", json_pack("{s:i}", "cells", 7), &test_error));
    return root;
}

static void what_is_written_is_read_back(void **state) {
    (void)state;
    const char *path = scratch_path("model");
    ASSERT_OK(rp_store_write(example_store().store, path, &test_error));
    assert_true(rp_store_recognise(path));
    rp_section root;
    ASSERT_OK(rp_store_read(test_pool(), path, &root, &test_error));
    rp_section part = rp_section_of(&root, "part");
    rp_stored tensor = {RP_F32, RP_ANY_SIZE, 3, NULL};
    ASSERT_OK(rp_section_get(&part, "weights", &tensor, &test_error));
    assert_int_equal(tensor.rows, 2);
    assert_memory_equal(tensor.data, weights, sizeof weights);
    rp_lexicon words = {0};
    ASSERT_OK(rp_section_get_lexicon(&part, "words", &words, &test_error));
    assert_int_equal(rp_lexicon_find(&words, "b", 1), 2);
    json_t *settings;
    ASSERT_OK(rp_section_get_json(&root, "settings", &settings, &test_error));
    assert_int_equal(json_integer_value(json_object_get(settings, "cells")), 7);
    tensor = (rp_stored){RP_F32, 3, 2, NULL};
    ASSERT_FAILS(rp_section_get(&part, "weights", &tensor, &test_error), "damaged (part.weights)");
}

static void assert_refused(const char *bytes, size_t count) {
    RP_SCOPED_POOL(pool);
    FILE *file = fopen(scratch_path("damaged"), "w");
    REQUIRE(file);
    fwrite(bytes, 1, count, file);
    fclose(file);
    rp_section root;
    ASSERT_FAILS(rp_store_read(&pool, scratch_path("damaged"), &root, &test_error), "damaged");
}

static void every_changed_or_missing_byte_is_noticed(void **state) {
    (void)state;
    const char *path = scratch_path("model");
    ASSERT_OK(rp_store_write(example_store().store, path, &test_error));
    rp_buffer bytes;
    ASSERT_OK(rp_file_read(test_pool(), path, SIZE_MAX, &bytes, &test_error));
    for (size_t i = 0; i < bytes.count; i++) {
        assert_refused(bytes.items, i);
        bytes.items[i] ^= 0x10;
        assert_refused(bytes.items, bytes.count);
        bytes.items[i] ^= 0x10;
    }
}

static void a_full_disk_leaves_the_old_file(void **state) {
    (void)state;
    const char *path = scratch_file("kept", "old");
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, before.rlim_max});
    riposte_status status = rp_store_write(example_store().store, path, &test_error);
    setrlimit(RLIMIT_FSIZE, &before);
    ASSERT_FAILS(status, "free some space");
    rp_buffer bytes;
    ASSERT_OK(rp_file_read(test_pool(), path, SIZE_MAX, &bytes, &test_error));
    assert_string_equal(bytes.items, "old");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_written_is_read_back),
        cmocka_unit_test(every_changed_or_missing_byte_is_noticed),
        cmocka_unit_test(a_full_disk_leaves_the_old_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
