#include "base/random.h"
#include "retrieve/index.h"
#include "support/check.h"

enum { COUNT = 6000, WIDTH = 32, CLOUDS = 40, QUERIES = 100 };

/* Ids from COUNT on serve as queries. With `user` set, every vector is zero. */
static riposte_status clouds(const void *user, uint32_t id, float *vector, riposte_error *error) {
    rp_routines routines;
    rp_random cloud = rp_random_seeded(1, id % CLOUDS), own = rp_random_seeded(2, id);
    RP_TRY(rp_routines_choose(&routines, error));
    for (int i = 0; i < WIDTH && !user; i++)
        vector[i] = rp_random_uniform(&cloud) + 0.3F * rp_random_uniform(&own) - 0.6F;
    rp_make_unit(routines, vector, WIDTH);
    return RIPOSTE_OK;
}

static rp_index build(size_t count, int threads, const void *zeros) {
    rp_section root;
    rp_index index;
    ASSERT_OK(rp_store_create(test_pool(), &root, &test_error));
    ASSERT_OK(
        rp_index_build(&(rp_index_plan){clouds, zeros, count, WIDTH, threads}, &root, &test_error));
    ASSERT_OK(rp_index_load(&root, &index, &test_error));
    return index;
}

static const float *all_vectors(void) {
    float *vectors = test_take((size_t)(COUNT + QUERIES) * WIDTH, sizeof *vectors);
    for (uint32_t id = 0; id < COUNT + QUERIES; id++)
        ASSERT_OK(clouds(NULL, id, vectors + id * WIDTH, &test_error));
    return vectors;
}

static void a_tenth_of_the_rows_holds_the_nearest_on_each_instruction_set(void **state) {
    (void)state;
    const float *vectors = all_vectors();
    rp_isa best_isa;
    ASSERT_OK(rp_isa_choose(&best_isa, &test_error));
    rp_index index = build(COUNT, 1, NULL);
    for (rp_isa isa = 0; isa <= best_isa; isa++) {
        index.rows.routines.search = RP_ISA_COPY(rp_search_kernels, isa);
        int found = 0;
        for (size_t id = COUNT; id < COUNT + QUERIES; id++) {
            const float *query = vectors + id * WIDTH;
            size_t id_limit = id % 2 ? COUNT : COUNT / 2;
            rp_best exact = {&(rp_scored){0}, .limit = 1}, got = {(rp_scored[3]){{0}}, .limit = 3};
            for (uint32_t k = 0; k < id_limit; k++)
                rp_best_offer(&exact,
                              index.rows.routines.dense->dot(query, vectors + k * WIDTH, WIDTH), k);
            ASSERT_OK(rp_index_search(&index, (rp_index_query){query, COUNT / 10, id_limit}, &got,
                                      &test_error));
            found += got.items[0].index == exact.items[0].index;
            ASSERT_NEAR(got.items[0].score, exact.items[0].score, 2e-3);
            assert_true(got.items[1].score <= got.items[0].score && got.items[2].index < id_limit);
        }
        assert_true(found >= QUERIES * 95 / 100);
    }
}

static void vectors_come_back_whatever_the_threads(void **state) {
    (void)state;
    const float *vectors = all_vectors();
    rp_index index = build(COUNT, 3, NULL);
    const uint32_t *rows;
    assert_memory_equal(index.rows.codes, build(COUNT, 1, NULL).rows.codes, (size_t)COUNT * WIDTH);
    ASSERT_OK(rp_index_rows(test_pool(), &index, &rows, &test_error));
    for (size_t id = 0; id < COUNT; id++) {
        float vector[WIDTH] = {0};
        rp_index_add_row(&index, rows[id], vector);
        for (size_t i = 0; i < WIDTH; i++) ASSERT_NEAR(vector[i], vectors[id * WIDTH + i], 3e-3);
    }
}

static void equal_vectors_give_the_first(void **state) {
    (void)state;
    for (size_t count = 1; count < 2000; count += 1000) {
        rp_index index = build(count, 1, "zeros");
        rp_best best = {&(rp_scored){1, 1}, .limit = 1};
        ASSERT_OK(rp_index_search(&index, (rp_index_query){(float[WIDTH]){1}, SIZE_MAX, SIZE_MAX},
                                  &best, &test_error));
        assert_true(best.count == 1 && best.items[0].index == 0 && best.items[0].score == 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tenth_of_the_rows_holds_the_nearest_on_each_instruction_set),
        cmocka_unit_test(vectors_come_back_whatever_the_threads),
        cmocka_unit_test(equal_vectors_give_the_first)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
