/* Three text generators in the styles of three users of the public API. They have no subject: a
 * benchmark only needs their inputs. */
#include <bediv.h>

#include <inttypes.h>
#include <string.h>

static void finish(bd_case *c, bd_buf *buf)
{
    bd_slice text = bd_buf_slice(buf);
    bd_input(c, text.data, text.size);
}

/* ---- A calculator: assignments, and then an arithmetic or boolean expression ---- */

enum { MAX_DEPTH = 5, MAX_VARIABLES = 4 };

static void number(bd_case *c, bd_buf *out, int variables, int depth);

static void atom(bd_case *c, bd_buf *out, int variables)
{
    if (variables > 0 && bd_chance(c, 0.4))
        bd_printf(out, "v%d", bd_int(c, 0, variables - 1));
    else if (bd_chance(c, 0.7))
        bd_printf(out, "%d", bd_int(c, -1000, 100000));
    else if (bd_maybe(c))
        bd_printf(out, "%g", bd_double(c, 0, 1e6));
    else
        bd_printf(out, "0x%X", (unsigned)bd_int(c, 0, 0xffff));
}

static void condition(bd_case *c, bd_buf *out, int variables, int depth)
{
    BD_SPAN(c);
    static const char *const comparisons[] = {"<", "<=", "==", "!=", ">=", ">"};
    switch (depth >= MAX_DEPTH ? 0 : bd_choose(c, 4)) {
    case 0:
        bd_puts(out, bd_maybe(c) ? "true" : "false");
        break;
    case 1:
        number(c, out, variables, depth + 1);
        bd_printf(out, " %s ", BD_PICK(c, comparisons));
        number(c, out, variables, depth + 1);
        break;
    case 2:
        bd_puts(out, "!(");
        condition(c, out, variables, depth + 1);
        bd_puts(out, ")");
        break;
    default:
        condition(c, out, variables, depth + 1);
        bd_puts(out, bd_maybe(c) ? " && " : " || ");
        condition(c, out, variables, depth + 1);
    }
}

static void number(bd_case *c, bd_buf *out, int variables, int depth)
{
    BD_SPAN(c);
    static const unsigned weights[] = {8, 6, 2, 1, 2, 1};
    static const char operators[] = {'+', '-', '*', '/', '%', '^'};
    static const char *const functions[] = {"min", "max", "sum", "hypot"};
    switch (depth >= MAX_DEPTH ? 0 : bd_weighted(c, weights, 6)) {
    case 0:
        atom(c, out, variables);
        break;
    case 1:
        number(c, out, variables, depth + 1);
        bd_printf(out, " %c ", BD_PICK(c, operators));
        number(c, out, variables, depth + 1);
        break;
    case 2:
        bd_puts(out, "(");
        number(c, out, variables, depth + 1);
        bd_puts(out, ")");
        break;
    case 3:
        bd_puts(out, "-");
        number(c, out, variables, depth + 1);
        break;
    case 4:
        bd_printf(out, "%s(", BD_PICK(c, functions));
        for (int i = 0, count = bd_int(c, 1, 3); i < count; i++) {
            bd_puts(out, i ? ", " : "");
            number(c, out, variables, depth + 1);
        }
        bd_puts(out, ")");
        break;
    default:
        bd_puts(out, "(");
        condition(c, out, variables, depth + 1);
        bd_puts(out, " ? ");
        number(c, out, variables, depth + 1);
        bd_puts(out, " : ");
        number(c, out, variables, depth + 1);
        bd_puts(out, ")");
    }
}

BD_PROPERTY(expressions, c)
{
    bd_buf *out = bd_buf_new(c);
    int variables = 0;
    BD_REPEAT(c, 0, MAX_VARIABLES) {
        bd_printf(out, "let v%d = ", variables);
        number(c, out, variables++, 2);
        bd_puts(out, ";\n");
    }
    if (bd_chance(c, 0.3))
        condition(c, out, variables, 0);
    else
        number(c, out, variables, 0);
    finish(c, out);
}

