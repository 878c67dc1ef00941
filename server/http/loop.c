#include "server/http/loop.h"

#include "server/http/connections.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum { TICK_MS = 100 };

static int signal_pipe[2] = {-1, -1};

static void pass_signal(int number) {
    int saved = errno;
    (void)!write(signal_pipe[1], &(char){(char)number}, 1);
    errno = saved;
}

void http_catch_signals(void) {
    if (pipe2(signal_pipe, O_NONBLOCK | O_CLOEXEC) != 0)
        cli_fail("cannot make a pipe: %s; raise the limit on open files", strerror(errno));
    const struct sigaction action = {.sa_handler = pass_signal, .sa_flags = SA_RESTART};
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGHUP, &action, NULL);
}

static void obey_signals(http_connections *connections, const http_site *site, bool *stopping) {
    for (char number; read(signal_pipe[0], &number, 1) == 1;) {
        if (number == SIGHUP && site->hang_up) {
            site->hang_up(site->state);
        } else if (*stopping) {
            cli_note("stopped at once; requests in flight got no answer");
            _exit(CLI_FAILED);
        } else {
            *stopping = true;
            http_stop_accepting(connections);
        }
    }
}

void http_serve(const http_settings *settings, int listener, const http_site *site) {
    http_connections *connections = http_open(settings, listener, site);
    struct pollfd watched[] = {{signal_pipe[0], POLLIN},
                               {http_events(connections), POLLIN},
                               {site->next_finished ? site->wake : -1, POLLIN}};
    bool stopping = false;
    double next_tick = 0;
    for (size_t open = 1; open || !stopping;) {
        poll(watched, sizeof watched / sizeof *watched, http_has_work(connections) ? 0 : TICK_MS);
        if (watched[0].revents) obey_signals(connections, site, &stopping);
        for (http_request *done; site->next_finished && (done = site->next_finished(site->state));)
            http_resume(done);
        open = http_run(connections);
        if (http_now() < next_tick) continue;
        http_end_overdue(connections);
        next_tick = http_now() + TICK_MS * 1e-3;
    }
    http_close(connections);
}
