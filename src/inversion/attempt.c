#include "inversion/attempt.h"

#include "case/buf.h"
#include "case/stream.h"
#include "inversion/guesses.h"
#include "inversion/numbers.h"
#include "inversion/texts.h"

enum {
    LOOKAHEAD = 32,
    SILENT_DRAWS = 1000, /* are allowed in a row, and some more for each byte that is to come */
    SILENT_DRAWS_PER_BYTE = 8,
    BYTES_PER_WORK = 32,
};

static struct attempt *attempt_of(struct output_watcher *watcher)
{
    return (struct attempt *)((char *)watcher - offsetof(struct attempt, watcher));
}

static _Noreturn void leave(struct attempt *self, enum attempt_outcome outcome)
{
    self->outcome = outcome;
    bd_impl_reject(self->runner->c, "the inverter", "that it needs no more of the case");
}

/* ---- The output ---- */

/* Returns whether the file starts with it. */
static bool compare(struct attempt *self, struct view output)
{
    size_t at = MIN(self->matched, output.size);
    size_t end = MIN(output.size, self->file.size);
    size_t before = at;
    while (at < end && output.data[at] == self->file.data[at])
        at++;
    self->work += (at - before) / BYTES_PER_WORK;
    self->silent_draws = at > before ? 0 : self->silent_draws;
    self->matched = self->mismatch.at = at;
    self->mismatch.size = MIN(output.size - at, sizeof self->mismatch.written);
    if (self->mismatch.size)
        memcpy(self->mismatch.written, output.data + at, self->mismatch.size);
    return at == output.size;
}

static bool is_line_end(struct view text)
{
    return !text.size || view_is(text, "\n") || view_is(text, "\r\n");
}

static enum attempt_outcome judge(struct attempt *self, struct view input)
{
    self->matched = 0;
    if (compare(self, input) && input.size == self->file.size)
        return OUTCOME_WHOLE;
    return is_line_end(view_skip(input, self->matched)) &&
                   is_line_end(view_skip(self->file, self->matched))
               ? OUTCOME_NEAR
               : OUTCOME_MISMATCH;
}

static void on_new_buffer(struct output_watcher *watcher, const bd_buf *buffer)
{
    struct attempt *self = attempt_of(watcher);
    if (++self->buffer_count == form_buffer(self->form))
        self->output = buffer;
}

static void on_slice(struct output_watcher *watcher, const bd_buf *buffer)
{
    struct attempt *self = attempt_of(watcher);
    if (self->form->has_input || buffer != self->output)
        return;
    enum attempt_outcome outcome = judge(self, (struct view){buffer->data, buffer->size});
    if (outcome == OUTCOME_WHOLE || self->mismatch.size || !self->form->slices_twice)
        leave(self, outcome);
}

static void on_input(struct output_watcher *watcher, struct view input)
{
    struct attempt *self = attempt_of(watcher);
    leave(self, judge(self, input));
}

static void on_document_end(struct output_watcher *watcher)
{
    attempt_of(watcher)->documents.is_inside = false;
}

/* A generator that ends its output with a line end may draw once more, to learn that it has ended.
 */
static void check_output(struct attempt *self)
{
    const bd_buf *output = self->output;
    if (output && output->size > self->matched &&
        !compare(self, (struct view){output->data, output->size}) &&
        !(self->matched == self->file.size &&
          is_line_end((struct view){self->mismatch.written, self->mismatch.size})))
        leave(self, OUTCOME_MISMATCH);
    if (++self->silent_draws >
        SILENT_DRAWS + SILENT_DRAWS_PER_BYTE * (self->file.size - self->matched))
        leave(self, OUTCOME_MISMATCH);
}

/* ---- Answers ---- */

static struct answer repair(struct attempt *self, const struct domain *domain,
                            const struct decision *old)
{
    const struct change *change = &self->change;
    struct repairs repairs = {old->answer};
    if (documents_begin_with(domain))
        documents_list_repairs(domain, self->file, change->mismatch, &repairs);
    else if (old->is_text)
        texts_list_repairs(domain, self->file, old->offset, change->mismatch, &repairs);
    else
        numbers_list_repairs(domain, self->file, change->mismatch, &repairs);
    self->repair_count = repairs.count;
    if (change->rank >= repairs.count)
        leave(self, OUTCOME_NO_CHANGE);
    return repairs.items[change->rank];
}

