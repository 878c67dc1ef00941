#include "agent/report.h"

#include <string.h>

static const char head[] =
    "<!doctype html>\n<html lang='en'><meta charset='utf-8'>\n"
    "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
    "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; style-src "
    "'unsafe-inline'\">\n<title>Riposte evaluation</title>\n<style>\n"
    ":root{color-scheme:light dark;--ink:#1c2330;--soft:#5d6879;--rule:#dde2ea;--page:#fff;"
    "--card:#f5f7fa}\n"
    "@media(prefers-color-scheme:dark){:root{--ink:#e6eaf1;--soft:#9ba7b9;--rule:#333c4b;"
    "--page:#14181f;--card:#1d232d}}\n"
    "body{font:15px/1.5 system-ui,sans-serif;color:var(--ink);background:var(--page);"
    "max-width:1040px;margin:0 auto;padding:24px 16px}\n"
    "h1{margin:0}h2{margin:40px 0 4px}h3{font-size:15px;margin:0 0 6px}p{margin:4px 0 14px}\n"
    "p,small,dt,figcaption{color:var(--soft)}small{display:block;font-weight:400;font-size:12px}\n"
    ".wide{overflow-x:auto}table{border-collapse:collapse;width:100%}\n"
    "td,th{padding:5px 10px;border-bottom:1px solid var(--rule);text-align:right;"
    "font-variant-numeric:tabular-nums}td{white-space:nowrap}\n"
    "th:first-child{text-align:left;font-weight:500;overflow-wrap:anywhere;min-width:10em}\n"
    ".cards{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(380px,100%),1fr));"
    "gap:14px}\n"
    "figure,article{background:var(--card);border-radius:10px;margin:0;padding:14px}\n"
    "svg text{fill:var(--soft);font-size:11px;text-anchor:middle}svg .y{text-anchor:end}\n"
    ".grid{stroke:var(--rule)}polyline{fill:none;stroke:currentColor;stroke-width:2}"
    "circle{fill:currentColor}\n"
    "i{display:inline-block;width:10px;height:10px;border-radius:5px;margin-right:6px;"
    "background:currentColor}figcaption span{margin-right:12px}\n"
    "dl{display:grid;grid-template-columns:fit-content(30%) 1fr;gap:6px 12px;margin:0}\n"
    "dt,dd{overflow-wrap:anywhere}dd{margin:0;white-space:pre-wrap}\n"
    ".c0{color:#2f7de1}.c1{color:#e07b1a}.c2{color:#1a9e77}.c3{color:#c8509b}.c4{color:#8a6be0}"
    ".c5{color:#d94b4b}.c6{color:#22a5bd}.c7{color:#96922a}\n"
    "</style>\n<h1>Riposte evaluation</h1>\n";

typedef struct {
    const char *prefix, *meaning;
    int better; /* 1 for higher, -1 for lower, 0 for neither */
} explanation;

static const explanation explanations[] = {
    {"perplexity", "how many words the model hesitates between; depends on its vocabulary", -1},
    {"Bleu_1", "words that the true reply has too", 1},
    {"Bleu_4", "the same for phrases of up to four words", 1},
    {"METEOR", "words in common, allowing for stems and synonyms", 1},
    {"ROUGE_L", "words in common, in the same order", 1},
    {"CIDEr", "phrases in common, with rare ones counting most", 1},
    {"EmbeddingAverage", "likeness of meaning, by word vectors", 1},
    {"distinct_1", "different words, of all words", 1},
    {"distinct_replies", "different replies, of all replies", 1},
    {"commonest", "turns that got the one commonest reply", -1},
    {"mean_words", "", 0},
    {"confident_fifth", "on the fifth of the answers that the model is surest of", 1},
    {"true_reply", "the true reply is ranked first among 100", 1},
    {"handoff", "turns left to a person", 0},
    {"precision_at_1", "the true turn is ranked first among its candidates", 1},
    {"per_response", "turns that are right word for word", 1},
    {"per_dialog", "dialogs with every turn right", 1},
    {"call_f1", "the right tool at the right turn", 1},
    {"argument", "arguments right, where the tool was", 1},
    {"exact_call", "true calls matched, arguments and all", 1},
    {"calls_alone", "true calls made right, above a confidence at which 95% are", 1},
    {"confidence_for", "that confidence", 0},
    {"", "", 1}};

