#include "corpus/property_inputs.h"

#include "base/utf8.h"
#include "case/stream.h"
#include "executor/failure.h"
#include "executor/runner.h"
#include "executor/signals.h"
#include "inversion/inverter.h"

#define SECONDS_PER_BYTE 1e-5 /* are added to the timeout, for a parser */

/* A case that fails ends its worker, and the next worker goes on with the next step: one of the
 * first, which probe, or a file. */
enum { PROBING_STEPS = 4 };

/* The room starts with the form's part, and has space for two more cases and a message. */
#define CASE_SIZE ((size_t)CHOICE_LIMIT * sizeof(struct choice))
#define ROOM_SIZE (4 * CASE_SIZE)

/* What the worker has made of a file. The pointers are into the room. */
struct result {
    struct choices structure, bytes;
    struct view cause;
    bool is_found, is_near;
};

struct converter {
    struct case_runner runner;
    struct exec_settings settings;
    struct worker worker;
    struct stream stream;
    struct property_input *inputs;
    size_t first; /* of the inputs, in this batch */
    size_t failed_probes;
    struct text last_failure;

    struct progress_of_batch {
        struct input_form form;
        size_t failed_searches;
        size_t room_used, end; /* `end` is the first input that the room cannot take */
    } * shared;
    struct result *results; /* shared, as is the room */
    char *room;
};

/* ---- In the worker ---- */

static void run_case(struct case_runner *runner, struct source *source)
{
    worker_run_case(&((struct converter *)runner)->worker.context, source);
}

static void *take_room(const struct converter *self, size_t size)
{
    size_t used = self->shared->room_used;
    self->shared->room_used +=
        (size + sizeof(struct choice)) / sizeof(struct choice) * sizeof(struct choice);
    return self->shared->room_used <= ROOM_SIZE ? self->room + used : NULL;
}

static void publish(const struct converter *self, struct choices *choices, struct choices *result)
{
    void *room = choices->count ? take_room(self, choices_size(choices)) : NULL;
    if (room)
        *result = choices_copy(choices, room);
    choices_clear(choices);
}

/* As an editor on another system would have saved it. */
static struct text with_plain_line_ends(struct view file)
{
    struct text plain = {0};
    file = view_skip(
        file, view_starts_with(file, UTF8_BYTE_ORDER_MARK) ? strlen(UTF8_BYTE_ORDER_MARK) : 0);
    for (const char *end; (end = memmem(file.data, file.size, "\r\n", 2));) {
        text_append(&plain, file.data, (size_t)(end - file.data));
        file = view_skip(file, (size_t)(end - file.data) + 1);
    }
    text_append(&plain, file.data, file.size);
    return plain;
}

static bool answer_draw(struct converter *self, struct view file, struct inversion *inversion)
{
    struct error error;
    const struct input_form *form = &self->shared->form;
    if (form_answer_draw(form, &self->runner, file, &inversion->structure, &error))
        return true;
    if (*error.message && !*inversion->error.message)
        error_set(&inversion->error, "cannot be drawn: %s", error.message);
    file.size -= view_ends_with(file, "\n");
    inversion->is_near = *error.message &&
                         form_answer_draw(form, &self->runner, file, &inversion->structure, &error);
    return inversion->is_near;
}

static bool search(struct converter *self, struct view file, struct inversion *inversion)
{
    struct progress_of_batch *shared = self->shared;
    bd_case *c = self->runner.c;
    struct budget usual = c->budget;
    c->budget.choices = c->budget.ceiling = c->record.capacity;
    bool is_found =
        inverter_run(&self->runner, &shared->form, file, shared->failed_searches, inversion);
    c->budget = usual;
    shared->failed_searches += !is_found;
    return is_found;
}

static bool find_structure(struct converter *self, struct view file, struct inversion *inversion)
{
    const struct input_form *form = &self->shared->form;
    return (!form->has_input && answer_draw(self, file, inversion)) ||
           ((form->has_input || form_buffer(form)) && search(self, file, inversion));
}

static void invert(struct converter *self, struct view file, struct result *result)
{
    struct inversion inversion = {0};
    bool is_found = find_structure(self, file, &inversion);
    CLEANUP(text_free) struct text plain = {0};
    if (!is_found && !memchr(file.data, 0, file.size) &&
        (plain = with_plain_line_ends(file)).size < file.size) {
        struct inversion other = {0};
        other.is_near = is_found = find_structure(self, text_view(&plain), &other);
        if (is_found || other.reach >= inversion.reach)
            inversion = other;
    }
    publish(self, &inversion.structure, &result->structure);
    publish(self, &inversion.exact, &result->bytes);
    size_t size = is_found ? 0 : strlen(inversion.error.message);
    char *room = take_room(self, size);
    if (room)
        result->cause = (struct view){memcpy(room, inversion.error.message, size), size};
    result->is_near = inversion.is_near;
    result->is_found = is_found;
}

/* Such a property has died each time that a case was left at its input. */
static bool cannot_be_left(const struct converter *self)
{
    return self->shared->form.has_input && self->failed_probes >= PROBING_STEPS;
}

