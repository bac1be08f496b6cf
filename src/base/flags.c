#include "base/flags.h"

#include "base/spelling.h"
#include "base/units.h"

#include <string.h>

bool flag_switch(const char *value, void *field, struct error *error)
{
    (void)value, (void)error;
    return *(bool *)field = true;
}

bool flag_text(const char *value, void *field, struct error *error)
{
    *(const char **)field = value;
    return *value || error_set(error, "a path or a name");
}

bool flag_texts(const char *value, void *field, struct error *error)
{
    strings_add(field, text_format("%s", value));
    return flag_text(value, &(const char *){0}, error);
}

bool flag_number(const char *value, void *field, struct error *error)
{
    return view_to_number(view_of(value), 10, field) ||
           error_set(error, "a whole number from 0 to 2^64 - 1");
}

bool flag_integer(const char *value, void *field, struct error *error)
{
    uint64_t size = 0;
    bool is_negative = *value == '-';
    if (!view_to_number(view_of(value + is_negative), 10, &size) || size > INT64_MAX)
        return error_set(error, "a whole number");
    *(int64_t *)field = is_negative ? -(int64_t)size : (int64_t)size;
    return true;
}

bool flag_size(const char *value, void *field, struct error *error)
{
    return (units_parse_size(value, field) && *(uint64_t *)field >= 1 << 20) ||
           error_set(error, "a size of at least 1M, such as 512M or 2G");
}

bool flag_duration(const char *value, void *field, struct error *error)
{
    return (units_parse_duration(value, field) && *(double *)field >= 1e-3) ||
           error_set(error, "a duration of at least 1ms, such as 500ms, 90s, 10m or 2h");
}

bool flag_probability(const char *value, void *field, struct error *error)
{
    double *number = field;
    return (view_to_double(view_of(value), number) && *number >= 0 && *number <= 1) ||
           error_set(error, "a number from 0 to 1");
}

const struct flag *flags_look_up(const struct flags *flags, const char *word)
{
    struct view name = {word, strcspn(word, "=")};
    const struct flag *found = NULL;
    for (const struct flag *flag = flags->table; flag->name; flag++)
        if (view_is(name, flag->name) && (!found || flag->commands & flags->favoured))
            found = flag;
    return found;
}

static bool refuse_unknown(const struct flags *flags, const char *word, struct error *error)
{
    struct view name = {word, strcspn(word, "=")};
    struct spelling nearest = spelling_start(name);
    for (const struct flag *flag = flags->table; flag->name; flag++)
        if (flag->help)
            spelling_consider(&nearest, flag->name);
    return error_set(error, "unknown option '%.*s'; the nearest is %s, and --help lists them all",
                     VIEW_BRIEFLY(name), nearest.best);
}

bool flags_set(struct flags *flags, const struct flag *flag, const char *value, struct error *error)
{
    if (flag->parse)
        return flag->parse(value, (char *)flags->target + flag->offset, error) ||
               error_set(error, "%s takes %s, not '%s'", flag->name, error->message, value);
    strings_add(&flags->passed_on,
                text_format("%s%s%s", flag->name, flag->value ? "=" : "", value));
    return true;
}

/* Takes the flag at argv[*at], and its value. */
static bool take(struct flags *flags, char **argv, int argc, int *at, struct error *error)
{
    const char *word = argv[*at];
    const char *value = strchr(word, '=');
    const struct flag *flag = flags_look_up(flags, strcmp(word, "-h") == 0 ? "--help" : word);
    if (!flag)
        return refuse_unknown(flags, word, error);
    if (value && !flag->value)
        return error_set(error, "%s takes no value", flag->name);
    if (!value && flag->value && (*at + 1 == argc || strncmp(argv[*at + 1], "--", 2) == 0))
        return error_set(error, "%s needs a value: %s %s", flag->name, flag->name, flag->value);
    flags->given |= UINT64_C(1) << (flag - flags->table);
    return flags_set(flags, flag, value ? value + 1 : flag->value ? argv[++*at] : "", error);
}

bool flags_set_presets(struct flags *flags, struct error *error)
{
    for (const struct flag *flag = flags->table; flag->name; flag++)
        if (flag->preset && !flags_set(flags, flag, flag->preset, error))
            return false;
    return true;
}

bool flags_parse(struct flags *flags, int argc, char **argv, struct error *error)
{
    if (!flags_set_presets(flags, error))
        return false;
    bool only_words = false;
    for (int at = 1; at < argc; at++) {
        flags->escaped += only_words;
        if (only_words || argv[at][0] != '-' || !argv[at][1])
            strings_add(&flags->words, text_format("%s", argv[at]));
        else if (strcmp(argv[at], "--") == 0)
            only_words = true;
        else if (!take(flags, argv, argc, &at, error))
            return false;
    }
    return true;
}

void flags_free(struct flags *flags)
{
    strings_free(&flags->words);
    strings_free(&flags->passed_on);
}

bool flags_has(const struct flags *flags, const char *name)
{
    const struct flag *flag = flags_look_up(flags, name);
    return flag && flags->given >> (flag - flags->table) & 1;
}

bool flags_check(const struct flags *flags, unsigned command, const char *command_name,
                 struct error *error)
{
    for (const struct flag *flag = flags->table; flag->name; flag++)
        if (flags->given >> (flag - flags->table) & 1 && !(flag->commands >> command & 1))
            return error_set(error, "%s does not apply to the command '%s'", flag->name,
                             command_name);
    return true;
}

void flags_format_row(const char *name, const char *value, const char *help, struct text *out)
{
    enum { WIDTH = 24 };
    bool is_joined = name[0] == '-' && name[1] != '-' && name[2];
    text_printf(out, "  %s%c%-*s%s", name, is_joined ? '=' : ' ',
                WIDTH + 2 * is_joined - (int)strlen(name), value ? value : "", help);
}

void flags_format_help(const struct flag *table, unsigned commands, struct text *out)
{
    for (const struct flag *flag = table; flag->name; flag++) {
        if (!(flag->commands & commands) || !flag->help)
            continue;
        flags_format_row(flag->name, flag->value, flag->help, out);
        if (flag->preset)
            text_printf(out, " (%s)", flag->preset);
        text_puts(out, "\n");
    }
}
