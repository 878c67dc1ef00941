#include "team.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unicode/uclean.h>
#include <unistd.h>

typedef struct {
    const char *name;
    int (*run)(int argc, const char **argv);
    const char *summary;
    bool splits; /* over the ranks of mpirun */
} command;

static const command commands[] = {
    {"train", command_train, "learn a model from conversation logs", true},
    {"reply", command_reply, "give the next agent turn of each dialog", true},
    {"chat", command_chat, "talk with a model in the terminal"},
    {"serve", command_serve, "answer over HTTP, with a web page"},
    {"rank", command_rank, "order candidate replies"},
    {"eval", command_eval, "measure a model on held-out logs", true},
    {"inspect", command_inspect, "show what a log file or a model holds"},
    {"score", command_score, "score replies against references"},
    {"combine", command_combine, "choose among several systems' replies"},
    {"vectors", command_vectors, "learn word vectors from logs"},
    {"encoder", command_encoder, "learn a skip-thought encoder for scoring", true},
    {"rate", command_rate, "let people rate several systems' replies, blind"},
};

enum { COMMAND_COUNT = sizeof commands / sizeof *commands };

static void print_overview(FILE *stream) {
    fputs("Usage: riposte COMMAND [OPTIONS]\n\n"
          "Riposte learns a support agent from conversation logs, on a CPU.\n\n"
          "Commands:\n",
          stream);
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        fprintf(stream, "  %-9s %s\n", commands[i].name, commands[i].summary);
    fputs("\nExamples:\n"
          "  riposte train export.csv -o desk.model\n"
          "  riposte chat -m desk.model\n"
          "  riposte train --help\n",
          stream);
}

static int run(const char *name, int argc, const char **argv) {
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        if (strcmp(commands[i].name, name) != 0) continue;
        cli_set_command(name);
        if (commands[i].splits) cli_team_join(argc, argv);
        return commands[i].run(argc, argv);
    }
    cli_wrong_call("'%s' is not a command", name);
}

static bool is_one_of(const char *word, const char *first, const char *second) {
    return strcmp(word, first) == 0 || strcmp(word, second) == 0;
}

/* Jansson and ICU go on after some failed allocations, and then drop text or crash. Other threads
 * may be at work, so nothing is released. */
static void *resize_or_end(const void *context, void *old, size_t bytes) {
    (void)context;
    void *memory = realloc(old, bytes);
    if (memory || !bytes) return memory;
    cli_note("out of memory; use less data or smaller sizes");
    _exit(CLI_FAILED);
}

static void *take_for_json(size_t bytes) {
    void *memory = malloc(bytes);
    return memory ? memory : resize_or_end(NULL, NULL, bytes);
}

static void *take_for_icu(const void *context, size_t bytes) {
    return resize_or_end(context, NULL, bytes);
}

static void free_for_icu(const void *context, void *memory) {
    (void)context;
    free(memory);
}

int main(int argc, const char **argv) {
    /* A closed pipe or a size limit becomes a failed write, which is reported like any other. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    setvbuf(stderr, NULL, _IOLBF, 0);
    json_set_alloc_funcs(take_for_json, free);
    u_setMemoryFunctions(NULL, take_for_icu, resize_or_end, free_for_icu, &(UErrorCode){0});
    if (argc < 2) {
        print_overview(stderr);
        return CLI_WRONG_CALL;
    }
    int status = 0;
    if (is_one_of(argv[1], "--version", "version")) printf("riposte %s\n", riposte_version());
    else if (strcmp(argv[1], "help") == 0 && argc > 2)
        status = run(argv[2], 2, (const char *[]){argv[2], "--help", NULL});
    else if (is_one_of(argv[1], "--help", "-h") || strcmp(argv[1], "help") == 0)
        print_overview(stdout);
    else status = run(argv[1], argc - 1, argv + 1);
    cli_flush();
    if (cli_team_settle(false) >= 0) cli_fail("the ranks did not all end at the same point");
    return status;
}
