/* Checks loader.c against what the generator meant by each line that it wrote. */
#include "loader.h"

#include <bediv.h>

#include <string.h>

enum { SECTIONS = 8, KEYS = 12, MAX_DEPTH = 3, MAX_WEIGHT = 1000, NONE = -1 };

static const char *const section_names[SECTIONS] = {"base", "web",  "db",    "cache",
                                                    "log",  "mail", "queue", "test"};
static const char *const key_names[KEYS] = {"name",  "hosts",   "port",    "limit",
                                            "path",  "timeout", "retries", "level",
                                            "since", "tags",    "user",    "max_size"};

struct section {
    bool exists;
    int parent;
    const struct loader_value *own[KEYS];
};

struct file {
    bd_buf *text;
    struct section sections[SECTIONS];
    int current;
};

/* ---- The model ---- */

static const struct loader_value *look_up(const struct file *f, int section, int key)
{
    while (section != NONE && !f->sections[section].own[key])
        section = f->sections[section].parent;
    return section == NONE ? NULL : f->sections[section].own[key];
}

static void *joined(bd_case *c, const void *a, size_t a_size, const void *b, size_t b_size)
{
    char *both = bd_alloc(c, a_size + b_size);
    if (a)
        memcpy(both, a, a_size);
    if (b)
        memcpy(both + a_size, b, b_size);
    return both;
}

static struct loader_value sum(bd_case *c, struct loader_value a, struct loader_value b)
{
    if (a.type == LOADER_STRING)
        a.text = joined(c, a.text, a.length, b.text, b.length);
    if (a.type == LOADER_LIST)
        a.items = joined(c, a.items, a.length * sizeof a, b.items, b.length * sizeof b);
    a.length += b.length;
    a.number += b.number;
    return a;
}

/* The number of values in a value, which references could otherwise double with each line. */
static size_t weight(const struct loader_value *v)
{
    size_t total = 1;
    for (size_t i = 0; v->type == LOADER_LIST && i < v->length; i++)
        total += weight(&v->items[i]);
    return total;
}

static int leap_years_before(int year)
{
    return (year - 1) / 4 - (year - 1) / 100 + (year - 1) / 400;
}

static int days_in(int year, int month)
{
    if (month == 2)
        return 28 + leap_years_before(year + 1) - leap_years_before(year);
    return month == 4 || month == 6 || month == 9 || month == 11 ? 30 : 31;
}

/* ---- The generator. Each function writes a part of the file, and returns its meaning ---- */

static int64_t integer(bd_case *c, bd_buf *out)
{
    int n = bd_int(c, INT32_MIN, INT32_MAX);
    if (n >= 0 && bd_chance(c, 0.25))
        bd_printf(out, "0x%x", (unsigned)n);
    else
        bd_printf(out, "%d", n);
    return n;
}

struct unit {
    const char *name;
    int64_t scale;
};

static int64_t quantity(bd_case *c, bd_buf *out, struct unit unit)
{
    int whole = bd_int(c, 0, 1000);
    int hundredths = bd_chance(c, 0.25) ? bd_int(c, 0, 99) : 0;
    if (hundredths)
        bd_printf(out, "%d.%02d%s", whole, hundredths, unit.name);
    else
        bd_printf(out, "%d%s", whole, unit.name);
    return (whole * 100 + hundredths) * unit.scale / 100;
}

static int64_t size(bd_case *c, bd_buf *out)
{
    static const struct unit units[] = {{"B", 1},           {"kB", 1000},     {"KiB", 1024},
                                        {"MB", 1000000},    {"MiB", 1048576}, {"GB", 1000000000},
                                        {"GiB", 1073741824}};
    return quantity(c, out, BD_PICK(c, units));
}

static int64_t duration(bd_case *c, bd_buf *out)
{
    static const struct unit units[] = {
        {"ms", 1}, {"s", 1000}, {"m", 60000}, {"h", 3600000}, {"d", 86400000}};
    int64_t total = 0;
    BD_REPEAT(c, 1, 3)
        total += quantity(c, out, BD_PICK(c, units));
    return total;
}

static int64_t flag(bd_case *c, bd_buf *out)
{
    static const char *const words[][2] = {{"false", "true"}, {"no", "yes"}, {"off", "on"}};
    int truth = bd_int(c, 0, 1);
    bd_puts(out, BD_PICK(c, words)[truth]);
    return truth;
}

static int64_t date(bd_case *c, bd_buf *out)
{
    int year = bd_int(c, 1, 9999);
    int month = bd_int(c, 1, 12);
    int day = bd_int(c, 1, days_in(year, month));
    bd_printf(out, "%04d-%02d-%02d", year, month, day);
    int days = 365 * (year - 1970) + leap_years_before(year) - leap_years_before(1970) + day - 1;
    while (--month > 0)
        days += days_in(year, month);
    return days;
}

static struct loader_value string(bd_case *c, bd_buf *out)
{
    bd_slice s = bd_string(c, "abcxyz019 \t\n\"\\#$=,.:[]", 0, 12);
    bd_puts(out, "\"");
    for (const char *p = s.data; *p; p++) {
        if (strchr("\t\n\"\\", *p))
            bd_puts(out, "\\");
        bd_write(out, *p == '\t' ? "t" : *p == '\n' ? "n" : p, 1);
    }
    bd_puts(out, "\"");
    return (struct loader_value){.type = LOADER_STRING, .text = s.data, .length = s.size};
}

static struct loader_value value(bd_case *c, struct file *f, int depth);

