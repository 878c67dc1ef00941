/*
 * Damage to a model that its checksum would not show, written as lines of text:
 *
 *     TENSOR set PLACE NUMBER     one element
 *     TENSOR fill PLACE NUMBER    that element and all after it
 *     TENSOR text PLACE TEXT      one string of a list
 *     TENSOR json PLACE VALUE     one value of a document, counted depth first; no VALUE removes it
 *     TENSOR rows COUNT           cuts the tensor, or repeats it; `columns` likewise
 *     TENSOR drop 0
 */
#ifndef TESTS_FUZZ_DAMAGE_H
#define TESTS_FUZZ_DAMAGE_H

#include "base/random.h"
#include "base/store.h"

/* A copy in `pool` with the damage done. Each tensor has its own block, so overruns show. */
rp_section damaged_copy(rp_pool *pool, const rp_store *store, const char *lines);

/* One such line, without its line break. */
const char *random_damage(rp_pool *pool, const rp_store *store, rp_random *random);

#endif
