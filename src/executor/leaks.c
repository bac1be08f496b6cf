#include "executor/leaks.h"

#include "base/hash.h"
#include "base/rng.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define WEAK __attribute__((weak))
WEAK int __lsan_do_recoverable_leak_check(void);
WEAK void __lsan_disable(void);
WEAK void __lsan_enable(void);
WEAK void __lsan_ignore_object(const void *block);
WEAK size_t __asan_get_alloc_stack(void *block, void **stack, size_t room, int *thread);
WEAK int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void *, size_t),
                                                   void (*)(const volatile void *));
EXPORTED void __sanitizer_on_print(const char *text);

enum {
    LIVE_SLOTS = 1 << 14,
    BUCKET = 8, /* slots that a block may be in */
    SITES = 1 << 16,
    SITE_FRAMES = 4,
    /* A site that has never leaked is checked this many times, and then once in a period. */
    FIRST_CHECKS = 32,
    CHECK_PERIOD = 512,
};

/* A stack that allocates. Its report takes a tenth of a second, so one that is known to leak is
 * checked only at each power of two. */
struct site {
    uint64_t cases;     /* that it has had survivors in */
    uint64_t last_case; /* of those */
    bool has_leaked;
};

/* The hooks of malloc and free take no argument of ours. */
static struct leaks followed;
static bool is_thorough;
static uint64_t this_case;
static _Atomic size_t live_count;
static _Atomic ptrdiff_t balance;        /* allocations less frees, in this case */
static struct backtrace *being_reported; /* while the report is printed */

/* ---- Whether to check at all ---- */

/* The check ends the process where it cannot run, as under a debugger, so a child tries it. */
static bool passes_a_check(void)
{
    pid_t child = fork();
    if (child == 0) {
        dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
        _exit(__lsan_do_recoverable_leak_check());
    }
    int status = -1;
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status == 0;
}

struct leaks leaks_create(struct shared *shared)
{
    if (!__lsan_do_recoverable_leak_check)
        return (struct leaks){LEAKS_UNSUPPORTED};
    if (!passes_a_check())
        return (struct leaks){LEAKS_UNCHECKABLE};
    struct leaks leaks = {LEAKS_CHECKED, shared_alloc(shared, SITES * sizeof *leaks.sites)};
    leaks.live = private_alloc(shared, LIVE_SLOTS * sizeof *leaks.live);
    return leaks;
}

void leaks_excuse_begin(void)
{
    if (__lsan_disable)
        __lsan_disable();
}

void leaks_excuse_end(void)
{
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

void leaks_follow(const struct leaks *leaks, bool thorough)
{
    followed = *leaks;
    is_thorough = thorough;
    this_case = (uint64_t)getpid() << 40;
    if (leaks->checks == LEAKS_CHECKED && __sanitizer_install_malloc_and_free_hooks)
        __sanitizer_install_malloc_and_free_hooks(on_malloc, on_free);
}

/* ---- When to check ---- */

/* Without AddressSanitizer, and for blocks that found no slot, one site stands for all. */
static struct site *site_of(void *block)
{
    void *stack[SITE_FRAMES] = {0};
    if (block && __asan_get_alloc_stack)
        __asan_get_alloc_stack(block, stack, LENGTH(stack), &(int){0});
    return &followed.sites[hash_bytes(stack, sizeof stack, 0) % SITES];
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
static bool take_survivor(void *block)
{
    struct site *site = site_of(block);
    bool due = is_due(site);
    if (!due && site->has_leaked && block)
        __lsan_ignore_object(block);
    return due;
}

bool leaks_suspected(void)
{
    if (!live_count && !balance)
        return false;
    this_case++;
    bool due = balance > (ptrdiff_t)live_count && take_survivor(NULL);
    balance = 0;
    for (size_t i = 0; live_count && i < LIVE_SLOTS; i++) {
        uintptr_t block = followed.live[i] ? atomic_exchange(&followed.live[i], 0) : 0;
        if (block) {
            live_count--;
            due |= take_survivor((void *)block); // NOLINT(performance-no-int-to-ptr)
        }
    }
    return due;
}

/* ---- The check ---- */

/* A frame reads "    #1 0x55d0c7 in function file:line", and inlined ones repeat the address. */
static void read_report_line(const char *line)
{
    static uintptr_t last;
    const char *frame = line + strspn(line, " ");
    char *rest = NULL;
    if (*frame != '#')
        return;
    if (strtoul(frame + 1, &rest, 10) == 0 && being_reported->depth) {
        being_reported = NULL;
        return;
    }
    uintptr_t address = strtoull(rest, NULL, 16);
    if (address != last)
        backtrace_add(being_reported, address);
    last = address;
}

/* The sanitizers pass on all that they print, wherever it goes. */
void __sanitizer_on_print(const char *text)
{
    for (const char *line = text; being_reported && *line; line += *line == '\n') {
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
    being_reported = allocation;
    bool found = __lsan_do_recoverable_leak_check();
    being_reported = NULL;
    for (size_t i = 0; found && followed.sites && i < SITES; i++)
        if (followed.sites[i].last_case == this_case)
            followed.sites[i].has_leaked = true;
    return found;
}
