#include "generators/recipe.h"

#include "base/flags.h"
#include "generators/emit.h"

#define USUAL_DAMAGE 0.05

static const struct {
    const char *name, *help;
} makers[] = {{RECIPE_BYTES, "any bytes (default)"},
              {"js", "JavaScript"},
              {"xml", "XML"},
              {"json", "JSON"},
              {"FILE", "a grammar, as ANTLR's .g4 or as JSON"}};

enum {
    JS = 1 << MAKER_JS,
    XML = 1 << MAKER_XML,
    JSON = 1 << MAKER_JSON,
    GRAMMAR = 1 << MAKER_GRAMMAR,
};

static bool parse_profile(const char *value, void *field, struct error *error)
{
    bool is_paper = strcmp(value, "paper") == 0;
    *(bd_profile *)field = is_paper ? BD_PROFILE_PAPER : BD_PROFILE_DEFAULT;
    return is_paper || strcmp(value, "default") == 0 || error_set(error, "default or paper");
}

static bool parse_truth(const char *value, void *field, struct error *error)
{
    bool *truth = field;
    *truth = strcmp(value, "true") == 0 || strcmp(value, "1") == 0;
    return *truth || strcmp(value, "false") == 0 || strcmp(value, "0") == 0 ||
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

#define AT(field) offsetof(struct recipe, field)

static const struct flag options[] = {
    {"profile", NULL, JS | XML, parse_profile, AT(profile)},
    {"es5", NULL, JS, parse_truth, AT(es5)},
    {"root", NULL, XML, flag_text, AT(root)},
    {"root_namespace", NULL, XML, flag_text, AT(root_namespace)},
    {"max_depth", NULL, XML | JSON, parse_depth, AT(max_depth)},
    {"start", NULL, GRAMMAR, flag_text, AT(start)},
    {"damage", NULL, JS | XML | JSON | GRAMMAR, flag_probability, AT(damage)},
};

static void list_options(enum maker maker, const char *heading, struct text *out)
{
    for (const struct flag *option = options; option < options + LENGTH(options); option++) {
        if (option->commands >> maker & 1) {
            text_printf(out, "%s%s", heading, option->name);
            heading = ", ";
        }
    }
}

static bool set_option(struct recipe *recipe, const char *setting, struct error *error)
{
    struct view name = {setting, strcspn(setting, "=")};
    for (const struct flag *option = options; option < options + LENGTH(options); option++) {
        if (!view_is(name, option->name) || !(option->commands >> recipe->maker & 1))
            continue;
        const char *value = setting + name.size + (setting[name.size] == '=');
        return option->parse(value, (char *)recipe + option->offset, error) ||
               error_set(error, "the generator's option %s takes %s, not '%s'", option->name,
                         error->message, value);
    }
    struct text known = {0};
    list_options(recipe->maker, "", &known);
    error_set(error, "the generator %s has no option '%.*s'; it has %s", recipe->name,
              VIEW_BRIEFLY(name), known.size ? known.data : "none, and --generator picks another");
    text_free(&known);
    return false;
}

enum maker recipe_maker(const char *name)
{
    enum maker maker = MAKER_BYTES;
    while (maker < MAKER_GRAMMAR && strcmp(name, makers[maker].name) != 0)
        maker++;
    return maker;
}

bool recipe_parse(struct recipe *recipe, struct view text, struct error *error)
{
    *recipe = (struct recipe){text, text.data, recipe_maker(text.data), .damage = USUAL_DAMAGE};
    for (size_t at = strlen(text.data); at < text.size; at += strlen(text.data + at))
        if (!set_option(recipe, text.data + ++at, error))
            return false;
    return true;
}

void recipe_format_help(struct text *out)
{
    for (enum maker maker = MAKER_BYTES; maker <= MAKER_GRAMMAR; maker++) {
        flags_format_row(makers[maker].name, NULL, makers[maker].help, out);
        list_options(maker, "; options: ", out);
        text_puts(out, "\n");
    }
}
