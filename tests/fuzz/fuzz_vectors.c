/* What `score` and `combine` read. Any bytes give a refusal or finite vectors, as text and as
 * word2vec's binary form; and a refusal or well-formed items, as a file of replies. */
#include "fuzz/target.h"
#include "metrics/word_vectors.h"

static void read_vectors(const char *path) {
    RP_SCOPED_POOL(pool);
    riposte_error error;
    rp_word_vectors vectors;
    if (!is_accepted(rp_word_vectors_read(&pool, path, NULL, &vectors, &error), &error)) return;
    size_t words = vectors.words.texts.count;
    PROMISE(words && vectors.dimensions && words <= vectors.count_in_file);
    for (size_t i = 0; i < words * vectors.dimensions; i++) PROMISE(isfinite(vectors.values[i]));
    for (size_t i = 0; i < vectors.dimensions; i++) PROMISE(isfinite(vectors.mean[i]));
}

static void check_texts(riposte_texts texts) {
    for (size_t i = 0; i < texts.count; i++) PROMISE(is_utf8(texts.items[i]));
}

static void read_replies(const char *path) {
    riposte_error error;
    riposte_reply_file *file;
    if (!is_accepted(riposte_reply_file_read(path, NULL, &file, &error), &error)) return;
    for (size_t i = 0; i < file->count; i++) {
        const riposte_item *item = &file->items[i];
        check_texts(item->replies);
        check_texts(item->references);
        check_texts(item->context);
        for (size_t j = 0; item->scores && j < item->replies.count; j++)
            PROMISE(!isnan(item->scores[j]));
    }
    riposte_reply_file_free(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    read_vectors(as_file("vectors.bin", bytes, length));
    const char *text = as_file("vectors.txt", bytes, length);
    read_vectors(text);
    read_replies(text);
    return 0;
}
