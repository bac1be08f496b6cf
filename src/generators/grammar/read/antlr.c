#include "generators/grammar/read/antlr.h"

#include "base/hash.h"
#include "generators/grammar/unicode.h"

#include <unistd.h>

enum { MAX_FILES = 100 };

/* ---- Options and actions ---- */

bool antlr_skip_action(struct antlr *self)
{
    struct grammar *grammar = self->grammar;
    if (!scanner_sees(&self->in, "{"))
        return false;
    if (!grammar->code_count++)
        grammar->first_code = text_format("%s:%u", self->in.path, self->in.line);
    grammar->has_lexer_code |= self->is_lexical;
    scanner_skip_code(&self->in, '{', '}');
    return true;
}

bool antlr_skip_named_action(struct antlr *self)
{
    if (!scanner_take(&self->in, "@"))
        return false;
    do
        scanner_expect_name(&self->in);
    while (scanner_take(&self->in, "::"));
    if (!antlr_skip_action(self))
        scanner_fail_expected(&self->in, "'{'");
    return true;
}

/* Takes `keyword {`. Without the brace, the same word may be a rule's name. */
static bool take_section(struct antlr *self, const char *keyword)
{
    struct scanner ahead = self->in;
    if (!scanner_take_keyword(&ahead, keyword) || !scanner_take(&ahead, "{"))
        return false;
    self->in = ahead;
    return true;
}

/* Returns an option's value, on the heap. Of a dotted name, only the last part is kept. */
static char *take_value(struct scanner *in)
{
    struct view value = view_of("");
    if (scanner_sees(in, "'"))
        return (char *)scanner_take_string(in).data;
    if (scanner_sees(in, "{"))
        scanner_skip_code(in, '{', '}');
    else
        do
            value = scanner_expect_name(in);
        while (scanner_take(in, "."));
    return memory_copy(value.data, value.size);
}

bool antlr_read_options(struct antlr *self)
{
    if (!take_section(self, "options"))
        return false;
    while (!self->in.has_failed && !scanner_take(&self->in, "}")) {
        struct view name = scanner_expect_name(&self->in);
        scanner_expect(&self->in, "=");
        AUTO_FREE char *value = take_value(&self->in);
        scanner_expect(&self->in, ";");
        if (view_is(name, "caseInsensitive"))
            self->ignores_case = strcmp(value, "true") == 0;
        if (view_is(name, "tokenVocab") && !self->vocabulary)
            self->vocabulary = text_format("%s", file_name(value));
        self->grammar->has_base_class |= view_is(name, "superClass");
    }
    return true;
}

/* ---- Rules ---- */

bool antlr_is_token_name(struct view name)
{
    uint32_t first = 0;
    CLEANUP(charset_free) struct charset capitals = {0};
    unicode_decode_leniently(name, &first);
    if (first < 0x80)
        return first >= 'A' && first <= 'Z';
    unicode_add_property(&capitals, view_of("Uppercase"));
    return charset_has(&capitals, first);
}

static void skip_arguments(struct antlr *self)
{
    if (scanner_sees(&self->in, "["))
        scanner_skip_code(&self->in, '[', ']');
}

static void skip_rule_head(struct antlr *self)
{
    struct scanner *in = &self->in;
    skip_arguments(self);
    while (!in->has_failed && !scanner_take(in, ":")) {
        if (scanner_take_keyword(in, "returns") || scanner_take_keyword(in, "locals"))
            skip_arguments(self);
        else if (scanner_take_keyword(in, "throws") || scanner_take(in, ","))
            free(take_value(in));
        else if (!antlr_read_options(self) && !antlr_skip_named_action(self))
            scanner_fail_expected(in, "':' after the rule's name");
    }
}

static void skip_handlers(struct antlr *self)
{
    while (scanner_take_keyword(&self->in, "catch") || scanner_take_keyword(&self->in, "finally")) {
        skip_arguments(self);
        if (!antlr_skip_action(self))
            scanner_fail_expected(&self->in, "'{'");
    }
}

/* A rule that an earlier file has defined is read, and then dropped. */
static void read_rule(struct antlr *self)
{
    struct grammar *grammar = self->grammar;
    struct scanner *in = &self->in;
    struct rule rule = {.file = self->file, .is_fragment = scanner_take_keyword(in, "fragment")};
    rule.line = in->line;
    struct view name = scanner_take_name(in);
    if (!name.size) {
        scanner_fail_expected(in, "a rule");
        return;
    }
    self->is_lexical = rule.is_lexical = antlr_is_token_name(name);
    uint32_t earlier = *model_name(grammar, NAME_RULE, name);
    if (earlier && grammar->rules[earlier].file == self->file)
        scanner_fail(in, "the rule '%.*s' is defined on line %u already", VIEW_BRIEFLY(name),
                     grammar->rules[earlier].line);
    uint32_t first_term = grammar->term_count;
    uint32_t first_lexeme = grammar->lexeme_count;
    bool file_ignores_case = self->ignores_case;
    self->rule = earlier ? earlier : model_add_rule(grammar, name, rule);
    *model_name(grammar, NAME_RULE, name) = self->rule;
    skip_rule_head(self);
    uint32_t body = antlr_read_alternatives(self, rule.is_lexical && !rule.is_fragment);
    if (!scanner_take(in, ";"))
        scanner_fail_expected(in,
                              scanner_sees(in, ":") ? "';' at the end of the rule before" : "';'");
    skip_handlers(self);
    if (earlier) {
        model_drop_terms(grammar, first_term);
        grammar->lexeme_count = first_lexeme;
    } else {
        grammar->rules[self->rule].body = body;
    }
    self->is_lexical = false;
    self->ignores_case = file_ignores_case;
}

