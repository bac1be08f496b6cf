#include "cli/entry.h"

#include "cli/commands/commands.h"
#include "cli/libfuzzer/libfuzzer.h"
#include "cli/startup.h"
#include "cli/test_options.h"
#include "corpus/committed.h"
#include "coverage/module.h"
#include "executor/forked.h"
#include "executor/properties.h"
#include "executor/signals.h"
#include "executor/target.h"
#include "store/default_folder.h"
#include "store/workdir.h"
#include "sync/shards.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#pragma weak bd_main

struct selection {
    const bd_impl_property **properties;
    size_t count;
};

static bool select_properties(struct selection *selection, const struct options *options,
                              struct error *error)
{
    size_t known = 0;
    const bd_impl_property *const *all = properties_all(&known);
    const struct strings *names = &options->operands;
    selection->count = names->count ? names->count : known;
    selection->properties = memory_zeroed(selection->count, sizeof(const bd_impl_property *));
    for (size_t i = 0; i < selection->count; i++) {
        selection->properties[i] = names->count ? properties_find(names->items[i], error) : all[i];
        if (!selection->properties[i])
            return options->settings.mode == MODE_TEST && options->is_command_line && i == 0 &&
                   error_set(error, "%s. For the commands, see --help.%s", error->message,
                             target_exists() && !options->settings.exec.executor->prepare
                                 ? " No file or folder has that name either."
                                 : "");
    }
    if (selection->count == 1 || (options->settings.mode == MODE_TEST && !options->settings.out))
        return true;
    error_set(error, "%s; name one of:",
              options->settings.mode == MODE_TEST ? "--out is one property's folder"
                                                  : "this command takes one property");
    for (size_t i = 0; i < selection->count; i++)
        error_set(error, "%s%s %s", error->message, i ? "," : "", selection->properties[i]->name);
    return false;
}

static bool check_target_options(const struct selection *selection, const struct options *options,
                                 struct error *error)
{
    const struct exec_settings *exec = &options->settings.exec;
    bool has_target = false;
    for (size_t i = 0; i < selection->count; i++)
        has_target |= selection->properties[i] == &target_property;
    if (exec->fails_allocations && (!has_target || exec->executor->prepare))
        return error_set(error, "--fail-allocations is for a harness that defines "
                                "LLVMFuzzerTestOneInput. A property calls bd_fail_allocations.");
    if (has_target)
        return true;
    return !options->generator ||
           error_set(error,
                     "--generator is for a harness that defines LLVMFuzzerTestOneInput. The "
                     "property %s draws its own input, and may call bd_grammar for that.",
                     selection->properties[0]->name);
}

static enum status run_campaign(struct settings *settings, const char *shard)
{
    AUTO_FREE char *task = shard ? NULL : shards_name_of_task();
    settings->shard = !shard ? task : strcmp(shard, SHARDS_NONE) != 0 ? shard : NULL;
    AUTO_FREE char *own =
        settings->shard ? text_format("%s/%s", settings->out, settings->shard) : NULL;
    settings->out = own ? own : settings->out;
    return command_fuzz(settings);
}

/* A test's fixture may have moved to a scratch folder. Then bediv looks where the program
 * started. Returns the path, or NULL for the usual one. */
static char *at_first_folder(const struct options *options, const char *name)
{
    return options->settings.exec.prefix.count && !file_exists(COMMITTED_DEFAULT) &&
                   !file_exists(WORKDIR_DEFAULT_PARENT)
               ? startup_resolve(name)
               : NULL;
}

static enum status run_property(const struct options *options, const bd_impl_property *property,
                                struct junit *junit)
{
    struct settings settings = options->settings;
    bool claims = !settings.out && options->command != COMMAND_SAMPLE;
    CLEANUP(default_folder_release)
    struct default_folder usual = default_folder_choose(
        settings.exec.folder_name ? settings.exec.folder_name : property->name, NULL, claims);
    AUTO_FREE char *cases = at_first_folder(options, COMMITTED_DEFAULT);
    AUTO_FREE char *out = at_first_folder(options, usual.path);
    if (!settings.cases && cases && file_exists(cases))
        settings.cases = cases;
    if (!settings.out && out && access(startup_folder(), W_OK) == 0)
        settings.out = out;
    CLEANUP(strings_free) struct strings near_source = {0};
    if (options->command == COMMAND_TEST && !options->settings.cases && settings.exec.prefix.count)
        near_source = committed_find_near_source(property, startup_folder(), settings.cases);
    for (size_t i = 0; i < near_source.count; i++)
        committed_warn_of_unowned(near_source.items[i]);
    settings.more_cases = near_source;
    settings.exec.property = property;
    settings.out = settings.out ? settings.out : usual.path;
    return options->command == COMMAND_FUZZ   ? run_campaign(&settings, options->shard)
           : options->command == COMMAND_TEST ? command_test(&settings, junit)
                                              : command_sample(&settings, options->samples);
}

