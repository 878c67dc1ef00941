/* The live hypotheses of many contexts move one word at a time, all in the same products. */
#include "generate/search.h"

#include "generate/decoder.h"
#include "generate/encoder.h"

enum {
    USUAL_BEAM = 5,
    ROWS_AT_ONCE = 240,
    SPARE_WORDS = 2 /* asked for beyond the beam, in case some would repeat */
};

/* Hypotheses form a tree, each one word longer than the one before it. */
typedef struct {
    int before; /* -1 at the root */
    int word;
    float log_probability;
} node;

typedef struct {
    int *nodes, *words, *parents, *owners; /* parents are rows of the step before */
    int count;
} row_list;

typedef struct {
    const rp_search *search;
    rp_pass pass;
    rp_choice choice;
    const rp_phrase *contexts;
    int context_count, width, words_a_row;
    RP_ARRAY(node) tree;
    row_list live, next;
    int *counting; /* 0, 1, 2, ... */
    rp_thought thought;
    rp_best *ended; /* for each context: scores and the nodes of <eos> */
    rp_scored *words, *picks;
    float *ends; /* or the draws of a sample */
} searcher;

rp_search rp_usual_search(const rp_design *design) {
    return (rp_search){1, design->max_words, design->word_bonus, USUAL_BEAM, design->no_repeats};
}

static riposte_status open_rows(rp_pool *pool, row_list *rows, int most, riposte_error *error) {
    RP_NEW(pool, rows->nodes, most);
    RP_NEW(pool, rows->words, most);
    RP_NEW(pool, rows->parents, most);
    RP_NEW(pool, rows->owners, most);
    return RIPOSTE_OK;
}

static riposte_status open_searcher(searcher *s, riposte_error *error) {
    rp_pool *pool = s->pass.pool;
    int most = s->context_count * s->width,
        cells = s->pass.model->decoder.layers * s->pass.model->decoder.cells;
    RP_TRY(open_rows(pool, &s->live, most, error));
    RP_TRY(open_rows(pool, &s->next, most, error));
    RP_NEW(pool, s->counting, most + 1);
    for (int i = 0; i <= most; i++) s->counting[i] = i;
    RP_NEW(pool, s->words, (size_t)most * s->words_a_row);
    RP_NEW(pool, s->picks, s->width);
    RP_NEW(pool, s->ends, most);
    RP_NEW(pool, s->ended, s->context_count);
    for (int i = 0; i < s->context_count; i++) {
        s->ended[i].limit = (size_t)s->search->count;
        RP_NEW(pool, s->ended[i].items, s->search->count);
    }
    RP_TRY(rp_matrix_new(pool, most, cells, &s->thought.state.hidden, error));
    RP_TRY(rp_matrix_new(pool, most, cells, &s->thought.state.cell, error));
    return rp_matrix_new(pool, s->context_count,
                         s->pass.model->decoder.inputs - s->pass.model->design.embedding,
                         &s->thought.summary, error);
}

/* Temporaries last for one step only, so that a search's memory stays in the cache. */
static void keep_state(const searcher *s, rp_state state) {
    rp_copy(s->pass.compute, state.hidden, rp_rows(s->thought.state.hidden, 0, state.hidden.rows));
    rp_copy(s->pass.compute, state.cell, rp_rows(s->thought.state.cell, 0, state.cell.rows));
}

static void add_row(row_list *rows, int last_node, int word, int parent, int owner) {
    int row = rows->count++;
    rows->nodes[row] = last_node;
    rows->words[row] = word;
    rows->parents[row] = parent;
    rows->owners[row] = owner;
}

static riposte_status start(searcher *s, riposte_error *error) {
    rp_encoding encoding = {0};
    rp_compute_reset(s->pass.compute);
    RP_TRY(rp_encode(&s->pass, s->contexts, s->context_count, &encoding, error));
    keep_state(s, encoding.thought.state);
    if (encoding.thought.summary.data)
        rp_copy(s->pass.compute, encoding.thought.summary, s->thought.summary);
    RP_PUSH(s->pass.pool, s->tree, (node){-1, RP_END, 0});
    for (int i = 0; i < s->context_count; i++)
        for (int copy = 0; copy < (s->search->temperature > 0 ? s->width : 1); copy++)
            add_row(&s->live, 0, RP_END, i, i);
    return rp_compute_check(s->pass.compute, error);
}

static float log_probability_of(const searcher *s, int row) {
    return s->tree.items[s->live.nodes[row]].log_probability;
}

/* Grows a row's hypothesis by a word, or ends it. */
static riposte_status extend(searcher *s, int row, int length, int word, float log_probability,
                             riposte_error *error) {
    int made = (int)s->tree.count, owner = s->live.owners[row];
    RP_PUSH(s->pass.pool, s->tree, (node){s->live.nodes[row], word, log_probability});
    if (word != RP_END) add_row(&s->next, made, word, row, owner);
    else
        rp_best_offer(&s->ended[owner],
                      log_probability + s->search->word_bonus * (float)(length + 1),
                      (uint32_t)made);
    return RIPOSTE_OK;
}

static bool would_repeat(const node *tree, int last, int word) {
    int before = tree[last].before;
    if (before <= 0) return false;
    for (int at = last; tree[at].before > 0; at = tree[at].before) {
        const node *middle = &tree[tree[at].before];
        if (tree[at].word == word && middle->word == tree[last].word &&
            tree[middle->before].word == tree[before].word)
            return true;
    }
    return false;
}

