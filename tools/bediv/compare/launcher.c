#include "compare/launcher.h"

#include "base/clock.h"
#include "base/terminal.h"
#include "base/units.h"
#include "campaign/result.h"
#include "executor/signals.h"
#include "store/workdir.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define REDRAW_SECONDS 0.2
#define SECONDS_FOR_ORPHAN 30 /* a trial of a comparison that was killed, to end */

struct launcher {
    const struct plan *plan;
    const char *out;
    struct terminal terminal;
    struct job {
        const struct planned *trial; /* NULL if the job is free */
        pid_t pid;
        double started;
    } * jobs;
    size_t job_count, running;
    size_t reused, finished; /* the second includes the first */
    double seconds;          /* that the others took */
};

bool launcher_is_finished(const char *folder)
{
    CLEANUP(result_free) struct result result;
    const struct stats_file *file = &result.file;
    return result_load(&result, folder, &(struct error){0}) && file->stopped_by &&
           file->stopped_by != STOP_INTERRUPTION && file->stopped_by != STOP_ERROR &&
           file->stats.runs > 0;
}

bool launcher_left_unfinished(const char *folder)
{
    return file_exists_in(folder, LAUNCHER_LOG) && !launcher_is_finished(folder);
}

static bool clear_folder(const struct launcher *launcher, const char *folder, struct error *error)
{
    for (double deadline = clock_seconds() + SECONDS_FOR_ORPHAN; workdir_is_held(folder);
         signals_wait(NULL, 0, REDRAW_SECONDS))
        if (clock_seconds() > deadline || signals_interrupted())
            return error_set(error, "a campaign is still running in %s", folder);
    if (!file_exists(folder))
        return true;
    AUTO_FREE char *aside = file_first_unused(launcher->out, "unfinished/", "", &(unsigned){0});
    return file_make_folder(aside, error) && file_move(folder, aside, error);
}

/* In a group of its own, a trial hears of Ctrl-C from the runner alone. */
static _Noreturn void become_trial(const struct planned *trial, int log, pid_t launcher)
{
    sigset_t mask = *signals_host_mask();
    signals_restore_in_worker();
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    sigprocmask(SIG_SETMASK, &mask, NULL);
    if (getppid() == launcher)
        execv(trial->command.items[0], trial->command.items);
    perror(trial->command.items[0]);
    _exit(STATUS_ERROR);
}

static bool start(struct launcher *launcher, const struct planned *trial, struct error *error)
{
    if (!clear_folder(launcher, trial->folder, error) || !file_make_folder(trial->folder, error))
        return false;
    AUTO_FREE char *path = text_format("%s/" LAUNCHER_LOG, trial->folder);
    int log = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    pid_t self = getpid();
    pid_t pid = log < 0 ? -1 : fork();
    if (pid == 0)
        become_trial(trial, log, self);
    if (pid < 0)
        error_set(error, "cannot start a trial in %s: %s", trial->folder, strerror(errno));
    close(log);
    struct job *job = launcher->jobs;
    while (job->trial)
        job++;
    *job = (struct job){pid > 0 ? trial : NULL, pid, clock_seconds()};
    launcher->running += pid > 0;
    return pid > 0;
}

static bool explain(const struct planned *trial, struct error *error)
{
    enum { LARGEST_LOG = 64 << 20 };
    AUTO_FREE char *path = text_format("%s/" LAUNCHER_LOG, trial->folder);
    CLEANUP(text_free) struct text log = {0};
    text_puts(&log, "");
    file_read(path, LARGEST_LOG, &log, error);
    while (log.size && log.data[log.size - 1] == '\n')
        log.data[--log.size] = '\0';
    const char *last = strrchr(log.data, '\n');
    return error_set(error, "the trial %s did not finish. The last line of %s is:\n    %s",
                     trial->label, path, last ? last + 1 : log.data);
}

