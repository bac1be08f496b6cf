#include "cli/libfuzzer/libfuzzer.h"

#include "cli/libfuzzer/modes.h"
#include "executor/forked.h"
#include "executor/properties.h"
#include "executor/signals.h"
#include "executor/target.h"
#include "executor/watchdog.h"

enum { ARGUMENTS_SIZE = 4 << 20 };

bool libfuzzer_is_meant(int argc, char **argv)
{
    const char *first = NULL;
    bool has_flag = false;
    for (int at = 1; at < argc; at++) {
        has_flag |= libfuzzer_is_flag(argv[at]);
        first = first || argv[at][0] == '-' ? first : argv[at];
        at += options_look_up(argv[at]).takes_next_word;
    }
    if (!target_exists() || !first)
        return target_exists() && has_flag;
    bool is_ours =
        options_find_command(first) < COMMAND_COUNT || properties_find(first, &(struct error){0});
    return is_ours ? has_flag && file_exists(first) : has_flag || file_exists(first);
}

/* ---- LLVMFuzzerInitialize may edit the arguments, yet it runs only in workers ---- */

/* The words end in NULs. */
struct edited {
    _Atomic size_t count;
    char words[ARGUMENTS_SIZE];
};

static void report_arguments(void *room)
{
    struct edited *edited = room;
    int argc = 0;
    char **argv = target_arguments(&argc);
    size_t used = 0;
    size_t count = 0;
    for (; (int)count < argc && argv[count]; count++) {
        size_t size = strlen(argv[count]) + 1;
        if (size > sizeof edited->words - used)
            return;
        memcpy(edited->words + used, argv[count], size);
        used += size;
    }
    edited->count = count;
}

/* If the worker fails, the arguments stay as they are, and the next one shows why. */
static void edit_arguments(struct strings *arguments)
{
    CLEANUP(shared_free) struct shared shared = {0};
    struct exec_settings settings = {&executor_forked, .property = &target_property, .timeout = 1,
                                     .memory = INT64_MAX, .ignores_leaks = true};
    struct edited *edited = shared_alloc(&shared, sizeof *edited + 1);
    CLEANUP(worker_free) struct worker worker;
    worker_init(&worker, &shared, &settings, 1);
    if (worker_start(&worker, report_arguments, edited, &(struct error){0}))
        while (!watchdog_wait(&worker))
            continue;
    if (edited->count)
        strings_free(arguments);
    for (size_t left = edited->count, at = 0; left && at < sizeof edited->words; left--) {
        strings_add(arguments, text_format("%s", edited->words + at));
        at += strlen(edited->words + at) + 1;
    }
}

/* ---- The mode that the flags ask for ---- */

static bool check_paths(const struct libfuzzer_flags *flags, bool *are_files, struct error *error)
{
    const struct strings *paths = &flags->options.operands;
    const char *artifact =
        flags->exact_artifact_path ? flags->exact_artifact_path : flags->artifact_prefix;
    AUTO_FREE char *folder = file_beside(artifact ? artifact : "", ".");
    bool done =
        flags->create_missing_dirs
            ? file_make_folder_synced(folder, error) &&
                  (!paths->count || file_exists(paths->items[0]) ||
                   file_make_folder(paths->items[0], error))
            : file_is_folder(folder) ||
                  error_set(error, "the folder for the artifact %s does not exist", artifact);
    *are_files = paths->count;
    for (size_t i = 0; done && i < paths->count; i++) {
        done = file_exists(paths->items[i]) ||
               error_set(error, "there is no file or folder %s", paths->items[i]);
        *are_files &= !file_is_folder(paths->items[i]);
    }
    return done;
}

/* With no search to aim the failures, each file of a corpus is run as if it had been named. */
static bool name_files_to_sweep(struct libfuzzer_flags *flags, bool *are_files, struct error *error)
{
    struct strings *paths = &flags->options.operands;
    if (flags->runs || !flags->options.settings.exec.fails_allocations || flags->merge ||
        flags->set_cover_merge || !paths->count)
        return true;
    struct strings files = {0};
    bool done = libfuzzer_list_seed_inputs(flags, paths, error);
    for (size_t i = 0; done && i < paths->count; i++)
        done = file_list_tree(paths->items[i], &files, error);
    strings_free(paths);
    *paths = files;
    *are_files = true;
    return done;
}

static int run_mode(struct libfuzzer_flags *flags)
{
    struct error error;
    bool are_files = false;
    if (!check_paths(flags, &are_files, &error) || !options_load(&flags->options, &error) ||
        !name_files_to_sweep(flags, &are_files, &error))
        return libfuzzer_refuse(&error);
    if ((flags->minimize_crash || flags->cleanse_crash) &&
        (!are_files || flags->options.operands.count > 1)) {
        error_set(&error, "-%s_crash=1 takes one file",
                  flags->minimize_crash ? "minimize" : "cleanse");
        return libfuzzer_refuse(&error);
    }
    /* These have no search to stop, and must not pass with a file left out. */
    if (are_files && flags->handle_usr1)
        signal(SIGUSR1, SIG_IGN);
    if (are_files && flags->handle_usr2)
        signal(SIGUSR2, SIG_IGN);
    if (flags->minimize_crash)
        return libfuzzer_minimize(flags);
    if (flags->cleanse_crash)
        return libfuzzer_cleanse(flags);
    if (flags->merge || flags->set_cover_merge)
        return libfuzzer_merge(flags);
    return are_files ? libfuzzer_replay(flags) : libfuzzer_fuzz(flags);
}

static void leave_signals(const struct libfuzzer_flags *flags)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGUSR1, SIGUSR2};
    for (size_t i = 0; i < LENGTH(numbers); i++)
        if (flags->options.settings.exec.unhandled_signals >> numbers[i] & 1)
            signals_leave(numbers[i]);
}

int libfuzzer_main(int argc, char **argv)
{
    CLEANUP(strings_free) struct strings arguments = {0};
    struct libfuzzer_flags flags;
    struct error error;
    struct text help = {0};
    int status = 0;
    for (int i = 0; i < argc; i++)
        strings_add(&arguments, text_format("%s", argv[i]));
    signals_take_over();
    if (target_has_initializer())
        edit_arguments(&arguments);
    if (!libfuzzer_parse_flags(&flags, (int)arguments.count, arguments.items, &error)) {
        status = libfuzzer_refuse(&error);
    } else if (flags.help) {
        libfuzzer_format_help(argv[0], &help);
        text_flush(&help, stderr);
    } else {
        leave_signals(&flags);
        status = run_mode(&flags);
    }
    signals_restore();
    options_free(&flags.options);
    if (status < 0) {
        fflush(NULL);
        signal(-status, SIG_DFL);
        raise(-status);
    }
    return status;
}