static struct answer option(const struct attempt *self, const struct domain *domain,
                            const struct decision *old)
{
    struct answer answer = old->answer;
    if (!old->is_text)
        return (struct answer){numbers_option(domain, self->change.rank)};
    answer.size += old->rank - (uint32_t)self->change.rank;
    return answer;
}

/* The earlier run's answer at the same site and offset. The changed decision gives its old answer
 * to a deeper call, as when a number has become the left side of a sum. */
static const struct decision *find_earlier(struct attempt *self, const struct decision *wanted)
{
    const struct change *change = &self->change;
    while (self->cursor < change->count && change->decisions[self->cursor].offset < wanted->offset)
        self->cursor++;
    for (size_t at = self->cursor; at < MIN(change->count, self->cursor + LOOKAHEAD); at++) {
        const struct decision *earlier = &change->decisions[at];
        if (earlier->offset == wanted->offset && earlier->call == wanted->call &&
            (!self->output ? at != change->index && wanted->depth == earlier->depth
                           : at != change->index || wanted->depth > earlier->depth)) {
            self->cursor = at + 1;
            return earlier;
        }
    }
    return NULL;
}

/* The last decision at the same site since anything was written. */
static const struct decision *find_repeat(const struct attempt *self, const struct decision *wanted)
{
    for (size_t at = self->count;
         at-- && at + LOOKAHEAD >= self->count && self->decisions[at].offset == wanted->offset;)
        if (self->decisions[at].site == wanted->site)
            return &self->decisions[at];
    return NULL;
}

/* An answer that has led straight back to its own draw would do so for ever. */
static struct answer avoid_recursion(const struct domain *domain, struct answer answer,
                                     const struct decision *outer)
{
    for (uint64_t step = 1;
         answer_equals(answer, outer->answer) && step < numbers_count_options(domain); step++)
        if (domain_has_value(domain, answer.value + step))
            answer.value += step;
    return answer;
}

/* A number that is drawn before there is any output may be an option for the subject, and so starts
 * as the simplest. A loop that writes nothing must not get the same guess for ever. */
static struct answer guess(struct attempt *self, const struct domain *domain,
                           const struct decision *decision)
{
    if (documents_begin_with(domain))
        return (struct answer){decision->offset, (uint32_t)(self->file.size - decision->offset)};
    const struct decision *repeat = find_repeat(self, decision);
    bool is_deeper = repeat && repeat->depth < decision->depth;
    bool is_in_loop = repeat && !(is_deeper && self->output);
    struct answer answer =
        self->output || decision->is_text
            ? guesses_make(is_in_loop ? NULL : &self->guesses, domain, self->file, decision)
            : (struct answer){domain_simplest(domain)};
    return is_deeper && !decision->is_text ? avoid_recursion(domain, answer, repeat) : answer;
}

static bool fits(const struct attempt *self, const struct domain *domain,
                 const struct decision *earlier)
{
    return earlier->is_text ? texts_put(domain, self->file, earlier->answer, &(uint64_t){0})
                            : domain_has_value(domain, earlier->answer.value);
}

static struct answer decide(struct attempt *self, const struct domain *domain,
                            const struct decision *decision)
{
    const struct change *change = &self->change;
    if (self->count < change->count && self->count == change->index) {
        const struct decision *old = &change->decisions[change->index];
        if (old->site != decision->site)
            leave(self, OUTCOME_NO_CHANGE);
        return change->is_repair ? repair(self, domain, old) : option(self, domain, old);
    }
    const struct decision *earlier = find_earlier(self, decision);
    return earlier && (earlier->site == decision->site || fits(self, domain, earlier))
               ? earlier->answer
               : guess(self, domain, decision);
}

/* ---- Draws ---- */

static struct decision describe(const struct attempt *self, const struct domain *domain)
{
    const bd_case *c = self->runner->c;
    bool is_text = choice_form(domain->kind) == FORM_TEXT;
    uint64_t call = rng_mix(rng_mix(c->caller - (uintptr_t)bd_maybe) + domain->kind);
    return (struct decision){.call = (uint32_t)call,
                             (uint32_t)rng_mix(rng_mix(call + domain->lo) + domain->hi),
                             self->prefix,
                             (uint32_t)self->matched,
                             (uint32_t)(c->budget.stack_end + c->budget.stack_size -
                                        (uintptr_t)__builtin_frame_address(0)),
                             .is_text = is_text && !documents_begin_with(domain),
                             .is_integer =
                                 domain->kind == CHOICE_INT || domain->kind == CHOICE_UINT};
}

