/* A network's parameters by name, and where their first values come from. */
#ifndef RP_NN_NETWORK_H
#define RP_NN_NETWORK_H

#include "base/random.h"
#include "base/store.h"
#include "compute/compute.h"

typedef enum {
    RP_MATRIX, /* frozen for fast products in a network that is not training */
    RP_BIAS,   /* one row, stored as a vector */
    RP_TABLE   /* reached by rp_embed only, so that just the rows used have a gradient */
} rp_parameter_kind;

typedef struct {
    rp_parameter_kind kind;
    int rows, columns;
    float uniform; /* first values lie within this of 0, */
    float normal;  /* or else are normal with this deviation */
} rp_shape;

typedef struct {
    const char *name;
    rp_parameter_kind kind;
    rp_parameter *parameter;
} rp_named_parameter;

/* Fill in the first fields, then declare the parameters: the same code builds a new network and
 * loads a stored one. */
typedef struct {
    rp_pool *pool;
    const rp_section *stored; /* read only while declaring; NULL for random values */
    bool training;            /* else the values stay in the store, which must outlive them */
    rp_random random;
    RP_ARRAY(rp_named_parameter) parameters;
} rp_network;

/* `parameter` must not move afterwards. */
riposte_status rp_network_declare(rp_network *network, rp_parameter *parameter, rp_shape shape,
                                  const char *name, riposte_error *error);

size_t rp_network_size(const rp_network *network);

/* One zeroed matrix shaped like each parameter: for moments, averages and copies. */
riposte_status rp_network_twins(const rp_network *network, rp_pool *pool, rp_matrix **twins,
                                riposte_error *error);

/* These move the parameters' values, or else `twins`, to and from a section. What is lent is not
 * copied, so the store must be written before it changes. */
riposte_status rp_network_save(const rp_network *network, const rp_section *out,
                               riposte_error *error);
riposte_status rp_network_lend(const rp_network *network, const rp_matrix *twins,
                               const rp_section *out, riposte_error *error);
riposte_status rp_network_restore(const rp_network *network, rp_compute *compute,
                                  const rp_matrix *twins, const rp_section *in,
                                  riposte_error *error);

/* Freezes every matrix in `pool` as it is now. Thaw before the pool goes or the weights change. */
riposte_status rp_network_freeze(const rp_network *network, rp_pool *pool, riposte_error *error);
void rp_network_thaw(const rp_network *network);

#endif
