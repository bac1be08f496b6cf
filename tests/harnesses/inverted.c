/* Generators in many styles, for the inverter. Each property appends its input to the file that
 * $INPUTS names, as a size on a line and then the bytes. */
#include "logged_inputs.h"

#include <bediv.h>

#include <ctype.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void give(bd_case *c, bd_slice input)
{
    bd_input(c, input.data, input.size);
    log_input(input.data, input.size);
}

static const char letters[] = "abcdefghijklmnopqrstuvwxyz";
static const char *const operators[] = {"+", "-", "*", "/", "%", "<<", "<", "<=", "==", "&&", "&"};

/* ---- Expressions ---- */

/* The operator is drawn long before it is written, and no bracket shows the tree. */
static void bare(bd_case *c, bd_buf *out, int depth)
{
    if (depth >= 4 || bd_chance(c, 0.3)) {
        bd_printf(out, "%d", bd_int(c, -5000, 5000));
        return;
    }
    const char *op = BD_PICK(c, operators);
    bare(c, out, depth + 1);
    bd_printf(out, " %s ", op);
    bare(c, out, depth + 1);
}

BD_PROPERTY(bare_sums, c)
{
    bd_buf *out = bd_buf_new(c);
    bare(c, out, 0);
    give(c, bd_buf_slice(out));
}

/* The first alternative recurses, and there is no limit on the depth. */
static void unlimited(bd_case *c, bd_buf *out)
{
    static const unsigned weights[] = {3, 1, 3, 2, 1, 1};
    BD_SPAN(c);
    switch (bd_weighted(c, weights, 6)) {
    case 0:
        unlimited(c, out);
        bd_puts(out, BD_PICK(c, operators));
        unlimited(c, out);
        break;
    case 1:
        bd_puts(out, "(");
        unlimited(c, out);
        bd_puts(out, ")");
        break;
    case 2:
        bd_printf(out, "%" PRIu64, bd_uint64(c, 0, UINT64_MAX));
        break;
    case 3:
        bd_puts(out, bd_string(c, letters, 1, 6).data);
        break;
    case 4:
        bd_printf(out, "0x%X", (unsigned)bd_int(c, 0, INT_MAX));
        break;
    default:
        bd_printf(out, "%g", bd_double(c, 0, 1e9));
    }
}

BD_PROPERTY(unlimited_sums, c)
{
    bd_buf *out = bd_buf_new(c);
    unlimited(c, out);
    give(c, bd_buf_slice(out));
}

static void mixed(bd_case *c, bd_buf *out, int depth)
{
    static const char *const functions[] = {"min", "max", "m", "sqrt"};
    int kind = bd_int(c, 0, depth > 0 ? 6 : 1);
    bool has_brackets = kind >= 2 && bd_maybe(c);
    bd_puts(out, has_brackets ? "(" : "");
    if (kind == 0) {
        int whole = bd_int(c, 0, 99);
        int cents = bd_int(c, 0, 99);
        bd_printf(out, "%d.%02d", whole, cents);
    } else if (kind == 1) {
        bd_printf(out, "%c", 'a' + bd_int(c, 0, 25));
    } else if (kind == 2) {
        bd_puts(out, "-");
        mixed(c, out, depth - 1);
    } else if (kind == 3) {
        int count = bd_int(c, 0, 3);
        bd_printf(out, "%s(", BD_PICK(c, functions));
        for (int i = 0; i < count; i++) {
            bd_puts(out, i ? ", " : "");
            mixed(c, out, depth - 1);
        }
        bd_puts(out, ")");
    } else {
        mixed(c, out, depth - 1);
        bd_puts(out, kind == 4 ? " ? " : BD_PICK(c, operators));
        mixed(c, out, depth - 1);
        if (kind == 4) {
            bd_puts(out, " : ");
            mixed(c, out, depth - 1);
        }
    }
    bd_puts(out, has_brackets ? ")" : "");
}

BD_PROPERTY(mixed_sums, c)
{
    bd_buf *out = bd_buf_new(c);
    mixed(c, out, bd_int(c, 1, 4));
    give(c, bd_buf_slice(out));
}

/* Each part has a buffer of its own. */
static bd_slice nested(bd_case *c, int depth)
{
    bd_buf *out = bd_buf_new(c);
    if (depth && bd_chance(c, 0.7)) {
        bd_slice left = nested(c, depth - 1);
        bd_slice right = nested(c, depth - 1);
        bd_printf(out, "(%s %s %s)", left.data, BD_PICK(c, operators), right.data);
    } else {
        bd_printf(out, "%d", bd_int(c, 0, 9999));
    }
    return bd_buf_slice(out);
}

