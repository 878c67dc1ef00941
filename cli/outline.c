#include "answers.h"

static bool is_scalar(const json_t *value) {
    return !json_is_array(value) && !json_is_object(value);
}

/* Whether it fits on a line: a scalar, or a list of them. */
static bool is_flat(const json_t *value) {
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!is_scalar(json_array_get(value, i))) return false;
    return !json_object_size(value);
}

static void put_flat(FILE *stream, const json_t *value) {
    for (size_t i = 0; i < json_array_size(value); i++) {
        if (i) fputs(", ", stream);
        put_flat(stream, json_array_get(value, i));
    }
    if (json_is_string(value)) cli_put_text(stream, json_string_value(value));
    else if (json_is_integer(value)) fprintf(stream, "%lld", (long long)json_integer_value(value));
    else if (json_is_real(value)) fprintf(stream, "%.4g", json_real_value(value));
    else if (json_is_boolean(value)) fputs(json_is_true(value) ? "yes" : "no", stream);
    else if (!json_array_size(value)) fputs("none", stream);
}

static bool is_row(const json_t *value) {
    const char *key;
    json_t *field;
    json_object_foreach ((json_t *)value, key, field)
        if (!is_scalar(field)) return false;
    return json_object_size(value) > 0;
}

static void put_row(FILE *stream, const json_t *row) {
    const char *key, *gap = "";
    json_t *field;
    json_object_foreach ((json_t *)row, key, field) {
        fputs(gap, stream);
        cli_put_text(stream, key);
        fputs(": ", stream);
        put_flat(stream, field);
        gap = "  ";
    }
}

/* Ends the line that names `value`, and puts what does not fit below it. */
static void put_value(FILE *stream, const json_t *value, bool listed, int indent) {
    bool row = listed && is_row(value), below = !row && !is_flat(value);
    if (!below) fputc(' ', stream);
    if (row) put_row(stream, value);
    else if (!below) put_flat(stream, value);
    fputc('\n', stream);
    if (below) cli_put_outline(stream, value, indent + 2);
}

void cli_put_outline(FILE *stream, const json_t *value, int indent) {
    for (size_t i = 0; i < json_array_size(value); i++) {
        fprintf(stream, "%*s-", indent, "");
        put_value(stream, json_array_get(value, i), true, indent);
    }
    const char *key;
    json_t *field;
    json_object_foreach ((json_t *)value, key, field) {
        fprintf(stream, "%*s", indent, "");
        cli_put_text(stream, key);
        fputc(':', stream);
        put_value(stream, field, false, indent);
    }
}