static void put_row(FILE *stream, const riposte_measure *measure, size_t systems) {
    const explanation *about = explanations;
    while (strncmp(measure->name, about->prefix, strlen(about->prefix)) != 0) about++;
    double best = -INFINITY, worst = INFINITY;
    for (size_t s = 0; s < systems; s++) {
        best = fmax(best, about->better * measure->systems[s].value);
        worst = fmin(worst, about->better * measure->systems[s].value);
    }
    rp_html(stream, "<tr><th scope='row'>{t}<small>{t}</small></th>", measure->name,
            about->meaning);
    for (const riposte_estimate *own = measure->systems; own < measure->systems + systems; own++) {
        bool leads = best > worst && about->better * own->value == best;
        rp_html(stream,
                isnan(own->value) ? "<td>–"
                : leads           ? "<td><b>{4}</b>"
                                  : "<td>{4}",
                own->value);
        if (own->p < 0.05) fputs(own->value > measure->systems->value ? " ▲" : " ▼", stream);
        if (!isnan(own->low)) rp_html(stream, "<small>{4} to {4}</small>", own->low, own->high);
        fputs("</td>", stream);
    }
    fputs("</tr>\n", stream);
}

static void put_table(FILE *stream, const riposte_results *results, const char *const *names) {
    fputs("<h2>Measures</h2>\n<p>Small figures are 95% bootstrap intervals.", stream);
    if (results->system_count > 1)
        fputs(" The best is in bold. ▲ and ▼ mark a difference from the first model that is "
              "unlikely to be chance (paired, p &lt; 0.05).",
              stream);
    fputs("</p>\n<div class='wide'><table><tr><th scope='col'>Measure</th>", stream);
    for (size_t s = 0; s < results->system_count; s++)
        rp_html(stream, "<th scope='col'><i class='c{n}'></i>{t}</th>", s % RP_CHART_COLOURS,
                names[s]);
    fputs("</tr>\n", stream);
    for (size_t m = 0; m < results->measure_count; m++)
        put_row(stream, &results->measures[m], results->system_count);
    fputs("</table></div>\n", stream);
    for (size_t i = 0; i < results->notes.count; i++)
        rp_html(stream, "<p>{t}</p>\n", results->notes.items[i]);
}

static riposte_status put_confidence(rp_pool *pool, const rp_evaluation *job,
                                     const char *const *names, FILE *stream, riposte_error *error) {
    if (!job->curves.count) return RIPOSTE_OK;
    fputs("<h2>Quality against the share answered</h2>\n<p>A model answers the turns that it is "
          "surest of, and leaves the rest to people.</p>\n<div class='cards'>\n",
          stream);
    for (const rp_curve *curve = job->curves.items; curve < job->curves.items + job->curves.count;
         curve++) {
        rp_chart chart = {curve->quality, "Answers kept, most confident first (%)", true};
        for (size_t s = 0; s < job->system_count; s++) {
            rp_point *points;
            RP_NEW(pool, points, RP_CURVE_POINTS);
            for (int p = 0; p < RP_CURVE_POINTS; p++)
                points[p] = (rp_point){100.0 * (p + 1) / RP_CURVE_POINTS, curve->points[s][p]};
            if (!isnan(points->y))
                RP_PUSH(pool, chart.lines, (rp_chart_line){names[s], s, points, RP_CURVE_POINTS});
        }
        rp_write_chart(stream, &chart);
    }
    fputs("</div>\n", stream);
    return RIPOSTE_OK;
}

/* One chart for each figure, with a line for each trained part of each model. */
typedef struct {
    rp_pool *pool;
    rp_lexicon figures;
    RP_ARRAY(rp_chart) charts;
} learning;

