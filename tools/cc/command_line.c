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

static bool ends_in(const char *path, const char *const *extensions)
{
    const char *dot = strrchr(path, '.');
    return dot && command_line_is_one_of(dot, extensions);
}

static bool starts_with_one_of(const char *word, const char *const *prefixes)
{
    while (*prefixes && strncmp(word, *prefixes, strlen(*prefixes)) != 0)
        prefixes++;
    return *prefixes;
}

static bool is_other_target(const char *triple)
{
    return !starts_with_one_of(triple, LIST("x86_64-")) || !strstr(triple, "linux") ||
           strstr(triple, "x32");
}

static bool asks_for_other_code(const char *option)
{
    if (starts_with_one_of(option, LIST("--target=")))
        return is_other_target(strchr(option, '=') + 1);
    return command_line_is_one_of(option, LIST("-S", "-E", "-m16", "-m32", "-mx32", "-emit-llvm",
                                               "-masm=intel", "-mcmodel=medium", "-mcmodel=large",
                                               "-fintegrated-as", "-fno-integrated-as",
                                               "-integrated-as", "-no-integrated-as")) ||
           starts_with_one_of(
               option, LIST("-fembed-bitcode", "-ftime-trace", "--offload-", "-fopenmp-targets="));
}

static void add_language(struct command_line *line, const char *argument)
{
    const char *name = line->next_is_language ? argument : argument + strlen("-x");
    line->next_is_language = !*name;
    line->is_header_language = strstr(name, "-header");
    line->is_source_language =
        command_line_is_one_of(name, LIST("c", "c++", "cpp-output", "c++-cpp-output"));
    line->has_other_code |= *name && !line->is_source_language && strcmp(name, "none") != 0;
}

static void add_input(struct command_line *line, const char *path)
{
    line->has_input |=
        !line->is_header_language && !ends_in(path, LIST(".h", ".hh", ".hpp", ".hxx", ".H"));
    line->has_source |=
        line->is_source_language ||
        ends_in(path, LIST(".c", ".i", ".cc", ".cp", ".cxx", ".cpp", ".CPP", ".c++", ".C", ".ii"));
    line->has_other_code |=
        ends_in(path, LIST(".s", ".S", ".sx", ".asm", ".ll", ".bc", ".cu", ".hip", ".cl"));
    line->names_libc |= strcmp(path, "-lc") == 0;
}

void command_line_add(struct command_line *line, const char *argument)
{
    if (line->next_is_value) {
        line->has_other_code |= line->next_is_target && is_other_target(argument);
        line->next_is_value = false;
    } else if (line->next_is_language || strncmp(argument, "-x", 2) == 0) {
        add_language(line, argument);
    } else if (argument[0] != '-' || !argument[1] || strncmp(argument, "-l", 2) == 0) {
        add_input(line, argument);
    } else {
        line->next_is_value = takes_value(argument);
        line->next_is_target = strcmp(argument, "-target") == 0;
        line->has_other_code |= asks_for_other_code(argument);
        if (command_line_is_one_of(argument, LIST("-flto", "-fno-lto")) ||
            starts_with_one_of(argument, LIST("-flto=")))
            line->uses_lto = strcmp(argument, "-fno-lto") != 0;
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
