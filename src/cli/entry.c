#include "cli/entry.h"

#include "cli/commands/commands.h"
#include "cli/libfuzzer/libfuzzer.h"
#include "cli/project/project.h"
#include "cli/results/result_files.h"
#include "cli/startup.h"
#include "cli/test_options.h"
#include "corpus/committed.h"
#include "coverage/module.h"
#include "executor/forked.h"
#include "executor/properties.h"
#include "executor/signals.h"
#include "executor/target.h"
#include "store/default_folder.h"
#include "store/project_folder.h"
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
    size_t wanted = names->count ? names->count : known;
    selection->properties = memory_zeroed(wanted, sizeof(const bd_impl_property *));
    for (size_t i = 0; i < wanted; i++) {
        const bd_impl_property *property =
            names->count ? properties_find(names->items[i], error) : all[i];
        if (!property)
            return options->settings.mode == MODE_TEST && options->is_command_line && i == 0 &&
                   error_set(error, "%s. For the commands, see --help.%s", error->message,
                             target_exists() && !options->settings.exec.executor->prepare
                                 ? " No file or folder has that name either."
                                 : "");
        if (!names->count || !strings_have(&(struct strings){names->items, i}, property->name))
            selection->properties[selection->count++] = property;
    }
    if (selection->count == 1 || options->command != COMMAND_SAMPLE)
        return true;
    error_set(error, "this command takes one property; name one of:");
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

static void run_campaign(struct settings *settings, const struct options *options,
                         struct outcomes *outcomes)
{
    AUTO_FREE char *shard = shards_name_of(options->shard);
    AUTO_FREE char *own = shard ? workdir_path(settings->out, shard) : NULL;
    settings->shard = shard;
    settings->out = own ? own : settings->out;
    command_fuzz(settings, (int)MIN(options->socket, INT_MAX), outcomes);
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

/* An --out is the property's own folder, unless that is in it, beside those of other properties.
 * The path is then NULL. */
static struct default_folder choose_folder(const struct options *options,
                                           const bd_impl_property *property, bool is_among_others)
{
    const char *own_name = options->settings.exec.folder_name;
    const char *out = options->settings.out;
    struct folder_request request = {
        out ? out : WORKDIR_DEFAULT_PARENT, own_name ? own_name : property->name,
        .claims = options->command != COMMAND_SAMPLE && (!out || is_among_others), property->place};
    if (out && (options->socket || (!is_among_others && project_folder_is_of_property(out))))
        return (struct default_folder){0};
    struct default_folder folder = default_folder_choose(&request);
    if (!out || is_among_others || project_folder_is_of_property(folder.path))
        return folder;
    default_folder_release(&folder);
    return (struct default_folder){0};
}

static void run_property(const struct options *options, const bd_impl_property *property,
                         bool is_among_others, struct outcomes *outcomes)
{
    struct settings settings = options->settings;
    CLEANUP(default_folder_release)
    struct default_folder usual = choose_folder(options, property, is_among_others);
    AUTO_FREE char *cases = at_first_folder(options, COMMITTED_DEFAULT);
    AUTO_FREE char *out = settings.out ? NULL : at_first_folder(options, usual.path);
    if (!settings.cases && cases && file_exists(cases))
        settings.cases = cases;
    settings.out = out && access(startup_folder(), W_OK) == 0 ? out
                   : usual.path                               ? usual.path
                                                              : settings.out;
    CLEANUP(strings_free) struct strings near_source = {0};
    if (options->command == COMMAND_TEST && !options->settings.cases && settings.exec.prefix.count)
        near_source = committed_find_near_source(property, startup_folder(), settings.cases);
    for (size_t i = 0; i < near_source.count; i++)
        committed_warn_of_unowned(near_source.items[i]);
    settings.more_cases = near_source;
    settings.exec.property = property;
    if (options->command == COMMAND_FUZZ)
        run_campaign(&settings, options, outcomes);
    else if (options->command == COMMAND_TEST)
        command_test(&settings, outcomes);
    else
        outcomes_add(outcomes, "", property->name, NULL)->status =
            command_sample(&settings, options->samples);
}

static enum status run_in_order(const struct options *options, const struct selection *selection)
{
    CLEANUP(outcomes_free) struct outcomes outcomes = {0};
    struct error error;
    if (selection->count > 1 && options->settings.out &&
        project_folder_is_of_property(options->settings.out)) {
        project_folder_check(options->settings.out, &error);
        return error_print(&error);
    }
    warning_log = &outcomes.warnings;
    if (options->command == COMMAND_TEST)
        committed_warn_of_unowned(options->settings.cases);
    signals_take_over();
    for (size_t i = 0; i < selection->count && !signals_interrupted(); i++)
        run_property(options, selection->properties[i], selection->count > 1, &outcomes);
    warning_log = NULL;
    enum status status = result_files_write(&outcomes, options);
    signals_restore();
    /* Under bd_test, Ctrl-C was meant for the whole test program. */
    if (signals_interrupted() && !options->is_command_line)
        raise(signals_interrupted());
    return status;
}

static int run_member(int argc, char **argv)
{
    return entry_run((struct entry_call){argc, argv, true});
}

/* A test program is started anew for each, so that it comes to that property's own test. Any other
 * is forked, and so keeps whatever its main has done. */
static enum status run_project(const struct options *options, const struct selection *selection)
{
    const struct strings *prefix = &options->settings.exec.prefix;
    struct project project = {options, prefix->count ? NULL : run_member};
    CLEANUP(strings_free) struct strings start = {0};
    strings_add(&start, file_this_program());
    strings_add_all(&start, prefix);
    for (size_t i = 0; i < selection->count; i++)
        project_add(&project, &start, selection->properties[i]->name,
                    selection->properties[i]->place);
    return project_run(&project);
}

static enum status run_properties(const struct options *options)
{
    struct selection selection = {0};
    struct error error;
    enum status status = !select_properties(&selection, options, &error) ||
                                 !check_target_options(&selection, options, &error)
                             ? error_print(&error)
                         : options->command == COMMAND_FUZZ && selection.count > 1
                             ? run_project(options, &selection)
                             : run_in_order(options, &selection);
    free(selection.properties);
    return status;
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
    options->settings.arguments =
        (struct strings){call.argv + 1, (size_t)MAX(call.argc - 1 - (options->socket > 0), 0)};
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
