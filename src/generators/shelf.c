#include "generators/shelf.h"

#include "generators/damage.h"
#include "generators/emit.h"
#include "generators/grammar/grammar.h"
#include "generators/namespace.h"

#include <stdlib.h>
#include <sys/stat.h>

static struct entry {
    struct entry *next;
    struct recipe recipe;
    char *failure; /* why it did not load, or NULL */
} * entries;

/* ---- Loading ---- */

static const struct entry *find(struct view text)
{
    const struct entry *entry = entries;
    while (entry && !view_equals(entry->recipe.text, text))
        entry = entry->next;
    return entry;
}

size_t shelf_count(void)
{
    size_t count = 0;
    for (const struct entry *entry = entries; entry; entry = entry->next)
        count++;
    return count;
}

/* A case may name any path, and to read a pipe could take for ever. */
static bool is_plain_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static const char *locate(const char *path, const struct recipe *current)
{
    if (is_plain_file(path))
        return path;
    if (current && current->grammar && strcmp(file_name(current->name), file_name(path)) == 0)
        return current->name;
    for (const char *slash = path; current && (slash = strchr(slash, '/'));)
        if (is_plain_file(++slash))
            return slash;
    return NULL;
}

static bool load_grammar(struct recipe *recipe, const struct recipe *current, struct error *error)
{
    const char *path = locate(recipe->name, current);
    if (!path)
        return error_set(error, "there is no grammar file %s%s", recipe->name,
                         current ? "; if it has moved, name it with --generator" : "");
    recipe->grammar = grammar_load(path, recipe->start, error);
    return recipe->grammar;
}

const struct recipe *shelf_load(struct view text, const struct recipe *current, struct error *error)
{
    const struct entry *known = find(text);
    if (!known) {
        struct entry *entry = memory_zeroed(1, sizeof *entry);
        struct recipe *recipe = &entry->recipe;
        text.data = memory_copy(text.data, text.size);
        if (!recipe_parse(recipe, text, error) ||
            (recipe->maker == MAKER_GRAMMAR && !load_grammar(recipe, current, error)))
            entry->failure = text_format("%s", error->message);
        entry->next = entries;
        known = entries = entry;
    }
    if (known->failure)
        error_set(error, "%s", known->failure);
    return known->failure ? NULL : &known->recipe;
}

const struct recipe *shelf_compose(const char *name, const struct paths *options,
                                   struct error *error)
{
    bool is_grammar = recipe_maker(name) == MAKER_GRAMMAR;
    if (is_grammar && !is_plain_file(name)) {
        error_set(error, "--generator takes bytes, js, xml, json or a grammar's file, not '%s'",
                  name);
        return NULL;
    }
    struct text text = {0};
    char *path = is_grammar ? file_absolute(name) : NULL;
    text_puts(&text, path ? path : name);
    for (size_t i = 0; i < options->count; i++) {
        text_append(&text, "", 1);
        text_puts(&text, options->items[i]);
    }
    const struct recipe *recipe = shelf_load(text_view(&text), NULL, error);
    if (recipe && is_grammar && grammar_warning(recipe->grammar))
        warning_print("%s", grammar_warning(recipe->grammar));
    free(path);
    text_free(&text);
    return recipe;
}

/* ---- Drawing ---- */

struct menu {
    struct language language;
    const struct recipe *usual;
};

static bool is_loaded(struct language *language, struct view text)
{
    (void)language;
    const struct entry *entry = find(text);
    return entry && !entry->failure;
}

static bool is_usual(struct language *language, struct view text)
{
    return view_equals(((struct menu *)language)->usual->text, text);
}

static struct view name_usual(struct language *language, struct rng *rng)
{
    (void)rng;
    return ((struct menu *)language)->usual->text;
}

static const struct recipe *draw_recipe(bd_case *c, struct menu menu)
{
    c->lists_draws = false;
    bd_slice name = draw_from_language(c, CHOICE_GENERATOR, &menu.language);
    return &find((struct view){name.data, name.size})->recipe;
}

static bd_slice draw_text(bd_case *c, const struct recipe *recipe)
{
    if (recipe->maker == MAKER_JS)
        return bd_js(c, &(bd_js_options){recipe->profile, recipe->es5});
    if (recipe->maker == MAKER_XML) {
        const char *space = recipe->root_namespace ? recipe->root_namespace : namespace_draw(c);
        return bd_xml(c, &(bd_xml_options){recipe->profile, recipe->root, space,
                                           .max_depth = recipe->max_depth});
    }
    if (recipe->maker == MAKER_JSON)
        return bd_json(c, &(bd_json_options){.max_depth = recipe->max_depth});
    bd_buf *out = bd_buf_new(c);
    grammar_generate(recipe->grammar, out, SHELF_RESERVE);
    return bd_buf_slice(out);
}

bd_slice shelf_generate(bd_case *c)
{
    const struct recipe *recipe = draw_recipe(c, (struct menu){{is_loaded, name_usual}, c->recipe});
    size_t most = c->max_input ? c->max_input : SIZE_MAX;
    if (recipe->maker == MAKER_BYTES)
        return bd_bytes(c, 0, MIN(most, MAX(draw_budget_left(c), 1) - 1));
    bd_slice text = draw_text(c, recipe);
    if (draw_fresh_chance(c, recipe->damage))
        text = damage_draw(c, text);
    if (text.size > most)
        bd_impl_reject(c, "the generator", "that its input is within -max_len");
    return (bd_slice){memcpy(case_take(c, text.size), text.data, text.size), text.size};
}

bd_slice bd_grammar(bd_case *c, const char *path, const bd_grammar_options *options)
{
    if (!path || recipe_maker(path) != MAKER_GRAMMAR)
        case_misuse(c, CALLER, "bd_grammar: %s is not a grammar's path", path ? path : "NULL");
    bd_buf *name = bd_buf_new(c);
    bd_puts(name, path);
    if (options && options->start)
        bd_printf(name, "%cstart=%s", 0, options->start);
    struct view text = {bd_buf_slice(name).data, name->size};
    bool is_new = !find(text);
    struct error error;
    const struct recipe *recipe = shelf_load(text, NULL, &error);
    if (!recipe)
        case_misuse(c, CALLER, "bd_grammar: %s", error.message);
    if (is_new && grammar_warning(recipe->grammar))
        record_warn(&c->record, grammar_warning(recipe->grammar));
    draw_recipe(c, (struct menu){{is_usual, name_usual}, recipe});
    bd_buf *out = bd_buf_new(c);
    grammar_generate(recipe->grammar, out, SHELF_RESERVE);
    return emit_end(c, CALLER, "grammar", out);
}
