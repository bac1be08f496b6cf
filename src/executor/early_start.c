#include "executor/early_start.h"

#include "base/clock.h"
#include "base/file.h"
#include "executor/properties.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#define POLL_SECONDS 0.002
#define TIME_TO_EXIT 2.0

enum { STACK_SIZE = 8 << 20 };

static ucontext_t in_loader;
static const char *first_folder;
static void (*waiting_job)(struct worker_context *context);
static struct worker_context *waiting_context;

/* LeakSanitizer does not know the supervisor's stack, and so cannot see what that points to. */
void early_start_supervise(void (*supervise)(void), const char *folder)
{
    static ucontext_t supervisor;
    first_folder = folder;
    getcontext(&in_loader);
    if (waiting_job)
        return;
    leaks_excuse_begin();
    getcontext(&supervisor);
    supervisor.uc_stack =
        (stack_t){.ss_sp = private_alloc(&(struct shared){0}, STACK_SIZE), .ss_size = STACK_SIZE};
    makecontext(&supervisor, supervise, 0);
    setcontext(&supervisor);
}

bool early_start_is_active(void)
{
    return first_folder;
}

void early_start_leave(void (*job)(struct worker_context *context), struct worker_context *context)
{
    waiting_job = job;
    waiting_context = context;
    properties_forget();
    leaks_excuse_end();
    msan_switch(false);
    if (chdir(first_folder) == 0)
        setcontext(&in_loader);
    _exit(STATUS_ERROR);
}

/* The supervisor knew only the property's name. */
void early_start_resume(void)
{
    struct error error;
    if (!waiting_context)
        waiting_job(NULL);
    const bd_impl_property **property = &waiting_context->c.property;
    *property = properties_find((*property)->name, &error);
    if (*property)
        waiting_job(waiting_context);
    _exit((int)error_print(&error));
}

/* ---- The first try ---- */

static _Atomic bool *has_arrived; /* shared */
static bool exits_cleanly;

static void arrive(struct worker_context *context)
{
    (void)context;
    *has_arrived = true;
    exit(STATUS_PASSED);
}

/* What the program has read from these, a worker cannot read again. */
static void list_input_streams(struct strings *descriptors)
{
    CLEANUP(strings_free) struct strings all = {0};
    file_list_names("/proc/self/fd", &all, &(struct error){0});
    for (size_t i = 0; i < all.count; i++) {
        int fd = (int)strtol(all.items[i], NULL, 10);
        struct stat status;
        if (fstat(fd, &status) == 0 &&
            (fd == STDIN_FILENO
                 ? !S_ISCHR(status.st_mode) || isatty(fd)
                 : S_ISFIFO(status.st_mode) && (fcntl(fd, F_GETFL) & O_ACCMODE) == O_RDONLY))
            strings_add(descriptors, text_format("%d", fd));
    }
}

/* Time in which it waits for a processor does not count. */
static void wait_for_try(struct subprocess *process, double seconds)
{
    double slept = 0;
    for (bool is_exiting = false; !subprocess_reap(process);) {
        double start = clock_seconds();
        usleep((useconds_t)(POLL_SECONDS * 1e6));
        subprocess_read_output(process);
        struct activity activity = usage_activity(process->pid, true);
        slept += activity.is_runnable ? 0 : clock_seconds() - start;
        if (*has_arrived && !is_exiting)
            seconds = activity.cpu_seconds + slept + TIME_TO_EXIT;
        is_exiting = *has_arrived;
        if (activity.cpu_seconds + slept > seconds)
            subprocess_kill(process);
    }
}

/* In place of each input stream it gets a pipe with one byte, which shows whether it has read any.
 */
bool early_start_try(double seconds, struct error *error)
{
    CLEANUP(strings_free) struct strings streams = {0};
    struct subprocess process = {.output_fd = -1};
    int marker[2];
    has_arrived = shared_alloc(&(struct shared){0}, sizeof *has_arrived);
    list_input_streams(&streams);
    if (pipe2(marker, O_CLOEXEC) != 0)
        return error_set(error, "there is no pipe for that");
    file_write_fd(marker[1], "\n", 1);
    close(marker[1]);
    pid_t pid = subprocess_fork(&process, error);
    for (size_t i = 0; pid == 0 && i < streams.count; i++)
        dup2(marker[0], (int)strtol(streams.items[i], NULL, 10));
    if (pid == 0)
        early_start_leave(arrive, NULL);
    wait_for_try(&process, seconds);
    int unread = 0;
    ioctl(marker[0], FIONREAD, &unread);
    close(marker[0]);
    text_free(&process.output);
    exits_cleanly = WIFEXITED(process.status);
    if (pid > 0 && !unread)
        return error_set(error, "it reads its standard input or a pipe before that call");
    return pid > 0 &&
           (*has_arrived ||
            error_set(error, "a second copy of it %s before that call",
                      WIFSIGNALED(process.status) && WTERMSIG(process.status) == SIGKILL ? "hangs"
                                                                                         : "ends"));
}

bool early_start_exits_cleanly(void)
{
    return exits_cleanly;
}