static riposte_status add_figure(learning *all, const json_t *epochs, const char *figure,
                                 rp_chart_line line, riposte_error *error) {
    rp_point *points;
    RP_NEW(all->pool, points, json_array_size(epochs));
    for (size_t e = 0; e < json_array_size(epochs); e++) {
        const json_t *epoch = json_object_get(json_array_get(epochs, e), "epoch");
        const json_t *value = json_object_get(json_array_get(epochs, e), figure);
        if (json_is_number(value))
            points[line.count++] =
                (rp_point){json_is_number(epoch) ? json_number_value(epoch) : (double)e + 1,
                           json_number_value(value)};
    }
    line.points = points;
    uint32_t number;
    RP_TRY(rp_lexicon_add(all->pool, &all->figures, figure, strlen(figure), &number, error));
    if (number >= all->charts.count)
        RP_PUSH(all->pool, all->charts, (rp_chart){all->figures.texts.items[number], "Epoch"});
    rp_chart *chart = &all->charts.items[number];
    for (size_t l = 0; l < chart->lines.count; l++) /* a second part of the same model */
        if (chart->lines.items[l].colour == line.colour) line.colour += RP_CHART_COLOURS / 2 + 1;
    RP_PUSH(all->pool, chart->lines, line);
    return RIPOSTE_OK;
}

static riposte_status add_model(learning *all, const riposte_model *model, size_t place,
                                const char *name, riposte_error *error) {
    json_t *description = rp_json_keep(all->pool, json_object()), *epochs, *value;
    const char *part, *figure;
    RP_NEED(description);
    RP_TRY(model->system->describe(model->loaded, description, error));
    json_object_foreach (json_object_get(description, "curves"), part, epochs) {
        rp_chart_line line = {rp_pool_format(all->pool, "%s (%s)", name, part), place};
        RP_NEED(line.name);
        json_object_foreach (json_array_get(epochs, json_array_size(epochs) - 1), figure, value) {
            if (json_is_number(value) && strcmp(figure, "epoch") != 0)
                RP_TRY(add_figure(all, epochs, figure, line, error));
        }
    }
    return RIPOSTE_OK;
}

static riposte_status put_learning(rp_pool *pool, const rp_evaluation *job,
                                   const char *const *names, FILE *stream, riposte_error *error) {
    learning all = {pool};
    for (size_t m = 0; m < job->model_count; m++)
        RP_TRY(add_model(&all, job->models[m], m, names[m], error));
    if (!all.charts.count) return RIPOSTE_OK;
    fputs("<h2>Learning curves</h2>\n<p>As recorded in each model while it was trained.</p>\n"
          "<div class='cards'>\n",
          stream);
    for (size_t c = 0; c < all.charts.count; c++) rp_write_chart(stream, &all.charts.items[c]);
    fputs("</div>\n", stream);
    return RIPOSTE_OK;
}

/* The last part of each name, unless that would make two alike. */
static riposte_status name_systems(rp_pool *pool, const rp_evaluation *job, const char **names,
                                   riposte_error *error) {
    const char *const *given = job->options.names;
    rp_lexicon seen = {0};
    for (size_t m = 0; m < job->model_count; m++) {
        const char *name = given ? given[m] : job->models[m]->system->name,
                   *slash = strrchr(name, '/');
        uint32_t number;
        names[m] = slash ? slash + 1 : name;
        RP_TRY(rp_lexicon_add(pool, &seen, names[m], strlen(names[m]), &number, error));
    }
    if (given && seen.texts.count < job->model_count)
        memcpy(names, given, job->model_count * sizeof *names);
    if (job->system_count > job->model_count) names[job->model_count] = "combined";
    return RIPOSTE_OK;
}

riposte_status rp_write_report(const rp_evaluation *job, FILE *stream, riposte_error *error) {
    RP_SCOPED_POOL(pool);
    const char **names;
    RP_NEW(&pool, names, job->system_count);
    RP_TRY(name_systems(&pool, job, names, error));
    fputs(head, stream);
    rp_html(stream,
            "<p>{n} agent turns from {n} dialogs, each answered from the true history.</p>\n",
            job->asked.count, job->dialogs.count);
    RP_TRY(put_confidence(&pool, job, names, stream, error));
    put_table(stream, &job->results->shown, names);
    RP_TRY(put_learning(&pool, job, names, stream, error));
    RP_TRY(rp_write_examples(job, names, stream, error));
    fputs("</html>\n", stream);
    return RIPOSTE_OK;
}
