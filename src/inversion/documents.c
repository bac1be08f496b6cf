#include "inversion/documents.h"

#include "generators/registry.h"

enum { MOST_ECHOED = 2, MOST_CUT = 4 };

/* A GENERATOR choice names a grammar, and a VERSION any other. */
static const struct generator_spec *spec_of(const struct domain *domain,
                                            struct generator_spec *room)
{
    if (domain->kind == CHOICE_GENERATOR)
        return registry_load(domain->language->make(domain->language, NULL), NULL,
                             &(struct error){0});
    char name[VERSION_NAME_MAX + 1] = {0};
    for (size_t i = 0; i < VERSION_NAME_MAX; i++)
        name[i] = (char)(domain->lo >> 8 * (i + 1));
    *room = (struct generator_spec){.kind = spec_kind_of(name)};
    return room;
}

void documents_begin(struct documents *self, const struct domain *domain, struct view text,
                     size_t at)
{
    const struct generator_spec *spec = spec_of(domain, &(struct generator_spec){0});
    struct parse_result result = {&self->parsed};
    choices_clear(&self->parsed);
    if (spec->grammar)
        choices_add_text(&self->parsed, CHOICE_GENERATOR, spec->text);
    if (!registry_parse(spec, text, &result)) {
        self->error = self->has_failed ? self->error : result.error;
        self->has_failed = true;
        choices_clear(&self->parsed);
    } else if (spec->grammar) {
        APPEND(self->sentences, self->sentence_count, (struct parsed_sentence){at, self->parsed});
        self->parsed = (struct choices){0};
        choices_add_text(&self->parsed, CHOICE_GENERATOR, view_of(SPEC_BYTES));
        choices_add_text(&self->parsed, CHOICE_BYTES, text);
    }
    self->replay = replay_of(self->parsed);
    self->is_inside = true;
}

static void add_from(const struct generator_spec *spec, struct view file, size_t start,
                     struct repairs *repairs)
{
    struct choices choices = {0};
    struct parse_result result = {&choices};
    struct view rest = view_skip(file, start);
    bool parses = registry_parse(spec, rest, &result);
    choices_clear(&choices);
    if (parses)
        repairs_add(repairs, (struct answer){start, (uint32_t)rest.size});
    size_t blanks = view_count_blanks(view_skip(rest, result.end));
    for (size_t more = 0; result.end && more <= MIN(blanks, MOST_CUT); more++)
        repairs_add(repairs, (struct answer){start, (uint32_t)(result.end + more)});
}

void documents_list_repairs(const struct domain *domain, struct view file,
                            const struct mismatch *mismatch, struct repairs *repairs)
{
    const struct generator_spec *spec = spec_of(domain, &(struct generator_spec){0});
    struct answer current = repairs->current;
    if (mismatch->at == file.size && mismatch->size <= current.size)
        repairs_add(repairs,
                    (struct answer){current.value, current.size - (uint32_t)mismatch->size});
    add_from(spec, file, current.value, repairs);
    for (size_t echo = 0; echo <= MIN(mismatch->at, MOST_ECHOED); echo++)
        if (mismatch->at - echo > current.value)
            add_from(spec, file, mismatch->at - echo, repairs);
    /* A grammar does not tell where a sentence ends, but little tends to follow one. */
    for (size_t cut = 1; spec->grammar && cut <= MIN(file.size - mismatch->at, MOST_CUT); cut++)
        repairs_add(repairs,
                    (struct answer){mismatch->at, (uint32_t)(file.size - mismatch->at - cut)});
}

void documents_expand(const struct documents *self, const struct choices *choices,
                      struct choices *structure)
{
    size_t done = 0;
    for (size_t i = 0; i < self->sentence_count; i++) {
        const struct parsed_sentence *sentence = &self->sentences[i];
        choices_add_range(structure, choices, done, sentence->at);
        choices_add_range(structure, &sentence->choices, 0, sentence->choices.count);
        done = sentence->at + 2;
    }
    choices_add_range(structure, choices, done, choices->count);
}

void documents_clear(struct documents *self)
{
    choices_clear(&self->parsed);
    for (size_t i = 0; i < self->sentence_count; i++)
        choices_clear(&self->sentences[i].choices);
    free(self->sentences);
    self->sentences = NULL;
    self->sentence_count = 0;
    self->is_inside = self->has_failed = false;
}