static enum status run_properties(const struct options *options)
{
    struct selection selection = {0};
    struct error error;
    enum status worst = STATUS_PASSED;
    if (select_properties(&selection, options, &error) &&
        check_target_options(&selection, options, &error)) {
        struct junit junit = {0};
        warning_log = options->junit ? &junit.warnings : NULL;
        if (options->command == COMMAND_TEST)
            committed_warn_of_unowned(options->settings.cases);
        signals_take_over();
        for (size_t i = 0; i < selection.count && !signals_interrupted(); i++) {
            enum status status = run_property(options, selection.properties[i], &junit);
            worst = MAX(worst, status);
        }
        warning_log = NULL;
        if (!junit_finish(&junit, options->junit, &error))
            worst = error_print(&error);
        signals_restore();
        /* Under bd_test, Ctrl-C was meant for the whole test program. */
        if (signals_interrupted() && !options->is_command_line)
            raise(signals_interrupted());
    } else {
        worst = error_print(&error);
    }
    free(selection.properties);
    return worst;
}

static enum status list_properties(const struct options *options)
{
    if (options->operands.count)
        return error_printf("list takes no arguments, and was given '%s'",
                            options->operands.items[0]);
    size_t count = 0;
    const bd_impl_property *const *properties = properties_all(&count);
    for (size_t i = 0; i < count; i++)
        puts(properties[i]->name);
    return STATUS_PASSED;
}

static enum status run_command(struct options *options)
{
    struct error error;
    const struct exec_settings *exec = &options->settings.exec;
    if (!properties_check(&error) || !options_load(options, &error))
        return error_print(&error);
    switch (options->command) {
    case COMMAND_LIST:
        return list_properties(options);
    case COMMAND_REPLAY:
        return command_replay(exec, &options->operands, options->updates);
    case COMMAND_SHRINK:
        return command_shrink(&options->settings, &options->operands);
    case COMMAND_EXPORT:
        return command_export(exec, &options->operands);
    case COMMAND_DISTILL:
        return command_distill(exec, &options->operands);
    default:
        return run_properties(options);
    }
}

void entry_fill_closed_streams(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", O_RDWR);
}

/* A reader that has seen enough, such as head, is no error. */
static enum status check_output(enum status status)
{
    if ((fflush(stdout) == 0 && !ferror(stdout)) || signals_interrupted() == SIGPIPE)
        return status;
    return error_printf("cannot write to standard output");
}

/* The bare version needs no subject. */
static bool adopt_subject(struct options *options, struct error *error)
{
    struct exec_settings *exec = &options->settings.exec;
    if (!exec->executor->prepare || options->help || (options->version && !exec->subject.count))
        return true;
    const struct strings *seeds = &options->settings.seed_paths;
    bool done = exec->executor->prepare(exec, seeds->count ? seeds : &options->operands, error);
    properties_all(&(size_t){0});
    return done;
}

static void describe_call(struct options *options, struct entry_call call)
{
    struct exec_settings *exec = &options->settings.exec;
    options->is_command_line = call.is_command_line;
    options->settings.arguments = (struct strings){call.argv + 1, (size_t)MAX(call.argc - 1, 0)};
    exec->has_command_line = call.is_command_line || call.prefix.count;
    exec->prefix = call.prefix;
    exec->start_folder = call.prefix.count ? startup_folder() : NULL;
    if (call.prefix.count)
        options_resolve_paths(options);
}

static enum status run(const struct executor_type *executor, struct entry_call call)
{
    int argc = call.argc;
    char **argv = call.argv;
    CLEANUP(options_free) struct options options;
    struct error error;
    struct text help = {0};
    int handed_over = 0;
    enum status status = STATUS_PASSED;
    if (!test_options_parse(&options, executor, argc, argv, &error) ||
        !adopt_subject(&options, &error)) {
        status = error_print(&error);
    } else if (options.help) {
        AUTO_FREE char *program = text_format(
            "%s%s", argv[0], call.prefix.count && !bd_main ? " " STARTUP_SEPARATOR : "");
        options_format_help(program, executor, &help);
        text_flush(&help, stdout);
    } else if (options.version) {
        printf("bediv " BEDIV_VERSION "\nbuild %016" PRIx64 "\n", module_build());
    } else if (executor == &executor_forked && options.command != COMMAND_REPLAY &&
               options.command != COMMAND_LIST && (handed_over = relaunch(call)) >= 0) {
        status = (enum status)handed_over;
    } else {
        describe_call(&options, call);
        status = run_command(&options);
    }
    return check_output(status);
}

void entry_prepare(int argc, char **argv)
{
    properties_all(&(size_t){0});
    target_set_arguments(argc, argv);
    entry_fill_closed_streams();
}

/* A file that libFuzzer's command line names runs in this process if a debugger watches it. */
static bool runs_file_here(struct entry_call call)
{
    bool has_file = false;
    for (int i = 1; i < call.argc; i++)
        has_file |= file_exists(call.argv[i]) && !file_is_folder(call.argv[i]);
    return has_file && usage_is_debugged();
}

int entry_run(struct entry_call call)
{
    properties_all(&(size_t){0});
    if (!call.is_command_line || !libfuzzer_is_meant(call.argc, call.argv))
        return (int)run(&executor_forked, call);
    signals_take_requests();
    int status = runs_file_here(call) ? -1 : relaunch(call);
    return status >= 0 ? status : libfuzzer_main(call.argc, call.argv);
}

int entry_main(const struct executor_type *executor, int argc, char **argv)
{
    properties_note_use();
    entry_prepare(argc, argv);
    return (int)run(executor, (struct entry_call){argc, argv, true});
}
