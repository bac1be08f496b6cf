#include "generators/spec.h"

#include "base/flags.h"
#include "generators/emit.h"

static const struct {
    const char *name, *help;
} kinds[] = {{SPEC_BYTES, "any bytes (default)"},
             {"js", "JavaScript"},
             {"xml", "XML"},
             {"json", "JSON"},
             {"FILE", "a grammar, as ANTLR's .g4 or as JSON"}};

enum {
    JS = 1 << GENERATOR_JS,
    XML = 1 << GENERATOR_XML,
    JSON = 1 << GENERATOR_JSON,
    GRAMMAR = 1 << GENERATOR_GRAMMAR,
};

static bool parse_profile(const char *value, void *field, struct error *error)
{
    bool is_paper = strcmp(value, "paper") == 0;
    *(bd_profile *)field = is_paper ? BD_PROFILE_PAPER : BD_PROFILE_DEFAULT;
    return is_paper || strcmp(value, "default") == 0 || error_set(error, "default or paper");
}

static bool parse_bool(const char *value, void *field, struct error *error)
{
    bool *is_true = field;
    *is_true = strcmp(value, "true") == 0 || strcmp(value, "1") == 0;
    return *is_true || strcmp(value, "false") == 0 || strcmp(value, "0") == 0 ||
           error_set(error, "true or false");
}

static bool parse_depth(const char *value, void *field, struct error *error)
{
    uint64_t depth = 0;
    if (!flag_number(value, &depth, error) || depth < 1 || depth > EMIT_DEPTH_LIMIT)
        return error_set(error, "a whole number from 1 to %d", EMIT_DEPTH_LIMIT);
    *(unsigned *)field = (unsigned)depth;
    return true;
}

#define AT(field) offsetof(struct generator_spec, field)

static const struct flag options[] = {
    {"profile", NULL, JS | XML, parse_profile, AT(profile)},
    {"es5", NULL, JS, parse_bool, AT(es5)},
    {"root", NULL, XML, flag_text, AT(root)},
    {"root_namespace", NULL, XML, flag_text, AT(root_namespace)},
    {"max_depth", NULL, XML | JSON, parse_depth, AT(max_depth)},
    {"start", NULL, GRAMMAR, flag_text, AT(start)},
    {"damage", NULL, JS | XML | JSON | GRAMMAR, flag_probability, AT(damage)},
};

static void list_options(enum generator_kind kind, const char *heading, struct text *out)
{
    for (const struct flag *option = options; option < options + LENGTH(options); option++) {
        if (option->commands >> kind & 1) {
            text_printf(out, "%s%s", heading, option->name);
            heading = ", ";
        }
    }
}

static bool set_option(struct generator_spec *spec, const char *setting, struct error *error)
{
    struct view name = {setting, strcspn(setting, "=")};
    for (const struct flag *option = options; option < options + LENGTH(options); option++) {
        if (!view_is(name, option->name) || !(option->commands >> spec->kind & 1))
            continue;
        const char *value = setting + name.size + (setting[name.size] == '=');
        return option->parse(value, (char *)spec + option->offset, error) ||
               error_set(error, "the generator's option %s takes %s, not '%s'", option->name,
                         error->message, value);
    }
    CLEANUP(text_free) struct text known = {0};
    list_options(spec->kind, "", &known);
    return error_set(error, "the generator %s has no option '%.*s'; it has %s", spec->name,
                     VIEW_BRIEFLY(name),
                     known.size ? known.data : "none, and --generator picks another");
}

enum generator_kind spec_kind_of(const char *name)
{
    enum generator_kind kind = GENERATOR_BYTES;
    while (kind < GENERATOR_GRAMMAR && strcmp(name, kinds[kind].name) != 0)
        kind++;
    return kind;
}

bool spec_parse(struct generator_spec *spec, struct view text, struct error *error)
{
    *spec =
        (struct generator_spec){text, text.data, spec_kind_of(text.data), .damage = DEFAULT_DAMAGE};
    for (size_t at = strlen(text.data); at < text.size; at += strlen(text.data + at))
        if (!set_option(spec, text.data + ++at, error))
            return false;
    return true;
}

void spec_format_help(struct text *out)
{
    for (enum generator_kind kind = GENERATOR_BYTES; kind <= GENERATOR_GRAMMAR; kind++) {
        flags_format_row(kinds[kind].name, NULL, kinds[kind].help, out);
        list_options(kind, "; options: ", out);
        text_puts(out, "\n");
    }
}
