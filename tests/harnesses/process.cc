// Subjects that rely on their process: its signal handlers, children, memory and exit.
#include <bediv.h>

#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <mutex>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

namespace
{

constexpr size_t megabyte = 1 << 20;
char *volatile held;

// ---- Signals ----

char *const page =
    static_cast<char *>(mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
sigjmp_buf after_trap;

// A write barrier, as a collector has. Any other fault ends the process.
void on_fault(int number, siginfo_t *info, void *)
{
    if (info->si_addr == page)
        mprotect(page, 1, PROT_READ | PROT_WRITE);
    else
        signal(number, SIG_DFL);
}

void on_trap(int)
{
    siglongjmp(after_trap, 1);
}

void map_and_touch(size_t size, bool is_freed)
{
    void *block = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (is_freed)
        munmap(block, size);
}

void log_exit(const char *whose)
{
    if (FILE *log = fopen("exits", "a")) {
        fputs(whose, log);
        fclose(log);
    }
}

__attribute__((constructor)) void prepare_host()
{
    struct sigaction action = {};
    action.sa_sigaction = on_fault;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGSEGV, &action, nullptr);
    signal(SIGFPE, on_trap);
    if (getenv("LARGE_HOST"))
        map_and_touch(200 * megabyte, false);
    if (getenv("LOGS_EXITS"))
        atexit([] {
            log_exit(access("scratch", F_OK) == 0 && remove("scratch") == 0 ? "host\n" : "?\n");
        });
}

// Its destructor frees the list, but not what that points to.
std::vector<char *> registry;

// It takes for granted that its files open.
struct saver {
    ~saver()
    {
        FILE *file = nullptr;
        for (const char *mode : {"w", "a"})
            if (getenv("SAVES") && (fputs(mode, file = fopen("saved", mode)) < 0 || fclose(file)))
                abort();
        char first = 0;
        if (getenv("READS_BACK") &&
            (fscanf(file = fopen("saved", "r"), "%c", &first) != 1 || fclose(file)))
            abort();
    }
} state;

} // namespace

BD_SETUP
{
    if (getenv("LOGS_EXITS"))
        atexit([] { log_exit("worker\n"); });
}

BD_PROPERTY(handles_its_faults, c)
{
    mprotect(page, 1, PROT_NONE);
    *page = static_cast<char>(bd_int(c, 0, 9));
    if (!sigsetjmp(after_trap, 1))
        raise(SIGFPE);
}

BD_PROPERTY(passes_a_fault_on, c)
{
    *page = 1;
    if (bd_int(c, 0, 9) == 6)
        *static_cast<volatile char *>(held + 64) = 1;
}

// ---- Time and memory ----

BD_PROPERTY(computes_for_40_ms, c)
{
    bd_maybe(c);
    for (clock_t start = clock(); clock() - start < CLOCKS_PER_SEC / 25;)
        continue;
}

BD_PROPERTY(waits_for_a_daemon, c)
{
    bd_maybe(c);
    int ends[2];
    BD_CHECK(c, pipe(ends) == 0);
    if (fork() == 0) {
        for (bool is_daemon = fork() == 0; is_daemon && clock() < CLOCKS_PER_SEC / 10;)
            continue;
        _exit(0);
    }
    close(ends[1]);
    char byte = 0;
    BD_CHECK(c, read(ends[0], &byte, 1) == 0);
    close(ends[0]);
    wait(nullptr);
}

BD_PROPERTY(deadlocks, c)
{
    static std::mutex mutex;
    std::lock_guard<std::mutex> outer(mutex);
    if (bd_maybe(c))
        mutex.lock();
}

BD_PROPERTY(peaks_briefly, c)
{
    if (bd_int(c, 0, 999) == 500)
        map_and_touch(52 * megabyte, true);
}

template <int Parts> __attribute__((noinline)) static void compute(const sigset_t &mask)
{
    sigprocmask(SIG_SETMASK, &mask, nullptr);
    for (clock_t start = clock(); clock() - start < CLOCKS_PER_SEC / Parts;)
        continue;
}

// The peak lasts until bediv asks for a stack, which then shows unrelated work.
BD_PROPERTY(works_after_a_peak, c)
{
    bool is_left = bd_maybe(c);
    sigset_t all;
    sigset_t before;
    sigset_t pending;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    void *block = mmap(nullptr, 60 * megabyte, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    while (sigpending(&pending) == 0 && sigisemptyset(&pending))
        continue;
    munmap(block, 60 * megabyte);
    is_left ? compute<9>(before) : compute<10>(before);
}

BD_PROPERTY(is_modest, c)
{
    map_and_touch(bd_choose(c, 4) * megabyte, true);
    usleep(2000);
}

// ---- Under AddressSanitizer ----

BD_PROPERTY(leaks_at_exit, c)
{
    if (bd_int(c, 0, 9) == 6)
        registry.push_back(strdup("entry"));
}

BD_PROPERTY(frees_at_exit, c)
{
    static std::vector<std::vector<int>> cache;
    cache.emplace_back(bd_int(c, 1, 9));
}

// Its first blocks are kept, so by the time that it loses one, its site is seldom checked.
BD_PROPERTY(leaks_late, c)
{
    static char *kept[1000];
    static size_t count;
    bd_maybe(c);
    held = static_cast<char *>(malloc(8));
    kept[count] = count == 100 ? nullptr : held;
    count = (count + 1) % 1000;
    held = kept[0];
}

BD_PROPERTY(child_overflows, c)
{
    int index = bd_int(c, 0, 8);
    if (fork() == 0) {
        held = static_cast<char *>(malloc(8));
        held[index] = 1;
        _exit(0);
    }
    wait(nullptr);
}

BD_PROPERTY(child_leaks, c)
{
    bool leaks = bd_int(c, 0, 8) == 4;
    if (fork() == 0) {
        for (int i = 0; i < (leaks ? 10 : 1); i++)
            held = static_cast<char *>(malloc(8));
        exit(0);
    }
    wait(nullptr);
}

BD_PROPERTY(child_aborts_as_it_should, c)
{
    bool aborts = bd_maybe(c);
    if (fork() == 0) {
        if (aborts)
            abort();
        _exit(3);
    }
    int status = 0;
    wait(&status);
    BD_CHECK_EQ(c, WIFSIGNALED(status), aborts);
}

BD_PROPERTY(leaves_at_once, c)
{
    if (bd_maybe(c))
        _exit(0);
}
