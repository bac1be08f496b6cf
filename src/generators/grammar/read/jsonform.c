/* Reads the JSON form of AFL++'s Grammar-Mutator: {"<rule>": [["text", "<rule>"], ...], ...}. */
#include "generators/grammar/model.h"
#include "generators/grammar/read/scanner.h"

struct reader {
    struct scanner in;
    struct grammar *grammar;
    uint32_t rule;
};

static struct view take_string(struct reader *self)
{
    if (!scanner_sees(&self->in, "\""))
        scanner_fail_expected(&self->in, "a string");
    return scanner_take_string(&self->in);
}

/* Whether a string is a rule's name or text is left to link.c, as the rule may be defined later. */
static uint32_t read_symbol(struct reader *self)
{
    struct term term = {TERM_NAME, self->rule, self->in.line};
    term.text = take_string(self);
    if (self->grammar->term_count > MAX_TERMS)
        scanner_fail(&self->in, "the grammar has more than %d parts", MAX_TERMS);
    return model_add_term(self->grammar, term);
}

static uint32_t read_list(struct reader *self, enum term_kind kind)
{
    struct term whole = {kind, self->rule, self->in.line};
    uint32_t *parts = NULL;
    uint32_t count = 0;
    if (!scanner_take(&self->in, "["))
        scanner_fail_expected(&self->in,
                              kind == TERM_CHOICE
                                  ? "a list of alternatives, as in [[\"a\", \"<b>\"], []]"
                                  : "an alternative as a list of strings, as in [\"a\", \"<b>\"]");
    while (!self->in.has_failed && !scanner_sees(&self->in, "]")) {
        APPEND(parts, count,
               kind == TERM_CHOICE ? read_list(self, TERM_SEQUENCE) : read_symbol(self));
        if (!scanner_take(&self->in, ","))
            break;
    }
    if (kind == TERM_CHOICE && !count)
        scanner_fail(&self->in, "the rule has no alternative; the empty one is [[]]");
    if (!scanner_take(&self->in, "]"))
        scanner_fail_expected(&self->in, "',' or ']'");
    return model_join(self->grammar, whole, parts, count);
}

static void read_rule(struct reader *self)
{
    struct grammar *grammar = self->grammar;
    uint32_t line = self->in.line;
    struct view name = take_string(self);
    uint32_t *number = model_name(grammar, NAME_RULE, name);
    if (*number)
        scanner_fail(&self->in, "the rule '%.*s' is defined on line %u already", VIEW_BRIEFLY(name),
                     grammar->rules[*number].line);
    *number = self->rule = model_add_rule(grammar, name, (struct rule){.line = line});
    free((char *)name.data);
    scanner_expect(&self->in, ":");
    uint32_t body = read_list(self, TERM_CHOICE);
    grammar->rules[self->rule].body = body;
}

bool jsonform_read(struct grammar *grammar, struct view text, const char *path, struct error *error)
{
    struct reader self = {scanner_start(text, path, error), grammar};
    strings_add(&grammar->files, text_format("%s", path));
    scanner_expect(&self.in, "{");
    do
        read_rule(&self);
    while (scanner_take(&self.in, ",") && !scanner_sees(&self.in, "}"));
    if (!scanner_take(&self.in, "}"))
        scanner_fail_expected(&self.in, "',' or '}'");
    if (self.in.rest.size)
        scanner_fail_expected(&self.in, "the end of the file");
    return !self.in.has_failed;
}
