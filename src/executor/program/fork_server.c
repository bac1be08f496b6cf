/* The fork server, which bediv-cc links into each program. If no worker has started the program, it
 * does nothing at all. Otherwise it stops the program before its own constructors, and lets a child
 * go on from there for each run. protocol.h has the rest. */
#include "coverage/children.h"
#include "coverage/cmp_patch.h"
#include "coverage/module.h"
#include "executor/program/affinity.h"
#include "executor/program/board_modules.h"
#include "executor/sanitizers.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define WORKER_ENDED SIGHUP

EXPORTED extern const char bd_impl_link_fork_server;
const char bd_impl_link_fork_server = 0;

static struct board_file *file; /* NULL if the program runs alone */
static struct board *board;
static uint32_t firsts[MODULE_LIMIT]; /* on the board, for each of the server's modules */
static size_t served_modules;
static char folder[PATH_MAX]; /* to read the board would cost each run a page fault */
static sigset_t first_mask;
static pid_t parent, run_pid;

const struct registrar *bd_impl_server_registrar(void)
{
    static const struct registrar registrar = {cmp_patch_add,         cmp_patch_add_sites,
                                               module_add_counters,   module_add_places,
                                               module_add_increments, module_add_calls};
    return file ? &registrar : NULL;
}

/* ---- In a run ---- */

/* LeakSanitizer's first stack names the leak. */
static void read_leak(const char *line)
{
    static enum { BEFORE, IN_STACK, AFTER } where;
    static uintptr_t last;
    uintptr_t address = sanitizers_line_frame(line);
    if (where == BEFORE && sanitizers_line_begins_leak(line))
        where = crash_claim(CRASH_BY_LEAK) ? IN_STACK : AFTER;
    else if (where == IN_STACK && !address && last)
        where = AFTER;
    else if (where == IN_STACK && address != last)
        backtrace_add(&board->slot.crash.frames, last = address);
}

/* A search discards the program's output. */
static void keep_report(const char *text)
{
    size_t size = strlen(text);
    size_t at = atomic_fetch_add(&board->report_size, size);
    if (at < sizeof board->report)
        memcpy(board->report + at, text, MIN(size, sizeof board->report - at));
    for (const char *line = text; *line; line += *line == '\n') {
        read_leak(line);
        line += strcspn(line, "\n");
    }
}

/* It comes after the program's exit handlers and destructors. The counters of an object that the
 * run has loaded are in its own memory. */
static void end_run(int status, void *unused)
{
    (void)status, (void)unused;
    MSAN_IN_ENGINE;
    if (!parent || crash_is_in_child)
        return;
    crash_note_exit_of_run();
    hot_pages_report(board->is_touched);
    for (size_t i = served_modules; i < module_count; i++) {
        const struct board_module *listed = board_modules_add(board, i);
        if (listed && (size_t)listed->first + module_get(i)->branches.count < BRANCH_LIMIT)
            board_modules_move_hits(board, listed->first, i, module_get(i)->counters);
    }
}

/* In a group of its own, it can signal only its own children. */
static void begin_run(struct run_request request)
{
    close(PROTOCOL_SOCKET);
    close(PROTOCOL_BOARD);
    setpgid(0, 0);
    affinity_unpin();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (chdir(folder) != 0)
        raise(SIGKILL);
    if (request.logs_comparisons)
        cmp_log_start(NULL);
    cmp_patch_close_copies();
    pthread_sigmask(SIG_SETMASK, &first_mask, NULL);
}

/* ---- In the server ---- */

/* Orphans come to the server, so its children are all that the run has left. */
static void end_leftovers(void)
{
    for (pid_t ended; (ended = waitpid(-1, NULL, WNOHANG)) >= 0;) {
        if (ended)
            continue;
        kill(-run_pid, SIGKILL);
        pid_t child = usage_first_child();
        if (child)
            kill(child, SIGKILL);
        if (waitpid(child ? child : -run_pid, NULL, 0) < 0)
            return;
    }
}

static double seconds_of(const struct rusage *usage)
{
    return (double)(usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) +
           1e-6 * (double)(usage->ru_utime.tv_usec + usage->ru_stime.tv_usec);
}

static struct run_reply await_run(void)
{
    static double own_before;
    struct run_reply reply = {0};
    struct rusage usage = {0};
    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, WORKER_ENDED);
    file->run = run_pid;
    do
        if (sigwaitinfo(&awaited, NULL) == WORKER_ENDED && getppid() != parent)
            kill(run_pid, SIGKILL);
    while (wait4(run_pid, &reply.status, WNOHANG, &usage) == 0);
    file->run = 0;
    end_leftovers();
    reply.peak = (uint64_t)usage.ru_maxrss << 10;
    reply.cpu_seconds = seconds_of(&usage) - own_before;
    getrusage(RUSAGE_SELF, &usage);
    reply.cpu_seconds += own_before = seconds_of(&usage);
    return reply;
}