static struct loader_value list(bd_case *c, struct file *f, int depth)
{
    enum { MAX_ITEMS = 4 };
    struct loader_value *items = bd_alloc(c, MAX_ITEMS * sizeof *items);
    size_t length = 0;
    bd_puts(f->text, "[");
    BD_REPEAT(c, 0, depth < MAX_DEPTH ? MAX_ITEMS : 0) {
        bd_puts(f->text, length ? ", " : "");
        items[length++] = value(c, f, depth + 1);
    }
    bd_puts(f->text, "]");
    return (struct loader_value){.type = LOADER_LIST, .items = items, .length = length};
}

static struct loader_value literal(bd_case *c, struct file *f, enum loader_type type, int depth)
{
    static int64_t (*const scalars[])(bd_case *, bd_buf *) = {
        [LOADER_INTEGER] = integer, [LOADER_SIZE] = size, [LOADER_DURATION] = duration,
        [LOADER_FLAG] = flag,       [LOADER_DATE] = date,
    };
    if (type == LOADER_STRING)
        return string(c, f->text);
    if (type == LOADER_LIST)
        return list(c, f, depth);
    return (struct loader_value){.type = type, .number = scalars[type](c, f->text)};
}

/* Writes nothing, and returns NULL, if the key that it draws has no value. */
static const struct loader_value *reference(bd_case *c, struct file *f)
{
    bool qualified = bd_maybe(c);
    int section = qualified ? bd_int(c, 0, SECTIONS - 1) : f->current;
    int key = bd_int(c, 0, KEYS - 1);
    const struct loader_value *v = f->sections[section].exists ? look_up(f, section, key) : NULL;
    if (!v || weight(v) > MAX_WEIGHT)
        return NULL;
    if (qualified)
        bd_printf(f->text, "$%s.%s", section_names[section], key_names[key]);
    else
        bd_printf(f->text, "$%s", key_names[key]);
    return v;
}

static struct loader_value value(bd_case *c, struct file *f, int depth)
{
    BD_SPAN(c);
    const struct loader_value *other = bd_chance(c, 0.25) ? reference(c, f) : NULL;
    return other ? *other : literal(c, f, bd_choose(c, LOADER_DATE + 1), depth);
}

static void setting(bd_case *c, struct file *f)
{
    enum { SET, DEFAULT, ADD, UNSET, FORMS };
    int key = bd_int(c, 0, KEYS - 1);
    const struct loader_value **own = &f->sections[f->current].own[key];
    const struct loader_value *old = look_up(f, f->current, key);
    const unsigned weights[FORMS] = {6, 1, old && old->type <= LOADER_LIST ? 2 : 0, 1};
    size_t form = bd_weighted(c, weights, FORMS);
    bd_puts(f->text, form == UNSET ? "unset " : "");
    bd_puts(f->text, key_names[key]);
    if (form == UNSET) {
        *own = NULL;
        return;
    }
    bd_puts(f->text, form == SET ? " = " : form == DEFAULT ? " ?= " : " += ");
    struct loader_value *v = BD_NEW(c, struct loader_value);
    *v = old && form == ADD ? sum(c, *old, literal(c, f, old->type, 0)) : value(c, f, 0);
    if (!old || form != DEFAULT)
        *own = v;
}

static void end_line(bd_case *c, struct file *f)
{
    if (bd_chance(c, 0.1)) {
        bd_puts(f->text, " # ");
        bd_puts(f->text, bd_string(c, NULL, 0, 8).data);
    }
    bd_puts(f->text, "\n");
}

static void header(bd_case *c, struct file *f)
{
    f->current = bd_int(c, 0, SECTIONS - 1);
    struct section *s = &f->sections[f->current];
    bd_printf(f->text, "[%s", section_names[f->current]);
    if (!s->exists) {
        int parent = bd_maybe(c) ? bd_int(c, 0, SECTIONS - 1) : NONE;
        s->parent = parent != NONE && f->sections[parent].exists ? parent : NONE;
        s->exists = true;
        if (s->parent != NONE)
            bd_printf(f->text, " : %s", section_names[s->parent]);
    }
    bd_puts(f->text, "]");
}

/* ---- The properties ---- */

static bool equal(const struct loader_value *a, const struct loader_value *b)
{
    if (!a || !b)
        return a == b;
    if (a->type != b->type || a->number != b->number || a->length != b->length)
        return false;
    for (size_t i = 0; a->type == LOADER_LIST && i < a->length; i++)
        if (!equal(&a->items[i], &b->items[i]))
            return false;
    return a->type != LOADER_STRING || memcmp(a->text, b->text, a->length) == 0;
}

static void check(bd_case *c, const struct file *f, const char *text)
{
    struct loader *l = loader_new();
    BD_DEFER(c, loader_free, l);
    const struct loader_value *got[SECTIONS][KEYS] = {0};
    bd_begin(c);
    const char *error = loader_read(l, text);
    for (int s = 0; s < SECTIONS && !error; s++)
        for (int key = 0; key < KEYS && f->sections[s].exists; key++)
            got[s][key] = loader_get(l, section_names[s], key_names[key]);
    bd_end(c);
    if (error)
        bd_fail(c, "the file was refused: %s", error);
    for (int s = 0; s < SECTIONS; s++)
        for (int key = 0; key < KEYS && f->sections[s].exists; key++)
            if (!equal(got[s][key], look_up(f, s, key)))
                bd_fail(c, "%s.%s has the wrong value", section_names[s], key_names[key]);
}

static void run(bd_case *c)
{
    struct file f = {.text = bd_buf_new(c)};
    BD_REPEAT(c, 1, 12) {
        header(c, &f);
        end_line(c, &f);
        BD_REPEAT(c, 0, 12) {
            setting(c, &f);
            end_line(c, &f);
        }
    }
    bd_slice text = bd_buf_slice(f.text);
    bd_input(c, text.data, text.size);
    check(c, &f, text.data);
}

PLANTED_PROPERTIES(LOADER_FAULTS)
