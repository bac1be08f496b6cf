#include "project/fuzz.h"

#include "campaign/harness_info.h"
#include "cli/entry.h"
#include "cli/project/project.h"
#include "executor/forked.h"

#include <unistd.h>

bool project_fuzz_is_meant(int argc, char **argv)
{
    if (argc < 3 || strcmp(argv[1], "fuzz") != 0 ||
        strings_have(&(struct strings){argv, (size_t)argc}, "--"))
        return false;
    CLEANUP(options_free) struct options options;
    return options_parse(&options, &executor_forked, argc, argv, &(struct error){0}) &&
           options.operands.count && !options.help && !options.version;
}

/* One that does not answer has a row of its own, with its error. */
static void add_harness(struct project *project, const char *given)
{
    AUTO_FREE char *harness = file_absolute(given);
    CLEANUP(strings_free) struct strings start = {0};
    CLEANUP(strings_free) struct strings properties = {0};
    struct error error;
    for (size_t i = 0; i < project->count; i++)
        if (file_is_same(project->members[i].start.items[0], harness))
            return;
    if (!file_is_regular(harness) || access(harness, X_OK) != 0) {
        strings_add(&start, text_format("%s", harness));
        member_fail(project_add(project, &start, file_name(given), NULL),
                    file_exists(harness) ? "%s is not a program" : "there is no harness %s", given);
    } else if (!harness_query(harness, &(struct strings){0}, &start, &properties, &(uint64_t){0},
                              &error) ||
               !properties.count) {
        member_fail(project_add(project, &start, file_name(given), NULL),
                    "%s is not a working bediv harness; try it with --version. A whole program "
                    "goes after --, as in: bediv fuzz -- ./program @@",
                    given);
    } else {
        for (size_t i = 0; i < properties.count; i++)
            project_add(project, &start, properties.items[i], NULL);
    }
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

int project_fuzz_main(int argc, char **argv)
{
    CLEANUP(options_free) struct options options;
    struct project project = {&options};
    struct error error;
    entry_fill_closed_streams();
    if (!options_parse(&options, &executor_forked, argc, argv, &error) ||
        !options_load_for_project(&options, &error))
        return (int)error_print(&error);
    if (strings_have(&options.operands, "@@"))
        return (int)error_printf(
            "a whole program goes after --, as in: bediv fuzz -- ./program @@");
    /* Shards must agree on which of two namesakes gets the plain folder. */
    qsort(options.operands.items, options.operands.count, sizeof(char *), by_text);
    for (size_t i = 0; i < options.operands.count; i++)
        add_harness(&project, options.operands.items[i]);
    return (int)project_run(&project);
}
