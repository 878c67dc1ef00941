#include "server/rating/ledger.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static const char format[] = "riposte-ratings";
enum { VERSION = 1 };

json_t *ledger_study(json_t *systems, json_t *items, uint64_t seed) {
    return cli_keep_json(json_pack("{s:s, s:i, s:I, s:o, s:o}", "format", format, "version",
                                   VERSION, "seed", (json_int_t)seed, "systems", systems, "items",
                                   items));
}

json_t *ledger_item(const ledger *book, size_t item) {
    return json_array_get(json_object_get(book->study, "items"), item);
}

const char *ledger_reply(const ledger *book, size_t item, size_t system) {
    const json_t *replies = json_object_get(ledger_item(book, item), "replies");
    return json_string_value(json_array_get(replies, system));
}

const char *ledger_system(const ledger *book, size_t system) {
    return json_string_value(json_array_get(json_object_get(book->study, "systems"), system));
}

static size_t find_rater(const ledger *book, const char *name) {
    size_t index = 0;
    while (index < book->rater_count && strcmp(book->raters[index].name, name) != 0) index++;
    return index;
}

const unsigned char *ledger_ratings(const ledger *book, const char *name, size_t item) {
    size_t index = find_rater(book, name);
    if (index == book->rater_count) return NULL;
    return book->raters[index].ratings + item * book->system_count;
}

static size_t find_system(const ledger *book, const char *name) {
    size_t system = 0;
    while (system < book->system_count && (!name || strcmp(ledger_system(book, system), name) != 0))
        system++;
    return system;
}

/* Returns false if the record is no rating of this study. */
static bool apply(ledger *book, json_t *record) {
    const char *name;
    json_int_t item, rating;
    json_t *systems;
    if (json_unpack(record, "{s:s, s:I, s:o, s:I}", "rater", &name, "item", &item, "systems",
                    &systems, "rating", &rating) != 0 ||
        item < 1 || (size_t)item > book->item_count || rating < LOWEST_RATING ||
        rating > HIGHEST_RATING || !json_array_size(systems))
        return false;
    size_t index = find_rater(book, name);
    if (index == MOST_RATERS) return false;
    if (index == book->rater_count)
        book->raters[book->rater_count++] =
            (rater){cli_format("%s", name), cli_take(book->item_count, book->system_count)};
    unsigned char *ratings = book->raters[index].ratings + (size_t)(item - 1) * book->system_count;
    for (size_t i = 0; i < json_array_size(systems); i++) {
        size_t system = find_system(book, json_string_value(json_array_get(systems, i)));
        if (system == book->system_count) return false;
        ratings[system] = (unsigned char)rating;
    }
    return true;
}

static bool is_whole(const ledger *book) {
    for (size_t system = 0; system < book->system_count; system++) {
        if (!ledger_system(book, system)) return false;
        for (size_t item = 0; item < book->item_count; item++)
            if (!ledger_reply(book, item, system) ||
                !json_is_array(json_object_get(ledger_item(book, item), "context")))
                return false;
    }
    return book->system_count && book->item_count;
}

static void take_study(ledger *book, json_t *study) {
    const char *kind;
    json_int_t version;
    if (json_unpack(study, "{s:s, s:I}", "format", &kind, "version", &version) != 0 ||
        strcmp(kind, format) != 0)
        cli_fail("%s: this is not a ratings file; name another", book->path);
    if (version != VERSION)
        cli_fail(
            "%s: its format is version %lld, and this program reads version %d; update Riposte",
            book->path, version, VERSION);
    book->study = cli_keep_json(json_incref(study));
    book->system_count = json_array_size(json_object_get(study, "systems"));
    book->item_count = json_array_size(json_object_get(study, "items"));
    if (!is_whole(book)) cli_fail("%s:1: the study is damaged; restore the file", book->path);
}

/* Gives the bytes that are sound. A crash may leave the start of a last line, which was never
 * reported as saved. */