/* ---- Files ---- */

static void read_names(struct antlr *self, bool are_tokens)
{
    while (!self->in.has_failed && !scanner_take(&self->in, "}")) {
        struct view name = scanner_expect_name(&self->in);
        if (are_tokens)
            model_type(self->grammar, name);
        scanner_take(&self->in, ",");
    }
}

static void read_imports(struct antlr *self)
{
    do {
        struct view name = scanner_expect_name(&self->in);
        if (scanner_take(&self->in, "="))
            name = scanner_expect_name(&self->in);
        strings_add(&self->imports, memory_copy(name.data, name.size));
    } while (scanner_take(&self->in, ","));
    scanner_expect(&self->in, ";");
}

static void read_mode(struct antlr *self)
{
    struct grammar *grammar = self->grammar;
    self->mode = model_mode(grammar, scanner_expect_name(&self->in));
    if (!grammar->modes[self->mode].rank)
        grammar->modes[self->mode].rank = ++grammar->defined_mode_count;
    scanner_expect(&self->in, ";");
}

static void read_declaration(struct antlr *self)
{
    if (take_section(self, "tokens"))
        read_names(self, true);
    else if (take_section(self, "channels"))
        read_names(self, false);
    else if (scanner_take_keyword(&self->in, "import"))
        read_imports(self);
    else if (scanner_take_keyword(&self->in, "mode"))
        read_mode(self);
    else if (!antlr_read_options(self) && !antlr_skip_named_action(self))
        read_rule(self);
    if (self->grammar->mode_count > MAX_MODES)
        scanner_fail(&self->in, "the grammar has more than %d modes", MAX_MODES);
}

static bool read_file(struct grammar *grammar, struct view text, const char *path,
                      bool ignores_case, struct error *error);

/* Reads an imported grammar, unless it has been read. If that file cannot be read, the error points
 * to `line`, the heading of the grammar that imports it. */
static bool include(const struct antlr *self, const char *name, uint32_t line)
{
    struct error *error = self->in.error;
    AUTO_FREE char *file = text_format("%s.g4", name);
    AUTO_FREE char *path = file_beside(self->in.path, file);
    CLEANUP(text_free) struct text text = {0};
    if (strings_have(&self->grammar->files, path))
        return true;
    if (self->grammar->files.count == MAX_FILES)
        return error_set(error, "%s:%u: the grammar has more than %d files", self->in.path, line,
                         MAX_FILES);
    if (!file_read_text(path, GRAMMAR_MAX_FILE, &text, error))
        return error_set(error, "%s:%u: it needs the grammar %s, but %s", self->in.path, line, name,
                         error->message);
    self->grammar->hash = hash_bytes(text.data, text.size, self->grammar->hash);
    return read_file(self->grammar, text_view(&text), path, self->ignores_case, error);
}

static bool exists_beside(const struct antlr *self, const char *name)
{
    AUTO_FREE char *file = text_format("%s.g4", name);
    AUTO_FREE char *path = file_beside(self->in.path, file);
    return access(path, F_OK) == 0;
}

/* ANTLR makes the vocabulary XLexer from a combined grammar X. */
static bool include_vocabulary(const struct antlr *self, uint32_t line)
{
    struct view name = view_of(self->vocabulary);
    name.size -= view_ends_with(name, "Lexer") ? strlen("Lexer") : 0;
    AUTO_FREE char *combined = memory_copy(name.data, name.size);
    bool is_combined = !exists_beside(self, self->vocabulary) && exists_beside(self, combined);
    return include(self, is_combined ? combined : self->vocabulary, line);
}

static bool read_file(struct grammar *grammar, struct view text, const char *path,
                      bool ignores_case, struct error *error)
{
    struct antlr self = {scanner_start(text, path, error), grammar, (uint32_t)grammar->files.count,
                         .ignores_case = ignores_case};
    struct scanner *in = &self.in;
    uint32_t line = in->line;
    strings_add(&grammar->files, text_format("%s", path));
    bool is_parser = !scanner_take_keyword(in, "lexer") && scanner_take_keyword(in, "parser");
    if (!scanner_take_keyword(in, "grammar"))
        scanner_fail_expected(in, "'grammar NAME;' for ANTLR 4, or '{' for JSON");
    scanner_expect_name(in);
    scanner_expect(in, ";");
    while (in->rest.size)
        read_declaration(&self);
    bool done = !in->has_failed;
    for (size_t i = 0; done && i < self.imports.count; i++)
        done = include(&self, self.imports.items[i], line);
    if (done && self.vocabulary && !self.file && (is_parser || grammar->lexeme_count == 1))
        done = include_vocabulary(&self, line);
    strings_free(&self.imports);
    free(self.vocabulary);
    return done;
}

bool antlr_read(struct grammar *grammar, struct view text, const char *path, struct error *error)
{
    grammar->has_lexer = true;
    return read_file(grammar, text, path, false, error);
}
