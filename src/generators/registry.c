#include "generators/registry.h"

#include "case/drawlist.h"
#include "generators/damage.h"
#include "generators/emit.h"
#include "generators/grammar/grammar.h"
#include "generators/xml/namespace.h"

#include <sys/stat.h>

#define START_NOTE "%s starts from the rule '%s'; "

static struct entry {
    struct entry *next;
    struct generator_spec spec;
    char *failure; /* why it did not load, or NULL */
} * entries;

/* ---- Loading ---- */

static const struct entry *find(struct view text)
{
    const struct entry *entry = entries;
    while (entry && !view_equals(entry->spec.text, text))
        entry = entry->next;
    return entry;
}

size_t registry_count(void)
{
    size_t count = 0;
    for (const struct entry *entry = entries; entry; entry = entry->next)
        count++;
    return count;
}

/* A case may name any path, and reading a pipe could block for ever. */
static bool is_plain_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static const char *locate(const char *path, const struct generator_spec *current)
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

static bool load_grammar(struct generator_spec *spec, const struct generator_spec *current,
                         struct error *error)
{
    const char *path = locate(spec->name, current);
    if (!path)
        return error_set(error, "there is no grammar file %s%s", spec->name,
                         current ? "; if it has moved, name it with --generator" : "");
    spec->grammar = grammar_load(path, spec->start, error);
    return spec->grammar;
}

const struct generator_spec *registry_load(struct view text, const struct generator_spec *current,
                                           struct error *error)
{
    const struct entry *known = find(text);
    if (!known) {
        struct entry *entry = memory_zeroed(1, sizeof *entry);
        struct generator_spec *spec = &entry->spec;
        text.data = memory_copy(text.data, text.size);
        if (!spec_parse(spec, text, error) ||
            (spec->kind == GENERATOR_GRAMMAR && !load_grammar(spec, current, error)))
            entry->failure = text_format("%s", error->message);
        entry->next = entries;
        known = entries = entry;
    }
    if (known->failure)
        error_set(error, "%s", known->failure);
    return known->failure ? NULL : &known->spec;
}

const struct generator_spec *registry_compose(const char *name, const struct strings *options,
                                              struct error *error)
{
    bool is_grammar = spec_kind_of(name) == GENERATOR_GRAMMAR;
    if (is_grammar && !is_plain_file(name)) {
        error_set(error, "--generator takes bytes, js, xml, json or a grammar's file, not '%s'",
                  name);
        return NULL;
    }
    registry_load(view_of(SPEC_BYTES), NULL, error); /* for fed cases */
    CLEANUP(text_free) struct text text = {0};
    AUTO_FREE char *path = is_grammar ? file_absolute(name) : NULL;
    text_puts(&text, path ? path : name);
    for (size_t i = 0; i < options->count; i++) {
        text_append(&text, "", 1);
        text_puts(&text, options->items[i]);
    }
    const struct generator_spec *spec = registry_load(text_view(&text), NULL, error);
    if (spec && is_grammar && !spec->start)
        note_print(START_NOTE "--start names another", file_name(name),
                   grammar_start_name(spec->grammar));
    if (spec && is_grammar && grammar_warning(spec->grammar))
        warning_print("%s", grammar_warning(spec->grammar));
    return spec;
}

bool registry_parse(const struct generator_spec *spec, struct view text,
                    struct parse_result *result)
{
    if (spec->grammar)
        return grammar_parse(spec->grammar, text, result->choices, &result->error);
    return spec->kind == GENERATOR_JSON
               ? json_parse_file(text, result)
               : spec->kind == GENERATOR_XML && xml_parse_file(text, result);
}

bool registry_parse_input(const struct generator_spec *spec, struct view text,
                          struct parse_result *result)
{
    choices_add_text(result->choices, CHOICE_GENERATOR, spec->text);
    if (spec->kind == GENERATOR_XML && !spec->root_namespace)
        choices_add_text(result->choices, CHOICE_TOKEN, view_of(""));
    bool parses = registry_parse(spec, text, result);
    choices_add(result->choices, CHOICE_CHANCE, false);
    return parses;
}

/* ---- Drawing ---- */

enum { LEAST_ROOM = 16 }; /* in choices, for a sentence to be longer than the shortest */

/* The texts that a GENERATOR choice may hold. A fresh case always gets the default. */
struct spec_language {
    struct language language;
    const struct generator_spec *default_spec;
};

static bool is_loaded(struct language *language, struct view text)
{
    (void)language;
    const struct entry *entry = find(text);
    return entry && !entry->failure;
}

static bool is_default_or_bytes(struct language *language, struct view text)
{
    return view_equals(((struct spec_language *)language)->default_spec->text, text) ||
           view_is(text, SPEC_BYTES);
}

static struct view make_default(struct language *language, struct rng *rng)
{
    (void)rng;
    return ((struct spec_language *)language)->default_spec->text;
}

