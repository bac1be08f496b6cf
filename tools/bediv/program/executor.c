#include "program/executor.h"

#include "base/hash.h"
#include "case/debugger.h"
#include "cli/entry.h"
#include "cli/options.h"
#include "coverage/module.h"
#include "coverage/symbols.h"
#include "executor/program/affinity.h"
#include "executor/program/command.h"
#include "executor/runtime.h"
#include "executor/stack.h"
#include "executor/target.h"
#include "program/names.h"
#include "program/options.h"
#include "program/probe.h"
#include "triage/report.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

enum { COST_OF_FORK = 100000, COST_OF_SECOND = 300000000 }; /* in hits */

/* The supervisor finds these, and its workers inherit them. */
static struct {
    enum command command;
    struct program_options options;
    struct scratch_plan plan;
    char *folder_name; /* of the default --out */
    char *folder;      /* of all the scratch folders */
    struct strings roots;
    pid_t supervisor;
    struct shared memory;
    struct probe probe;
    uint64_t build;
    unsigned sanitizers;
    uint8_t *counters; /* each worker maps those of its own board here */
} program;

/* Of this worker, or of the command replay. */
static struct {
    const struct exec_settings *settings;
    struct worker_context *context;
    struct server *server, own_server;
    bool shows_output;
    size_t modules_taken;
} here;

/* ---- Modules ---- */

static uint64_t build_of(const struct board *board, size_t module_count_at_start)
{
    uint64_t build = board->program_identity;
    for (size_t i = 0; i < module_count_at_start; i++)
        build += board->modules[i].identity;
    for (size_t i = 1; i < program.options.command.count; i++)
        build = hash_string(program.options.command.items[i], build);
    return build;
}

static void take_modules(const struct board *board, size_t count)
{
    for (; here.modules_taken < MIN(count, MODULE_LIMIT); here.modules_taken++) {
        struct board_module listed = board->modules[here.modules_taken];
        if ((size_t)listed.first + listed.count >= BRANCH_LIMIT)
            continue;
        uintptr_t *places = private_alloc(&program.memory, listed.count * sizeof *places);
        for (size_t i = 0; i < listed.count; i++)
            places[i] = board->places[listed.first + i];
        module_add_remote((struct module){
            .object.path = memory_copy(listed.path, strnlen(listed.path, sizeof listed.path)),
            .counters = program.counters + listed.first,
            .counter_count = listed.count,
            .places = places,
            .place_stride = 1,
            .kind = listed.kind,
            .identity = listed.identity,
            .branches.count = listed.count});
    }
}

/* ---- In a worker ---- */

static bool start_server(struct error *error)
{
    int nothing = open("/dev/null", O_WRONLY | O_CLOEXEC);
    struct server_settings settings = {
        program.supervisor,
        here.context ? here.context->reporting : REPORT_ALL,
        program.probe.forks_early,
        {here.shows_output ? STDOUT_FILENO : nothing, here.shows_output ? STDERR_FILENO : nothing}};
    bool done = server_start(here.server, settings, error);
    close(nothing);
    return done &&
           (build_of(&here.server->file->board, program.probe.module_count) == program.build ||
            error_set(error, "%s has been built again since this command began",
                      program.options.command.items[0]));
}

static struct server *new_server(struct shared *shared)
{
    strings_add(&program.roots, text_format("%s/%04zu", program.folder, program.roots.count));
    struct server *server = private_alloc(shared, sizeof *server);
    *server = server_create(shared, &program.options.command, &program.plan,
                            program.roots.items[program.roots.count - 1]);
    return server;
}

/* The last worker's run may have lived until now. */
static void set_up(const struct exec_settings *settings, struct worker_context *context)
{
    struct error error;
    if (here.server)
        return;
    here.settings = settings;
    here.context = context;
    here.server = context ? context->executor_state : &here.own_server;
    if (!context)
        here.own_server = *new_server(&program.memory);
    here.shows_output = !context || context->c.keep_notes;
    struct board *board = &here.server->file->board;
    if (!start_server(&error))
        _exit((int)error_print(&error));
    if (mmap(program.counters, sizeof board->counters, PROT_READ | PROT_WRITE,
             MAP_SHARED | MAP_FIXED, here.server->board_fd,
             offsetof(struct board_file, board.counters)) == MAP_FAILED)
        memory_exhausted(sizeof board->counters);
    cmp_log_share(&board->cmp_log);
    event_log = &board->events;
    memset(&board->slot.crash, 0, sizeof board->slot.crash);
}

/* A run that has called exec, or that has a handler which bediv could not get in front of, may end
 * for a mere request of its stack. */
static bool may_have_ended_by_request(const struct slot *slot)
{
    const struct stack_request *request = &slot->stack_request;
    return here.context && request->case_number == slot->case_number && !request->answers &&
           !request->is_final && slot->crash.how == CRASH_NONE &&
           slot->unsampled_case != slot->case_number;
}

