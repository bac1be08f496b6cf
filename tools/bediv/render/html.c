#include "render/html.h"

#include "bediv.h"

#include <string.h>

void html_bytes(struct text *out, const void *data, size_t size)
{
    static const char special[] = "&<>\"";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;"};
    CLEANUP(text_free) struct text shown = {0};
    text_show(&shown, data, size);
    for (const char *rest = shown.data; *rest;) {
        size_t plain = strcspn(rest, special);
        text_append(out, rest, plain);
        rest += plain;
        if (*rest)
            text_puts(out, entities[strchr(special, *rest++) - special]);
    }
}

void html_text(struct text *out, const char *string)
{
    html_bytes(out, string, strlen(string));
}

void html_fill(struct text *out, const char *markup, const char *const *strings)
{
    for (const char *at; *strings && (at = strstr(markup, "{}")); markup = at + 2) {
        text_append(out, markup, (size_t)(at - markup));
        html_text(out, *strings++);
    }
    text_puts(out, markup);
}

void html_tile(struct text *out, const char *anchor, const char *label, const char *value,
               const char *remark)
{
    html_put(out, "<a class=\"tile\" href=\"#{}\">{}<b>{}</b><small>{}</small></a>\n", anchor,
             label, value, remark);
}

struct label html_date(struct label date)
{
    struct label shown = {0};
    if (*date.text)
        snprintf(shown.text, sizeof shown.text, "%.16s UTC", units_minute(date).text);
    return shown;
}

void html_begin(struct text *out, const char *title)
{
    html_put(out,
             "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
             "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
             "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
             "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
             "<title>{} - bediv</title>\n",
             title);
    text_printf(out, "<style>\n%s</style></head>\n<body><main>\n", html_style);
    html_put(out, "<h1>{}</h1>\n", title);
}

void html_end(struct text *out)
{
    text_puts(out,
              "<footer>Made by bediv " BEDIV_VERSION ". The metric is that of Nguyen and Grunske, "
              "<cite>BeDivFuzz</cite>, ICSE 2022.</footer>\n</main></body></html>\n");
}
