#include "corpus/import.h"

#include "base/units.h"
#include "executor/properties.h"
#include "executor/runner.h"
#include "executor/signals.h"
#include "executor/target.h"
#include "generators/grammar/grammar.h"
#include "generators/registry.h"

struct importer {
    struct seeds *seeds;
    const struct exec_settings *settings;
    enum seed_origin origin;
    size_t budget;

    /* How the property takes an input. */
    bool is_known;
    struct choices prefix;   /* its choices before that, which end in the name of any grammar */
    struct grammar *grammar; /* or NULL for bytes */
    size_t fewest, most;     /* of those */

    size_t resized; /* files */
};

static struct casefile case_after(const struct choices *prefix, const char *property)
{
    struct casefile file = {text_format("%s", property)};
    for (size_t i = 0; i < prefix->count; i++) {
        if (choice_form(prefix->items[i].kind) == FORM_TEXT)
            choices_add_text(&file.choices, prefix->items[i].kind, choices_text(prefix, i));
        else
            choices_add(&file.choices, prefix->items[i].kind, prefix->items[i].value);
    }
    return file;
}

static struct casefile case_of_bytes(const struct choices *prefix, const char *property,
                                     struct view input)
{
    struct casefile file = case_after(prefix, property);
    registry_load(view_of(SPEC_BYTES), NULL, &(struct error){0});
    choices_add_text(&file.choices, CHOICE_GENERATOR, view_of(SPEC_BYTES));
    choices_add_text(&file.choices, CHOICE_BYTES, input);
    return file;
}

struct casefile import_case_of_bytes(struct view input)
{
    return case_of_bytes(&(struct choices){0}, target_property.name, input);
}

/* ---- How the property takes an input ---- */

static void find_form_of_target(struct importer *self)
{
    const struct exec_settings *settings = self->settings;
    struct view name = settings->spec->text;
    size_t around = sizeof SPEC_BYTES + 1;
    self->prefix = choices_duplicate(&(struct choices){
        &(struct choice){0, (uint32_t)name.size, CHOICE_GENERATOR}, name.data, 1, name.size});
    self->grammar = settings->spec->grammar;
    self->most = self->budget - MIN(self->budget, around);
    self->most = settings->max_input ? MIN(self->most, settings->max_input) : self->most;
}

static bool read_simplest_case(struct importer *self, const struct runner *runner,
                               struct error *error)
{
    struct choices choices = record_choices(worker_record(&runner->worker));
    size_t at = choices_is_sound(&choices) ? 0 : choices.count;
    while (at < choices.count && choices.items[at].kind != CHOICE_GENERATOR &&
           choices.items[at].kind != CHOICE_BYTES)
        at++;
    if (at == choices.count)
        return error_set(error,
                         "the simplest case of %s calls neither bd_bytes nor bd_grammar, so only "
                         ".case files can be its seeds",
                         self->settings->property->name);
    bool is_grammar = choices.items[at].kind == CHOICE_GENERATOR;
    const struct generator_spec *spec =
        is_grammar ? registry_load(choices_text(&choices, at), NULL, error) : NULL;
    choices.byte_count = choices.items[at].value + (is_grammar ? choices.items[at].size : 0);
    choices.count = at + is_grammar;
    self->prefix = choices_duplicate(&choices);
    self->grammar = spec ? spec->grammar : NULL;
    self->fewest = runner->bounds[at].lo;
    self->most =
        MIN(runner->bounds[at].hi, self->budget - MIN(self->budget, choices_cost(&choices) + 1));
    if (self->grammar && grammar_warning(self->grammar))
        warning_print("%s", grammar_warning(self->grammar));
    return spec || !is_grammar;
}

static bool find_form_of_property(struct importer *self, struct error *error)
{
    CLEANUP(shared_free) struct shared shared = {0};
    struct runner runner;
    runner_init(&runner, &shared, self->settings, self->settings->max_choices);
    runner_reset(&runner, self->settings->timeout, false);
    bool done = runner_run(&runner, &(struct proposal){0}, error) != EXIT_REASON_ERROR &&
                read_simplest_case(self, &runner, error);
    worker_free(&runner.worker);
    return done;
}

static bool find_input_form(struct importer *self, struct error *error)
{
    if (self->is_known)
        return true;
    self->is_known = true;
    if (self->settings->property != &target_property)
        return find_form_of_property(self, error);
    find_form_of_target(self);
    return true;
}

/* ---- Files ---- */

static void add_case(struct importer *self, struct casefile file, const char *path, bool is_whole)
{
    seeds_add(self->seeds, (struct seed){file, (char *)path, self->origin, is_whole}, SEEDS_SLACK);
}

static void add_unloaded(struct importer *self, const struct error *error)
{
    strings_add(&self->seeds->unloaded, text_format("%s", error->message));
}

/* In this case, `bytes` stands in for the grammar's name. */
static struct casefile case_of_original(const struct importer *self, struct view input)
{
    struct choices before_grammar = self->prefix;
    before_grammar.count--;
    return case_of_bytes(&before_grammar, self->settings->property->name, input);
}

