#include "executor/leaks.h"

#include "base/hash.h"
#include "base/rng.h"
#include "executor/sanitizers.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

IN_RUNTIME int __lsan_do_recoverable_leak_check(void);
IN_RUNTIME void __lsan_disable(void);
IN_RUNTIME void __lsan_enable(void);
IN_RUNTIME void __lsan_ignore_object(const void *block);

enum {
    LIVE_SLOTS = 1 << 14,
    BUCKET = 8, /* slots that a block may be in */
    SITES = 1 << 16,
    SITE_FRAMES = 4,
    /* A site that has never leaked is checked this many times, and then once in a period. */
    FIRST_CHECKS = 32,
    CHECK_PERIOD = 512,
    CASE_BYTES = 256 << 20,
    STATUS_OF_CLEAN_CHECK = 40,
};

/* A stack that allocates. Its report takes a tenth of a second, so one that is known to leak is
 * checked only at each power of two. */
struct site {
    uint64_t cases;     /* that it has had survivors in */
    uint64_t last_case; /* of those */
    size_t first_case;  /* its number in the log, plus 1 */
    bool has_leaked;
};

struct logged_case {
    size_t count, byte_count;
    struct choice choices[]; /* and then the bytes */
};

/* The hooks of malloc and free take no argument of ours. */
static struct leaks followed;
static bool is_thorough, is_child;
static uint64_t this_case;
static _Atomic size_t live_count;
static _Atomic ptrdiff_t balance; /* allocations less frees, in this case */

/* The report that is being printed. */
static struct {
    struct backtrace *frames; /* NULL once they are complete */
    bool skips_others;        /* the leaks from places where no case has left a block */
    bool has_begun;
    uintptr_t addresses[SITE_FRAMES], last;
    size_t depth;
    const struct site *site; /* once a leak is found */
    void (*on_leak)(void);
} report;

/* ---- Whether to check at all ---- */

/* That are open. A supervisor that has one cannot see what its workers' programs will leak. */
static THREAD_LOCAL unsigned excuses;

/* A stale pointer may keep one block reachable, but not them all. */
static void plant_leak(void)
{
    static void *volatile block;
    while (excuses)
        leaks_excuse_end();
    for (size_t i = 0; i < BUCKET; i++)
        block = malloc(1 + !block);
}

/* The check ends the process where it cannot run, as under a debugger, so a child tries it. This
 * returns whether that found a leak, or -1. */
static int try_a_check(bool plants_leak)
{
    pid_t child = fork();
    if (child == 0) {
        dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
        if (plants_leak)
            plant_leak();
        _exit(STATUS_OF_CLEAN_CHECK + !!__lsan_do_recoverable_leak_check());
    }
    int status = -1;
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    int found = WIFEXITED(status) ? WEXITSTATUS(status) - STATUS_OF_CLEAN_CHECK : -1;
    return found == 0 || found == 1 ? found : -1;
}

struct leaks leaks_create(struct shared *shared)
{
    if (!__lsan_do_recoverable_leak_check)
        return (struct leaks){LEAKS_UNSUPPORTED};
    int found = try_a_check(false);
    if (found < 0 || (found && !__asan_get_alloc_stack))
        return (struct leaks){LEAKS_UNCHECKABLE};
    struct leaks leaks = {LEAKS_CHECKED, found || excuses,
                          shared_alloc(shared, SITES * sizeof *leaks.sites),
                          append_log_create(shared, STORE_OTHER, SITES, CASE_BYTES)};
    leaks.live = private_alloc(shared, LIVE_SLOTS * sizeof *leaks.live);
    return leaks;
}

bool leaks_would_show(const struct leaks *leaks)
{
    return leaks->checks == LEAKS_CHECKED && try_a_check(true) > 0;
}

void leaks_excuse_begin(void)
{
    excuses++;
    if (__lsan_disable)
        __lsan_disable();
}

void leaks_excuse_end(void)
{
    excuses--;
    if (__lsan_enable)
        __lsan_enable();
}

/* ---- A case's allocations ---- */

static bool swap_in_bucket(uintptr_t block, uintptr_t old, uintptr_t new)
{
    _Atomic uintptr_t *bucket = followed.live + rng_mix(block) % (LIVE_SLOTS / BUCKET) * BUCKET;
    for (size_t i = 0; i < BUCKET; i++)
        if (bucket[i] == old && atomic_compare_exchange_strong(&bucket[i], &(uintptr_t){old}, new))
            return true;
    return false;
}

static void on_malloc(const volatile void *block, size_t size)
{
    (void)size;
    balance++;
    if (swap_in_bucket((uintptr_t)block, 0, (uintptr_t)block))
        live_count++;
}

static void on_free(const volatile void *block)
{
    balance--;
    if (block && swap_in_bucket((uintptr_t)block, (uintptr_t)block, 0))
        live_count--;
}

static void on_fork_in_child(void)
{
    if (live_count)
        memset((void *)followed.live, 0, LIVE_SLOTS * sizeof *followed.live);
    live_count = 0;
    balance = 0;
    is_child = true;
    this_case = (uint64_t)getpid() << 40;
}

void leaks_follow(const struct leaks *leaks, bool thorough)
{
    followed = *leaks;
    is_thorough = thorough;
    this_case = (uint64_t)getpid() << 40;
    if (leaks->checks == LEAKS_CHECKED && __sanitizer_install_malloc_and_free_hooks) {
        __sanitizer_install_malloc_and_free_hooks(on_malloc, on_free);
        pthread_atfork(NULL, NULL, on_fork_in_child);
    }
}

/* ---- When to check ---- */