static off_t read_lines(ledger *book) {
    FILE *stream = cli_need(fdopen(dup(book->file), "r"));
    char *line = NULL;
    size_t room = 0, number = 1;
    off_t sound = 0;
    for (ssize_t length; (length = getline(&line, &room, stream)) > 0; sound += length, number++) {
        bool ended = line[length - 1] == '\n';
        const char *text = cli_trim_line(line);
        json_t *record = json_loads(text, 0, NULL);
        if (book->study && !record && !ended) {
            cli_note("%s:%zu: the last line was cut short, and is left out", book->path, number);
            break;
        }
        if (!book->study) take_study(book, record);
        else if (*text && !apply(book, record))
            cli_fail("%s:%zu: this is not a rating of the study; mend or remove the line",
                     book->path, number);
        json_decref(record);
    }
    if (!feof(stream)) /* getline marks no error when memory runs out */
        cli_fail("%s: cannot read it: %s; check the path", book->path, strerror(errno));
    free(line);
    fclose(stream);
    return sound;
}

static bool write_all(int file, const char *bytes, size_t size) {
    for (ssize_t written; size; bytes += written, size -= (size_t)written)
        if ((written = write(file, bytes, size)) < 0) return false;
    return true;
}

static bool append(const ledger *book, const json_t *record) {
    char *text = cli_need(json_dumps(record, 0)), last = '\n';
    size_t length = strlen(text);
    text[length++] = '\n';
    off_t end = lseek(book->file, 0, SEEK_END);
    bool saved = (!end || pread(book->file, &last, 1, end - 1) == 1) &&
                 write_all(book->file, "\n", last != '\n') && write_all(book->file, text, length) &&
                 fsync(book->file) == 0;
    int cause = errno;
    if (!saved) (void)!ftruncate(book->file, end);
    free(text);
    errno = cause;
    return saved;
}

static ledger *open_file(const char *path, int flags) {
    ledger *book = cli_take(1, sizeof *book);
    book->path = path;
    book->file = open(path, flags | O_CLOEXEC, 0600); /* it holds customers' words */
    if (book->file < 0) cli_fail("%s: cannot open it: %s; check the path", path, strerror(errno));
    struct stat facts;
    if (fstat(book->file, &facts) == 0 && !S_ISREG(facts.st_mode))
        cli_fail("%s: this is not a ratings file; name another", path);
    return book;
}

static void need_study(const ledger *book) {
    if (!book->study) cli_fail("%s: it is empty; start a study by naming logs", book->path);
}

ledger *ledger_read(const char *path) {
    ledger *book = open_file(path, O_RDONLY);
    read_lines(book);
    need_study(book);
    return book;
}

static void begin(ledger *book, json_t *study) {
    if (!append(book, study))
        cli_fail("%s: cannot write it: %s; free some space", book->path, strerror(errno));
    int folder = open(dirname(cli_format("%s", book->path)), O_RDONLY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
    take_study(book, study);
}

ledger *ledger_open(const char *path, json_t *study) {
    ledger *book = open_file(path, O_RDWR | O_APPEND | (study ? O_CREAT : 0));
    if (flock(book->file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        cli_fail("%s: another 'riposte rate' is using it; share that one's address", path);
    off_t sound = read_lines(book);
    if (!book->study && study) {
        begin(book, study);
        return book;
    }
    need_study(book);
    if (study && !json_equal(study, book->study))
        cli_fail("%s: it holds a study of other dialogs or replies; go on with that one by giving "
                 "-o alone, or name a new file",
                 path);
    if (ftruncate(book->file, sound) != 0)
        cli_fail("%s: cannot write it: %s; check its permissions", path, strerror(errno));
    return book;
}

bool ledger_add(ledger *book, const char *name, size_t item, const char *reply, int rating) {
    if (find_rater(book, name) == MOST_RATERS) {
        errno = EUSERS;
        return false;
    }
    json_t *systems = cli_need(json_array());
    for (size_t system = 0; system < book->system_count; system++)
        if (strcmp(ledger_reply(book, item, system), reply) == 0)
            json_array_append_new(systems, json_string(ledger_system(book, system)));
    json_t *record =
        cli_need(json_pack("{s:s, s:I, s:o, s:i, s:I}", "rater", name, "item", (json_int_t)item + 1,
                           "systems", systems, "rating", rating, "time", (json_int_t)time(NULL)));
    bool saved = append(book, record) && apply(book, record);
    json_decref(record);
    return saved;
}