/* Frees the jobs that have ended. After `done` has turned false, the first error stands. */
static bool collect(struct launcher *launcher, bool done, struct error *error)
{
    for (struct job *job = launcher->jobs; job < launcher->jobs + launcher->job_count; job++) {
        if (!job->trial || waitpid(job->pid, NULL, WNOHANG) == 0)
            continue;
        const struct planned *trial = job->trial;
        job->trial = NULL;
        launcher->running--;
        if (!launcher_is_finished(trial->folder)) {
            done = done && explain(trial, error);
            continue;
        }
        launcher->finished++;
        launcher->seconds += clock_seconds() - job->started;
        if (!launcher->terminal.is_live)
            text_print(stdout, "[%zu of %zu] %s\n", launcher->finished, launcher->plan->count,
                       trial->label);
    }
    return done;
}

static void draw(const struct launcher *launcher)
{
    size_t timed = launcher->finished - launcher->reused;
    double each = timed ? launcher->seconds / (double)timed : launcher->plan->seconds;
    double done = (double)launcher->finished;
    const char *label = "";
    for (const struct job *job = launcher->jobs; job < launcher->jobs + launcher->job_count;
         job++) {
        done += job->trial ? MIN((clock_seconds() - job->started) / each, 1) : 0;
        label = job->trial ? job->trial->label : label;
    }
    double total = (double)launcher->plan->count;
    struct text out = {0};
    text_puts(&out, "\r\033[?7l  ");
    terminal_put_bar(&launcher->terminal, done / total, &out);
    text_printf(&out, " %zu of %zu", launcher->finished, launcher->plan->count);
    if (isfinite(each))
        text_printf(&out, ", %s left",
                    units_duration((total - done) * each / (double)MAX(launcher->running, 1)).text);
    terminal_put(&launcher->terminal, &out, STYLE_DIM, "  %s", label);
    text_puts(&out, "\033[K\033[?7h");
    text_flush(&out, stdout);
}

static void stop_all(const struct launcher *launcher)
{
    for (const struct job *job = launcher->jobs; job < launcher->jobs + launcher->job_count; job++)
        if (job->trial)
            kill(job->pid, SIGTERM);
}

static bool run_all(struct launcher *launcher, const bool *is_reused, struct error *error)
{
    const struct plan *plan = launcher->plan;
    bool done = true;
    for (size_t next = 0; launcher->running || (done && next < plan->count);) {
        for (; done && next < plan->count && launcher->running < launcher->job_count; next++)
            done = is_reused[next] || start(launcher, &plan->trials[next], error);
        if (launcher->terminal.is_live)
            draw(launcher);
        if (launcher->running)
            signals_wait(NULL, 0, REDRAW_SECONDS);
        done = collect(launcher, done && !signals_interrupted(), error);
        if (!done)
            stop_all(launcher);
    }
    if (launcher->terminal.is_live)
        fputs("\r\033[K", stdout);
    fflush(stdout);
    return signals_interrupted()
               ? error_set(error,
                           "interrupted with %zu of %zu trials finished. The same "
                           "command again goes on from there.",
                           launcher->finished, plan->count)
               : done;
}

bool launcher_run(const struct plan *plan, size_t jobs, const char *out, struct error *error)
{
    struct launcher launcher = {plan, out, terminal_find(1),
                                memory_zeroed(jobs, sizeof *launcher.jobs), jobs};
    AUTO_FREE bool *is_reused = memory_zeroed(plan->count, sizeof *is_reused);
    for (size_t i = 0; i < plan->count; i++)
        launcher.reused += is_reused[i] = launcher_is_finished(plan->trials[i].folder);
    launcher.finished = launcher.reused;
    size_t left = plan->count - launcher.reused;
    if (left)
        printf("Running %zu trial%s, %zu at a time\n", left, left == 1 ? "" : "s", MIN(jobs, left));
    if (launcher.reused)
        printf("Reusing %zu finished trial%s\n", launcher.reused, launcher.reused == 1 ? "" : "s");
    fflush(stdout);
    signals_take_over();
    bool done = run_all(&launcher, is_reused, error);
    signals_restore();
    free(launcher.jobs);
    return done;
}