/* Moves on the rows of one context. Ending takes no place in the beam. */
static riposte_status choose_for(searcher *s, int first, int end, int length,
                                 riposte_error *error) {
    const rp_search *search = s->search;
    for (int row = first; length && row < end; row++)
        RP_TRY(extend(s, row, length, RP_END, log_probability_of(s, row) + s->ends[row], error));
    if (length == search->max_words) return RIPOSTE_OK;

    /* With a bonus a score can still rise, so a hypothesis is hopeless only if it falls short even
     * with every bonus that it could still earn. */
    float most_bonus =
        search->word_bonus * (float)(search->word_bonus > 0 ? search->max_words + 1 : length + 2);
    float hopeless = rp_best_floor(&s->ended[s->live.owners[first]]) - most_bonus;
    rp_best best = {s->picks, 0, (size_t)s->width};
    for (int row = first; row < end; row++) {
        for (int at = row * s->words_a_row; at < (row + 1) * s->words_a_row; at++) {
            float total = log_probability_of(s, row) + s->words[at].score;
            if (!(total > hopeless) || total < rp_best_floor(&best)) break;
            if (!search->no_repeats ||
                !would_repeat(s->tree.items, s->live.nodes[row], (int)s->words[at].index))
                rp_best_offer(&best, total, (uint32_t)at);
        }
    }
    rp_sort_scored(best.items, best.count);
    for (size_t i = 0; i < best.count; i++) {
        int at = (int)best.items[i].index;
        RP_TRY(extend(s, at / s->words_a_row, length, (int)s->words[at].index, best.items[i].score,
                      error));
    }
    return RIPOSTE_OK;
}

static riposte_status beam_step(searcher *s, rp_matrix y, int length, riposte_error *error) {
    rp_top_words(s->pass.compute, y, &s->choice, s->words_a_row, s->words, s->ends);
    RP_TRY(rp_compute_check(s->pass.compute, error));
    for (int first = 0, end = 0; first < s->live.count; first = end) {
        while (end < s->live.count && s->live.owners[end] == s->live.owners[first]) end++;
        RP_TRY(choose_for(s, first, end, length, error));
    }
    return RIPOSTE_OK;
}

static riposte_status sample_step(searcher *s, rp_matrix y, int length, riposte_error *error) {
    const rp_search *search = s->search;
    /* Draws depend on the context, not on its place, so a sample is the same alone and in a batch.
     */
    rp_random random = {0};
    for (int row = 0; row < s->live.count; row++) {
        int owner = s->live.owners[row];
        if (!row || owner != s->live.owners[row - 1])
            random = rp_random_seeded(search->seed ^ rp_phrase_hash(s->contexts[owner]),
                                      (uint64_t)length);
        s->ends[row] = rp_random_uniform(&random);
    }
    rp_sample_words(s->pass.compute, y, &s->choice, search->temperature,
                    length || search->may_be_empty, s->ends, s->words);
    RP_TRY(rp_compute_check(s->pass.compute, error));
    for (int row = 0; row < s->live.count; row++) {
        int word = length == search->max_words ? RP_END : (int)s->words[row].index;
        RP_TRY(
            extend(s, row, length, word, log_probability_of(s, row) + s->words[row].score, error));
    }
    return RIPOSTE_OK;
}

static riposte_status collect(const searcher *s, rp_pool *pool, rp_found *found,
                              riposte_error *error) {
    const node *tree = s->tree.items;
    for (int c = 0; c < s->context_count; c++) {
        const rp_best *ended = &s->ended[c];
        rp_sort_scored(ended->items, ended->count);
        for (size_t i = 0; i < ended->limit; i++, found++) {
            found->score = -INFINITY;
            if (i >= ended->count) continue;
            const node *end = &tree[ended->items[i].index];
            int length = 0, *words;
            for (int at = end->before; at > 0; at = tree[at].before) length++;
            RP_NEW(pool, words, length);
            *found = (rp_found){{words, length}, end->log_probability, ended->items[i].score};
            for (int at = end->before; at > 0; at = tree[at].before)
                words[--length] = tree[at].word;
        }
    }
    return RIPOSTE_OK;
}

static riposte_status run(searcher *s, riposte_error *error) {
    RP_TRY(open_searcher(s, error));
    RP_TRY(start(s, error));
    for (int length = 0; s->live.count; length++) {
        rp_compute_reset(s->pass.compute);
        rp_decoding decoding = {
            s->live.words, {s->counting, s->live.count}, s->live.parents, s->live.owners};
        rp_matrix y = rp_decode(&s->pass, s->thought, &decoding);
        keep_state(s, decoding.last);
        RP_TRY((s->search->temperature > 0 ? sample_step : beam_step)(s, y, length, error));
        row_list done = s->live;
        s->live = s->next;
        s->next = done;
        s->next.count = 0;
    }
    return RIPOSTE_OK;
}

riposte_status rp_search_replies(rp_pool *pool, const rp_seq2seq *model, rp_compute *compute,
                                 const rp_search *search, const rp_phrase *contexts, size_t count,
                                 rp_found **found, riposte_error *error) {
    bool sampling = search->temperature > 0;
    int width = sampling ? search->count : search->beam;
    size_t at_once = (size_t)RP_MAX(ROWS_AT_ONCE / width, 1);
    RP_NEW(pool, *found, count * (size_t)search->count);
    for (size_t first = 0; first < count; first += at_once) {
        RP_SCOPED_POOL(scratch);
        searcher s = {.search = search,
                      .pass = {model, compute, &scratch},
                      .choice = {&model->reply_output, &model->output_bias, RP_FIRST_WORD, RP_END},
                      .contexts = contexts + first,
                      .context_count = (int)RP_MIN(at_once, count - first),
                      .width = width,
                      .words_a_row = sampling ? 1 : width + (search->no_repeats ? SPARE_WORDS : 0)};
        RP_TRY(run(&s, error));
        RP_TRY(collect(&s, pool, *found + first * (size_t)search->count, error));
    }
    return RIPOSTE_OK;
}
