#include "inversion/form.h"

#include "base/units.h"
#include "case/buf.h"
#include "case/stream.h"
#include "inversion/texts.h"

enum { PROBES_FOR_DRAW = 4, BUFFERS_COMPARED = 16, TEXTS_COMPARED = 16 };

struct probe {
    struct source source;
    struct output_watcher watcher;
    struct case_runner *runner;
    const struct input_form *form;
    unsigned number;
    const bd_buf *buffers[BUFFERS_COMPARED];
    size_t buffer_count, slice_count;
    uintptr_t text_callers[TEXTS_COMPARED];
    size_t text_count;

    struct input_form *learnt; /* NULL once the form is known */

    /* While it looks for the draw that is to give a file. */
    struct view file;
    struct choices *choices;
    struct error *error;
    bool is_found;
};

static struct probe *probe_of(struct output_watcher *watcher)
{
    return (struct probe *)((char *)watcher - offsetof(struct probe, watcher));
}

static _Noreturn void leave(const struct probe *self)
{
    bd_impl_reject(self->runner->c, "a probe", "that it needs no more of the case");
}

/* ---- The output ---- */

static void on_new_buffer(struct output_watcher *watcher, const bd_buf *buffer)
{
    struct probe *self = probe_of(watcher);
    if (self->buffer_count++ < BUFFERS_COMPARED)
        self->buffers[self->buffer_count - 1] = buffer;
}

static void on_slice(struct output_watcher *watcher, const bd_buf *buffer)
{
    struct probe *self = probe_of(watcher);
    struct input_form *form = self->learnt;
    for (size_t number = 1; form && number <= MIN(self->buffer_count, BUFFERS_COMPARED); number++) {
        if (self->buffers[number - 1] != buffer ||
            (form->sliced_buffer && number > form->sliced_buffer))
            continue;
        self->slice_count = number == form->sliced_buffer ? self->slice_count + 1 : 1;
        form->slices_twice =
            (number == form->sliced_buffer && form->slices_twice) || self->slice_count > 1;
        form->sliced_buffer = number;
    }
}

static bool holds(const struct probe *self, size_t number, struct view input)
{
    const bd_buf *buffer =
        number <= MIN(self->buffer_count, BUFFERS_COMPARED) ? self->buffers[number - 1] : NULL;
    return buffer && view_equals((struct view){buffer->data, buffer->size}, input);
}

/* An empty input is in any buffer. */
static void on_input(struct output_watcher *watcher, struct view input)
{
    struct probe *self = probe_of(watcher);
    struct input_form *form = self->learnt;
    if (!form)
        leave(self);
    form->has_input = true;
    for (size_t number = 1; input.size && !form->input_buffer && number <= self->buffer_count;
         number++)
        form->input_buffer = holds(self, number, input) ? number : 0;
    form->has_other_inputs |=
        input.size && !(form->input_buffer && holds(self, form->input_buffer, input));
    leave(self);
}

/* ---- The draws ---- */

static _Noreturn void give_file(struct probe *self, enum choice_kind kind)
{
    struct choices before = record_choices(&self->runner->c->record);
    choices_add_range(self->choices, &before, 0, before.count);
    choices_add_text(self->choices, kind, self->file);
    self->is_found = true;
    leave(self);
}

static bool is_text(const struct domain *domain)
{
    return domain->kind == CHOICE_BYTES || domain->kind == CHOICE_STRING ||
           domain->kind == CHOICE_TOKEN;
}

/* A text is only a part of the input if a generator has begun to write, or draws it in a loop. So
 * is a string beside other texts or a buffer, whereas bytes beside a key, say, may be the whole. */
static bool may_be_input(const struct probe *self, const struct domain *domain)
{
    const struct input_form *form = self->form;
    return is_text(domain) && !self->buffer_count && !form->repeats_a_text &&
           (domain->kind == CHOICE_BYTES || !(form->has_several_texts || form_buffer(form)));
}

static void explain_misfit(const struct probe *self, const struct domain *domain)
{
    struct answer longest = texts_longest(domain, self->file, 0, ESCAPING_NONE);
    if (longest.escaping != NO_TEXT)
        error_set_at(self->error, self->file, longest.size,
                     "the text that the property draws cannot go on");
    else if (domain->kind == CHOICE_TOKEN)
        error_set(self->error, "no start of it is a text that the property draws");
    else
        error_set(self->error,
                  "it does not start with the %s characters that the property draws at least",
                  units_count(domain->lo).text);
}

static void note_feed(struct probe *self)
{
    struct input_form *form = self->learnt;
    struct choices before = record_choices(&self->runner->c->record);
    if (form->has_feed && choices_cost(&form->before_feed) <= choices_cost(&before))
        return;
    form->before_feed = choices_copy(&before, form->room);
    form->has_feed = true;
}

static void note_text(struct probe *self)
{
    uintptr_t caller = self->runner->c->caller;
    self->learnt->has_several_texts |= self->text_count > 0;
    for (size_t i = 0; i < MIN(self->text_count, TEXTS_COMPARED); i++)
        self->learnt->repeats_a_text |= self->text_callers[i] == caller;
    self->text_callers[self->text_count++ % TEXTS_COMPARED] = caller;
}

static uint64_t supply(struct source *source, const struct domain *domain)
{
    struct probe *self = (struct probe *)source;
    if (self->learnt && domain->kind == CHOICE_FEED)
        note_feed(self);
    if (self->learnt && is_text(domain))
        note_text(self);
    if (!self->learnt && may_be_input(self, domain)) {
        if (domain_has_text(domain, self->file))
            give_file(self, domain->kind);
        if (!*self->error->message)
            explain_misfit(self, domain);
    }
    bool is_plain = domain->kind == CHOICE_FEED || domain->kind == CHOICE_ALLOCATION;
    return self->number && !is_plain ? stream_decode(self->runner->stream, domain)
                                     : domain_simplest(domain);
}

static bool run(struct probe probe, unsigned number)
{
    struct case_runner *runner = probe.runner;
    struct rng rng = rng_seeded(number);
    probe.source = (struct source){supply};
    probe.watcher = (struct output_watcher){on_new_buffer, on_slice, on_input};
    probe.number = number;
    runner->stream->rng = &rng;
    stream_load(runner->stream, NULL, 0);
    runner->c->watcher = &probe.watcher;
    runner->run(runner, &probe.source);
    runner->stream->rng = NULL;
    return probe.is_found;
}

void form_probe(struct input_form *form, struct case_runner *runner)
{
    while (form->probes_begun < FORM_PROBES)
        run((struct probe){.runner = runner, form, .learnt = form}, form->probes_begun++);
}

bool form_answer_draw(const struct input_form *form, struct case_runner *runner, struct view file,
                      struct choices *choices, struct error *error)
{
    struct probe probe = {.runner = runner, form, .file = file, choices, error};
    *error->message = '\0';
    for (unsigned number = 0; number < PROBES_FOR_DRAW; number++)
        if (run(probe, number))
            return true;
    return false;
}