static struct view draw_spec(bd_case *c, struct spec_language specs)
{
    drawlist_begin_value(c); /* only bd_grammar ends it */
    return draw_from_language(c, CHOICE_GENERATOR, &specs.language);
}

static bd_slice draw_bytes(bd_case *c, size_t most)
{
    return bd_bytes(c, 0, MIN(most, MAX(draw_budget_left(c), 1) - 1));
}

static void draw_sentence(const struct generator_spec *spec, bd_buf *out)
{
    static bool has_warned;
    bd_case *c = out->owner;
    size_t reserve = registry_reserve(c->max_choices);
    size_t shortest = grammar_least_cost(spec->grammar);
    if (UNLIKELY(spec->text.size + shortest + reserve + LEAST_ROOM > c->budget.ceiling) &&
        !has_warned) {
        char warning[256];
        snprintf(warning, sizeof warning,
                 "--max-choices %zu leaves room for none but the grammar's shortest sentences: "
                 "those take %zu, its path and options %zu, and %zu are kept for other draws",
                 c->max_choices, shortest, spec->text.size, reserve);
        record_warn(&c->record, warning);
        has_warned = true;
    }
    grammar_generate(spec->grammar, out, reserve);
}

static bd_slice draw_text(bd_case *c, const struct generator_spec *spec)
{
    if (spec->kind == GENERATOR_JS)
        return bd_js(c, &(bd_js_options){spec->profile, spec->es5});
    if (spec->kind == GENERATOR_XML) {
        const char *uri = spec->root_namespace ? spec->root_namespace : namespace_draw(c);
        return bd_xml(
            c, &(bd_xml_options){spec->profile, spec->root, uri, .max_depth = spec->max_depth});
    }
    if (spec->kind == GENERATOR_JSON)
        return bd_json(c, &(bd_json_options){.max_depth = spec->max_depth});
    bd_buf *out = bd_buf_new(c);
    draw_sentence(spec, out);
    return bd_buf_slice(out);
}

bd_slice registry_generate(bd_case *c)
{
    const struct generator_spec *spec =
        &find(draw_spec(c, (struct spec_language){{is_loaded, make_default}, c->spec}))->spec;
    size_t most = c->max_input ? c->max_input : SIZE_MAX;
    struct record_state *state = c->record.state;
    bool has_generator = c->spec->kind != GENERATOR_BYTES;
    if (spec->kind == GENERATOR_BYTES) {
        state->is_fed = has_generator;
        return draw_bytes(c, most);
    }
    bd_slice text = draw_text(c, spec);
    text = draw_fresh_chance(c, spec->damage) ? damage_draw(c, text) : emit_copy(c, text);
    if (text.size > most)
        bd_impl_reject(c, "the generator", "that its input is within -max_len");
    if (has_generator && c->spec->damage > 0)
        state->replaceable = (struct replaceable){CHOICE_GENERATOR, 0, state->choice_count};
    return text;
}

/* A seed as its file has it, with its own spaces and comments. No fresh case takes this way. */
static void draw_sentence_as_bytes(const struct generator_spec *spec, bd_buf *out)
{
    emit_slice(out, draw_bytes(out->owner, SIZE_MAX));
    struct record_state *state = out->owner->record.state;
    state->is_generating = true;
    bool parses =
        grammar_parse(spec->grammar, (struct view){out->data, out->size}, NULL, &(struct error){0});
    state->is_generating = false;
    if (!parses)
        bd_impl_reject(out->owner, "the grammar", "that a seed's bytes are still a sentence");
}

bd_slice bd_grammar(bd_case *c, const char *path, const bd_grammar_options *options)
{
    MSAN_IN_ENGINE;
    if (!path || spec_kind_of(path) != GENERATOR_GRAMMAR)
        case_misuse(c, CALLER, "bd_grammar: %s is not a grammar's path", path ? path : "NULL");
    bd_buf *name = bd_buf_new(c);
    bd_puts(name, path);
    if (options && options->start) {
        bd_write(name, "\0start=", sizeof "\0start=" - 1);
        bd_puts(name, options->start);
    }
    struct view text = {name->data, name->size};
    bool is_new = !find(text);
    struct error error;
    const struct generator_spec *spec = registry_load(text, NULL, &error);
    if (!spec)
        case_misuse(c, CALLER, "bd_grammar: %s", error.message);
    if (is_new && !spec->start)
        snprintf(c->record.state->note, sizeof c->record.state->note,
                 START_NOTE "the option start names another", path,
                 grammar_start_name(spec->grammar));
    if (is_new && grammar_warning(spec->grammar))
        record_warn(&c->record, grammar_warning(spec->grammar));
    text = draw_spec(c, (struct spec_language){{is_default_or_bytes, make_default}, spec});
    bd_buf *out = bd_buf_new(c);
    if (view_is(text, SPEC_BYTES))
        draw_sentence_as_bytes(spec, out);
    else
        draw_sentence(spec, out);
    return emit_end(c, CALLER, "grammar", out);
}
