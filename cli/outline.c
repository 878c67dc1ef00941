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

/* The first field goes on the line that is already begun. */
static void put_fields(FILE *stream, const json_t *object, int indent) {
    const char *key;
    json_t *field;
    int margin = 0;
    json_object_foreach ((json_t *)object, key, field) {
        fprintf(stream, "%*s", margin, "");
        margin = indent;
        cli_put_text(stream, key);
        fputs(is_flat(field) ? ": " : ":\n", stream);
        cli_put_outline(stream, field, is_flat(field) ? 0 : indent + 2);
    }
}

static void put_items(FILE *stream, const json_t *list, int indent) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        fprintf(stream, "%*s- ", indent, "");
        if (is_row(item)) put_row(stream, item);
        else if (is_flat(item)) put_flat(stream, item);
        else if (json_is_object(item)) put_fields(stream, item, indent + 2);
        else {
            fputc('\n', stream);
            put_items(stream, item, indent + 2);
        }
        if (is_row(item) || is_flat(item)) fputc('\n', stream);
    }
}

void cli_put_outline(FILE *stream, const json_t *value, int indent) {
    if (is_flat(value) || json_is_object(value)) fprintf(stream, "%*s", indent, "");
    if (is_flat(value)) {
        put_flat(stream, value);
        fputc('\n', stream);
    } else if (json_is_object(value)) put_fields(stream, value, indent);
    else put_items(stream, value, indent);
}