/* A report repeats an address for each inlined call, so repeats are left out everywhere. */
static struct site *site_at(const uintptr_t addresses[SITE_FRAMES])
{
    return &followed.sites[hash_bytes(addresses, SITE_FRAMES * sizeof *addresses, 0) % SITES];
}

/* Without AddressSanitizer, and for blocks that found no slot, one site stands for all. */
static struct site *site_of(void *block)
{
    void *stack[BACKTRACE_MAX];
    size_t depth = block && __asan_get_alloc_stack
                       ? __asan_get_alloc_stack(block, stack, LENGTH(stack), &(int){0})
                       : 0;
    uintptr_t addresses[SITE_FRAMES] = {0};
    for (size_t i = 0, count = 0; i < depth && count < SITE_FRAMES; i++)
        if (!i || stack[i] != stack[i - 1])
            addresses[count++] = (uintptr_t)stack[i];
    return site_at(addresses);
}

/* Returns its number plus 1, or 0. */
static size_t log_case(const struct record *record)
{
    struct choices choices = record_choices(record);
    size_t size = sizeof(struct logged_case) + choices_size(&choices);
    struct logged_case *entry = append_log_reserve(&followed.cases, size);
    if (!entry)
        return 0;
    *entry = (struct logged_case){choices.count, choices.byte_count};
    choices_copy(&choices, entry->choices);
    return append_log_publish(&followed.cases, entry, size) + 1;
}

bool leaks_first_case(struct choices *choices)
{
    size_t size = 0;
    const struct logged_case *entry =
        report.site ? append_log_get(&followed.cases, report.site->first_case - 1, &size) : NULL;
    if (!entry || size < sizeof *entry)
        return false;
    *choices = (struct choices){entry->choices, (const char *)(entry->choices + entry->count),
                                entry->count, entry->byte_count};
    return size == sizeof *entry + choices_size(choices);
}

static bool is_due(struct site *site)
{
    site->cases += site->last_case != this_case;
    site->last_case = this_case;
    if (site->has_leaked)
        return is_thorough || (site->cases & (site->cases - 1)) == 0;
    return is_thorough || site->cases <= FIRST_CHECKS || site->cases % CHECK_PERIOD == 0;
}

/* A known leak that goes unchecked must not show in a later case's check. */
static bool take_survivor(void *block, const struct record *record, size_t *logged)
{
    if (record->state->verdict == VERDICT_OVER_BUDGET) {
        if (block)
            __lsan_ignore_object(block);
        return !block; /* a leak that is found now ends the worker, with no blame */
    }
    struct site *site = site_of(block);
    if (!site->cases)
        site->first_case = *logged = *logged ? *logged : log_case(record);
    bool due = is_due(site);
    if (!due && site->has_leaked && block)
        __lsan_ignore_object(block);
    return due;
}

bool leaks_suspected(const struct record *record)
{
    if (!live_count && !balance)
        return false;
    this_case++;
    size_t logged = 0;
    bool due = balance > (ptrdiff_t)live_count && take_survivor(NULL, record, &logged);
    balance = 0;
    for (size_t i = 0; live_count && i < LIVE_SLOTS; i++) {
        uintptr_t block = followed.live[i] ? atomic_exchange(&followed.live[i], 0) : 0;
        if (block) {
            live_count--;
            // NOLINTNEXTLINE(performance-no-int-to-ptr)
            due |= take_survivor((void *)block, record, &logged);
        }
    }
    return due;
}

/* ---- The check ---- */

static void end_stack(void)
{
    const struct site *site = __asan_get_alloc_stack ? site_at(report.addresses) : site_of(NULL);
    if (!report.skips_others || (is_child ? site->last_case == this_case : site->cases != 0)) {
        report.site = site;
        report.frames = NULL;
        if (report.on_leak)
            report.on_leak();
        return;
    }
    report.depth = report.last = 0;
    memset(report.addresses, 0, sizeof report.addresses);
}

static void read_report_line(const char *line)
{
    uintptr_t address = sanitizers_line_frame(line);
    report.has_begun |= sanitizers_line_begins_leak(line);
    if (!address || !report.has_begun) {
        if (report.depth)
            end_stack();
        return;
    }
    if (address == report.last)
        return;
    if (!report.depth)
        report.frames->depth = 0;
    backtrace_add(report.frames, address);
    if (report.depth < SITE_FRAMES)
        report.addresses[report.depth++] = address;
    report.last = address;
}

static void read_report(const char *text)
{
    for (const char *line = text; report.frames && *line; line += *line == '\n') {
        read_report_line(line);
        line += strcspn(line, "\n");
    }
}

/* Stale pointers from the case's frames would make a leak look reachable. */
__attribute__((noinline, no_sanitize("address"))) static void wipe_stack(void)
{
    char frames[32 << 10];
    explicit_bzero(frames, sizeof frames);
}

bool leaks_found(struct backtrace *allocation)
{
    wipe_stack();
    sanitizers_read(read_report);
    report = (__typeof__(report)){allocation, followed.has_others || is_child};
    bool found = __lsan_do_recoverable_leak_check() && (!report.skips_others || report.site);
    report.frames = NULL;
    for (size_t i = 0; found && followed.sites && i < SITES; i++)
        if (followed.sites[i].last_case == this_case)
            followed.sites[i].has_leaked = true;
    return found;
}

bool leaks_found_in_child(const struct record *record, struct backtrace *allocation)
{
    return is_child && leaks_suspected(record) && leaks_found(allocation);
}

void leaks_await_exit(struct backtrace *allocation, void (*on_leak)(void))
{
    sanitizers_read(read_report);
    report = (__typeof__(report)){allocation, true, .on_leak = on_leak};
}
