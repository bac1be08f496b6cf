#include "executor/subprocess.h"

#include "base/clock.h"
#include "base/file.h"
#include "coverage/symbolizer.h"
#include "executor/signals.h"
#include "executor/usage.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OUTPUT_KEPT = 32 << 10, OUTPUT_READS_PER_POLL = 16 };

/* To wake the supervisor costs a subject more than most of its runs. So one that keeps printing is
 * read at intervals, which are fitted to find its pipe about a quarter full. */
#define SHORTEST_INTERVAL 0.0001
#define LONGEST_INTERVAL 0.02
enum { READS_BEFORE_INTERVALS = 64, USUAL_READ = 16 << 10 };

#define TIME_TO_FINISH_LINE 1.0 /* in seconds */

static void redirect_streams(const struct subprocess *process, int output_fd)
{
    int nothing = open("/dev/null", O_RDWR);
    if (!process->shows_stdout)
        dup2(process->shows_stderr ? nothing : output_fd, STDOUT_FILENO);
    dup2(output_fd, STDERR_FILENO);
    dup2(nothing, STDIN_FILENO);
    if (nothing > STDERR_FILENO)
        close(nothing);
    if (output_fd > STDERR_FILENO)
        close(output_fd);
}

pid_t subprocess_fork(struct subprocess *process, struct error *error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        error_set(error, "cannot start a worker: pipe: %s", strerror(errno));
        return -1;
    }
    /* The child must not inherit the host program's buffered output and write it again. */
    fflush(NULL);
    pid_t supervisor = getpid();
    pid_t pid = fork();
    if (pid == 0) {
        close(ends[0]);
        symbolizers_leave_to_parent();
        redirect_streams(process, ends[1]);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() != supervisor)
            _exit(STATUS_ERROR);
        return 0;
    }
    if (pid < 0) {
        error_set(error, "cannot start a worker: fork: %s", strerror(errno));
        close(ends[0]);
    } else {
        fcntl(ends[0], F_SETFL, O_NONBLOCK);
        process->output_fd = ends[0];
        process->pid = pid;
        process->reads = 0;
        process->read_interval = 0;
    }
    close(ends[1]);
    return pid;
}

static void show_open_line(struct subprocess *process)
{
    if (process->open_line.size)
        file_write_fd(STDERR_FILENO, process->open_line.data, process->open_line.size);
    process->open_line.size = 0;
}

/* A line may come in parts. It is held back until it is whole, so that none of bediv's own or of
 * another worker's is printed in the middle of it. */
static void show_lines(struct subprocess *process, const char *block, size_t size)
{
    const char *last = memrchr(block, '\n', size);
    size_t whole = last ? (size_t)(last + 1 - block) : 0;
    if (whole) {
        text_append(&process->open_line, block, whole);
        show_open_line(process);
    }
    if (!process->open_line.size)
        process->line_opened_at = clock_seconds();
    text_append(&process->open_line, block + whole, size - whole);
    if (process->open_line.size > OUTPUT_KEPT)
        show_open_line(process);
}

void subprocess_close_output(struct subprocess *process)
{
    show_open_line(process);
    if (process->output_fd >= 0)
        close(process->output_fd);
    process->output_fd = -1;
}

/* Returns how much there was. */
static size_t read_output(struct subprocess *process)
{
    size_t total = 0;
    struct text *output = &process->output;
    char block[64 << 10];
    for (int reads = 0; process->output_fd >= 0 && reads < OUTPUT_READS_PER_POLL; reads++) {
        ssize_t size = read(process->output_fd, block, sizeof block);
        if (size == 0)
            subprocess_close_output(process);
        if (size <= 0)
            break;
        total += (size_t)size;
        if (process->shows_stderr)
            show_lines(process, block, (size_t)size);
        text_append(output, block, (size_t)size);
        if (output->size > 2 * (size_t)OUTPUT_KEPT) {
            memmove(output->data, output->data + output->size - OUTPUT_KEPT, OUTPUT_KEPT + 1);
            output->size = OUTPUT_KEPT;
        }
    }
    return total;
}

void subprocess_read_output(struct subprocess *process)
{
    read_output(process);
    show_open_line(process);
}

static void read_and_fit_interval(struct subprocess *process)
{
    size_t size = read_output(process);
    double interval = MAX(process->read_interval, SHORTEST_INTERVAL) * USUAL_READ /
                      (double)MAX(size, USUAL_READ / 2);
    bool waits = size && ++process->reads >= READS_BEFORE_INTERVALS && interval > SHORTEST_INTERVAL;
    process->read_interval = waits ? MIN(interval, LONGEST_INTERVAL) : 0;
}

static bool collect(struct subprocess *process, int options)
{
    if (TEMP_FAILURE_RETRY(waitpid(process->pid, &process->status, options)) == 0)
        return false;
    subprocess_read_output(process);
    subprocess_close_output(process);
    process->pid = 0;
    return true;
}

bool subprocess_reap(struct subprocess *process)
{
    return !process->pid || collect(process, WNOHANG);
}

void subprocess_kill(struct subprocess *process)
{
    kill(process->pid, SIGKILL);
    collect(process, 0);
}

double subprocess_cpu_seconds(const struct subprocess *process)
{
    return usage_cpu_seconds(process->pid ? process->pid : process->parked);
}

void poll_set_add(struct poll_set *set, struct subprocess *process)
{
    set->items[set->count++] = process;
    process->poll_set = set;
}

void poll_set_wait(const struct poll_set *set, double seconds)
{
    struct pollfd outputs[LENGTH(set->items)];
    for (size_t i = 0; i < set->count; i++) {
        const struct subprocess *process = set->items[i];
        outputs[i] = (struct pollfd){process->read_interval > 0 ? -1 : process->output_fd, POLLIN};
        seconds = process->read_interval > 0 ? MIN(seconds, process->read_interval) : seconds;
    }
    signals_wait(outputs, set->count, seconds);
    for (size_t i = 0; i < set->count; i++) {
        struct subprocess *process = set->items[i];
        if (outputs[i].revents || process->read_interval > 0)
            read_and_fit_interval(process);
        if (process->open_line.size &&
            clock_seconds() > process->line_opened_at + TIME_TO_FINISH_LINE)
            show_open_line(process);
    }
}
