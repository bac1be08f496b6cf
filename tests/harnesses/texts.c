/* bd_regex and bd_utf8 as a user calls them. The pattern and the lengths come from the environment.
 */
#include <bediv.h>

#include <malloc.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static size_t number(const char *name)
{
    const char *value = getenv(name);
    return value ? strtoull(value, NULL, 10) : 0;
}

static bd_slice draw(bd_case *c)
{
    const char *pattern = getenv("PATTERN");
    return pattern ? bd_regex(c, pattern) : bd_utf8(c, number("MIN"), number("MAX"));
}

static bool matches(const char *pattern, const char *text)
{
    regex_t compiled;
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB) != 0)
        abort();
    bool found = regexec(&compiled, text, 0, NULL, 0) == 0;
    regfree(&compiled);
    return found;
}

/* Fails on a text of at least SIZE bytes in which the C library finds BAD. */
BD_PROPERTY(avoids, c)
{
    bd_slice text = draw(c);
    const char *bad = getenv("BAD");
    bd_input(c, text.data, text.size);
    BD_CHECK(c, text.size < number("SIZE") || (bad && !matches(bad, text.data)));
}

BD_PROPERTY(matches_in_libc, c)
{
    bd_slice text = bd_regex(c, "[[:alpha:]_][[:alnum:]_]*(\\.[a-z]{2,3}|-[0-9]+)?");
    BD_CHECK_EQ(c, strlen(text.data), text.size);
    BD_CHECK(c, matches("^[[:alpha:]_][[:alnum:]_]*(\\.[a-z]{2,3}|-[0-9]+)?$", text.data));
}

/* There are many more patterns than the cache holds, all at one address. */
BD_PROPERTY(builds_patterns, c)
{
    static char pattern[40];
    static unsigned count;
    char expected[40];
    bd_fail_allocations(c);
    bd_slice before = bd_regex(c, "before");
    snprintf(pattern, sizeof pattern, "n%u(x{%zu}|)", ++count, number("SIZE"));
    snprintf(expected, sizeof expected, "n%u", count);
    bd_slice text = bd_regex(c, pattern);
    BD_CHECK(c, strncmp(text.data, expected, strlen(expected)) == 0);
    BD_CHECK_EQ(c, before.data, "before");
    void *volatile only_this_may_fail = malloc(1);
    free(only_this_may_fail);
    struct mallinfo2 heap = mallinfo2();
    BD_CHECK(c, heap.uordblks + heap.hblkhd < (64 << 20));
}

BD_PROPERTY(lists_draws, c)
{
    bd_slice date = bd_regex(c, "20\\d\\d-[01]\\d");
    bd_slice name = bd_utf8(c, 2, 5);
    BD_CHECK(c, date.size + name.size == 0);
}

BD_PROPERTY(reads_past_the_nul, c)
{
    bd_slice text = draw(c);
    BD_CHECK(c, ((const volatile char *)text.data)[text.size + 1] != 1);
}

BD_PROPERTY(runs_away, c)
{
    while (*bd_regex(c, "[ab]+").data != 'c' && bd_chance(c, 0.999999))
        BD_CHECK(c, bd_utf8(c, 1, 3).size > 0);
}

BD_PROPERTY(has_no_pattern, c)
{
    bd_regex(c, NULL);
}

/* Each step needs the earlier ones, and a fresh case takes them all less than once in 10^9. */
BD_PROPERTY(climbs, c)
{
    static volatile int depth;
    const char *line = bd_regex(c, "(GET|PUT|POST|DELETE) (/[a-z]{1,6}){1,8}\\?id=[0-9]{6}").data;
    const char *id = strchr(line, '=') + 1;
    if (id[0] != '7')
        return;
    depth = 1;
    if (id[2] != '3')
        return;
    depth = 2;
    if (id[4] != '9')
        return;
    depth = 3;
    if (line[0] != 'D')
        return;
    depth = 4;
    if (id[-5] != 'q')
        return;
    depth = 5;
    if (line[8] != 'k')
        return;
    depth = 6;
    if (id[-6] != '/')
        return;
    depth = 7;
    if (id[5] != '4')
        return;
    depth = 8;
    BD_CHECK(c, id[1] != '0' && depth);
}
