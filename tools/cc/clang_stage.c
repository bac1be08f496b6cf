#include "clang_stage.h"

#include "base/file.h"
#include "compiler.h"

#include <string.h>

#define FOLDER "libexec/bediv"

#ifdef __x86_64__
#define HOST_IS_X86_64 true
#else
#define HOST_IS_X86_64 false
#endif

/* clang takes its target from a name such as aarch64-linux-gnu-clang. */
static bool is_named_for_other_target(const struct strings *compiler)
{
    for (size_t i = 0; i < compiler->count; i++) {
        const char *name = file_name(compiler->items[i]);
        if (strstr(name, "-clang") && strncmp(name, "x86_64-", strlen("x86_64-")) != 0)
            return true;
    }
    return false;
}

/* An older one lacks some of the flags. */
static bool is_new_enough(const struct strings *compiler)
{
    enum { FIRST_VERSION = 13 };
    CLEANUP(text_free) struct text version = compiler_ask(compiler, "-dumpversion");
    return strtol(text_view(&version).data, NULL, 10) >= FIRST_VERSION;
}

bool clang_stage_applies(const struct strings *compiler, const struct command_line *line,
                         const char *prefix)
{
    struct command_line own = {0};
    for (size_t i = 1; i < compiler->count; i++)
        command_line_add(&own, compiler->items[i]);
    return HOST_IS_X86_64 && line->has_source && !line->has_other_code && !own.has_other_code &&
           !line->uses_lto && !own.uses_lto && !is_named_for_other_target(compiler) &&
           file_exists_in(prefix, FOLDER "/as") && is_new_enough(compiler);
}

/* The first three keep what clang would otherwise leave out for the sake of an old assembler. */
void clang_stage_add_flags(struct strings *command, const struct strings *compiler,
                           const char *prefix)
{
    const char *const *flags = LIST("-fbinutils-version=none", "-fdwarf-directory-asm", "-faddrsig",
                                    "-fno-integrated-as", "-Xclang", "-disable-red-zone");
    for (; *flags; flags++)
        strings_add(command, text_format("%s", *flags));
    strings_add(command, text_format("-B%s/" FOLDER, prefix));
    for (size_t i = 0; i < compiler->count; i++) {
        strings_add(command, text_format("-Xassembler"));
        strings_add(command, text_format(COMPILER_OPTION "%s", compiler->items[i]));
    }
}
