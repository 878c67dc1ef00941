#include "metrics/word_vectors.h"

#include "base/decimal.h"
#include "base/file.h"
#include "base/stream.h"

#include <string.h>

enum { MOST_DIMENSIONS = 1 << 16 };

typedef struct {
    rp_pool *pool;
    rp_stream stream;
    const rp_lexicon *wanted;
    rp_word_vectors *vectors;
    RP_ARRAY(float) values;
    float *row;
    double *sums;
    size_t count, promised;
} reader;

static bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static rp_span trimmed(rp_span span) {
    while (span.length && is_blank(*span.text)) span.text++, span.length--;
    while (span.length && is_blank(span.text[span.length - 1])) span.length--;
    return span;
}

/* Takes a number off the end of a line. Going backwards lets a word hold spaces, as GloVe's do. */
static bool take_last_number(rp_span *line, double *number) {
    size_t start = line->length;
    while (start && !is_blank(line->text[start - 1])) start--;
    if (!start || !rp_decimal_parse(line->text + start, line->length - start, number)) return false;
    *line = trimmed((rp_span){line->text, start});
    return true;
}

static riposte_status set_dimensions(reader *in, double dimensions, riposte_error *error) {
    if (!(dimensions >= 1 && dimensions <= MOST_DIMENSIONS))
        return RP_FAIL(RIPOSTE_BAD_INPUT,
                       "%s:%zu: expected a word and 1 to %d numbers; give a GloVe or word2vec file",
                       in->stream.path, in->stream.line, MOST_DIMENSIONS);
    in->vectors->dimensions = (size_t)dimensions;
    RP_NEW(in->stream.pool, in->row, in->vectors->dimensions);
    RP_NEW(in->stream.pool, in->sums, in->vectors->dimensions);
    return RIPOSTE_OK;
}

/* Learns the dimensions from the first line, and empties it if it is a header. */
static riposte_status read_first_line(reader *in, rp_span *line, riposte_error *error) {
    rp_span word = *line;
    double last = 0, count;
    size_t numbers = 0;
    while (take_last_number(&word, &last)) numbers++;
    if (numbers != 1 || !rp_decimal_parse(word.text, word.length, &count) || last != floor(last) ||
        !(count >= 0 && count < RP_ABSENT))
        return set_dimensions(in, (double)numbers, error);
    in->promised = (size_t)count;
    line->length = 0;
    return set_dimensions(in, last, error);
}

/* `kept` says whether the next row belongs to a word that is kept. */
static riposte_status add_word(reader *in, rp_span word, bool *kept, riposte_error *error) {
    size_t before = in->vectors->words.texts.count;
    uint32_t number;
    if (!in->wanted || rp_lexicon_find(in->wanted, word.text, word.length) != RP_ABSENT)
        RP_TRY(
            rp_lexicon_add(in->pool, &in->vectors->words, word.text, word.length, &number, error));
    *kept = in->vectors->words.texts.count > before;
    return RIPOSTE_OK;
}

static riposte_status add_row(reader *in, bool kept, riposte_error *error) {
    size_t dimensions = in->vectors->dimensions;
    bool finite = true;
    for (size_t d = 0; d < dimensions; d++) {
        in->sums[d] += in->row[d];
        finite &= isfinite(in->row[d]) != 0;
    }
    if (!finite)
        return RP_FAIL(RIPOSTE_BAD_INPUT, "%s:%zu: a number is out of range; make the file again",
                       in->stream.path, in->stream.line);
    in->count++;
    if (!kept) return RIPOSTE_OK;
    RP_RESERVE(in->pool, in->values, in->values.count + dimensions);
    memcpy(in->values.items + in->values.count, in->row, dimensions * sizeof *in->row);
    in->values.count += dimensions;
    return RIPOSTE_OK;
}

