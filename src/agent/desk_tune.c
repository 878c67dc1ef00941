/* Fitting the help desk's weights to dev turns. The priors suit the logs that we have seen, and
 * decide where the dev turns are few. */
#include "agent/desk_model.h"
#include "base/threads.h"

enum {
    MOST_TURNS = 3000,
    MOST_FOR_NEIGHBOURS = 1000,
    MOST_FOR_LENGTH = 400,
    RANKED_TOGETHER = 24,
    COMPARED_GRAMS = 64,
    TURNS_AT_ONCE = 16
};

static const rp_prior neighbour_priors[RP_NEIGHBOUR_SIGNALS] = {{5.5F, 1}, {5.5F, 1}, {5, 4}};
static const rp_prior rank_priors[RP_RANK_SIGNALS] = {{11, 4}, {1, 2}, {1, 2},
                                                      {1, 2},  {0, 2}, {0, 2}};
static const rp_prior confidence_priors[RP_CONFIDENCE_SIGNALS] = {
    {-1.8F, 1}, {1.8F, 0.5F}, {2.5F, 2}, {0.7F, 0.5F}};
static const float usual_length_price = 0.16F, wanted_length_ratio = 0.98F;

typedef struct {
    rp_neighbours neighbours;
    uint64_t *holdings; /* by neighbour: a bit for each of the true reply's n-grams that it has */
    float *gram_counts; /* by neighbour */
    float rank_signals[RANKED_TOGETHER][RP_RANK_SIGNALS]; /* the true reply's first */
    size_t true_length, chosen_length;
} dev_turn;

typedef struct {
    rp_pool pool;
    rp_desk_clerk clerk;
} worker;

typedef struct {
    rp_desk *desk;
    const rp_examples *examples;
    rp_lexicon words; /* the phrasebook's */
    int threads;
    worker *workers;
    size_t count;
    dev_turn *turns;
    float *familiarities;
    rp_trial *trials;
} tuner;

static rp_example example_of(const tuner *self, size_t turn) {
    const rp_examples *examples = self->examples;
    size_t mixed =
        turn * 1000003 % examples->dev_count; /* so that the first few are a fair sample */
    return examples->items[examples->train_count + mixed];
}

static riposte_status find_true_grams(const tuner *self, const char *reply, rp_reply_grams *found,
                                      riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_spans words = {0};
    uint32_t ids[RP_MOST_REPLY_TOKENS];
    RP_TRY(rp_style_split(self->desk->style, &scratch, reply, &words, error));
    rp_sentence truth = {ids, RP_MIN(words.count, (size_t)RP_MOST_REPLY_TOKENS)};
    for (size_t i = 0; i < truth.count; i++)
        ids[i] = rp_lexicon_find(&self->words, words.items[i].text, words.items[i].length);
    rp_grams_find(&self->desk->grams, truth, found);
    return RIPOSTE_OK;
}

/* Pairs and triples of words: single words say little, and longer runs seldom recur. */
enum { FIRST_ORDER = 1, LAST_ORDER = 2 };

static riposte_status compare_neighbours(const tuner *self, rp_pool *pool,
                                         const rp_reply_grams *truth, dev_turn *turn,
                                         riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    const rp_phrasebook *book = &self->desk->book;
    rp_numbering bits = {0};
    uint32_t bit, room[RP_MOST_REPLY_TOKENS];
    for (int order = FIRST_ORDER; order <= LAST_ORDER; order++)
        for (size_t i = 0; i < RP_MIN(truth->counts[order], (size_t)COMPARED_GRAMS / 2); i++)
            RP_TRY(rp_numbering_add(&scratch, &bits, truth->known[order][i], &bit, error));
    RP_NEW(pool, turn->holdings, turn->neighbours.count);
    RP_NEW(pool, turn->gram_counts, turn->neighbours.count);
    for (size_t k = 0; k < turn->neighbours.count; k++) {
        rp_reply_grams found;
        rp_list sentences = rp_list_at(&book->logged, turn->neighbours.items[k].id);
        rp_grams_find(&self->desk->grams, rp_phrasebook_spell(book, sentences, room), &found);
        for (int order = FIRST_ORDER; order <= LAST_ORDER; order++) {
            turn->gram_counts[k] += (float)RP_MIN(found.counts[order], (size_t)COMPARED_GRAMS / 2);
            for (size_t i = 0; i < found.counts[order]; i++)
                if ((bit = rp_numbering_find(&bits, found.known[order][i])) != RP_ABSENT)
                    turn->holdings[k] |= (uint64_t)1 << bit;
        }
    }
    return RIPOSTE_OK;
}

