#include "command_line.h"

#include "base/file.h"

#include <string.h>

/* An @FILE may name others, and itself. */
enum { MAX_FILE = 64 << 20, MAX_FILES = 100 };

bool command_line_is_one_of(const char *word, const char *const *list)
{
    while (*list && strcmp(word, *list) != 0)
        list++;
    return *list;
}

static bool takes_value(const char *option)
{
    return command_line_is_one_of(
        option, LIST("-o", "-I", "-D", "-U", "-L", "-B", "-T", "-u", "-z", "-e", "-MF", "-MT",
                     "-MQ", "-MJ", "-include", "-include-pch", "-imacros", "-isystem", "-iquote",
                     "-idirafter", "-isysroot", "--sysroot", "-target", "-mllvm", "--param",
                     "-Xclang", "-Xlinker", "-Xassembler", "-Xpreprocessor"));
}

static bool is_header(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && command_line_is_one_of(dot, LIST(".h", ".hh", ".hpp", ".hxx", ".H"));
}

void command_line_add_all(struct command_line *line, const char *text)
{
    CLEANUP(text_free) struct text word = {0};
    int quote = 0;
    for (const char *at = text; *at; at++) {
        if (*at == '\\' && at[1]) {
            text_append(&word, ++at, 1);
        } else if (quote ? *at == quote : *at == '"' || *at == '\'') {
            quote = quote ? 0 : *at == '"' ? '"' : '\'';
        } else if (quote || !strchr(" \t\r\n", *at)) {
            text_append(&word, at, 1);
        } else if (word.size) {
            command_line_add(line, word.data);
            word.size = 0;
        }
    }
    if (word.size)
        command_line_add(line, word.data);
}

/* A file that cannot be read is the compiler's to report. */
static void add_file(struct command_line *line, const char *path)
{
    CLEANUP(text_free) struct text contents = {0};
    if (line->files_read++ < MAX_FILES && file_read(path, MAX_FILE, &contents, &(struct error){0}))
        command_line_add_all(line, contents.data);
}

void command_line_add(struct command_line *line, const char *argument)
{
    if (argument[0] == '@') {
        add_file(line, argument + 1);
    } else if (line->next_is_value) {
        line->next_is_value = false;
    } else if (line->next_is_language || strncmp(argument, "-x", 2) == 0) {
        line->is_header_language = strstr(argument, "-header");
        line->next_is_language = strcmp(argument, "-x") == 0;
    } else if (argument[0] != '-' || !argument[1] || strncmp(argument, "-l", 2) == 0) {
        line->has_input |= !line->is_header_language && !is_header(argument);
    } else {
        line->next_is_value = takes_value(argument);
        line->is_sanitized |= strncmp(argument, "-fsanitize=", strlen("-fsanitize=")) == 0;
        line->lacks_libc |=
            command_line_is_one_of(argument, LIST("-nostdlib", "-nodefaultlibs", "-nolibc"));
        line->is_shared |= command_line_is_one_of(argument, LIST("-shared", "--shared"));
        line->stops_before_link |= command_line_is_one_of(
            argument, LIST("-c", "-S", "-E", "-M", "-MM", "-r", "-fsyntax-only", "--analyze"));
    }
}
