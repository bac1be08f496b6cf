#include "base/error.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool error_set(struct error *error, const char *format, ...)
{
    struct error fresh;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    *error = fresh;
    return false;
}

static void print(const char *label, const char *message)
{
    struct text line = {0};
    text_printf(&line, "bediv: %s: ", label);
    text_show(&line, message, strlen(message));
    text_end_line(&line);
    fflush(stdout);
    text_flush(&line, stderr);
}

enum status error_print(const struct error *error)
{
    print("error", error->message);
    return STATUS_ERROR;
}

void warning_print(const char *format, ...)
{
    struct error warning;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning.message, sizeof warning.message, format, arguments);
    va_end(arguments);
    print("warning", warning.message);
}
