#include "retrieve/index.h"

enum { MOST_WAITING = 2 * RP_SKETCH_BLOCK, CACHE_LINE = 64 };

/* Wave after wave, each group is read once for all the queries that want it. The first waves hold
 * the nearest groups, whose good scores make the sieves strict. A wave ends at this part of the
 * effort. */
static const size_t wave_ends[] = {64, 8, 1};

typedef struct {
    rp_sieve sieve;
    float later_slack; /* the sieve's, after the first wave */
    rp_query fine;     /* for the codes */
    float shift;       /* turns a sifted product into the nibbles' part of the score */
    float base;        /* the product with the mean, which every score includes */
    uint8_t *waves;    /* by group, from 1; 0 for none */
    rp_best *best;
    /* Rows that passed the sieve, with their sifted products, wait while their codes are fetched.
     */
    rp_scored waiting[MOST_WAITING];
    size_t waiting_count;
} search;

/* Rounds `values`, and leaves in them what was rounded off. */
static void set_weights(float *values, int head, rp_sieve_weights *weights) {
    float largest = 1e-20F, sum = 0;
    for (int i = 0; i < head; i++) {
        largest = RP_MAX(largest, fabsf(values[i]));
        sum += fabsf(values[i]);
    }
    weights->step = fmaxf(largest / INT8_MAX, sum / (float)(RP_MOST_SIEVE_SUM - head));
    int total = 0;
    for (int i = 0; i < head; i++) {
        int8_t whole = (int8_t)lrintf(values[i] / weights->step);
        int high = i >= head / 2;
        int8_t *pair = weights->pairs[(i - high * head / 2) / 2][high];
        pair[i % 2] = pair[i % 2 + 2] = whole;
        values[i] -= (float)whole * weights->step;
        total += whole;
    }
    weights->start = (int16_t)(-8 * total);
}

/* `along` is the query's place along each axis. */
static void prepare(const rp_index *index, const float *along, search *self) {
    const float deviations = 4, even_spread = 0.2887F;
    const float usual_scale = 3.0F / INT8_MAX; /* a row's largest number is about 3 spreads */
    const rp_axes *axes = &index->axes;
    int head = index->sketches.head;
    float weights[RP_MOST_WIDTH];
    for (int i = 0; i < axes->width; i++) weights[i] = along[i] * rp_index_step(index, i);
    self->fine.scale = axes->routines.search->encode_query(weights, axes->width, self->fine.codes);
    for (int i = 0; i < head; i++) self->shift += (weights[i] *= 256) / 2;
    const rp_kernels *dense = axes->routines.dense;
    self->sieve.tail = sqrtf(dense->dot(along + head, along + head, axes->width - head));
    /* The head's codes are as good as noise. Only a near copy of the query can need the whole
     * allowance for its tail as well, and that lies in the first wave. */
    float noise = deviations * even_spread * sqrtf(dense->dot(weights, weights, head));
    float tails = self->sieve.tail * self->sieve.tail / usual_scale;
    self->sieve.slack = self->shift + noise;
    self->later_slack = self->shift + hypotf(noise, tails) - tails;
    self->sieve.floor = -INFINITY;
    set_weights(weights, head, &self->sieve.rough);
    set_weights(weights, head, &self->sieve.correction);
}

/* Groups are ranked in bins, which is faster than sorting them. */
static riposte_status plan_waves(const rp_index *index, float *along, size_t effort, uint8_t *waves,
                                 riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    enum { BINS = 256 };
    const rp_lists *groups = &index->groups;
    rp_matrix likeness, place = {along, 1, index->axes.width, index->axes.width};
    RP_TRY(rp_centres_compare(&scratch, &index->axes, &index->centres, place, &likeness, error));
    float most = -INFINITY, least = INFINITY;
    for (size_t i = 0; i < groups->count; i++) {
        most = RP_MAX(most, likeness.data[i]);
        least = RP_MIN(least, likeness.data[i]);
    }
    size_t rows[BINS] = {0};
    uint8_t bin_waves[BINS] = {0};
    for (size_t i = 0; i < groups->count; i++) {
        float share = (most - likeness.data[i]) / (most - least);
        waves[i] = share >= 0 && share <= 1 ? (uint8_t)(share * (BINS - 1)) : 0;
        rows[waves[i]] += rp_list_at(groups, i).count;
    }
    effort = RP_MIN(effort, index->count);
    for (size_t wave = 0, bin = 0, seen = 0; wave < RP_COUNT(wave_ends); wave++)
        for (; seen * wave_ends[wave] < effort; seen += rows[bin++])
            bin_waves[bin] = (uint8_t)(wave + 1);
    for (size_t i = 0; i < groups->count; i++) waves[i] = bin_waves[waves[i]];
    return RIPOSTE_OK;
}

