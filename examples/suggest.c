/* Suggests three replies to a customer's message: suggest MODEL MESSAGE */
#include <riposte.h>
#include <stdio.h>

static riposte_status suggest(riposte_agent *agent, const char *message, riposte_error *error) {
    riposte_turn turn = {.role = RIPOSTE_USER, .text = message};
    riposte_dialog dialog = {.turns = &turn, .turn_count = 1};
    riposte_reply_options options = RIPOSTE_REPLY_DEFAULTS;
    options.count = 3;
    const riposte_answer *answer;
    riposte_status status = riposte_agent_reply(agent, &dialog, 1, &options, &answer, error);
    if (status != RIPOSTE_OK) return status;
    if (answer->handoff) puts("A person should take this. The best guesses are:");
    for (size_t i = 0; i < answer->reply_count; i++)
        printf("%.2f  %s\n", answer->replies[i].confidence, answer->replies[i].text);
    return RIPOSTE_OK;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: suggest MODEL MESSAGE\n", stderr);
        return 2;
    }
    riposte_model *model = NULL; /* one for the whole program */
    riposte_agent *agent = NULL; /* one for each thread */
    riposte_error error;
    riposte_status status = riposte_model_open(argv[1], &model, &error);
    const riposte_model *models[] = {model};
    if (status == RIPOSTE_OK) status = riposte_agent_open(models, 1, &agent, &error);
    if (status == RIPOSTE_OK) status = suggest(agent, argv[2], &error);
    if (status != RIPOSTE_OK) fprintf(stderr, "%s\n", error.message);
    riposte_agent_free(agent);
    riposte_model_free(model);
    return status != RIPOSTE_OK;
}
