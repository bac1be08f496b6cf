#include "cli/startup.h"

#include "base/file.h"

static struct strings arguments;
static char *folder;

void startup_note(int argc, char **argv)
{
    folder = file_absolute(".");
    for (int i = 0; i < argc; i++)
        strings_add(&arguments, text_format("%s", argv[i]));
}

const char *startup_folder(void)
{
    return folder;
}

const struct strings *startup_arguments(void)
{
    return &arguments;
}

int startup_find_separator(int argc, char *const *argv)
{
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++)
        if (strcmp(argv[i], STARTUP_SEPARATOR) == 0)
            return i;
    return 0;
}

struct strings startup_prefix(const char *test)
{
    struct strings prefix = {0};
    for (size_t i = 1; i < arguments.count; i++) {
        const char *word = arguments.items[i];
        if (strcmp(word, STARTUP_SEPARATOR) == 0 || strcmp(word, "--") == 0)
            break;
        if (!test || !view_starts_with(view_of(word), "--gtest_"))
            strings_add(&prefix, text_format("%s", word));
    }
    if (test && *test)
        strings_add(&prefix, text_format("--gtest_filter=%s", test));
    strings_add(&prefix, text_format(STARTUP_SEPARATOR));
    return prefix;
}

char *startup_resolve(const char *path)
{
    AUTO_FREE char *here = file_absolute(".");
    return folder && *path != '/' && strcmp(folder, here) != 0 ? text_format("%s/%s", folder, path)
                                                               : NULL;
}
