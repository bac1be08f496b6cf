#include "base/terminal.h"

#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_WIDTH = 28 };

static bool is_set(const char *variable)
{
    const char *value = getenv(variable);
    return value && *value;
}

static bool wants_utf8(void)
{
    const char *locale = getenv(is_set("LC_ALL")     ? "LC_ALL"
                                : is_set("LC_CTYPE") ? "LC_CTYPE"
                                                     : "LANG");
    return locale && (strcasestr(locale, "utf-8") || strcasestr(locale, "utf8"));
}

struct terminal terminal_find(unsigned lines)
{
    const char *name = getenv("TERM");
    struct winsize size = {0};
    bool is_live = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 &&
                   (size.ws_row == 0 || size.ws_row >= lines) &&
                   !(name && strcmp(name, "dumb") == 0);
    return (struct terminal){is_live, is_live && !is_set("NO_COLOR"), wants_utf8()};
}

void terminal_put(const struct terminal *terminal, struct text *out, enum style style,
                  const char *format, ...)
{
    CLEANUP(text_free) struct text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    bool is_styled = terminal->is_coloured && style != STYLE_PLAIN;
    if (is_styled)
        text_printf(out, "\033[%dm", style);
    text_show(out, text.data, text.size);
    text_puts(out, is_styled ? "\033[0m" : "");
}

void terminal_put_bar(const struct terminal *terminal, double done, struct text *out)
{
    size_t filled = (size_t)(MIN(done, 1) * BAR_WIDTH);
    for (size_t i = 0; i < BAR_WIDTH; i++)
        terminal_put(terminal, out, i < filled ? STYLE_GREEN : STYLE_DIM, "%s",
                     terminal->is_unicode ? (i < filled ? "━" : "─") : (i < filled ? "#" : "-"));
}

/* Lines are cut at the terminal's edge rather than wrapped, so their number is known. */
size_t terminal_draw_panel(struct text *panel, struct text *out)
{
    size_t lines = 0;
    for (size_t i = 0; i < panel->size; i++)
        lines += panel->data[i] == '\n';
    text_printf(out, "\033[?7l%s\033[?7h", panel->data);
    text_free(panel);
    return lines;
}

void terminal_erase_panel(size_t *lines, struct text *out)
{
    if (*lines)
        text_printf(out, "\r\033[%zuA\033[J", *lines);
    *lines = 0;
}
