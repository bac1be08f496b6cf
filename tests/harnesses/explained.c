/* Generators with known faults, and a reader of numbers and lists that they feed. */
#include <bediv.h>

#include <string.h>

static volatile int sink;

__attribute__((noinline)) static const char *read_map(const char *at)
{
    for (; *at && *at != '}'; at++) {
        if (*at == ':')
            sink++;
        else if (*at == ',')
            sink--;
        else if (*at == ' ')
            sink ^= 1;
    }
    return at + (*at != '\0');
}

__attribute__((noinline)) static const char *read_value(const char *at)
{
    if (*at == '{')
        return read_map(at + 1);
    if (strncmp(at, "</b>", 4) == 0) {
        sink = 4;
        return at + 4;
    }
    if (*at != '[')
        return at + strspn(at, "0123456789");
    for (at++; *at != ']'; at += *at == ',')
        at = *at == '(' ? read_map(at) : read_value(at);
    return at + 1;
}

static void put_value(bd_case *c, bd_buf *out, int depth)
{
    BD_SPAN(c);
    if (!depth || bd_maybe(c)) {
        bd_printf(out, "%d", bd_int(c, 0, 99));
        return;
    }
    bd_puts(out, "[");
    BD_REPEAT(c, 0, 9) {
        put_value(c, out, depth - 1);
        bd_puts(out, ",");
    }
    bd_puts(out, "]");
}

BD_PROPERTY(no_maps, c)
{
    bd_buf *out = bd_buf_new(c);
    put_value(c, out, 3);
    bd_slice text = bd_buf_slice(out);
    bd_input(c, text.data, text.size);
    bd_begin(c);
    read_value(text.data);
    bd_end(c);
}

BD_PROPERTY(maps, c)
{
    bd_buf *out = bd_buf_new(c);
    bd_printf(out, "{%s", bd_string(c, ":, x", 0, 9).data);
    bd_input(c, bd_buf_slice(out).data, bd_buf_slice(out).size);
    bd_begin(c);
    read_value(bd_buf_slice(out).data);
    bd_end(c);
}

BD_PROPERTY(picky, c)
{
    size_t shape = bd_choose(c, 4); /* the draw */
    int size = bd_int(c, 0, 999);
    bd_note(c, "<i>shape %zu", shape);
    bd_event(c, "<u>odd", size % 2);
    BD_ASSUME(c, shape != 2);
    BD_ASSUME(c, size < 500);
}

__attribute__((noinline)) static void seldom(void)
{
    sink = 9; /* the rare line */
}

BD_PROPERTY(needle, c)
{
    bd_slice text = bd_string(c, "<ab", 0, 40);
    bd_input(c, text.data, text.size);
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == 'a')
            sink++;
        if (text.data[i] == '<')
            sink--;
    }
    if (text.size < 6 && text.data[0] == '<' && text.data[1] == 'a')
        seldom();
}

__attribute__((always_inline)) static inline void count_digit(char digit)
{
    if (digit == '-')
        seldom(); /* a sign */
    else if (digit == '0')
        sink++;
}

__attribute__((always_inline)) static inline void count_other(char digit)
{
    if (digit != '+')
        sink++;
}

BD_PROPERTY(inlined, c)
{
    const char *digits = bd_string(c, "0123456789", 2, 2).data;
    count_digit(digits[0]); /* always runs */
    count_other(digits[1]); /* always runs */
}
