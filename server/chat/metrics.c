#include "server/chat/metrics.h"

#include "server/chat/service.h"

#include <stdlib.h>
#include <unistd.h>

static const double bounds[] = {0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1,
                                0.25,  0.5,    1,     2.5,  10,    30};

enum { BUCKETS = sizeof bounds / sizeof *bounds };

typedef struct tally {
    size_t by_status[HTTP_STATUS_END];
    size_t within[BUCKETS], count;
    double seconds;
} tally;

tally *metrics_open(size_t route_count) {
    return cli_take(route_count, sizeof(tally));
}

static size_t count_routes(const service *all) {
    size_t count = 0;
    while (all->site.routes[count].path) count++;
    return count;
}

void metrics_count(void *state, const http_request *request) {
    const service *all = state;
    tally *own = &all->tallies[request->route ? (size_t)(request->route - all->site.routes)
                                              : count_routes(all)];
    double seconds = http_now() - request->started;
    own->by_status[request->status]++;
    own->count++;
    own->seconds += seconds;
    for (size_t i = 0; i < BUCKETS; i++) own->within[i] += seconds <= bounds[i];
}

static void introduce(FILE *stream, const char *name, const char *type, const char *help) {
    fprintf(stream, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static void put_single(FILE *stream, const char *name, const char *type, const char *help,
                       size_t value) {
    introduce(stream, name, type, help);
    fprintf(stream, "%s %zu\n", name, value);
}

static void put_statuses(FILE *stream, const char *name, const char *route, const tally *own) {
    for (int status = 0; status < HTTP_STATUS_END; status++)
        if (own->by_status[status])
            fprintf(stream, "%s{route=\"%s\",status=\"%d\"} %zu\n", name, route, status,
                    own->by_status[status]);
}

static void put_times(FILE *stream, const char *name, const char *route, const tally *own) {
    for (size_t i = 0; i < BUCKETS; i++)
        fprintf(stream, "%s_bucket{route=\"%s\",le=\"%g\"} %zu\n", name, route, bounds[i],
                own->within[i]);
    fprintf(stream, "%s_bucket{route=\"%s\",le=\"+Inf\"} %zu\n", name, route, own->count);
    fprintf(stream, "%s_sum{route=\"%s\"} %.6f\n", name, route, own->seconds);
    fprintf(stream, "%s_count{route=\"%s\"} %zu\n", name, route, own->count);
}

static void put_by_route(FILE *stream, const service *all, const char *name, const char *type,
                         const char *help,
                         void (*put)(FILE *, const char *, const char *, const tally *)) {
    introduce(stream, name, type, help);
    for (size_t i = 0, count = count_routes(all); i <= count; i++)
        if (all->tallies[i].count)
            put(stream, name, i < count ? all->site.routes[i].path : "other", &all->tallies[i]);
}

static size_t resident_bytes(void) {
    char line[128] = "", *second;
    FILE *file = fopen("/proc/self/statm", "re");
    if (!file) return 0;
    (void)!fgets(line, sizeof line, file);
    fclose(file);
    strtoul(line, &second, 10);
    return strtoul(second, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE);
}

http_outcome metrics_report(void *state, http_request *request) {
    const service *all = state;
    FILE *stream = http_write(request, "text/plain; version=0.0.4; charset=utf-8");
    put_by_route(stream, all, "riposte_requests_total", "counter", "Requests answered.",
                 put_statuses);
    put_by_route(stream, all, "riposte_request_duration_seconds", "histogram",
                 "Time from a request's first line until its response is ready.", put_times);
    put_single(stream, "riposte_handoffs_total", "counter", "Turns left to a person.",
               all->handoffs);
    put_single(stream, "riposte_queue_length", "gauge", "Requests waiting or being answered.",
               all->jobs);
    put_single(stream, "riposte_senders", "gauge", "Rasa conversations in memory.",
               all->senders.count);
    put_single(stream, "riposte_reloads_total", "counter", "Reloads that succeeded.",
               shelf_reloads(all->models, true));
    put_single(stream, "riposte_reload_failures_total", "counter", "Reloads that failed.",
               shelf_reloads(all->models, false));
    put_single(stream, "process_resident_memory_bytes", "gauge", "Resident memory.",
               resident_bytes());
    fclose(stream);
    return HTTP_ANSWERED;
}
