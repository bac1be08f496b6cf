/* Subjects that fail all the time. */
#include "shared.h"

#include <bediv.h>

#include <signal.h>
#include <string.h>

static volatile int sink;

__attribute__((noinline)) static void work_for(double seconds)
{
    for (double end = seconds_now() + seconds; seconds_now() < end;)
        continue;
}

__attribute__((noinline)) static void spin(void)
{
    for (;;)
        sink++;
}

/* The input is hashed, so one in 100 is bad whichever way a strategy leans. */
static bool takes_a_while_and_is_bad(bd_case *c)
{
    uint64_t hash = 0;
    for (int i = 0; i < 8; i++)
        hash = (hash + (uint64_t)bd_int(c, 0, 999) + 1) * 0x9e3779b97f4a7c15;
    bd_begin(c);
    for (uint64_t i = hash >> 60; i; i--)
        sink++;
    bd_end(c);
    work_for(0.0005);
    return (hash >> 20) % 100 == 0;
}

BD_PROPERTY(spins, c)
{
    if (takes_a_while_and_is_bad(c))
        spin();
}

BD_PROPERTY(sleeps, c)
{
    if (takes_a_while_and_is_bad(c))
        pause();
}

BD_PROPERTY(crashes, c)
{
    if (takes_a_while_and_is_bad(c))
        raise(SIGSEGV);
}

/* Its corpus grows for a while, and its six bugs come to light one after another. */
BD_PROPERTY(six_bugs, c)
{
    bd_slice json = bd_json(c, NULL);
    bd_input(c, json.data, json.size);
    for (size_t i = 0; i < json.size; i++) {
        if (json.data[i] == '[')
            sink++;
        else if (json.data[i] == ':')
            sink--;
        else if (json.data[i] == '\\')
            sink = 0;
    }
    BD_CHECK(c, !strstr(json.data, "[null,true"));
    BD_CHECK(c, !strstr(json.data, "[[[false"));
    BD_CHECK(c, !strstr(json.data, "{},{},[]"));
    if (strstr(json.data, ":[true,f"))
        raise(SIGSEGV);
    if (strstr(json.data, "false]]}"))
        abort();
    if (strstr(json.data, "null,null,null"))
        exit(0);
}