static bool take_step(void *context, size_t step)
{
    struct converter *self = context;
    if (step < PROBING_STEPS) {
        form_probe(&self->shared->form, &self->runner);
        return true;
    }
    size_t index = self->first + step - PROBING_STEPS;
    self->results[index] = (struct result){0};
    if (!cannot_be_left(self))
        invert(self, text_view(&self->inputs[index].file), &self->results[index]);
    if (self->shared->room_used > ROOM_SIZE)
        self->shared->end = index;
    return self->shared->room_used <= ROOM_SIZE;
}

/* ---- In the supervisor ---- */

static char *blame_case(const char *cause)
{
    return text_format(
        "cannot be generated: a case failed during the search for its choices (%s). That search "
        "leaves cases early, as BD_ASSUME does, so release locks and the like by BD_DEFER",
        cause);
}

static bool goes_on_after(void *context, size_t step, enum exit_reason reason)
{
    struct converter *self = context;
    struct text *cause = &self->last_failure;
    cause->size = 0;
    if (reason == EXIT_REASON_FAILURE)
        failure_cause(&self->worker, cause);
    else
        text_puts(cause, "its worker died");
    if (step < PROBING_STEPS)
        self->failed_probes++;
    else
        self->inputs[self->first + step - PROBING_STEPS].cause = blame_case(cause->data);
    return reason != EXIT_REASON_STOPPED;
}

/* The subject may have written over what the worker has left. */
static bool is_in_room(const struct converter *self, const void *data, size_t count, size_t size)
{
    size_t offset = (uintptr_t)data - (uintptr_t)self->room;
    return !count || (offset <= ROOM_SIZE && count <= (ROOM_SIZE - offset) / size);
}

static struct choices take_choices(const struct converter *self, struct choices left)
{
    struct choices choices = {0};
    if (is_in_room(self, left.items, left.count, sizeof *left.items) &&
        is_in_room(self, left.bytes, left.byte_count, 1) && choices_is_sound(&left))
        choices_add_range(&choices, &left, 0, left.count);
    return choices;
}

static char *explain(const struct converter *self, struct view cause)
{
    const struct input_form *form = &self->shared->form;
    if (cannot_be_left(self))
        return blame_case(self->last_failure.data);
    if (cause.size && is_in_room(self, cause.data, cause.size, 1))
        return memory_copy(cause.data, cause.size);
    if (form->has_feed)
        return NULL;
    return text_format(
        form->has_input
            ? "cannot be generated: bd_js has no parser"
            : "has no place in the property, which names no input and draws no one text");
}

static void take_result(const struct converter *self, struct result result,
                        struct property_input *input)
{
    const struct input_form *form = &self->shared->form;
    input->has_structure = result.is_found;
    input->is_near = result.is_found && result.is_near;
    input->is_guessed = result.is_found && !form->has_input;
    input->structure = take_choices(self, result.structure);
    if (form->has_feed && (!result.is_found || result.is_near)) {
        input->bytes = take_choices(self, form->before_feed);
        choices_add(&input->bytes, CHOICE_FEED, FEED_BYTES);
        choices_add_text(&input->bytes, CHOICE_BYTES, text_view(&input->file));
    } else if (!result.is_near) {
        input->bytes = take_choices(self, result.bytes);
    }
    if (!result.is_found && !input->cause)
        input->cause = explain(self, result.cause);
}

bool property_inputs_convert(struct property_input *inputs, size_t count,
                             const struct exec_settings *settings, struct error *error)
{
    CLEANUP(shared_free) struct shared shared = {0};
    struct converter self = {.settings = *settings, .inputs = inputs};
    self.settings.shows_stdout = self.settings.shows_stderr = self.settings.ends_by_exit = false;
    self.settings.ignores_leaks = true;
    for (size_t i = 0; i < count; i++)
        self.settings.timeout =
            MAX(self.settings.timeout,
                settings->timeout + SECONDS_PER_BYTE * (double)inputs[i].file.size);
    worker_init(&self.worker, &shared, &self.settings, CHOICE_LIMIT);
    self.worker.context.c.budget = worker_budget(settings, settings->max_choices);
    self.worker.context.reporting = REPORT_NONE;
    self.stream = stream_create(&shared, CHOICE_LIMIT, NULL);
    self.runner = (struct case_runner){&self.worker.context.c, run_case, &self.stream};
    self.shared = shared_alloc(&shared, sizeof *self.shared);
    self.results = shared_alloc(&shared, count * sizeof *self.results);
    self.room = self.shared->form.room = shared_alloc(&shared, ROOM_SIZE);
    bool done = true;
    while (done && self.first < count && !signals_interrupted()) {
        struct case_list list = {PROBING_STEPS + count - self.first, &self, take_step,
                                 goes_on_after};
        self.shared->room_used = CASE_SIZE;
        self.shared->end = count;
        done = runner_run_list(&self.worker, &list, error) != EXIT_REASON_ERROR;
        for (size_t end = MIN(MAX(self.shared->end, self.first + 1), count); self.first < end;
             self.first++)
            take_result(&self, self.results[self.first], &inputs[self.first]);
    }
    worker_free(&self.worker);
    text_free(&self.last_failure);
    return done;
}

void property_input_free(struct property_input *input)
{
    free(input->path);
    text_free(&input->file);
    choices_clear(&input->structure);
    choices_clear(&input->bytes);
    free(input->cause);
}