static void move_hits(size_t index, uint8_t *counters)
{
    if (index < served_modules)
        board_modules_move_hits(board, firsts[index], index, counters);
}

static void describe_program(void)
{
    ssize_t size = readlink("/proc/self/exe", board->program, sizeof board->program - 1);
    board->program[MAX(size, 0)] = '\0';
    board->program_identity = object_program_identity();
    board->sanitizers = sanitizers_present();
    board->has_threads = usage_has_other_threads();
    stat(".", &board->first_folder);
    fstat(STDIN_FILENO, &board->standard_input);
    fstat(STDOUT_FILENO, &board->standard_output);
    board->module_count = 0;
    for (const struct board_module *listed;
         served_modules < module_count && (listed = board_modules_add(board, served_modules));)
        firsts[served_modules++] = listed->first;
}

/* What is done here costs a run nothing. */
static void prepare_runs(void)
{
    static const struct record_state no_record;
    struct slot *slot = &board->slot;
    memcpy(folder, board->folder, sizeof folder - 1);
    backtrace_prepare();
    crash_handler_install((struct crash_watch){
        &slot->crash, &slot->stack_request, &slot->case_number, &no_record, board->reporting,
        board->reported, board->supervisor, .serves_runs = true,
        .unhandled_signals = 1U << SIGINT | 1U << SIGTERM | 1U << SIGHUP | 1U << SIGPIPE});
    sanitizers_read(keep_report);
    cmp_log_share(&board->cmp_log);
    event_log = &board->events;
    cmp_patch_make_copies();
    cmp_patch_switch(NULL);
    for (size_t i = 0; i < served_modules; i++)
        module_drop_places(i);
    children_serve();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
}

/* llvm-cov's runtime would empty its profile in each run. By this variable a process tells its
 * children that it has done so. */
static void keep_profile(void)
{
    extern int __llvm_profile_write_file(void) __attribute__((weak));
    if (__llvm_profile_write_file)
        setenv("__LLVM_PROFILE_RT_INIT_ONCE", "1", false);
}

/* Returns in each run. The lock keeps a new server off the board until the last has gone. */
static void serve(void)
{
    MSAN_IN_ENGINE;
    sigset_t all;
    sigfillset(&all);
    fcntl(PROTOCOL_BOARD, F_SETLKW, &(struct flock){.l_type = F_WRLCK});
    pthread_sigmask(SIG_SETMASK, &all, &first_mask);
    prctl(PR_SET_PDEATHSIG, WORKER_ENDED);
    parent = getppid();
    describe_program();
    prepare_runs();
    bool is_heard = write(PROTOCOL_SOCKET, &(char){PROTOCOL_READY}, 1) == 1;
    for (struct run_request request;
         is_heard && read(PROTOCOL_SOCKET, &request, sizeof request) == sizeof request;) {
        if (request.processor >= 0)
            affinity_pin(request.processor);
        hot_pages_before_run();
        run_pid = fork();
        if (run_pid == 0) {
            begin_run(request);
            return;
        }
        struct run_reply reply = run_pid > 0 ? await_run() : (struct run_reply){-1};
        children_drain(move_hits);
        keep_profile();
        hot_pages_after_run(board->is_touched);
        is_heard = write(PROTOCOL_SOCKET, &reply, sizeof reply) == sizeof reply;
    }
    _exit(STATUS_PASSED);
}

/* ---- Starting ---- */

/* The C library has not yet set `environ`. The program's own children must not see the variable. */
static void find_worker(int argc, char **argv, char **environment)
{
    (void)argc, (void)argv;
    environ = environ ? environ : environment;
    const char *version = getenv(PROTOCOL_VARIABLE);
    if (!version || fcntl(PROTOCOL_BOARD, F_GETFD) < 0)
        return;
    if (strtoull(version, NULL, 10) != PROTOCOL_VERSION)
        _exit(write(PROTOCOL_SOCKET, &(char){PROTOCOL_OTHER_VERSION}, 1) < 0 ? STATUS_ERROR
                                                                             : STATUS_FAILED);
    MSAN_IN_ENGINE;
    file = mmap(NULL, sizeof *file, PROT_READ | PROT_WRITE, MAP_SHARED, PROTOCOL_BOARD, 0);
    if (file == MAP_FAILED)
        memory_exhausted(sizeof *file);
    board = &file->board;
    madvise(file, BOARD_PAGE, MADV_DONTFORK);
    unsetenv(PROTOCOL_VARIABLE);
    if (board->has_set_binding)
        unsetenv("LD_BIND_NOW");
    crash_handler_note_sanitizers();
    on_exit(end_run, NULL);
    if (board->forks_early)
        serve();
}

__attribute__((section(".preinit_array"),
               used)) static void (*const before_libraries)(int, char **, char **) = find_worker;

/* The hooks have registered by now, at priority 101. */
__attribute__((constructor(102))) static void before_constructors(void)
{
    if (file && !parent)
        serve();
}
