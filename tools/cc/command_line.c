#include "command_line.h"

#include <string.h>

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

void command_line_add(struct command_line *line, const char *argument)
{
    if (line->next_is_value) {
        line->next_is_value = false;
    } else if (line->next_is_language || strncmp(argument, "-x", 2) == 0) {
        line->is_header_language = strstr(argument, "-header");
        line->next_is_language = strcmp(argument, "-x") == 0;
    } else if (argument[0] != '-' || !argument[1] || strncmp(argument, "-l", 2) == 0) {
        line->has_input |= !line->is_header_language && !is_header(argument);
        line->names_libc |= strcmp(argument, "-lc") == 0;
    } else {
        line->next_is_value = takes_value(argument);
        line->is_sanitized |= strncmp(argument, "-fsanitize=", strlen("-fsanitize=")) == 0;
        line->uses_libcxx |= strcmp(argument, "-stdlib=libc++") == 0;
        line->has_static_cxx |= strcmp(argument, "-static-libstdc++") == 0;
        line->lacks_default_libraries |=
            command_line_is_one_of(argument, LIST("-nostdlib", "-nodefaultlibs", "-nolibc"));
        line->is_shared |= command_line_is_one_of(argument, LIST("-shared", "--shared"));
        line->stops_before_link |= command_line_is_one_of(
            argument, LIST("-c", "-S", "-E", "-M", "-MM", "-r", "-fsyntax-only", "--analyze"));
    }
}