static struct run_reply make_run(bd_case *c, struct view input)
{
    struct board *board = &here.server->file->board;
    struct run_reply reply = {0};
    struct error error;
    board->report_size = 0;
    if (!server_set_input(here.server, input, &error))
        bd_impl_misuse(c, "%s", error.message);
    if (!server_request(here.server, (struct run_request){here.context ? affinity_follow() : -1,
                                                          cmp_log_is_on()}) ||
        !server_await(here.server, INFINITY, &reply)) {
        /* The supervisor believes such a death only if it comes again. */
        server_stop(here.server);
        raise(SIGKILL);
    }
    if (reply.status == -1)
        bd_impl_misuse(c, "the program cannot fork: the system lacks the processes or the memory");
    if (here.context)
        *here.context->subject_seconds += reply.cpu_seconds;
    /* Counters wrap round, so only the time tells of a long loop. */
    if (here.context && here.context->cost_of_case)
        *here.context->cost_of_case =
            (uint64_t)MAX(COST_OF_FORK, COST_OF_SECOND * reply.cpu_seconds);
    take_modules(board, board->module_count);
    if (board->has_overflowed)
        bd_impl_misuse(c, "the program has too many counters or instrumented objects; compile the "
                          "parts that are not under test with a plain compiler");
    return reply;
}

/* Completes what the run has told of its end. */
static void judge(struct slot *slot, struct run_reply reply)
{
    struct crash_info *crash = &slot->crash;
    crash_settle_handled_signal(crash, slot->case_number, true);
    if (crash->how != CRASH_NONE)
        return;
    if (slot->stack_request.is_final && slot->stack_request.case_number == slot->case_number) {
        crash->how = CRASH_BY_WATCHDOG;
    } else if (WIFSIGNALED(reply.status)) {
        if (WTERMSIG(reply.status) == SIGKILL && here.context)
            raise(SIGKILL);
        crash->how = CRASH_BY_SIGNAL;
        crash->signal = WTERMSIG(reply.status);
        crash->frames.depth = 0;
    } else if (reply.peak > here.settings->memory && here.context) {
        crash->how = CRASH_BY_PEAK;
    }
}

/* A debugger follows an exec, but no fork. A child removes the scratch folders afterwards. */
static _Noreturn void fail_in_debugger(struct view input)
{
    int ends[2] = {-1, -1};
    fflush(NULL);
    if (pipe(ends) == 0 && fork() == 0) {
        setsid();
        close(ends[1]);
        close(here.server->socket);
        _exit(read(ends[0], &(char){0}, 1) != 0 || !scratch_remove(program.folder));
    }
    struct error error;
    if (!server_set_input(here.server, input, &error))
        _exit((int)error_print(&error));
    server_become_run(here.server);
}

static _Noreturn void fail_replay(bd_case *c, struct crash_info *crash, struct view input)
{
    if (debugger_is_awaited())
        fail_in_debugger(input);
    const char *cause =
        crash->how == CRASH_BY_SIGNAL ? strsignal(crash->signal) : "a sanitizer reported an error";
    struct stack stack = stack_resolve(&crash->frames);
    struct text text = {0};
    char place[PATH_MAX];
    snprintf(place, sizeof place, "%s",
             stack_top(&stack) ? stack_top(&stack)->place : program.options.command.items[0]);
    report_stack(&stack, &text);
    text_puts(&text, "");
    text_flush(&text, stdout);
    stack_free(&stack);
    memset(crash, 0, sizeof *crash);
    bd_impl_fail(c, place, "%s", cause);
}

static bool run(bd_case *c, struct view input)
{
    struct board *board = &here.server->file->board;
    struct slot *slot = &board->slot;
    slot->case_number += !here.context;
    struct run_reply reply = make_run(c, input);
    if (UNLIKELY(may_have_ended_by_request(slot))) {
        slot->unsampled_case = slot->case_number;
        for (size_t i = 0; i < module_stored_count(); i++)
            memset(module_get(i)->counters, 0, module_get(i)->counter_count);
        reply = make_run(c, input);
    }
    judge(slot, reply);
    if (LIKELY(slot->crash.how == CRASH_NONE))
        return !program.options.is_invalid[WEXITSTATUS(reply.status)];
    if (!here.context)
        fail_replay(c, &slot->crash, input);
    slot->has_spoilt_input = scratch_input_is_spoilt(&here.server->scratch, input);
    if (!here.shows_output)
        file_write_fd(STDERR_FILENO, board->report, MIN(board->report_size, sizeof board->report));
    slot->crash.is_survived = true;
    return true;
}

/* ---- In the supervisor ---- */

