/* Writing text, numbers and line charts into a page. */
#ifndef RP_AGENT_REPORT_HTML_H
#define RP_AGENT_REPORT_HTML_H

#include "base/pool.h"

#include <stdio.h>

/* Copies `markup`, with each {t} replaced by a text argument, escaped, {n} by a size_t, and {0} to
 * {4} by a double with that many decimals, whatever the locale. */
void rp_html(FILE *stream, const char *markup, ...);

enum { RP_CHART_COLOURS = 8 };

typedef struct {
    double x, y;
} rp_point;

typedef struct {
    const char *name;
    size_t colour;
    const rp_point *points; /* finite */
    size_t count;
} rp_chart_line;

typedef struct {
    const char *title, *x_label;
    bool from_zero; /* both axes */
    RP_ARRAY(rp_chart_line) lines;
} rp_chart;

/* Writes nothing for a chart with no points. */
void rp_write_chart(FILE *stream, const rp_chart *chart);

#endif
