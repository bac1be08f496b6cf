/* The commands `export` and `distill`. Only the harness can run a case, so these hand over to it.
 * For a whole program, this tool is the harness. */
#include "campaign/result.h"
#include "commands.h"
#include "executor/program/command.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* Its setup may want the folder that it was run in. */
static bool run_in_harness(const char *command, const struct call *call, struct error *error)
{
    CLEANUP(result_free) struct result result;
    if (!result_load(&result, call->operands.items[0], error))
        return false;
    struct strings program = program_command_of(&result.file.harness.subject);
    const char *harness = call->harness ? call->harness : result.file.harness.path;
    CLEANUP(strings_free) struct strings arguments = {0};
    strings_add(&arguments, program.count ? file_this_program() : file_absolute(harness));
    strings_add_all(&arguments, &result.file.harness.prefix);
    strings_add(&arguments, text_format("%s", command));
    for (size_t i = 0; i < call->operands.count; i++)
        strings_add(&arguments, file_absolute(call->operands.items[i]));
    if (program.count && call->harness) {
        free(program.items[0]);
        program.items[0] = file_absolute(harness);
    }
    strings_add_all(&arguments, &call->passed_on);
    strings_add_all(&arguments, &result.file.harness.subject);
    strings_add(&arguments, NULL);
    if ((program.count || (!call->harness && file_exists(harness))) &&
        chdir(result.file.harness.folder) != 0)
        warning_print("the harness was run in %s, which is gone, so it runs here",
                      result.file.harness.folder);
    execv(arguments.items[0], arguments.items);
    return error_set(
        error, "cannot run the harness %s: %s. It runs the cases; say where it is with --harness.",
        harness, strerror(errno));
}

bool tool_export(const struct call *call, struct error *error)
{
    return run_in_harness("export", call, error);
}

bool tool_distill(const struct call *call, struct error *error)
{
    return run_in_harness("distill", call, error);
}
