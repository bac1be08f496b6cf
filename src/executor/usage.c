#include "executor/usage.h"

#include "base/file.h"
#include "base/view.h"

#include <ctype.h>
#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* It needs no malloc, so a worker may read one between cases. */
struct proc_file {
    char text[2048];
};

PRINTF(1, 2) static struct proc_file read_proc(const char *format, ...)
{
    struct proc_file file;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(file.text, sizeof file.text, format, arguments);
    va_end(arguments);
    int fd = open(file.text, O_RDONLY | O_CLOEXEC);
    ssize_t size = fd < 0 ? 0 : read(fd, file.text, sizeof file.text - 1);
    if (fd >= 0)
        close(fd);
    file.text[MAX(size, 0)] = '\0';
    return file;
}

/* The fields are counted from 1, as in proc(5). One that is missing is 0. */
static uint64_t field(const char *text, unsigned number)
{
    for (; number > 1 && *text; number--) {
        text += strcspn(text, " ");
        text += *text == ' ';
    }
    return strtoull(text, NULL, 10);
}

/* ---- Memory ---- */

enum { STATM_RESIDENT = 2, STATM_SHARED = 3 };

static uint64_t bytes_in(const struct proc_file *statm, unsigned number)
{
    return field(statm->text, number) * (uint64_t)sysconf(_SC_PAGESIZE);
}

uint64_t usage_private_memory(pid_t pid)
{
    struct proc_file statm = read_proc("/proc/%d/statm", (int)pid);
    uint64_t resident = bytes_in(&statm, STATM_RESIDENT);
    return resident - MIN(bytes_in(&statm, STATM_SHARED), resident);
}

/* The kernel's peak includes the shared pages. There are no fewer of those now than then. */
bool usage_has_peaked_above(uint64_t limit)
{
    struct rusage own;
    uint64_t peak = getrusage(RUSAGE_SELF, &own) == 0 ? (uint64_t)own.ru_maxrss << 10 : 0;
    if (peak <= limit)
        return false;
    struct proc_file statm = read_proc("/proc/self/statm");
    return *statm.text && peak - limit > bytes_in(&statm, STATM_SHARED);
}

void usage_forget_peak(void)
{
    int fd = open("/proc/self/clear_refs", O_WRONLY | O_CLOEXEC);
    if (fd < 0)
        return;
    file_write_fd(fd, "5", 1);
    close(fd);
}

/* ---- Threads and time ---- */

enum { STAT_STATE = 3, STAT_PARENT, STAT_TIMES = 14, STAT_CHILD_TIMES = 16, STAT_THREADS = 20 };
enum { SCHEDSTAT_QUEUED = 2, MOST_DESCENDANTS = 256 };

/* The second field is a name, which may have blanks. */
static const char *from_state(const struct proc_file *stat)
{
    const char *after_name = strrchr(stat->text, ')');
    return after_name && after_name[1] ? after_name + 2 : "";
}

static uint64_t stat_field(const struct proc_file *stat, unsigned number)
{
    return field(from_state(stat), number - STAT_STATE + 1);
}

/* The time in user mode, and the next field's in the kernel. */
static double stat_seconds(const struct proc_file *stat, unsigned number)
{
    return (double)(stat_field(stat, number) + stat_field(stat, number + 1)) /
           (double)sysconf(_SC_CLK_TCK);
}

bool usage_is_runnable(pid_t pid)
{
    struct proc_file stat = read_proc("/proc/%d/stat", (int)pid);
    return *from_state(&stat) == 'R';
}

bool usage_has_other_threads(void)
{
    struct proc_file stat = read_proc("/proc/self/stat");
    return stat_field(&stat, STAT_THREADS) > 1;
}

bool usage_is_debugged(void)
{
    struct proc_file status = read_proc("/proc/self/status");
    return strstr(status.text, "\nTracerPid:\t") && !strstr(status.text, "\nTracerPid:\t0\n");
}

pid_t usage_first_child(void)
{
    return (pid_t)field(read_proc("/proc/thread-self/children").text, 1);
}

double usage_cpu_seconds(pid_t pid)
{
    clockid_t clock = 0;
    struct timespec used = {0};
    if (pid && clock_getcpuclockid(pid, &clock) == 0)
        clock_gettime(clock, &used);
    return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

/* 0 at the folder's end. */
static int next_id(DIR *folder)
{
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (field(entry->d_name, 1))
            return (int)field(entry->d_name, 1);
    if (folder)
        closedir(folder);
    return 0;
}

static void add_threads(struct activity *activity, int pid)
{
    AUTO_FREE char *path = text_format("/proc/%d/task", pid);
    DIR *threads = opendir(path);
    for (int id; (id = next_id(threads));) {
        struct proc_file stat = read_proc("%s/%d/stat", path, id);
        activity->is_runnable |= *from_state(&stat) == 'R';
        activity->queued_seconds +=
            1e-9 * (double)field(read_proc("%s/%d/schedstat", path, id).text, SCHEDSTAT_QUEUED);
    }
}

/* Processes are listed by their IDs, and a child's is above its parent's until the IDs wrap. */
static void add_descendants(struct activity *activity, int pid)
{
    uint64_t family[MOST_DESCENDANTS] = {(uint64_t)pid};
    size_t count = 1;
    DIR *processes = opendir("/proc");
    for (int id; (id = next_id(processes));) {
        if (id <= pid || count == MOST_DESCENDANTS)
            continue;
        struct proc_file stat = read_proc("/proc/%d/stat", id);
        size_t parent = 0;
        while (parent < count && family[parent] != stat_field(&stat, STAT_PARENT))
            parent++;
        if (parent == count)
            continue;
        family[count++] = (uint64_t)id;
        activity->cpu_seconds +=
            stat_seconds(&stat, STAT_TIMES) + stat_seconds(&stat, STAT_CHILD_TIMES);
        add_threads(activity, id);
    }
}

/* It may wait for a server, which would wait for a processor as long as any other process does. A
 * sleep and a lock are its own affair. */
static double estimate_peer_delay(int pid)
{
    enum { LOADAVG_RUNNABLE = 4 };
    struct proc_file call = read_proc("/proc/%d/syscall", pid);
    uint64_t number = field(call.text, 1);
    if (!isdigit((unsigned char)*call.text) || number == SYS_nanosleep ||
        number == SYS_clock_nanosleep || number == SYS_futex)
        return 0;
    double others = (double)field(read_proc("/proc/loadavg").text, LOADAVG_RUNNABLE) - 1;
    double processors = (double)sysconf(_SC_NPROCESSORS_ONLN);
    return others > processors ? 1 - processors / others : 0;
}

struct activity usage_activity(pid_t pid, bool with_children)
{
    struct proc_file stat = read_proc("/proc/%d/stat", (int)pid);
    struct activity activity = {usage_cpu_seconds(pid) + stat_seconds(&stat, STAT_CHILD_TIMES)};
    add_threads(&activity, pid);
    if (with_children && !activity.is_runnable)
        add_descendants(&activity, pid);
    if (with_children && !activity.is_runnable)
        activity.peer_delay = estimate_peer_delay(pid);
    return activity;
}
