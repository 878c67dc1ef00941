#include "agent/shares.h"

#include "logs/parcels.h"

riposte_status rp_shares_open(const riposte_team *team, rp_dialogs own, rp_shares *shares,
                              riposte_error *error) {
    *shares = (rp_shares){team, own};
    return rp_team_place(team, own.count, &shares->place, &shares->total, error);
}

static riposte_status take_all(rp_pool *pool, rp_parcel *parcel, riposte_dialog **next,
                               riposte_error *error) {
    while (rp_parcel_has_more(parcel))
        RP_TRY(rp_parcel_take_dialog(parcel, pool, (*next)++, error));
    return RIPOSTE_OK;
}

riposte_status rp_shares_gather(rp_pool *pool, const rp_shares *shares, size_t stride, bool to_all,
                                rp_dialogs *gathered, riposte_error *error) {
    const riposte_team *team = shares->team;
    *gathered = shares->own;
    if (rp_ranks(team) == 1 && stride == 1) return RIPOSTE_OK;
    bool keeps = to_all || rp_is_first(team);
    size_t count = keeps ? (shares->total + stride - 1) / stride : 0;
    riposte_dialog *next;
    RP_NEW(pool, next, count);
    *gathered = (rp_dialogs){next, count};
    for (int rank = 0; rank < rp_ranks(team); rank++) {
        RP_SCOPED_POOL(scratch);
        rp_parcel own = {&scratch}, heard = {0};
        bool speaking = rank == rp_rank(team), needed_elsewhere = to_all || rank;
        for (size_t i = 0; speaking && i < shares->own.count; i++) {
            if ((shares->place.first + i) % stride) continue;
            if (keeps) *next++ = shares->own.items[i];
            if (needed_elsewhere) rp_parcel_put_dialog(&own, &shares->own.items[i]);
        }
        RP_NEED(!own.failed);
        RP_TRY(rp_team_hear(team, keeps ? pool : &scratch, rank, own.bytes, &heard.bytes, error));
        if (keeps && !speaking) RP_TRY(take_all(pool, &heard, &next, error));
    }
    return RIPOSTE_OK;
}

riposte_status rp_follow_vectors(rp_pool *pool, const riposte_team *team, rp_word_vectors *vectors,
                                 riposte_error *error) {
    if (rp_ranks(team) == 1) return RIPOSTE_OK;
    rp_section root;
    rp_stored values = {RP_F32, vectors->words.texts.count, vectors->dimensions, vectors->values};
    RP_TRY(rp_store_create(pool, &root, error));
    RP_TRY(rp_section_put_strings(&root, "words", vectors->words.texts.items, values.rows, error));
    RP_TRY(rp_section_lend(&root, "values", values, error));
    RP_TRY(rp_team_follow_section(team, &root, error));
    values = *rp_section_find(&root, "values");
    *vectors = (rp_word_vectors){.dimensions = values.columns, .values = values.data};
    return rp_section_get_lexicon(&root, "words", &vectors->words, error);
}
