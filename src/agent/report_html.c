#include "agent/report_html.h"

#include "base/decimal.h"
#include "text/letters.h"

#include <string.h>

static void put_escaped(FILE *stream, const char *text) {
    while (*text) {
        const char *start = text;
        UChar32 c = rp_next_character(&text);
        if (c == 0xfffd || (c < 0x80 && strchr("<>&\"'", c))) fprintf(stream, "&#%d;", c);
        else if (c < ' ' && c != '\n') fputc(' ', stream);
        else fwrite(start, 1, (size_t)(text - start), stream);
    }
}

void rp_html(FILE *stream, const char *markup, ...) {
    va_list arguments;
    va_start(arguments, markup);
    for (const char *hole; (hole = strchr(markup, '{')); markup = hole + 3) {
        char number[RP_DECIMAL_BYTES];
        fwrite(markup, 1, (size_t)(hole - markup), stream);
        if (hole[1] == 't') put_escaped(stream, va_arg(arguments, const char *));
        else if (hole[1] == 'n') fprintf(stream, "%zu", va_arg(arguments, size_t));
        else
            fwrite(number, 1, rp_decimal_print(number, va_arg(arguments, double), hole[1] - '0'),
                   stream);
    }
    fputs(markup, stream);
    va_end(arguments);
}

static const double LEFT = 52, RIGHT = 404, TOP = 12, BOTTOM = 208; /* of a 420 by 252 picture */

typedef struct {
    double low, high, step;
} axis;

/* Widens the range to ticks at 1, 2 or 5 times a power of ten. */
static axis round_axis(double low, double high, double least_step) {
    double rough = fmax((high > low ? high - low : fmax(fabs(high), 1)) / 6, least_step);
    double unit = pow(10, floor(log10(rough))), size = rough / unit;
    double step = unit * (size <= 1 ? 1 : size <= 2 ? 2 : size <= 5 ? 5 : 10);
    low = floor(low / step + 1e-9) * step;
    return (axis){low, fmax(ceil(high / step - 1e-9) * step, low + step), step};
}

static double place(axis along, double value, double start, double end) {
    return start + (end - start) * (value - along.low) / (along.high - along.low);
}

static void put_ticks(FILE *stream, axis along, bool vertical) {
    enum { MOST_TICKS = 12 };
    for (int i = 0; i < MOST_TICKS && along.low + (i - 0.5) * along.step < along.high; i++) {
        double value = along.low + i * along.step;
        double at = vertical ? place(along, value, BOTTOM, TOP) : place(along, value, LEFT, RIGHT);
        char label[RP_DECIMAL_BYTES];
        rp_decimal_print(label, value, (int)fmax(ceil(-log10(along.step) - 1e-9), 0));
        if (vertical)
            rp_html(
                stream,
                "<path class='grid' d='M{0} {1}H{0}'/><text class='y' x='{0}' y='{1}'>{t}</text>",
                LEFT, at, RIGHT, LEFT - 8, at + 4, label);
        else rp_html(stream, "<text x='{1}' y='{0}'>{t}</text>", at, BOTTOM + 18, label);
    }
}

static void put_line(FILE *stream, const rp_chart_line *line, axis x, axis y) {
    rp_html(stream, "\n<g class='c{n}'><polyline points='", line->colour % RP_CHART_COLOURS);
    for (size_t i = 0; i < line->count; i++)
        rp_html(stream, "{1},{1} ", place(x, line->points[i].x, LEFT, RIGHT),
                place(y, line->points[i].y, BOTTOM, TOP));
    fputs("'/>", stream);
    for (size_t i = 0; i < line->count; i++)
        rp_html(stream, "<circle cx='{1}' cy='{1}' r='2.5'><title>{t} at {0}: {4}</title></circle>",
                place(x, line->points[i].x, LEFT, RIGHT), place(y, line->points[i].y, BOTTOM, TOP),
                line->name, line->points[i].x, line->points[i].y);
    fputs("</g>", stream);
}

void rp_write_chart(FILE *stream, const rp_chart *chart) {
    const rp_chart_line *lines = chart->lines.items;
    rp_point low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    if (chart->from_zero) low = (rp_point){0, 0};
    for (size_t l = 0; l < chart->lines.count; l++)
        for (const rp_point *at = lines[l].points; at < lines[l].points + lines[l].count; at++) {
            low = (rp_point){fmin(low.x, at->x), fmin(low.y, at->y)};
            high = (rp_point){fmax(high.x, at->x), fmax(high.y, at->y)};
        }
    if (isinf(high.x)) return;
    axis x = round_axis(low.x, high.x, 1), y = round_axis(low.y, high.y, 1e-6);
    rp_html(stream, "<figure><h3>{t}</h3><svg viewBox='0 0 420 252' role='img' aria-label='{t}'>",
            chart->title, chart->title);
    put_ticks(stream, x, false);
    put_ticks(stream, y, true);
    rp_html(stream, "<text x='{0}' y='{0}'>{t}</text>", (LEFT + RIGHT) / 2, BOTTOM + 38,
            chart->x_label);
    for (size_t l = 0; l < chart->lines.count; l++) put_line(stream, &lines[l], x, y);
    fputs("</svg><figcaption>", stream);
    for (size_t l = 0; l < chart->lines.count; l++)
        rp_html(stream, "<span><i class='c{n}'></i>{t}</span> ", lines[l].colour % RP_CHART_COLOURS,
                lines[l].name);
    fputs("</figcaption></figure>\n", stream);
}
