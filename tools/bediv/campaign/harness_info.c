#include "campaign/harness_info.h"

#include "base/hash.h"
#include "base/process.h"
#include "cli/startup.h"
#include "executor/forked.h"

char *harness_locate(const char *harness)
{
    if (file_exists(harness) || strcmp(harness, "bediv-jvm") != 0)
        return file_absolute(harness);
    AUTO_FREE char *tool = file_this_program();
    return file_beside(tool, harness);
}

/* The tool's table has let it through, so what no harness knows is an executor's. */
static bool chooses_subject(const char *option)
{
    return !options_look_up(option).exists;
}

/* What the program prints, by lines. Only it can say what is wrong with a subject. */
static bool ask(const struct strings *start, const char *question, const struct strings *given,
                struct strings *answer)
{
    AUTO_FREE const char **command =
        memory_zeroed(start->count + given->count + 2, sizeof *command);
    size_t count = 0;
    for (size_t i = 0; i < start->count; i++)
        command[count++] = start->items[i];
    command[count++] = question;
    for (size_t i = 0; i < given->count; i++)
        if (chooses_subject(given->items[i]))
            command[count++] = given->items[i];
    CLEANUP(text_free) struct text text = {0};
    bool shows_errors = count > start->count + 1 || strcmp(question, "list") == 0;
    bool done = (shows_errors ? process_run_showing_errors : process_run)(command,
                                                                          &(struct text){0}, &text);
    for (char *rest = text.data, *line; done && (line = strsep(&rest, "\n"));)
        if (*line)
            strings_add(answer, text_format("%s", line));
    return done;
}

/* A test program would take bediv's commands for its own, and its usage says so. */
static void find_start(const char *harness, struct strings *start)
{
    CLEANUP(text_free) struct text text = {0};
    strings_add(start, text_format("%s", harness));
    if (process_run((const char *[]){harness, STARTUP_SEPARATOR, "--help", NULL}, &(struct text){0},
                    &text) &&
        strstr(text_view(&text).data, " " STARTUP_SEPARATOR " [COMMAND]"))
        strings_add(start, text_format(STARTUP_SEPARATOR));
}

bool harness_query(const char *harness, const struct strings *given, struct strings *start,
                   struct strings *properties, uint64_t *key, struct error *error)
{
    find_start(harness, start);
    CLEANUP(strings_free) struct strings version = {0};
    bool done = ask(start, "--version", given, &version) && version.count >= 2 &&
                view_starts_with(view_of(version.items[version.count - 2]), "bediv ") &&
                ask(start, "list", given, properties);
    if (done)
        *key = hash_string(version.items[version.count - 1], *key);
    return done ||
           error_set(error, "%s is not a working bediv harness; try it with --version", harness);
}

bool harness_parse_options(struct options *options, const struct strings *given,
                           struct error *error)
{
    AUTO_FREE char **argv = memory_zeroed(given->count + 2, sizeof *argv);
    argv[0] = argv[1] = "fuzz";
    int argc = 2;
    for (size_t i = 0; i < given->count; i++)
        if (!chooses_subject(given->items[i]))
            argv[argc++] = given->items[i];
    return options_parse(options, &executor_forked, argc, argv, error);
}