BD_PROPERTY(side_buffers, c)
{
    give(c, nested(c, 3));
}

/* ---- Settings ---- */

static void escaped(bd_buf *out, bd_slice text)
{
    bd_puts(out, "\"");
    for (size_t i = 0; i < text.size; i++) {
        bd_puts(out, strchr("\"\\\n", text.data[i]) ? "\\" : "");
        bd_write(out, text.data[i] == '\n' ? "n" : text.data + i, 1);
    }
    bd_puts(out, "\"");
}

static void setting(bd_case *c, bd_buf *out, const char *line_end)
{
    bd_slice key = bd_maybe(c) ? bd_word(c) : bd_string(c, letters, 1, 10);
    size_t kind = bd_choose(c, 7);
    if (kind == 0) {
        bd_printf(out, "%s = %" PRId64, key.data, bd_int64(c, INT64_MIN, INT64_MAX));
    } else if (kind == 1) {
        bd_printf(out, "%s = '%s'", key.data, bd_string(c, NULL, 0, 30).data);
    } else if (kind == 2) {
        bd_printf(out, "%s = ", key.data);
        escaped(out, bd_string(c, "ab \"\\\n", 0, 8));
    } else if (kind == 3) {
        bd_printf(out, "%s = %.3f", key.data, bd_double(c, -1000, 1000));
    } else if (kind == 4) {
        int year = bd_int(c, 0, 200);
        int month = bd_int(c, 1, 12);
        int day = bd_int(c, 1, 28);
        bd_printf(out, "%s = %04d%02d%02d", key.data, 1900 + year, month, day);
    } else if (kind == 5) {
        bd_printf(out, "%s = [", key.data);
        BD_REPEAT(c, 0, 6)
            bd_printf(out, "%d,", 10 * bd_int(c, 0, 100));
        bd_puts(out, "]");
    } else {
        bd_printf(out, "%s = %s", key.data, bd_maybe(c) ? "true" : "false");
    }
    if (bd_chance(c, 0.2))
        bd_printf(out, " # %s", bd_string(c, NULL, 0, 40).data);
    bd_puts(out, line_end);
}

static bd_slice settings_file(bd_case *c, const char *line_end)
{
    bd_buf *out = bd_buf_new(c);
    int indent = bd_int(c, 0, 4);
    BD_REPEAT(c, 1, 1000) {
        int count = bd_int(c, 0, 12);
        bd_printf(out, "[%s]%s", bd_word(c).data, line_end);
        for (int i = 0; i < count; i++) {
            bd_printf(out, "%*s", indent, "");
            setting(c, out, line_end);
        }
    }
    return bd_buf_slice(out);
}

BD_PROPERTY(settings, c)
{
    give(c, settings_file(c, bd_chance(c, 0.1) ? "\r\n" : "\n"));
}

BD_PROPERTY(fed_settings, c)
{
    bd_slice text = settings_file(c, "\n");
    text = bd_feed(c, text.data, text.size);
    log_input(text.data, text.size);
}

BD_PROPERTY(unnamed_settings, c)
{
    bd_slice text = settings_file(c, "\n");
    log_input(text.data, text.size);
}

/* ---- Queries ---- */

struct table {
    bd_slice name, columns[4];
    size_t count;
    bool is_lower;
};

static void keyword(bd_buf *out, const struct table *table, const char *word)
{
    for (; *word; word++)
        bd_printf(out, "%c", table->is_lower ? tolower(*word) : *word);
}

static void condition(bd_case *c, bd_buf *out, const struct table *table, int depth)
{
    if (depth && bd_maybe(c)) {
        bool is_and = bd_maybe(c);
        condition(c, out, table, depth - 1);
        keyword(out, table, is_and ? " AND " : " OR ");
        condition(c, out, table, depth - 1);
        return;
    }
    bd_printf(out, "%s.%s", table->name.data, table->columns[bd_choose(c, table->count)].data);
    keyword(out, table, " LIKE '");
    for (const char *at = bd_string(c, "ab%' ", 0, 6).data; *at; at++)
        bd_printf(out, *at == '\'' ? "%c'" : "%c", *at);
    bd_puts(out, "'");
}

