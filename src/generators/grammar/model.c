#include "generators/grammar/model.h"

#include "base/hash.h"
#include "base/spelling.h"

struct grammar *model_create(void)
{
    struct grammar *grammar = memory_zeroed(1, sizeof *grammar);
    APPEND(grammar->terms, grammar->term_count, (struct term){0});
    APPEND(grammar->rules, grammar->rule_count, (struct rule){0});
    APPEND(grammar->lexemes, grammar->lexeme_count, (struct lexeme){0});
    APPEND(grammar->types, grammar->type_count, (struct token_type){0});
    model_mode(grammar, view_of("DEFAULT_MODE"));
    grammar->modes[0].rank = grammar->defined_mode_count = 1;
    return grammar;
}

static void mode_free(struct mode *mode)
{
    free(mode->name);
    free(mode->lexemes);
    free(mode->silent);
    for (size_t i = 0; i < mode->separator_count; i++)
        text_free(&mode->separators[i]);
}

void model_free(struct grammar *grammar)
{
    model_drop_terms(grammar, 0);
    for (size_t i = 0; i < grammar->rule_count; i++)
        free(grammar->rules[i].name);
    for (size_t i = 0; i < grammar->type_count; i++) {
        free(grammar->types[i].name);
        text_free(&grammar->types[i].example);
    }
    for (size_t i = 0; i < grammar->mode_count; i++)
        mode_free(&grammar->modes[i]);
    free(grammar->terms);
    free(grammar->rules);
    free(grammar->lexemes);
    free(grammar->types);
    free(grammar->modes);
    free(grammar->first_code);
    text_free(&grammar->warning);
    table_free(&grammar->names);
    strings_free(&grammar->files);
    free(grammar);
}

/* ---- Terms ---- */

uint32_t model_add_term(struct grammar *grammar, struct term term)
{
    return APPEND(grammar->terms, grammar->term_count, term);
}

void model_add_part(struct grammar *grammar, uint32_t whole, uint32_t part)
{
    struct term *term = &grammar->terms[whole];
    grammar->terms[part].parent = whole;
    grammar->terms[part].position = APPEND(term->parts, term->count, part);
}

void model_drop_terms(struct grammar *grammar, uint32_t from)
{
    while (grammar->term_count > from) {
        struct term *term = &grammar->terms[--grammar->term_count];
        free(term->parts);
        free((char *)term->text.data);
        charset_free(&term->set);
    }
}

uint32_t model_join(struct grammar *grammar, struct term whole, uint32_t *parts, uint32_t count)
{
    uint32_t joined = count == 1 ? parts[0] : model_add_term(grammar, whole);
    for (size_t i = 0; count != 1 && i < count; i++)
        model_add_part(grammar, joined, parts[i]);
    free(parts);
    return joined;
}

/* ---- Things with names ---- */

uint32_t *model_name(struct grammar *grammar, enum name_kind kind, struct view name)
{
    return table_at(&grammar->names, hash_bytes(name.data, name.size, kind));
}

uint32_t model_add_rule(struct grammar *grammar, struct view name, struct rule rule)
{
    rule.name = memory_copy(name.data, name.size);
    rule.origin = hash_bytes(name.data, name.size, NAME_RULE);
    return APPEND(grammar->rules, grammar->rule_count, rule);
}

void model_add_lexeme(struct grammar *grammar, struct lexeme lexeme)
{
    APPEND(grammar->lexemes, grammar->lexeme_count, lexeme);
}

uint32_t model_type(struct grammar *grammar, struct view name)
{
    uint32_t *number = model_name(grammar, NAME_TYPE, name);
    if (!*number)
        *number = APPEND(grammar->types, grammar->type_count,
                         (struct token_type){
                             memory_copy(name.data, name.size), .ends_input = view_is(name, "EOF"),
                             .origin = hash_bytes(name.data, name.size, NAME_TYPE)});
    return *number;
}

uint32_t model_mode(struct grammar *grammar, struct view name)
{
    uint32_t *number = model_name(grammar, NAME_MODE, name);
    if (!*number)
        *number = 1 + APPEND(grammar->modes, grammar->mode_count,
                             (struct mode){memory_copy(name.data, name.size)});
    return *number - 1;
}

/* ---- Errors ---- */

const char *model_nearest_rule(const struct grammar *grammar, struct view name)
{
    struct spelling nearest = spelling_start(name);
    for (size_t i = 1; i < grammar->rule_count; i++)
        spelling_consider(&nearest, grammar->rules[i].name);
    return nearest.best;
}

bool model_error(const struct grammar *grammar, uint32_t rule, uint32_t line, struct error *error,
                 const char *format, ...)
{
    const struct rule *at = &grammar->rules[rule];
    CLEANUP(text_free) struct text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    return error_set(error, "%s:%u: %s", grammar->files.items[at->file], line ? line : at->line,
                     message.data);
}

bool model_error_too_complex(const struct grammar *grammar, uint32_t rule, struct error *error)
{
    return model_error(grammar, rule, 0, error,
                       "by the rule '%s', the grammar has taken more than %d steps to load",
                       grammar->rules[rule].name, MAX_WORK);
}