/* Returns false if the file is to be taken as bytes. */
static bool add_sentence(struct importer *self, const char *path, struct view input)
{
    bool is_target = self->settings->property == &target_property;
    struct casefile file = case_after(&self->prefix, self->settings->property->name);
    struct error error;
    bool parses = grammar_parse(self->grammar, input, &file.choices, &error);
    size_t cost = choices_cost(&file.choices) + registry_reserve(self->budget);
    if (parses && cost <= self->budget) {
        struct casefile original = case_of_original(self, input);
        struct seed seed = {file, (char *)path, self->origin,
                            .original = choices_duplicate(&original.choices)};
        seeds_add(self->seeds, seed, SEEDS_SLACK);
        casefile_free(&original);
        return true;
    }
    casefile_free(&file);
    if (parses)
        warning_print("%s takes %s choices, which is past --max-choices. It is %s.", path,
                      units_count(cost).text, is_target ? "taken as bytes" : "only run once");
    else
        warning_print("%s does not parse: %s. It is %s.", path, error.message,
                      is_target ? "taken as bytes" : "skipped");
    if (parses && !is_target)
        add_case(self, case_of_original(self, input), path, true);
    return !is_target;
}

static bool is_as_searched(const struct exec_settings *settings, const struct text *input)
{
    return !settings->only_ascii || target_is_ascii(text_view(input));
}

/* A target can take any input, so one that the search cannot still runs once. -max_len is the
 * user's own word to cut it. */
static void add_bytes(struct importer *self, const char *path, struct text *input)
{
    const struct exec_settings *settings = self->settings;
    bool is_target = settings->property == &target_property;
    input->size = settings->max_input ? MIN(input->size, settings->max_input) : input->size;
    struct error error;
    if (is_target && input->size > settings->input_limit &&
        !error_set(&error, "%s is longer than the limit of %s bytes", path,
                   units_count(settings->input_limit).text))
        add_unloaded(self, &error);
    else if (is_target && (input->size > self->most || !is_as_searched(settings, input)))
        add_case(self, import_case_of_bytes(text_view(input)), path, true);
    self->resized += input->size < self->fewest || input->size > self->most;
    while (input->size < MIN(self->fewest, self->most))
        text_append(input, "", 1);
    input->size = MIN(input->size, self->most);
    struct casefile file = is_target ? import_case_of_bytes(text_view(input))
                                     : case_after(&self->prefix, settings->property->name);
    if (!is_target)
        choices_add_text(&file.choices, CHOICE_BYTES, text_view(input));
    add_case(self, file, path, false);
}

/* One folder of seeds may serve several of the harness's properties. */
static bool is_of_other_property(const char *path, const struct exec_settings *settings)
{
    CLEANUP(casefile_free) struct casefile file = {0};
    struct error error;
    const bd_impl_property *owner =
        casefile_read(&file, path, &error) ? properties_find(file.property, &error) : NULL;
    return owner && owner != settings->property;
}

static bool add_file(struct importer *self, const char *path, struct error *error)
{
    struct casefile file = {0};
    CLEANUP(text_free) struct text input = {0};
    struct error unread;
    if (casefile_is_at(path)) {
        if (seeds_load_case(&file, path, self->settings, &unread))
            add_case(self, file, path, false);
        else if (self->origin == SEED_GIVEN && is_of_other_property(path, self->settings))
            warning_print("%s. It is skipped.", unread.message);
        else
            add_unloaded(self, &unread);
        return true;
    }
    if (self->origin == SEED_COMMITTED && self->settings->property != &target_property) {
        warning_print("%s is no case file, so it is not run. --seeds takes inputs.", path);
        return true;
    }
    if (!find_input_form(self, error))
        return error_set(error, "%s: %s", path, error->message);
    if (!file_read(path, record_most_input(self->settings->input_limit), &input, &unread))
        add_unloaded(self, &unread);
    else if (!self->grammar || !add_sentence(self, path, text_view(&input)))
        add_bytes(self, path, &input);
    return true;
}

static bool add_path(struct importer *self, const char *path, struct error *error)
{
    CLEANUP(strings_free) struct strings paths = {0};
    bool done = file_list_tree(path, &paths, error);
    file_sort_by_size(&paths);
    for (size_t i = 0; done && i < paths.count && !signals_interrupted(); i++)
        done = add_file(self, paths.items[i], error);
    return done;
}

bool import_load(struct seeds *seeds, const struct strings *paths, enum seed_origin origin,
                 const struct exec_settings *settings, struct error *error)
{
    struct importer self = {seeds, settings, origin, settings->max_choices};
    if (seeds->may_raise_budget)
        self.budget = MAX(self.budget, SEEDS_MOST_BUDGET - SEEDS_SLACK);
    bool done = true;
    for (size_t i = 0; done && i < paths->count; i++) {
        done = add_path(&self, paths->items[i], error);
        seeds->first_end = i ? seeds->first_end : seeds->count;
    }
    if (self.resized && !settings->max_input)
        warning_print("%zu of the seeds are cut or padded, to fit from %s to %s bytes",
                      self.resized, units_count(self.fewest).text, units_count(self.most).text);
    choices_free(&self.prefix);
    return done;
}
