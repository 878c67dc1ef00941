#include "base/random.h"
#include "retrieve/index.h"
#include "support/check.h"

enum { COUNT = 6000, WIDTH = 80, CLOUDS = 40, QUERIES = 100, LISTED = 3 };

/* Ids from COUNT on serve as queries. Each odd id is a near copy of the one before. With `user`
 * set, every vector is zero. */
static riposte_status clouds(const void *user, uint32_t id, float *vector, riposte_error *error) {
    rp_routines routines;
    rp_random cloud = rp_random_seeded(1, id / 2 % CLOUDS), pair = rp_random_seeded(2, id / 2);
    rp_random own = rp_random_seeded(3, id);
    RP_TRY(rp_routines_choose(&routines, error));
    for (int i = 0; i < WIDTH && !user; i++)
        vector[i] = rp_random_uniform(&cloud) + 0.3F * rp_random_uniform(&pair) +
                    0.02F * rp_random_uniform(&own) - 0.6F;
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

static const rp_best *search(const rp_index *index, rp_index_queries queries, size_t limit) {
    rp_best *lists = test_take(queries.count, sizeof *lists);
    for (size_t i = 0; i < queries.count; i++)
        lists[i] = (rp_best){test_take(limit, sizeof(rp_scored)), .limit = limit};
    ASSERT_OK(rp_index_search(index, queries, lists, &test_error));
    return lists;
}

static void a_tenth_of_the_rows_holds_the_nearest_on_each_instruction_set(void **state) {
    (void)state;
    const float *vectors = all_vectors(), *queries = vectors + COUNT * WIDTH;
    rp_isa best_isa;
    ASSERT_OK(rp_isa_choose(&best_isa, &test_error));
    rp_index index = build(COUNT, 1, NULL);
    for (rp_isa isa = 0; isa <= best_isa; isa++) {
        size_t id_limit = isa % 2 ? COUNT : COUNT / 2;
        index.axes.routines.search = RP_ISA_COPY(rp_search_kernels, isa);
        const rp_best *got =
            search(&index, (rp_index_queries){queries, QUERIES, COUNT / 10, id_limit}, LISTED);
        int found = 0;
        for (size_t i = 0; i < QUERIES; i++, got++) {
            rp_best exact = {&(rp_scored){0}, .limit = 1};
            for (uint32_t k = 0; k < id_limit; k++) {
                const float *row = vectors + k * WIDTH;
                rp_best_offer(&exact,
                              index.axes.routines.dense->dot(queries + i * WIDTH, row, WIDTH), k);
            }
            found += got->items[0].index / 2 == exact.items[0].index / 2; /* near copies may tie */
            ASSERT_NEAR(got->items[0].score, exact.items[0].score, 5e-4);
            assert_true(got->items[1].score <= got->items[0].score &&
                        got->items[2].index < id_limit);
        }
        assert_true(found >= QUERIES * 95 / 100);
    }
}

static void a_stored_vector_finds_itself_before_its_near_copy(void **state) {
    (void)state;
    enum { ASKED = 1000 };
    rp_index index = build(COUNT, 1, NULL);
    const rp_best *got = search(&index, (rp_index_queries){all_vectors(), ASKED, 1, SIZE_MAX}, 1);
    int found = 0;
    for (uint32_t id = 0; id < ASKED; id++) found += got[id].items[0].index == id;
    assert_true(found >= ASKED * 99 / 100);
}

static void a_query_gets_the_same_alone_and_in_company(void **state) {
    (void)state;
    enum { MANY = 50 };
    const float *queries = all_vectors() + COUNT * WIDTH;
    rp_index index = build(COUNT, 1, NULL);
    const rp_best *together =
        search(&index, (rp_index_queries){queries, QUERIES, COUNT / 3, SIZE_MAX}, MANY);
    for (size_t i = 0; i < QUERIES; i++) {
        rp_index_queries one = {queries + i * WIDTH, 1, COUNT / 3, SIZE_MAX};
        assert_int_equal(together[i].count, MANY);
        assert_memory_equal(search(&index, one, MANY)->items, together[i].items,
                            MANY * sizeof(rp_scored));
    }
}

/* Fewer vectors than dimensions leave most axes without any spread. */
static void a_few_vectors_are_all_scored_closely(void **state) {
    (void)state;
    const float *vectors = all_vectors(), *query = vectors + COUNT * WIDTH;
    for (size_t count = 1; count < 70; count += 11) {
        rp_index index = build(count, 1, NULL);
        const rp_best *got = search(&index, (rp_index_queries){query, 1, COUNT, SIZE_MAX}, 70);
        assert_int_equal(got->count, count);
        for (const rp_scored *one = got->items; one < got->items + count; one++)
            ASSERT_NEAR(one->score,
                        index.axes.routines.dense->dot(query, vectors + one->index * WIDTH, WIDTH),
                        2e-3);
    }
}

static void vectors_come_back_whatever_the_threads(void **state) {
    (void)state;
    const float *vectors = all_vectors();
    rp_index index = build(COUNT, 3, NULL);
    const uint32_t *rows;
    assert_memory_equal(index.codes, build(COUNT, 1, NULL).codes, (size_t)COUNT * WIDTH);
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
        rp_best best =
            *search(&index, (rp_index_queries){(float[WIDTH]){1}, 1, SIZE_MAX, SIZE_MAX}, 1);
        assert_true(best.count == 1 && best.items[0].index == 0);
        ASSERT_NEAR(best.items[0].score, 0, 1e-9);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tenth_of_the_rows_holds_the_nearest_on_each_instruction_set),
        cmocka_unit_test(a_stored_vector_finds_itself_before_its_near_copy),
        cmocka_unit_test(a_query_gets_the_same_alone_and_in_company),
        cmocka_unit_test(a_few_vectors_are_all_scored_closely),
        cmocka_unit_test(vectors_come_back_whatever_the_threads),
        cmocka_unit_test(equal_vectors_give_the_first)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