static void init(struct worker_context *context, struct shared *shared)
{
    struct server *server = context->executor_state = new_server(shared);
    context->slot = &server->file->board.slot;
}

static pid_t subject_process(const struct worker *worker)
{
    return ((const struct server *)worker->context.executor_state)->file->run;
}

static unsigned sanitizers(void)
{
    return program.sanitizers;
}

/* A worker's run may take a moment to die. */
static void remove_scratch_folders(void)
{
    enum { TRIES = 100, MICROSECONDS = 10000 };
    for (int i = 0; i < TRIES && getpid() == program.supervisor && !scratch_remove(program.folder);
         i++)
        usleep(MICROSECONDS);
}

/* A folder in memory is faster, and spares the disk, if it is large and takes programs too. */
static const char *usual_place(void)
{
    static const char memory[] = "/dev/shm";
    const uint64_t enough = UINT64_C(2) << 30;
    struct statvfs status;
    return access(memory, W_OK) == 0 && statvfs(memory, &status) == 0 &&
                   !(status.f_flag & ST_NOEXEC) && status.f_bavail * status.f_frsize >= enough
               ? memory
               : "/tmp";
}

static bool make_scratch_folder(struct error *error)
{
    const char *named = getenv("TMPDIR");
    AUTO_FREE char *parent = file_absolute(named && *named ? named : usual_place());
    program.folder = text_format("%s/bediv-XXXXXX", parent);
    return (mkdtemp(program.folder) && atexit(remove_scratch_folders) == 0) ||
           error_set(error,
                     "cannot make a folder for the runs in %s: %s. TMPDIR names another place.",
                     parent, strerror(errno));
}

static void adopt(struct exec_settings *settings, const struct board *board, const char *saved)
{
    AUTO_FREE char *path =
        memory_copy(board->program, strnlen(board->program, sizeof board->program));
    program.build = build_of(board, program.probe.module_count);
    program.sanitizers = board->sanitizers;
    program.counters = private_alloc(&program.memory, sizeof board->counters);
    take_modules(board, program.probe.module_count);
    module_assume_build(program.build);
    symbols_assume_program(path);
    const char *name = program_property_name(path, saved);
    settings->folder_name = program.folder_name =
        program_folder_name(name, &program.options.command);
    settings->ignores_leaks = true;
    target_adopt((struct target){name, "the program's start", run,
                                 "that its exit status is not one of --invalid-status"});
}

/* llvm-cov's profile would go into the scratch folder. */
static void keep_profile(void)
{
    const char *given = getenv("LLVM_PROFILE_FILE");
    given = given && *given ? given : "default.profraw";
    AUTO_FREE char *folder = file_absolute(".");
    AUTO_FREE char *path =
        *given == '/' ? text_format("%s", given) : text_format("%s/%s", folder, given);
    setenv("LLVM_PROFILE_FILE", path, true);
}

/* Only a search tries a run, as that would add to a profile of the saved cases. */
static bool prepare(struct exec_settings *settings, const struct strings *files,
                    struct error *error)
{
    const struct strings *command = &program.options.command;
    CLEANUP(shared_free) struct shared shared = {0};
    program.supervisor = getpid();
    if (!program_options_parse(&program.options, &settings->subject, error) ||
        !scratch_plan(&program.plan, &(struct strings){command->items + 1, command->count - 1},
                      &program.options.copies, error) ||
        !make_scratch_folder(error))
        return false;
    struct server *server = new_server(&shared);
    bool searches = program.command == COMMAND_FUZZ || program.command == COMMAND_TEST;
    if (!probe_program(server, searches, files, &program.probe, error))
        return false;
    adopt(settings, &server->file->board, !searches && files->count ? files->items[0] : NULL);
    if (program.command == COMMAND_REPLAY || program.command == COMMAND_EXPORT)
        keep_profile();
    return true;
}

bool program_is_meant(int argc, char **argv)
{
    enum command command = argc > 1 ? options_find_command(argv[1]) : COMMAND_COUNT;
    bool has_program = strings_have(&(struct strings){argv, (size_t)argc}, "--");
    if (command == COMMAND_EXPORT || command == COMMAND_DISTILL)
        return has_program && strcmp(argv[2], "--") != 0;
    return command < COMMAND_COUNT || (has_program && strcmp(argv[1], "--version") == 0);
}

int program_main(int argc, char **argv)
{
    struct executor_type executor = executor_runtime;
    executor.flags = program_options_flags;
    executor.prepare = prepare;
    executor.init = init;
    executor.subject_process = subject_process;
    executor.sanitizers = sanitizers;
    executor.set_up = set_up;
    executor.cost_of_case = COST_OF_FORK;
    executor.takes_command = true;
    executor.is_slow_to_start = executor.is_managed = false;
    program.command = options_find_command(argv[1]);
    return entry_main(&executor, argc, argv);
}
