#include "cli/test_options.h"

#include <wordexp.h>

static bool split(const char *text, struct strings *words, struct error *error)
{
    wordexp_t expanded;
    if (wordexp(text, &expanded, WRDE_NOCMD) != 0)
        return error_set(error, "it has an open quote, a command, or one of |&;<>(){} or a line "
                                "end outside quotes");
    strings_add_all(words, &(struct strings){expanded.we_wordv, expanded.we_wordc});
    wordfree(&expanded);
    return true;
}

/* `words` starts with a program and the command. */
static bool check(const struct executor_type *executor, const struct strings *words,
                  struct error *error)
{
    CLEANUP(options_free) struct options options;
    if (!options_parse(&options, executor, (int)words->count, words->items, error))
        return false;
    if (options.operands.count)
        return error_set(error, "'%s' is no option", options.operands.items[0]);
    if (options.help || options.version)
        return error_set(error, "with --help or --version, no test would run");
    return (!options.settings.out && !options.junit && !options.sarif) ||
           error_set(error, "with %s, each test would write in the same place",
                     options.junit   ? "--junit"
                     : options.sarif ? "--sarif"
                                     : "--out");
}

bool test_options_parse(struct options *options, const struct executor_type *executor, int argc,
                        char **argv, struct error *error)
{
    const char *given = getenv(TEST_OPTIONS_VARIABLE);
    if (!options_parse(options, executor, argc, argv, error))
        return false;
    if (!given || options->command != COMMAND_TEST || options->help || options->version)
        return true;
    CLEANUP(strings_free) struct strings words = {0};
    strings_add_all(&words, &(struct strings){(char *[]){argv[0], "test"}, 2});
    if (!split(given, &words, error) || !check(executor, &words, error))
        return error_set(error, TEST_OPTIONS_VARIABLE ": %s", error->message);
    struct strings all = {0};
    strings_add(&all, text_format("%s", argv[0]));
    strings_add_all(&all, &(struct strings){words.items + 2, words.count - 2});
    strings_add_all(&all, &(struct strings){argv + 1, (size_t)argc - 1});
    options_free(options);
    bool done = options_parse(options, executor, (int)all.count, all.items, error);
    options->owned = all;
    return done;
}