static void list_alternatives(const struct attempt *self, const struct domain *domain,
                              struct decision *decision)
{
    struct answer answer = decision->answer;
    decision->has_repairs =
        decision->is_text || documents_begin_with(domain) || numbers_have_repairs(domain);
    if (decision->is_text) {
        struct answer longest = texts_longest(domain, self->file, answer.value, answer.escaping);
        decision->options = texts_count_options(domain, longest);
        decision->rank = longest.size - answer.size;
        decision->is_wildcard = texts_are_wildcards(
            domain,
            (struct view){self->file.data + MIN(answer.value, self->file.size), answer.size});
    } else if (!documents_begin_with(domain)) {
        decision->options = numbers_count_options(domain);
        decision->rank = (uint32_t)MIN(answer.value - numbers_option(domain, 0), UINT32_MAX);
    }
}

static void add_decision(struct attempt *self, const struct decision *decision)
{
    if (self->count == self->capacity) {
        self->capacity = MAX(2 * self->capacity, LOOKAHEAD);
        self->decisions = memory_resize(self->decisions, self->capacity, sizeof *self->decisions);
    }
    self->decisions[self->count++] = *decision;
    struct answer answer = decision->answer;
    self->prefix = rng_mix(rng_mix(self->prefix + answer.value) +
                           ((uint64_t)answer.size << 8 | answer.escaping) + 1);
    self->work += answer.size / BYTES_PER_WORK;
}

/* An answer that does not fit is replaced, so that one which is repeated needs no check. */
static uint64_t give(struct attempt *self, const struct domain *domain, struct answer *chosen)
{
    struct answer answer = *chosen;
    uint64_t given = answer.value;
    if (documents_begin_with(domain)) {
        documents_begin(&self->documents, domain,
                        (struct view){self->file.data + answer.value, answer.size},
                        self->runner->c->record.state->choice_count);
        self->work += answer.size;
        return source_ask(&self->documents.replay.source, domain);
    }
    bool is_repeated = self->count <= self->change.index;
    if (is_repeated && choice_form(domain->kind) == FORM_TEXT && answer.escaping == ESCAPING_NONE)
        return domain_put_text(domain, (struct view){self->file.data + answer.value, answer.size});
    if (choice_form(domain->kind) == FORM_TEXT ? texts_put(domain, self->file, answer, &given)
                                               : domain_has_value(domain, given))
        return given;
    if (self->count == self->change.index + 1)
        leave(self, OUTCOME_NO_CHANGE);
    chosen->escaping = NO_TEXT;
    return domain_simplest(domain);
}

static bool is_open(const struct domain *domain)
{
    if (choice_form(domain->kind) == FORM_TEXT || domain->kind == CHOICE_VERSION)
        return true;
    return domain->lo != domain->hi && domain->kind != CHOICE_FEED &&
           domain->kind != CHOICE_ALLOCATION;
}

static uint64_t supply(struct source *source, const struct domain *domain)
{
    struct attempt *self = (struct attempt *)source;
    self->work++;
    if (self->documents.is_inside)
        return source_ask(&self->documents.replay.source, domain);
    check_output(self);
    if (!is_open(domain))
        return domain_simplest(domain);
    struct decision decision = describe(self, domain);
    if (self->count < MIN(self->change.index, self->change.count)) {
        if (self->change.decisions[self->count].site != decision.site)
            leave(self, OUTCOME_NO_CHANGE);
        decision = self->change.decisions[self->count];
    } else {
        decision.answer = decide(self, domain, &decision);
        list_alternatives(self, domain, &decision);
    }
    add_decision(self, &decision);
    return give(self, domain, &self->decisions[self->count - 1].answer);
}

void attempt_run(struct attempt *self, struct change change)
{
    self->source = (struct source){supply};
    self->watcher = (struct output_watcher){on_new_buffer, on_slice, on_input, on_document_end};
    self->change = change;
    self->cursor = change.index;
    self->outcome = OUTCOME_MISMATCH;
    self->mismatch = (struct mismatch){0};
    self->output = NULL;
    self->count = self->repair_count = self->buffer_count = self->matched = self->silent_draws = 0;
    self->prefix = 0;
    documents_clear(&self->documents);
    self->runner->c->watcher = &self->watcher;
    self->runner->run(self->runner, &self->source);
}

void attempt_free(struct attempt *self)
{
    free(self->decisions);
    table_free(&self->guesses);
    documents_clear(&self->documents);
}
