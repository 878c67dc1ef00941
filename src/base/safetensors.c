/* A store on disk: the header's length in 8 bytes, a JSON header, then the tensors end to end. */
#include "base/file.h"
#include "base/input.h"
#include "base/store.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include <xxhash.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "safetensors is little-endian");

enum { LENGTH_BYTES = 8, DATA_ALIGNMENT = 64, CHECKSUM_DIGITS = 16 };

/* A model has some dozens of tensors, and a header of a few KB. */
enum { MOST_HEADER_BYTES = 1 << 20, MOST_DATA_GB = 64 };

/* The checksum comes first in the header and covers every byte after its own digits. */
static const char opening[] = "{\"__metadata__\":{\"checksum\":\"";
enum { CHECKED_FROM = sizeof opening - 1 + CHECKSUM_DIGITS };

static const char *const element_names[] = {
    [RP_U8] = "U8",   [RP_I8] = "I8",   [RP_U16] = "U16", [RP_I32] = "I32",
    [RP_U32] = "U32", [RP_U64] = "U64", [RP_F32] = "F32", [RP_F64] = "F64"};

static size_t element_bytes(rp_element element) {
    return rp_stored_bytes(&(rp_stored){.element = element, .rows = 1});
}

/* The format allows no gaps, so the widest elements go first to keep every tensor aligned. */
static void order_by_width(const rp_store *store, uint32_t *order) {
    for (size_t width = 8; width; width /= 2)
        for (uint32_t i = 0; i < store->tensors.count; i++)
            if (element_bytes(store->tensors.items[i].element) == width) *order++ = i;
}

static riposte_status make_header(rp_pool *pool, const rp_store *store, const uint32_t *order,
                                  rp_buffer *text, riposte_error *error) {
    json_t *header = rp_json_keep(
        pool, json_pack("{s:{s:s,s:s,s:o}}", "__metadata__", "checksum", "0000000000000000",
                        "format", "riposte", "version", json_sprintf("%d", RP_FORMAT_VERSION)));
    RP_NEED(header);
    json_int_t start = 0;
    for (size_t i = 0; i < store->tensors.count; i++) {
        const rp_stored *tensor = &store->tensors.items[order[i]];
        json_int_t end = start + (json_int_t)rp_stored_bytes(tensor);
        json_t *shape = json_pack(tensor->columns ? "[II]" : "[I]", (json_int_t)tensor->rows,
                                  (json_int_t)tensor->columns);
        json_t *entry = json_pack("{s:s,s:o,s:[II]}", "dtype", element_names[tensor->element],
                                  "shape", shape, "data_offsets", start, end);
        RP_NEED(json_object_set_new(header, store->names.texts.items[order[i]], entry) == 0);
        start = end;
    }
    const char *json = rp_json_text(pool, header);
    RP_NEED(json);
    int padding = (int)(-(LENGTH_BYTES + strlen(json)) % DATA_ALIGNMENT);
    return rp_buffer_format(pool, text, error, "%s%*s", json, padding, "");
}

static void spell_checksum(uint64_t checksum, char digits[CHECKSUM_DIGITS + 1]) {
    snprintf(digits, CHECKSUM_DIGITS + 1, "%016" PRIx64, checksum);
}

riposte_status rp_store_write(const rp_store *store, const char *path, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    uint32_t *order;
    RP_NEW(&scratch, order, store->tensors.count);
    order_by_width(store, order);
    rp_buffer header = {0};
    RP_TRY(make_header(&scratch, store, order, &header, error));

    XXH3_state_t *hash = XXH3_createState();
    RP_NEED(hash);
    XXH3_64bits_reset(hash);
    XXH3_64bits_update(hash, header.items + CHECKED_FROM, header.count - CHECKED_FROM);
    for (size_t i = 0; i < store->tensors.count; i++) {
        const rp_stored *tensor = &store->tensors.items[order[i]];
        XXH3_64bits_update(hash, tensor->data, rp_stored_bytes(tensor));
    }
    char digits[CHECKSUM_DIGITS + 1];
    spell_checksum(XXH3_64bits_digest(hash), digits);
    XXH3_freeState(hash);
    memcpy(header.items + sizeof opening - 1, digits, CHECKSUM_DIGITS);

    rp_new_file *file;
    RP_TRY(rp_file_begin(&scratch, path, &file, error));
    uint64_t length = header.count;
    fwrite(&length, LENGTH_BYTES, 1, file->stream);
    fwrite(header.items, 1, header.count, file->stream);
    for (size_t i = 0; i < store->tensors.count; i++) {
        const rp_stored *tensor = &store->tensors.items[order[i]];
        if (tensor->rows) fwrite(tensor->data, 1, rp_stored_bytes(tensor), file->stream);
    }
    return rp_file_commit(file, error);
}

static bool begins_as_model(const char *bytes, size_t count) {
    return count >= LENGTH_BYTES + CHECKED_FROM &&
           memcmp(bytes + LENGTH_BYTES, opening, sizeof opening - 1) == 0;
}

bool rp_store_recognise(const char *path) {
    struct stat facts; /* reading from a pipe would take its bytes away */
    FILE *file = stat(path, &facts) == 0 && S_ISREG(facts.st_mode) ? fopen(path, "re") : NULL;
    if (!file) return false;
    char start[LENGTH_BYTES + CHECKED_FROM];
    size_t count = fread(start, 1, sizeof start, file);
    fclose(file);
    return begins_as_model(start, count);
}