static riposte_status read_turns(void *job, int thread, size_t first, size_t end,
                                 riposte_error *error) {
    const tuner *self = job;
    worker *own = &self->workers[thread];
    size_t id_limit = rp_first_dev_id(self->examples);
    for (size_t i = first; i < end; i++) {
        dev_turn *turn = &self->turns[i];
        riposte_dialog context = rp_example_context(example_of(self, i));
        rp_reply_grams truth;
        RP_TRY(rp_desk_read(&own->clerk, &context, error));
        RP_TRY(rp_neighbours_find(&own->pool, &self->desk->map, own->clerk.vector,
                                  RP_DESK_NEIGHBOURS, id_limit, &turn->neighbours, error));
        self->familiarities[i] =
            rp_message_familiarity(&self->desk->talk, &own->clerk.context, turn->neighbours);
        RP_TRY(find_true_grams(self, rp_example_reply(example_of(self, i)), &truth, error));
        turn->true_length = truth.length;
        if (i >= MOST_FOR_NEIGHBOURS) continue;
        RP_TRY(compare_neighbours(self, &own->pool, &truth, turn, error));
        for (size_t k = 0; k < RP_MIN(self->count, (size_t)RANKED_TOGETHER); k++)
            RP_TRY(rp_desk_rank_signals(&own->clerk,
                                        rp_example_reply(example_of(self, (i + k) % self->count)),
                                        turn->rank_signals[k], error));
    }
    return RIPOSTE_OK;
}

/* Takes each n-gram of the true reply for a Poisson event, with the rate that the neighbours give.
 * The n-grams of one reply are far from independent, so each counts for a part. */
static double gram_surprise(const void *job, const float *weights) {
    const float least_rate = 0.002F, evidence_of_a_gram = 0.08F;
    const tuner *self = job;
    double sum = 0;
    for (size_t i = 0; i < RP_MIN(self->count, (size_t)MOST_FOR_NEIGHBOURS); i++) {
        const dev_turn *turn = &self->turns[i];
        float rates[COMPARED_GRAMS] = {0};
        rp_neighbours_weigh(turn->neighbours, weights);
        for (size_t k = 0; k < turn->neighbours.count; k++) {
            float weight = turn->neighbours.items[k].weight;
            sum += weight * turn->gram_counts[k];
            for (uint64_t bits = turn->holdings[k]; bits; bits &= bits - 1)
                rates[__builtin_ctzll(bits)] += weight;
        }
        for (size_t bit = 0; bit < COMPARED_GRAMS; bit++) sum -= logf(1 + rates[bit] / least_rate);
    }
    return evidence_of_a_gram * sum;
}

static double rank_surprise(const void *job, const float *weights) {
    const tuner *self = job;
    double sum = 0;
    for (size_t i = 0; i < RP_MIN(self->count, (size_t)MOST_FOR_NEIGHBOURS); i++) {
        const dev_turn *turn = &self->turns[i];
        float own = rp_weigh(weights, turn->rank_signals[0], RP_RANK_SIGNALS), rivals = 0;
        for (size_t k = 1; k < RP_MIN(self->count, (size_t)RANKED_TOGETHER); k++)
            rivals += expf(rp_weigh(weights, turn->rank_signals[k], RP_RANK_SIGNALS) - own);
        sum += log1pf(rivals);
    }
    return sum;
}

