#include "inquiry.h"

#include "base/hash.h"
#include "base/process.h"

#include <stdlib.h>

/* What the program prints, by lines. */
static bool ask(const char *harness, const char *question, struct paths *answer)
{
    struct text text = {0};
    bool done = process_run((const char *[]){harness, question, NULL}, &(struct text){0}, &text);
    for (char *rest = text.data, *line; done && (line = strsep(&rest, "\n"));)
        if (*line)
            paths_add(answer, text_format("%s", line));
    text_free(&text);
    return done;
}

bool inquiry_ask(const char *harness, struct paths *properties, uint64_t *key, struct error *error)
{
    struct paths version = {0};
    bool done = ask(harness, "--version", &version) && version.count >= 2 &&
                view_starts_with(view_of(version.items[version.count - 2]), "bediv ") &&
                ask(harness, "list", properties);
    if (done)
        *key = hash_string(version.items[version.count - 1], *key);
    paths_free(&version);
    return done ||
           error_set(error, "%s is not a working bediv harness; try it with --version", harness);
}

bool inquiry_parse(struct options *options, const struct paths *given, struct error *error)
{
    char **argv = memory_zeroed(given->count + 2, sizeof *argv);
    argv[0] = argv[1] = "fuzz";
    for (size_t i = 0; i < given->count; i++)
        argv[i + 2] = given->items[i];
    bool done = options_parse(options, (int)given->count + 2, argv, error);
    options->settings.argv = NULL;
    free(argv);
    return done;
}
