#include "server/http/pages.h"

#include <string.h>

/* Defines `symbol` as the text of a file. */
#define EMBED(symbol, file)                                                                        \
    extern const char symbol[] __attribute__((visibility("hidden")));                              \
    __asm__(".pushsection .rodata\n" #symbol ": .incbin \"" WEB_FOLDER "/" file "\"\n"             \
            ".byte 0\n.popsection")

EMBED(web_chat_html, "chat.html");
EMBED(web_rate_html, "rate.html");
EMBED(web_chat_js, "chat.js");
EMBED(web_rate_js, "rate.js");
EMBED(web_common_js, "common.js");
EMBED(web_style_css, "style.css");
EMBED(web_icon_svg, "icon.svg");

static const char html[] = "text/html; charset=utf-8", script[] = "text/javascript; charset=utf-8";

static const struct {
    const char *name, *type, *text;
} assets[] = {
    {"chat.js", script, web_chat_js},
    {"rate.js", script, web_rate_js},
    {"common.js", script, web_common_js},
    {"style.css", "text/css; charset=utf-8", web_style_css},
    {"icon.svg", "image/svg+xml", web_icon_svg},
};

static http_outcome send_text(http_request *request, const char *type, const char *text) {
    FILE *stream = http_write(request, type);
    fputs(text, stream);
    fclose(stream);
    return HTTP_ANSWERED;
}

http_outcome http_chat_page(void *state, http_request *request) {
    (void)state;
    return send_text(request, html, web_chat_html);
}

http_outcome http_rating_page(void *state, http_request *request) {
    (void)state;
    return send_text(request, html, web_rate_html);
}

http_outcome http_asset(void *state, http_request *request) {
    (void)state;
    const char *name = request->path + strcspn(HTTP_ASSETS, "*");
    for (size_t i = 0; i < sizeof assets / sizeof *assets; i++)
        if (strcmp(assets[i].name, name) == 0)
            return send_text(request, assets[i].type, assets[i].text);
    return http_refuse(request, HTTP_NOT_FOUND, NULL, "there is no such file");
}