/* The names are drawn first, and some are never written. */
BD_PROPERTY(queries, c)
{
    struct table table = {bd_string(c, letters, 1, 8)};
    table.is_lower = bd_maybe(c);
    BD_REPEAT(c, 1, 4)
        table.columns[table.count++] = bd_string(c, letters, 1, 5);
    bd_buf *out = bd_buf_new(c);
    BD_REPEAT(c, 1, 4) {
        const char *separator = " ";
        keyword(out, &table, bd_maybe(c) ? "SELECT DISTINCT" : "SELECT");
        BD_REPEAT(c, 1, 3) {
            bd_printf(out, "%s%s", separator, table.columns[bd_choose(c, table.count)].data);
            separator = ", ";
        }
        keyword(out, &table, " FROM ");
        bd_puts(out, table.name.data);
        if (bd_maybe(c)) {
            keyword(out, &table, " WHERE ");
            condition(c, out, &table, 2);
        }
        bd_puts(out, ";");
    }
    give(c, bd_buf_slice(out));
}

/* ---- Others ---- */

static void element(bd_case *c, bd_buf *out, int depth)
{
    bd_slice name = bd_string(c, letters, 1, 5);
    bd_printf(out, "<%s", name.data);
    BD_REPEAT(c, 0, 2) {
        bd_slice key = bd_word(c);
        bd_slice value = bd_string(c, NULL, 0, 10);
        bd_printf(out, " %s=\"%s\"", key.data, value.data);
    }
    bd_puts(out, ">");
    BD_REPEAT(c, 0, depth ? 3 : 0)
        element(c, out, depth - 1);
    bd_printf(out, "</%s>", name.data);
}

BD_PROPERTY(markup, c)
{
    bd_buf *out = bd_buf_new(c);
    element(c, out, 3);
    give(c, bd_buf_slice(out));
}

BD_PROPERTY(plain_array, c)
{
    static const char *const methods[] = {"GET", "PUT", "POST"};
    char text[512];
    size_t size = (size_t)snprintf(text, sizeof text, "%s ", BD_PICK(c, methods));
    BD_REPEAT(c, 1, 8) {
        bd_slice name = bd_string(c, letters, 1, 8);
        int number = bd_int(c, 0, 100000);
        size += (size_t)snprintf(text + size, sizeof text - size, "/%s;v=%d", name.data, number);
    }
    give(c, (bd_slice){text, size});
}

BD_PROPERTY(records, c)
{
    bd_buf *out = bd_buf_new(c);
    bd_puts(out, "REC1");
    BD_REPEAT(c, 0, 6) {
        bd_put_le(out, bd_choose(c, 5), 1);
        bd_put_be(out, bd_uint64(c, 0, UINT32_MAX), 4);
        size_t size = (size_t)bd_int(c, 0, 20);
        bd_put_le(out, size, 2);
        bd_write(out, bd_bytes(c, size, size).data, size);
    }
    give(c, bd_buf_slice(out));
}

BD_PROPERTY(wrapped_json, c)
{
    bd_buf *out = bd_buf_new(c);
    int status = bd_int(c, 100, 599);
    bd_printf(out, "HTTP/1.1 %d\r\n\r\n%s\n--\n", status, bd_json(c, NULL).data);
    give(c, bd_buf_slice(out));
}

/* Each text is drawn before its length is written. */
BD_PROPERTY(counted_texts, c)
{
    bd_buf *out = bd_buf_new(c);
    BD_REPEAT(c, 1, 6) {
        size_t kind = bd_choose(c, 3);
        bd_slice text = kind ? bd_bytes(c, 0, 600) : bd_string(c, letters, 0, 40);
        if (kind == 0) {
            bd_printf(out, "%zu:", text.size);
        } else if (kind == 1) {
            bd_puts(out, "B");
            bd_put_be(out, text.size, 2);
        } else {
            bd_puts(out, "L");
            bd_put_le(out, text.size + 8, 4);
            bd_puts(out, "data");
        }
        bd_write(out, text.data, text.size);
    }
    give(c, bd_buf_slice(out));
}

BD_PROPERTY(quoted_tokens, c)
{
    bd_buf *out = bd_buf_new(c);
    BD_REPEAT(c, 1, 5) {
        bd_slice text = bd_maybe(c) ? bd_utf8(c, 0, 8) : bd_regex(c, "[a\"]{1,6}");
        bd_puts(out, "\"");
        for (size_t i = 0; i < text.size; i++)
            bd_write(out, text.data[i] == '"' ? "\"\"" : text.data + i,
                     text.data[i] == '"' ? 2 : 1);
        bd_puts(out, "\",");
    }
    give(c, bd_buf_slice(out));
}
