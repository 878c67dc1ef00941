/*
 * The model container: named tensors, kept on disk as one safetensors file with a format version
 * and a checksum. Lists of strings and JSON values are stored as byte tensors.
 *
 * Each part of a model reads and writes its own section, so parts nest without knowing each other.
 * A checksum only catches accidents: loaders still check every size and index that they get.
 */
#ifndef RP_BASE_STORE_H
#define RP_BASE_STORE_H

#include "base/json.h"
#include "base/lexicon.h"

enum { RP_FORMAT_VERSION = 1, RP_MOST_NAME_BYTES = 160 };

typedef enum { RP_U8, RP_I8, RP_U16, RP_I32, RP_U32, RP_U64, RP_F32, RP_F64 } rp_element;

/* `columns` of 0 marks a vector of `rows` elements. */
typedef struct {
    rp_element element;
    size_t rows, columns;
    const void *data;
} rp_stored;

typedef struct {
    rp_pool *pool;
    const char *path; /* for messages */
    rp_lexicon names;
    RP_ARRAY(rp_stored) tensors; /* by the number of the name */
} rp_store;

typedef struct {
    rp_store *store;
    char prefix[RP_MOST_NAME_BYTES];
} rp_section;

/* These give the root section of a store that lives in `pool`, as does all that is got from it. */
riposte_status rp_store_create(rp_pool *pool, rp_section *root, riposte_error *error);
riposte_status rp_store_read(rp_pool *pool, const char *path, rp_section *root,
                             riposte_error *error);

riposte_status rp_store_write(const rp_store *store, const char *path, riposte_error *error);

/* Whether the file begins as a model does. */
bool rp_store_recognise(const char *path);

size_t rp_stored_bytes(const rp_stored *tensor);

rp_section rp_section_of(const rp_section *parent, const char *name);

/* The tensor, or NULL. */
const rp_stored *rp_section_find(const rp_section *section, const char *name);

/* Copies the data. A name that is already there is replaced. */
riposte_status rp_section_put(const rp_section *section, const char *name, rp_stored tensor,
                              riposte_error *error);

/* The same without the copy: the data must outlive the store. */
riposte_status rp_section_lend(const rp_section *section, const char *name, rp_stored tensor,
                               riposte_error *error);

#define RP_ANY_SIZE SIZE_MAX

/* `tensor` comes in with the element type and shape expected, where a size may be RP_ANY_SIZE, and
 * goes out whole. Anything else in the file is reported as damage. */
riposte_status rp_section_get(const rp_section *section, const char *name, rp_stored *tensor,
                              riposte_error *error);

/* Takes the caller's reference to `value`; a NULL, as from a failed json_pack, is "out of memory".
 */
riposte_status rp_section_put_json(const rp_section *section, const char *name, json_t *value,
                                   riposte_error *error);
riposte_status rp_section_get_json(const rp_section *section, const char *name, json_t **value,
                                   riposte_error *error);

riposte_status rp_section_put_strings(const rp_section *section, const char *name,
                                      const char *const *texts, size_t count, riposte_error *error);
riposte_status rp_section_get_strings(const rp_section *section, const char *name,
                                      const char ***texts, size_t *count, riposte_error *error);

/* Reads a list of distinct strings into an empty lexicon, numbered in their order. */
riposte_status rp_section_get_lexicon(const rp_section *section, const char *name,
                                      rp_lexicon *lexicon, riposte_error *error);

/* Copies everything in and below `from`. */
riposte_status rp_section_copy(const rp_section *from, const rp_section *to, riposte_error *error);

void rp_section_report_damage(const rp_section *section, const char *name, riposte_error *error);

/* Use as `return RP_DAMAGED(section, name)` where a stored value makes no sense. */
#define RP_DAMAGED(section, name)                                                                  \
    (rp_section_report_damage(section, name, error), RIPOSTE_BAD_INPUT)

#endif