static riposte_status begin(rp_pool *pool, const rp_index *index, const float *query, size_t effort,
                            search *self, riposte_error *error) {
    const rp_axes *axes = &index->axes;
    const rp_kernels *dense = axes->routines.dense;
    float away[RP_MOST_WIDTH], along[RP_MOST_WIDTH];
    memcpy(away, query, (size_t)axes->width * sizeof *away);
    dense->blend(-1, axes->mean, 1, away, axes->width);
    for (int i = 0; i < axes->width; i++)
        along[i] = dense->dot(away, rp_axis(axes, i), axes->width);
    self->base = dense->dot(query, axes->mean, axes->width);
    prepare(index, along, self);
    RP_NEW(pool, self->waves, index->groups.count);
    return plan_waves(index, along, effort, self->waves, error);
}

static void score_waiting(const rp_index *index, search *self, size_t id_limit) {
    const float rounding = 1e-6F;
    for (const rp_scored *row = self->waiting; row < self->waiting + self->waiting_count; row++) {
        float fine = index->axes.routines.search->code_dot(rp_index_codes(index, row->index),
                                                           index->axes.width, self->fine.codes);
        float score = index->sketches.scales[row->index] *
                          (row->score + self->shift + fine * self->fine.scale) +
                      index->sketches.offsets[row->index] + self->base;
        if (score >= rp_best_floor(self->best) && index->groups.items[row->index] < id_limit)
            rp_best_offer(self->best, score, index->groups.items[row->index]);
    }
    self->waiting_count = 0;
    self->sieve.floor = rp_best_floor(self->best) - self->base - rounding;
}

static void add_waiting(const rp_index *index, search *self, size_t row, float product) {
    int width = index->axes.width;
    for (int at = 0; at < width + CACHE_LINE; at += CACHE_LINE)
        __builtin_prefetch(rp_index_codes(index, row) + RP_MIN(at, width - 1));
    self->waiting[self->waiting_count++] = (rp_scored){product, (uint32_t)row};
}

/* Each search fares as it would alone. */
static void search_group(const rp_index *index, search *const *searches, int count, size_t group,
                         size_t id_limit) {
    size_t first = index->groups.starts[group], end = index->groups.starts[group + 1];
    size_t block = first / RP_SKETCH_BLOCK, end_block = rp_sketch_blocks(end);
    const rp_sieve *sieves[RP_SIEVES_AT_ONCE];
    rp_sifted sifted[RP_SIEVES_AT_ONCE];
    for (int q = 0; q < count; q++) sieves[q] = &searches[q]->sieve;
    for (; (block = index->axes.routines.search->sift(&index->sketches, block, end_block, sieves,
                                                      count, sifted)) < end_block;
         block++) {
        for (int q = 0; q < count; q++) {
            for (uint32_t passed = sifted[q].passed; passed; passed &= passed - 1) {
                size_t within = (size_t)__builtin_ctz(passed),
                       row = block * RP_SKETCH_BLOCK + within;
                if (row >= first && row < end)
                    add_waiting(index, searches[q], row, sifted[q].products[within]);
            }
            if (searches[q]->waiting_count + RP_SKETCH_BLOCK > MOST_WAITING)
                score_waiting(index, searches[q], id_limit);
        }
    }
    for (int q = 0; q < count; q++) score_waiting(index, searches[q], id_limit);
}

static void run_wave(const rp_index *index, rp_index_queries queries, search *searches,
                     size_t wave) {
    for (size_t group = 0; group < index->groups.count; group++) {
        search *together[RP_SIEVES_AT_ONCE];
        int count = 0;
        for (size_t i = 0; i < queries.count; i++) {
            if (searches[i].waves[group] == wave) together[count++] = &searches[i];
            if (count < RP_SIEVES_AT_ONCE && (!count || i + 1 < queries.count)) continue;
            search_group(index, together, count, group, queries.id_limit);
            count = 0;
        }
    }
}

riposte_status rp_index_search(const rp_index *index, rp_index_queries queries, rp_best *lists,
                               riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    search *searches;
    RP_NEW(&scratch, searches, queries.count);
    for (size_t i = 0; i < queries.count; i++) {
        searches[i].best = &lists[i];
        RP_TRY(begin(&scratch, index, queries.vectors + i * (size_t)index->axes.width,
                     queries.effort, &searches[i], error));
    }
    for (size_t wave = 1; wave <= RP_COUNT(wave_ends); wave++) {
        run_wave(index, queries, searches, wave);
        for (size_t i = 0; i < queries.count; i++)
            searches[i].sieve.slack = searches[i].later_slack;
    }
    for (size_t i = 0; i < queries.count; i++) rp_sort_scored(lists[i].items, lists[i].count);
    return RIPOSTE_OK;
}
