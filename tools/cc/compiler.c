#include "compiler.h"

#include "base/file.h"
#include "base/process.h"

#include <string.h>

bool compiler_mentions(const struct strings *command, const char *part)
{
    for (size_t i = 0; i < command->count; i++)
        if (strstr(file_name(command->items[i]), part))
            return true;
    return false;
}

struct text compiler_ask(const struct strings *compiler, const char *option)
{
    AUTO_FREE const char **arguments = memory_zeroed(compiler->count + 2, sizeof *arguments);
    memcpy(arguments, compiler->items, compiler->count * sizeof *arguments);
    arguments[compiler->count] = option;
    struct text output = {0};
    if (!process_run(arguments, &(struct text){0}, &output))
        text_free(&output);
    return output;
}

/* A name such as cc does not say which compiler it is, so that one is asked for its version. */
bool compiler_is_clang(const struct strings *compiler)
{
    if (compiler_mentions(compiler, "clang") || compiler_mentions(compiler, "gcc") ||
        compiler_mentions(compiler, "g++"))
        return compiler_mentions(compiler, "clang");
    CLEANUP(text_free) struct text version = compiler_ask(compiler, "--version");
    return strstr(text_view(&version).data, "clang");
}