/* ---- A configuration file: sections of keys with typed values ---- */

#define LOWER "abcdefghijklmnopqrstuvwxyz"

struct config {
    bd_case *c;
    bd_buf *text;
    const char *keys[64];
    size_t key_count;
};

static void config_value(struct config *g, int nesting)
{
    enum { INTEGER, REAL, FLAG, STRING, SIZE, DATE, ADDRESS, REFERENCE, LIST, TYPES };
    static const char *const flags[] = {"true", "false", "yes", "no", "on", "off"};
    static const char *const units[] = {"", "k", "M", "G"};
    bd_case *c = g->c;
    size_t type = bd_choose(c, nesting < 2 ? TYPES : LIST);
    if (type == INTEGER) {
        bd_printf(g->text, "%" PRId64, bd_int64(c, INT64_MIN, INT64_MAX));
    } else if (type == REAL) {
        bd_printf(g->text, "%.3f", bd_double(c, -1000, 1000));
    } else if (type == FLAG) {
        bd_puts(g->text, BD_PICK(c, flags));
    } else if (type == SIZE) {
        int amount = bd_int(c, 0, 4096);
        bd_printf(g->text, "%d%sB", amount, BD_PICK(c, units));
    } else if (type == DATE) {
        int year = bd_int(c, 1970, 2100);
        int month = bd_int(c, 1, 12);
        int day = bd_int(c, 1, 31);
        bd_printf(g->text, "%04d-%02d-%02d", year, month, day);
    } else if (type == ADDRESS) {
        int octets[4];
        for (int i = 0; i < 4; i++)
            octets[i] = bd_int(c, 0, 255);
        bd_printf(g->text, "%d.%d.%d.%d", octets[0], octets[1], octets[2], octets[3]);
    } else if (type == REFERENCE && g->key_count) {
        bd_printf(g->text, "${%s}", g->keys[bd_choose(c, g->key_count)]);
    } else if (type == LIST) {
        const char *separator = "";
        bd_puts(g->text, "[");
        BD_REPEAT(c, 0, 6) {
            bd_puts(g->text, separator);
            config_value(g, nesting + 1);
            separator = ", ";
        }
        bd_puts(g->text, "]");
    } else {
        bd_slice string = bd_string(c, NULL, 0, 30);
        bd_puts(g->text, "\"");
        for (size_t i = 0; i < string.size; i++) {
            if (strchr("\"\\", string.data[i]))
                bd_puts(g->text, "\\");
            bd_write(g->text, &string.data[i], 1);
        }
        bd_puts(g->text, "\"");
    }
}

static void config_line(struct config *g)
{
    bd_case *c = g->c;
    if (bd_chance(c, 0.15)) {
        char mark = bd_maybe(c) ? ';' : '#';
        bd_printf(g->text, "%c %s\n", mark, bd_string(c, NULL, 0, 40).data);
        return;
    }
    const char *key = bd_string(c, LOWER "_", 1, 12).data;
    int padding = bd_int(c, 0, 2);
    bd_printf(g->text, "%s%*s=%*s", key, padding, "", padding, "");
    config_value(g, 0);
    if (bd_chance(c, 0.1))
        bd_printf(g->text, "  # %s", bd_word(c).data);
    bd_puts(g->text, "\n");
    if (g->key_count < 64)
        g->keys[g->key_count++] = key;
}

BD_PROPERTY(configuration, c)
{
    struct config g = {c, bd_buf_new(c), {0}, 0};
    BD_REPEAT(c, 1, 5) {
        bd_printf(g.text, "[%s", bd_word(c).data);
        if (bd_chance(c, 0.25))
            bd_printf(g.text, ".%s", bd_string(c, LOWER, 1, 8).data);
        bd_puts(g.text, "]\n");
        BD_REPEAT(c, 0, 10)
            config_line(&g);
        bd_puts(g.text, "\n");
    }
    finish(c, g.text);
}

/* ---- A query language: tables are created, and then filled and read ---- */

struct table {
    bd_slice name;
    int columns;
    bd_slice column[5];
    bool is_text[5];
};

