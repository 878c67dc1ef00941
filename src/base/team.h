/*
 * Working with the other ranks of a riposte_team. Every rank makes the calls that can fail, in the
 * same order. A NULL team is one rank, for which they cost nothing.
 */
#ifndef RP_BASE_TEAM_H
#define RP_BASE_TEAM_H

#include "base/store.h"

static inline int rp_rank(const riposte_team *team) {
    return team ? team->rank : 0;
}

static inline int rp_ranks(const riposte_team *team) {
    return team ? team->size : 1;
}

/* The first rank reports and writes. */
static inline bool rp_is_first(const riposte_team *team) {
    return rp_rank(team) == 0;
}

/* Some of a list's items. */
typedef struct {
    size_t first, count;
} rp_slice;

static inline bool rp_slice_has(rp_slice slice, size_t item) {
    return item - slice.first < slice.count;
}

/* This rank's even part of `total` items. */
rp_slice rp_team_slice(const riposte_team *team, size_t total);

/* Where this rank's `count` items lie once all ranks' are put end to end, and how many that is. */
riposte_status rp_team_place(const riposte_team *team, size_t count, rp_slice *own, size_t *total,
                             riposte_error *error);

riposte_status rp_team_sum(const riposte_team *team, double *values, size_t count,
                           riposte_error *error);
riposte_status rp_team_sum_floats(const riposte_team *team, float *values, size_t count,
                                  riposte_error *error);

/* Ors the bytes. Where each rank fills its own places of a zeroed array, all get the whole. */
riposte_status rp_team_merge(const riposte_team *team, void *data, size_t bytes,
                             riposte_error *error);

/* These give every rank what the first one has. */
riposte_status rp_team_follow(const riposte_team *team, void *data, size_t bytes,
                              riposte_error *error);
riposte_status rp_team_follow_section(const riposte_team *team, const rp_section *section,
                                      riposte_error *error);

/* Gives every rank the `own` of the rank `speaker`, in `pool` unless it is that rank. */
riposte_status rp_team_hear(const riposte_team *team, rp_pool *pool, int speaker, rp_buffer own,
                            rp_buffer *heard, riposte_error *error);

#endif
