/* Draws one choice of each kind, and prints them all as its input. */
#include <bediv.h>

#include <inttypes.h>

BD_PROPERTY(kinds, c)
{
    static const char *const colours[] = {"red", "green", "blue"};
    bd_buf *out = bd_buf_new(c);
    bd_printf(out, "%d ", bd_maybe(c));
    bd_printf(out, "%d ", bd_chance(c, 0.5));
    bd_printf(out, "%zu ", bd_choose(c, 10));
    bd_printf(out, "%zu ", bd_weighted(c, (const unsigned[]){0, 1, 1}, 3));
    BD_REPEAT(c, 1, 3)
        bd_printf(out, "%" PRId64 " ", bd_int64(c, INT64_MIN, 100));
    bd_printf(out, "%" PRIu64 " ", bd_uint64(c, 0, UINT64_MAX));
    bd_printf(out, "%s ", BD_PICK(c, colours));
    bd_printf(out, "%a ", bd_double(c, -1, 1));
    bd_printf(out, "%g ", bd_any_double(c));
    bd_slice bytes = bd_bytes(c, 0, 8);
    bd_write(out, bytes.data, bytes.size);
    bd_printf(out, " %s ", bd_string(c, "aé", 0, 8).data);
    bd_puts(out, bd_word(c).data);
    bd_slice input = bd_buf_slice(out);
    bd_input(c, input.data, input.size);
}
