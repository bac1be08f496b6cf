#include "executor/worker_exit.h"

#include "executor/early_start.h"
#include "executor/sanitizers.h"

#include <dirent.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static struct worker_context *exiting;

/* ---- Keeping the program's handlers from having any effect ---- */

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define ANSWER(action) BPF_STMT(BPF_RET | BPF_K, action)
/* The call returns 0. From open that is standard input, which by then is /dev/null and stays so. */
#define SUCCEED ANSWER(SECCOMP_RET_ERRNO)
#define PRETEND(call) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_##call, 0, 1), SUCCEED
#define PRETEND_IF(call, argument, test, value)                                  \
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_##call, 0, 4), LOAD(args[argument]), \
        BPF_JUMP(BPF_JMP | (test) | BPF_K, value, 0, 1), SUCCEED, ANSWER(SECCOMP_RET_ALLOW)
#define ONLY_READS(call, flags) \
    PRETEND_IF(call, flags, BPF_JSET, O_WRONLY | O_RDWR | O_CREAT | O_TRUNC)

static bool filter_system_calls(void)
{
    struct sock_filter rules[] = {LOAD(nr),
#ifdef SYS_unlink /* newer processors have only the calls below */
                                  PRETEND(unlink),
                                  PRETEND(rmdir),
                                  PRETEND(rename),
                                  PRETEND(renameat),
                                  PRETEND(mkdir),
                                  PRETEND(chmod),
                                  ONLY_READS(open, 1),
#endif
                                  PRETEND(unlinkat),
                                  PRETEND(renameat2),
                                  PRETEND(mkdirat),
                                  PRETEND(fchmodat),
                                  PRETEND(truncate),
                                  PRETEND(kill),
                                  PRETEND(shmctl),
                                  PRETEND(semctl),
                                  PRETEND(msgctl),
                                  PRETEND(mq_unlink),
                                  PRETEND(umount2),
                                  PRETEND(connect),
                                  ONLY_READS(openat, 2),
                                  PRETEND_IF(close, 0, BPF_JEQ, STDIN_FILENO),
                                  ANSWER(SECCOMP_RET_ALLOW)};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){LENGTH(rules), rules}) ==
               0;
}

static bool detach_descriptors(void)
{
    int nothing = open("/dev/null", O_RDWR);
    DIR *open_ones = nothing < 0 ? NULL : opendir("/proc/self/fd");
    if (!open_ones)
        return false;
    for (const struct dirent *entry; (entry = readdir(open_ones));) {
        int fd = (int)strtol(entry->d_name, NULL, 10);
        if (fd > STDERR_FILENO && fd != dirfd(open_ones))
            dup2(nothing, fd);
    }
    return closedir(open_ones) == 0 && dup2(nothing, STDIN_FILENO) == STDIN_FILENO;
}

/* ---- The exit ---- */

/* The last case of a search is no likelier to be the cause than any other. */
static void blame_leak(void)
{
    const struct record *record = &exiting->c.record;
    struct choices first;
    if (!crash_claim(CRASH_BY_LEAK) || exiting->reporting != REPORT_NEW ||
        !leaks_first_case(&first))
        return;
    record_clear(record);
    memcpy(record->choices, first.items, first.count * sizeof *first.items);
    memcpy(record->bytes, first.bytes, first.byte_count);
    record->state->choice_count = (uint32_t)first.count;
    record->state->byte_count = (uint32_t)first.byte_count;
}

static void after_own_handlers(void)
{
    struct slot *slot = exiting->slot;
    bool checks_leaks = exiting->leaks.checks == LEAKS_CHECKED && slot->case_number > 1;
    fflush(NULL);
    if (checks_leaks && slot->crash.how == CRASH_NONE && leaks_found(&slot->crash.frames))
        blame_leak();
    if (slot->crash.how != CRASH_NONE)
        crash_end_worker(STATUS_FAILED);
    slot->phase = PHASE_LATE_EXIT;
    if (early_start_is_active()) {
        /* A worker that has run the constructors itself owns all that its handlers undo. */
        if (!early_start_exits_cleanly())
            crash_end_worker(STATUS_PASSED);
    } else {
        if (!checks_leaks || !detach_descriptors() || !filter_system_calls())
            crash_end_worker(STATUS_PASSED);
        /* A handler may not expect that a file which it has written is missing. */
        sanitizers_ignore_null_pointers();
    }
    if (checks_leaks)
        leaks_await_exit(&slot->crash.frames, blame_leak);
}

void worker_exit(struct worker_context *context)
{
    struct slot *slot = context->slot;
    const struct exec_settings *settings = context->settings;
    if (settings->ends_by_exit || settings->executor->is_managed) {
        slot->phase = PHASE_DONE;
        if (settings->ends_by_exit)
            crash_exit_normally(NULL);
        crash_end_worker(STATUS_PASSED);
    }
    exiting = context;
    context->c.record.state->verdict = VERDICT_VALID;
    slot->case_number++;
    slot->phase = PHASE_EXIT;
    crash_exit_normally(after_own_handlers);
}