static bool parse_entry(json_t *entry, const char *data, size_t data_bytes, rp_stored *tensor) {
    const char *element;
    json_t *shape;
    json_int_t start, end, rows, columns = 0;
    if (json_unpack(entry, "{s:s,s:o,s:[II!]}", "dtype", &element, "shape", &shape, "data_offsets",
                    &start, &end) != 0 ||
        json_unpack(shape, json_array_size(shape) == 1 ? "[I!]" : "[II!]", &rows, &columns) != 0 ||
        rows < 0 || columns < 0 || start < 0 || end < start || (size_t)end > data_bytes ||
        (size_t)rows > data_bytes / (size_t)RP_MAX(columns, 1))
        return false;
    for (size_t i = 0; i < RP_COUNT(element_names); i++) {
        if (strcmp(element, element_names[i]) != 0) continue;
        *tensor = (rp_stored){(rp_element)i, (size_t)rows, (size_t)columns, data + start};
        return rp_stored_bytes(tensor) == (size_t)(end - start) &&
               (uintptr_t)tensor->data % element_bytes(tensor->element) == 0;
    }
    return false;
}

static riposte_status check_version(const rp_section *root, const json_t *header,
                                    riposte_error *error) {
    const char *text =
        json_string_value(json_object_get(json_object_get(header, "__metadata__"), "version"));
    long version = text ? strtol(text, NULL, 10) : 0;
    if (version > RP_FORMAT_VERSION)
        return RP_FAIL(RIPOSTE_BAD_INPUT,
                       "%s: format version %ld is newer than this release's %d; upgrade Riposte",
                       root->store->path, version, RP_FORMAT_VERSION);
    return version < 1 ? RP_DAMAGED(root, "version") : RIPOSTE_OK;
}

/* Leaves the header's bytes in `file`. */
static riposte_status read_header(rp_input *input, const rp_section *root, rp_buffer *file,
                                  riposte_error *error) {
    rp_pool *pool = root->store->pool;
    RP_TRY(rp_input_fill(input, pool, file, LENGTH_BYTES + CHECKED_FROM, error));
    if (!begins_as_model(file->items, file->count))
        return RP_FAIL(RIPOSTE_BAD_INPUT,
                       "%s: not a Riposte model, or a damaged one; make one with `riposte train`",
                       input->path);
    uint64_t length;
    memcpy(&length, file->items, LENGTH_BYTES);
    if (length > MOST_HEADER_BYTES) return RP_DAMAGED(root, "its header is over the limit of 1 MB");
    RP_TRY(rp_input_fill(input, pool, file, LENGTH_BYTES + length, error));
    return file->count == LENGTH_BYTES + length ? RIPOSTE_OK : RP_DAMAGED(root, "header");
}

static size_t declared_bytes(json_t *header) {
    json_int_t most = 0;
    const char *name;
    json_t *entry;
    json_object_foreach (header, name, entry) {
        json_t *end = json_array_get(json_object_get(entry, "data_offsets"), 1);
        most = RP_MAX(most, json_integer_value(end));
    }
    return (size_t)most;
}

/* Reads no more than the header declares, and nothing of a file of another size. */
static riposte_status read_data(rp_input *input, const rp_section *root, size_t data_bytes,
                                rp_buffer *file, riposte_error *error) {
    if (data_bytes > (uint64_t)MOST_DATA_GB << 30)
        return RP_DAMAGED(root, "its tensors are over the limit of 64 GB");
    size_t size = file->count + data_bytes;
    if (!input->plain_bytes || input->plain_bytes == size)
        RP_TRY(rp_input_fill(input, root->store->pool, file, size + 1, error));
    if (file->count != size || !input->ended)
        return RP_DAMAGED(root, "it is cut short, or too long");
    const char *text = file->items + LENGTH_BYTES;
    char digits[CHECKSUM_DIGITS + 1];
    spell_checksum(rp_hash(text + CHECKED_FROM, size - LENGTH_BYTES - CHECKED_FROM), digits);
    if (memcmp(digits, text + sizeof opening - 1, CHECKSUM_DIGITS) != 0)
        return RP_DAMAGED(root, "its checksum does not match");
    return RIPOSTE_OK;
}

riposte_status rp_store_read(rp_pool *pool, const char *path, rp_section *root,
                             riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    RP_TRY(rp_store_create(pool, root, error));
    RP_NEED(root->store->path = rp_pool_string(pool, path));
    rp_input input;
    rp_buffer file = {0}; /* read, not mapped: overwriting the file must not crash a server */
    RP_TRY(rp_input_open(&scratch, path, &input, error));
    RP_TRY(read_header(&input, root, &file, error));
    size_t data_start = file.count;
    json_t *header;
    RP_TRY(rp_json_parse(&scratch, file.items + LENGTH_BYTES, data_start - LENGTH_BYTES, 0, &header,
                         error));
    if (!header) return RP_DAMAGED(root, "header");
    size_t data_bytes = declared_bytes(header), covered = 0;
    RP_TRY(read_data(&input, root, data_bytes, &file, error));
    RP_TRY(check_version(root, header, error));

    json_object_del(header, "__metadata__");
    const char *name;
    json_t *entry;
    json_object_foreach (header, name, entry) {
        rp_stored tensor;
        if (!parse_entry(entry, file.items + data_start, data_bytes, &tensor))
            return RP_DAMAGED(root, name);
        RP_TRY(rp_section_lend(root, name, tensor, error));
        covered += rp_stored_bytes(&tensor);
    }
    return covered == data_bytes ? RIPOSTE_OK : RP_DAMAGED(root, "header");
}
