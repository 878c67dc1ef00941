#include "server/chat/service.h"

#include "server/chat/metrics.h"
#include "server/http/pages.h"

#include <stdlib.h>

static http_outcome report_health(void *state, http_request *request) {
    (void)state;
    return http_respond(request, json_pack("{s:s}", "status", "ok"));
}

static const http_route routes[] = {{"POST", "/v1/chat/completions", openai_completions},
                                    {"POST", "/v1/replies", plain_replies},
                                    {"POST", "/webhooks/rest/webhook", rasa_webhook},
                                    {"GET", "/v1/models", openai_models},
                                    {"GET", "/v1/models/*", openai_model},
                                    {"GET", "/metrics", metrics_report},
                                    {"GET", "/health", report_health, .open = true},
                                    {"GET", "/status", report_health, .open = true},
                                    {"GET", "/webhooks/rest", report_health, .open = true},
                                    {"GET", "/", http_chat_page, .open = true},
                                    {"GET", HTTP_ASSETS, http_asset, .open = true},
                                    {0}};

job *service_new_job(service *all, http_request *request, const protocol *steps, size_t size) {
    if (all->jobs >= (size_t)all->settings->most_jobs) {
        http_refuse(request, HTTP_TOO_MANY, NULL,
                    "the queue is full; try again shortly, or raise --max-queue");
        return NULL;
    }
    all->jobs++;
    job *work = cli_need(calloc(1, size));
    *work = (job){steps, all, request, .options = all->settings->models.reply};
    return work;
}

void service_end_job(job *work) {
    work->service->jobs--;
    work->service->handoffs += work->handed_off;
    work->steps->end(work);
}

static http_request *next_finished(void *state) {
    service *all = state;
    job *work = workers_next_finished(all->workers);
    if (!work) {
        senders_prune(&all->senders);
        return NULL;
    }
    http_request *request = work->request;
    service_end_job(work);
    return request;
}

static void reload(void *state) {
    shelf_reload(((service *)state)->models);
}

service *service_open(const service_settings *settings) {
    service *all = cli_take(1, sizeof *all);
    all->settings = settings;
    all->tallies = metrics_open(sizeof routes / sizeof *routes);
    senders_open(&all->senders, (size_t)settings->most_senders, 60.0 * settings->sender_minutes);
    all->models = shelf_open(&settings->models);
    all->workers = workers_start(all->models, settings->models.workers, settings->log);
    all->site =
        (http_site){routes, all, next_finished, workers_wake(all->workers), metrics_count, reload};
    return all;
}

void service_close(service *all) {
    workers_stop(all->workers);
    shelf_close(all->models);
    senders_close(&all->senders);
}