static riposte_status read_text_row(reader *in, rp_span line, riposte_error *error) {
    double number;
    size_t missing = in->vectors->dimensions;
    while (missing && take_last_number(&line, &number)) in->row[--missing] = (float)number;
    if (missing)
        return RP_FAIL(RIPOSTE_BAD_INPUT,
                       "%s:%zu: expected a word and %zu numbers; mend the line (a binary file's "
                       "name must end in .bin)",
                       in->stream.path, in->stream.line, in->vectors->dimensions);
    bool kept;
    RP_TRY(add_word(in, line, &kept, error));
    return add_row(in, kept, error);
}

static riposte_status read_binary_rows(reader *in, riposte_error *error) {
    size_t bytes = in->vectors->dimensions * sizeof *in->row;
    while (in->count < in->promised) {
        rp_span word, row;
        bool kept;
        RP_TRY(rp_stream_until(&in->stream, ' ', &word, error));
        if (!word.text) break;
        RP_TRY(add_word(in, trimmed(word), &kept, error));
        RP_TRY(rp_stream_bytes(&in->stream, bytes, &row, error));
        if (row.length < bytes) break;
        memcpy(in->row, row.text, bytes);
        RP_TRY(add_row(in, kept, error));
    }
    return RIPOSTE_OK;
}

static bool is_binary(const char *path) {
    const char *name = strrchr(path, '/');
    const char *ending = strstr(name ? name : path, ".bin");
    return ending && (strcmp(ending, ".bin") == 0 || strcmp(ending, ".bin.gz") == 0);
}

static riposte_status read_rows(reader *in, riposte_error *error) {
    for (;;) {
        rp_span line;
        RP_TRY(rp_stream_until(&in->stream, '\n', &line, error));
        if (!line.text) return RIPOSTE_OK;
        line = trimmed(line);
        if (line.length && !in->row) RP_TRY(read_first_line(in, &line, error));
        if (in->promised && is_binary(in->stream.path)) return read_binary_rows(in, error);
        if (line.length) RP_TRY(read_text_row(in, line, error));
    }
}

riposte_status rp_word_vectors_read(rp_pool *pool, const char *path, const rp_lexicon *wanted,
                                    rp_word_vectors *vectors, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    *vectors = (rp_word_vectors){0};
    reader in = {.pool = pool, .wanted = wanted, .vectors = vectors};
    RP_TRY(rp_stream_open(&scratch, path, &in.stream, error));
    RP_TRY(read_rows(&in, error));
    if (in.count < in.promised)
        return RP_FAIL(RIPOSTE_BAD_INPUT, "%s: ends after %zu of its %zu vectors; copy it again",
                       path, in.count, in.promised);
    if (!in.count)
        return RP_FAIL(RIPOSTE_BAD_INPUT, "%s: holds no vectors; give a GloVe or word2vec file",
                       path);
    float *mean;
    RP_NEW(pool, mean, vectors->dimensions);
    for (size_t d = 0; d < vectors->dimensions; d++)
        mean[d] = (float)(in.sums[d] / (double)in.count);
    vectors->mean = mean;
    vectors->count_in_file = in.count;
    vectors->values = in.values.items;
    return RIPOSTE_OK;
}

riposte_status rp_word_vectors_write(const rp_word_vectors *vectors, const char *path,
                                     riposte_error *error) {
    RP_SCOPED_POOL(pool);
    rp_new_file *file;
    char *line;
    RP_NEW(&pool, line, vectors->dimensions * (RP_DECIMAL_BYTES + 1) + 1);
    RP_TRY(rp_file_begin(&pool, path, &file, error));
    fprintf(file->stream, "%zu %zu\n", vectors->words.texts.count, vectors->dimensions);
    for (size_t w = 0; w < vectors->words.texts.count; w++) {
        char *end = line;
        for (size_t d = 0; d < vectors->dimensions; d++) {
            *end++ = ' ';
            end += rp_decimal_print(end, vectors->values[w * vectors->dimensions + d], 6);
        }
        *end++ = '\n';
        fputs(vectors->words.texts.items[w], file->stream);
        fwrite(line, 1, (size_t)(end - line), file->stream);
    }
    return rp_file_commit(file, error);
}