static void emit_literal(bd_case *c, bd_buf *q, bool is_text)
{
    if (bd_chance(c, 0.05))
        bd_puts(q, "NULL");
    else if (is_text)
        bd_printf(q, "'%s'", bd_string(c, LOWER "0123456789 %_", 0, 10).data);
    else
        bd_printf(q, "%d", bd_int(c, -100, 100));
}

static void emit_filter(bd_case *c, bd_buf *q, const struct table *t, int budget)
{
    static const char *const ops[] = {"=", "<>", "<", ">", "LIKE"};
    if (budget > 0 && bd_chance(c, 0.35)) {
        const char *joiner = bd_maybe(c) ? "AND" : "OR";
        bd_puts(q, "(");
        emit_filter(c, q, t, budget - 1);
        bd_printf(q, " %s ", joiner);
        emit_filter(c, q, t, budget - 1);
        bd_puts(q, ")");
        return;
    }
    int k = bd_int(c, 0, t->columns - 1);
    const char *op = BD_PICK(c, ops);
    bd_printf(q, "%s %s ", t->column[k].data, op);
    emit_literal(c, q, t->is_text[k]);
}

static void emit_create(bd_case *c, bd_buf *q, struct table *t)
{
    t->name = bd_string(c, LOWER, 1, 8);
    t->columns = bd_int(c, 1, 5);
    bd_printf(q, "CREATE TABLE %s (", t->name.data);
    for (int i = 0; i < t->columns; i++) {
        t->column[i] = bd_word(c);
        t->is_text[i] = bd_maybe(c);
        bd_printf(q, "%s%s %s", i ? ", " : "", t->column[i].data, t->is_text[i] ? "TEXT" : "INT");
    }
    bd_puts(q, ");\n");
}

static void emit_select(bd_case *c, bd_buf *q, const struct table *t)
{
    bool distinct = bd_chance(c, 0.2);
    bd_printf(q, "SELECT %s", distinct ? "DISTINCT " : "");
    int listed = bd_int(c, 0, 3);
    if (listed == 0)
        bd_puts(q, "*");
    for (int i = 0; i < listed; i++)
        bd_printf(q, i ? ", %s" : "%s", t->column[bd_choose(c, (size_t)t->columns)].data);
    bd_printf(q, " FROM %s", t->name.data);
    if (bd_chance(c, 0.7)) {
        bd_puts(q, " WHERE ");
        emit_filter(c, q, t, 3);
    }
    if (bd_maybe(c)) {
        size_t by = bd_choose(c, (size_t)t->columns);
        bool descending = bd_maybe(c);
        bd_printf(q, " ORDER BY %s %s", t->column[by].data, descending ? "DESC" : "ASC");
    }
    if (bd_chance(c, 0.3)) {
        int limit = bd_int(c, 1, 1000);
        int offset = bd_int(c, 0, 50);
        bd_printf(q, " LIMIT %d OFFSET %d", limit, offset);
    }
}

BD_PROPERTY(queries, c)
{
    static const unsigned kinds[] = {5, 3, 1};
    bd_buf *q = bd_buf_new(c);
    struct table tables[3];
    int count = bd_int(c, 1, 3);
    for (int i = 0; i < count; i++)
        emit_create(c, q, &tables[i]);
    BD_REPEAT(c, 1, 8) {
        const struct table *t = &tables[bd_choose(c, (size_t)count)];
        size_t kind = bd_weighted(c, kinds, 3);
        if (kind == 0) {
            emit_select(c, q, t);
        } else if (kind == 1) {
            bd_printf(q, "INSERT INTO %s VALUES (", t->name.data);
            for (int i = 0; i < t->columns; i++) {
                emit_literal(c, q, t->is_text[i]);
                bd_puts(q, i + 1 < t->columns ? ", " : ")");
            }
        } else {
            bd_printf(q, "DELETE FROM %s WHERE ", t->name.data);
            emit_filter(c, q, t, 2);
        }
        bd_puts(q, ";\n");
    }
    finish(c, q);
}
