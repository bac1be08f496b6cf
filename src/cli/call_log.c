#include "cli/call_log.h"

#include "base/hash.h"
#include "executor/early_start.h"
#include "executor/frameworks.h"

#include <execinfo.h>
#include <inttypes.h>

enum { FRAMES = 32, STILL_RUNNING = -1, BEFORE_MAIN = 2 /* any other identity is odd */ };

static struct logged_call {
    uint64_t identity; /* 0 once a worker has passed it */
    int status;
} * calls;
static size_t count;
static bool is_adopted;

/* Objects are loaded at random, but at whole pages. */
static uint64_t identify(const char *property)
{
    void *stack[FRAMES];
    AUTO_FREE char *test = frameworks_current_test();
    uint64_t hash = hash_string(property, hash_string(test, 0));
    for (int i = backtrace(stack, FRAMES); i-- > 0;)
        hash =
            hash_bytes(&(uintptr_t){(uintptr_t)stack[i] % SMALLEST_PAGE}, sizeof(uintptr_t), hash);
    return hash | 1;
}

static int begin(uint64_t identity)
{
    if (!is_adopted) {
        APPEND(calls, count, (struct logged_call){identity, STILL_RUNNING});
        return -1;
    }
    for (struct logged_call *call = calls; call < calls + count; call++) {
        if (call->identity != identity)
            continue;
        if (call->status == STILL_RUNNING)
            early_start_resume();
        call->identity = 0;
        return call->status;
    }
    return STATUS_PASSED;
}

int call_log_begin(const char *property)
{
    return begin(identify(property));
}

void call_log_begin_before_main(void)
{
    begin(BEFORE_MAIN);
}

bool call_log_is_before_main(void)
{
    return count && calls[count - 1].identity == BEFORE_MAIN;
}

int call_log_end(int status)
{
    return calls[count - 1].status = status;
}

void call_log_format(struct text *out)
{
    for (size_t i = 0; i < count; i++)
        text_printf(out, " %" PRIx64 " %d", calls[i].identity, calls[i].status);
}

void call_log_adopt(const char *line)
{
    is_adopted = true;
    for (char *rest = (char *)line; *rest == ' ';) {
        uint64_t identity = strtoull(rest, &rest, 16);
        APPEND(calls, count, (struct logged_call){identity, (int)strtol(rest, &rest, 10)});
    }
}