static riposte_status answer_turns(void *job, int thread, size_t first, size_t end,
                                   riposte_error *error) {
    const tuner *self = job;
    rp_desk_clerk *clerk = &self->workers[thread].clerk;
    for (size_t i = first; i < end; i++) {
        RP_SCOPED_POOL(scratch);
        dev_turn *turn = &self->turns[i];
        uint32_t room[RP_MOST_REPLY_TOKENS];
        rp_drafts drafts;
        const char *text;
        RP_TRY(rp_desk_draft(clerk, &scratch, turn->neighbours, &drafts, error));
        if (!drafts.count) continue;
        turn->chosen_length =
            rp_phrasebook_spell(&self->desk->book, drafts.items[0].sentences, room).count;
        RP_TRY(rp_desk_draft_text(self->desk, &scratch, &drafts.items[0], &text, error));
        RP_TRY(rp_desk_confidence_signals(clerk, turn->neighbours, &drafts.items[0], text,
                                          self->familiarities[i], self->trials[i].signals, error));
        RP_TRY(rp_replies_are_close(self->desk->style, text, rp_example_reply(example_of(self, i)),
                                    &self->trials[i].close, error));
    }
    return RIPOSTE_OK;
}

/* Replies should be about as long as the team's. Their length falls with the price at a nearly
 * constant slope, so one step gets near. */
static riposte_status fit_length(tuner *self, riposte_error *error) {
    const float slope = 0.6F, turns_to_trust = 50, most_change = 0.15F;
    size_t count = RP_MIN(self->count, (size_t)MOST_FOR_LENGTH);
    float chosen = 1, truth = 1;
    self->desk->weights.length_price = usual_length_price;
    RP_TRY(rp_share_work(answer_turns, self, count, TURNS_AT_ONCE, self->threads, error));
    for (size_t i = 0; i < count; i++) {
        chosen += (float)self->turns[i].chosen_length;
        truth += (float)self->turns[i].true_length;
    }
    float change = (chosen / truth - wanted_length_ratio) / slope * (float)count /
                   ((float)count + turns_to_trust);
    self->desk->weights.length_price += fmaxf(-most_change, fminf(change, most_change));
    return RIPOSTE_OK;
}

static riposte_status open_tuner(rp_pool *pool, tuner *self, riposte_error *error) {
    const rp_phrasebook *book = &self->desk->book;
    uint32_t number;
    for (size_t i = 0; i < book->word_count; i++)
        RP_TRY(rp_lexicon_add(pool, &self->words, book->words[i], strlen(book->words[i]), &number,
                              error));
    RP_NEW(pool, self->turns, self->count);
    RP_NEW(pool, self->trials, self->count);
    RP_NEW(pool, self->familiarities, self->count);
    RP_NEW(pool, self->workers, self->threads);
    for (worker *own = self->workers; own < self->workers + self->threads; own++) {
        RP_NEED(rp_pool_adopt(pool, &own->pool));
        RP_TRY(rp_desk_clerk_open(self->desk, &own->pool, &own->clerk, error));
    }
    return RIPOSTE_OK;
}

riposte_status rp_desk_tune(const rp_training *training, const rp_examples *examples, rp_desk *desk,
                            riposte_error *error) {
    RP_SCOPED_POOL(pool);
    rp_desk_weights *weights = &desk->weights;
    tuner self = {desk, examples, .threads = training->options->threads,
                  .count = RP_MIN(examples->dev_count, (size_t)MOST_TURNS)};
    RP_TRY(open_tuner(&pool, &self, error));
    RP_TRY(rp_share_work(read_turns, &self, self.count, TURNS_AT_ONCE, self.threads, error));
    RP_TRY(
        rp_least_familiarity(self.familiarities, self.count, &weights->least_familiarity, error));
    rp_fit(gram_surprise, &self, neighbour_priors, RP_NEIGHBOUR_SIGNALS, weights->neighbours);
    rp_fit(rank_surprise, &self, rank_priors, RP_RANK_SIGNALS, weights->rank);
    RP_TRY(fit_length(&self, error));
    RP_TRY(rp_share_work(answer_turns, &self, self.count, TURNS_AT_ONCE, self.threads, error));
    rp_calibrate(self.trials, self.count, confidence_priors, RP_CONFIDENCE_SIGNALS,
                 weights->confidence);
    return RIPOSTE_OK;
}
