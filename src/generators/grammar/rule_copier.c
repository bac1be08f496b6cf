#include "generators/grammar/rule_copier.h"

#include "case/inline.h"

static struct boundary boundary_of(const struct generator *self)
{
    const struct writer *writer = &self->writer;
    const struct separators *separators = &writer->separators;
    const struct modes *modes = &writer->token_text.modes;
    return (struct boundary){self->progress,
                             separators->count ? separators->states[0] : 0,
                             writer->indentation,
                             modes->stack[0],
                             separators->is_after_word,
                             writer->is_in_line,
                             separators->count <= 1 && !modes->top && !self->is_after_eof &&
                                 !writer->may_have_merged};
}

static void move_to_boundary(struct generator *self, const struct boundary *boundary)
{
    struct writer *writer = &self->writer;
    self->progress = boundary->progress;
    writer->separators.states[0] = boundary->open_match;
    writer->separators.count = boundary->open_match != 0;
    writer->separators.is_after_word = boundary->is_after_word;
    writer->indentation = boundary->indentation;
    writer->is_in_line = boundary->is_in_line;
    writer->token_text.modes.stack[0] = boundary->mode;
}

/* A token's span is the innermost one around its choice. */
static void remember_copied_tokens(struct generator *self)
{
    const struct record *record = &self->c->record;
    struct choices choices = record_choices(record);
    const struct span *last = record->spans + record->state->span_count;
    for (const struct span *span = record->spans + self->c->open_span; span <= last; span++)
        if (choices.items[span->first].kind == CHOICE_TOKEN &&
            (span == last || span[1].first > span->first))
            token_text_remember(&self->writer.token_text, span->origin,
                                choices_text(&choices, span->first));
}

static bool copy_rule(struct generator *self, const struct expansion *cached)
{
    struct price most = {cached->paid.choices + cached->refunds,
                         cached->paid.steps + cached->refunds};
    if (!generator_affords(self, &most) || !self->copier->copy(self->copier, self->c))
        return false;
    struct view text = rule_cache_text(&self->cache, cached);
    bd_write(self->writer.out, text.data, text.size);
    generator_pay(self, cached->paid);
    self->refunds += cached->refunds;
    move_to_boundary(self, &cached->after);
    remember_copied_tokens(self);
    return true;
}

bool rule_copier_enter(struct generator *self, struct unchanged_span span)
{
    struct expansion made = {span.id, self->grammar->lexer_resets, boundary_of(self)};
    const struct expansion *cached = rule_cache_find(&self->cache, &made);
    if (cached && copy_rule(self, cached))
        return true;
    LIST_PUSH(self->recordings,
              (struct recording){made, self->spare, self->refunds, self->writer.out->size,
                                 self->c->record.state->choice_count + span.choice_count,
                                 self->copier->fresh_answers});
    return false;
}

/* The parent's choices may not all have fitted, as in another mode of the lexer or with less to
 * spare. Then what came of them is not cached. */
void rule_copier_leave(struct generator *self)
{
    struct recording *before = &LIST_POP(self->recordings);
    const bd_buf *out = self->writer.out;
    if (self->copier->fresh_answers != before->fresh_answers ||
        self->c->record.state->choice_count != before->end_choice)
        return;
    before->made.after = boundary_of(self);
    before->made.paid = (struct price){before->spare.choices - self->spare.choices,
                                       before->spare.steps - self->spare.steps};
    before->made.refunds = self->refunds - before->refunds;
    rule_cache_add(&self->cache, before->made,
                   (struct view){out->data + before->start, out->size - before->start});
}
