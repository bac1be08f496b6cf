#include "campaign/imports.h"

#include "base/units.h"
#include "campaign/host.h"
#include "campaign/target.h"
#include "campaign/trial.h"
#include "generators/grammar/grammar.h"
#include "generators/shelf.h"

#include <stdlib.h>
#include <sys/stat.h>

struct importer {
    struct seeds *seeds;
    const struct settings *settings;
    size_t budget;

    /* How the property takes an input. */
    bool is_known;
    struct script lead;      /* its choices before that, which end in the name of any grammar */
    struct grammar *grammar; /* or NULL for bytes */
    size_t fewest, most;     /* of those */

    size_t resized; /* files */
};

static struct casefile case_after(const struct script *lead, const char *property)
{
    struct casefile file = {text_format("%s", property)};
    for (size_t i = 0; i < lead->count; i++) {
        if (choice_form(lead->choices[i].kind) == FORM_TEXT)
            script_add_text(&file.script, lead->choices[i].kind, script_text(lead, i));
        else
            script_add(&file.script, lead->choices[i].kind, lead->choices[i].value);
    }
    return file;
}

struct casefile imports_case_of_bytes(struct view input)
{
    struct casefile file = case_after(&(struct script){0}, target_property.name);
    shelf_load(view_of(RECIPE_BYTES), NULL, &(struct error){0});
    script_add_text(&file.script, CHOICE_GENERATOR, view_of(RECIPE_BYTES));
    script_add_text(&file.script, CHOICE_BYTES, input);
    return file;
}

/* ---- How the property takes an input ---- */

static void know_target(struct importer *self)
{
    const struct settings *settings = self->settings;
    struct view name = settings->recipe->text;
    size_t around = sizeof RECIPE_BYTES + 1;
    self->lead = script_duplicate(&(struct script){
        &(struct choice){0, (uint32_t)name.size, CHOICE_GENERATOR}, name.data, 1, name.size});
    self->grammar = settings->recipe->grammar;
    self->most = self->budget - MIN(self->budget, around);
    self->most = settings->max_input ? MIN(self->most, settings->max_input) : self->most;
}

static bool read_simplest_case(struct importer *self, const struct trial *trial,
                               struct error *error)
{
    struct script script = record_script(&trial->worker.c.record);
    size_t at = script_is_sound(&script) ? 0 : script.count;
    while (at < script.count && script.choices[at].kind != CHOICE_GENERATOR &&
           script.choices[at].kind != CHOICE_BYTES)
        at++;
    if (at == script.count)
        return error_set(error,
                         "the simplest case of %s calls neither bd_bytes nor bd_grammar, so only "
                         ".case files can be its seeds",
                         self->settings->property->name);
    bool is_grammar = script.choices[at].kind == CHOICE_GENERATOR;
    const struct recipe *recipe =
        is_grammar ? shelf_load(script_text(&script, at), NULL, error) : NULL;
    script.byte_count = script.choices[at].value + (is_grammar ? script.choices[at].size : 0);
    script.count = at + is_grammar;
    self->lead = script_duplicate(&script);
    self->grammar = recipe ? recipe->grammar : NULL;
    self->fewest = trial->bounds[at].lo;
    self->most =
        MIN(trial->bounds[at].hi, self->budget - MIN(self->budget, script_cost(&script) + 1));
    if (self->grammar && grammar_warning(self->grammar))
        warning_print("%s", grammar_warning(self->grammar));
    return recipe || !is_grammar;
}

static bool know_property(struct importer *self, struct error *error)
{
    struct shared shared = {0};
    struct trial trial;
    trial_init(&trial, &shared, self->settings, self->settings->max_choices);
    trial_reset(&trial, self->settings->timeout, false);
    bool done = trial_run(&trial, &(struct proposal){0}, error) != ENDING_ERROR &&
                read_simplest_case(self, &trial, error);
    worker_free(&trial.worker);
    shared_free(&shared);
    return done;
}

static bool know(struct importer *self, struct error *error)
{
    if (self->is_known)
        return true;
    self->is_known = true;
    if (self->settings->property != &target_property)
        return know_property(self, error);
    know_target(self);
    return true;
}

/* ---- Files ---- */

static bool add_sentence(struct importer *self, const char *path, struct view input)
{
    bool is_target = self->settings->property == &target_property;
    struct casefile file = case_after(&self->lead, self->settings->property->name);
    struct error error;
    if (grammar_derive(self->grammar, input, &file.script, &error) &&
        (script_cost(&file.script) + SHELF_RESERVE <= self->budget ||
         error_set(&error, "it takes %s choices, which is past --max-choices",
                   units_count(script_cost(&file.script) + SHELF_RESERVE).text))) {
        seeds_add(self->seeds, self->settings, file, SEEDS_SLACK);
        return true;
    }
    warning_print("%s does not parse: %s. It is %s.", path, error.message,
                  is_target ? "taken as bytes" : "skipped");
    casefile_free(&file);
    return !is_target;
}

static void add_bytes(struct importer *self, struct text *input)
{
    const struct settings *settings = self->settings;
    self->resized += input->size < self->fewest || input->size > self->most;
    while (input->size < MIN(self->fewest, self->most))
        text_append(input, "", 1);
    input->size = MIN(input->size, self->most);
    bool is_target = settings->property == &target_property;
    struct casefile file = is_target ? imports_case_of_bytes(text_view(input))
                                     : case_after(&self->lead, settings->property->name);
    if (!is_target)
        script_add_text(&file.script, CHOICE_BYTES, text_view(input));
    seeds_add(self->seeds, settings, file, SEEDS_SLACK);
}

static bool add_file(struct importer *self, const char *path, struct error *error)
{
    struct casefile file = {0};
    struct text input = {0};
    struct error unread;
    if (view_ends_with(view_of(path), ".case")) {
        if (seeds_read_case(&file, path, self->settings))
            seeds_add(self->seeds, self->settings, file, SEEDS_SLACK);
        return true;
    }
    if (!know(self, error))
        return error_set(error, "%s: %s", path, error->message);
    if (!file_read(path, RECORD_MAX_INPUT, &input, &unread))
        warning_print("%s. It is skipped.", unread.message);
    else if (!self->grammar || !add_sentence(self, path, text_view(&input)))
        add_bytes(self, &input);
    text_free(&input);
    return true;
}

struct sized {
    off_t size;
    const char *path;
};

static int by_size(const void *a, const void *b)
{
    const struct sized *x = a;
    const struct sized *y = b;
    return x->size != y->size ? (x->size > y->size) - (x->size < y->size)
                              : strcmp(x->path, y->path);
}

static bool add_path(struct importer *self, const char *path, struct error *error)
{
    struct paths paths = {0};
    bool done = file_list_tree(path, &paths, error);
    struct sized *files = memory_zeroed(paths.count, sizeof *files);
    for (size_t i = 0; i < paths.count; i++) {
        struct stat status = {0};
        stat(paths.items[i], &status);
        files[i] = (struct sized){status.st_size, paths.items[i]};
    }
    qsort(files, paths.count, sizeof *files, by_size);
    for (size_t i = 0; done && i < paths.count && !host_interrupted(); i++)
        done = add_file(self, files[i].path, error);
    free(files);
    paths_free(&paths);
    return done;
}

bool imports_load(struct seeds *seeds, const struct settings *settings, struct error *error)
{
    struct importer self = {seeds, settings, settings->max_choices};
    if (settings->budget_may_grow)
        self.budget = MAX(self.budget, SEEDS_MOST_BUDGET - SEEDS_SLACK);
    bool done = true;
    for (size_t i = 0; done && i < settings->seed_paths.count; i++) {
        done = add_path(&self, settings->seed_paths.items[i], error);
        seeds->first_end = i ? seeds->first_end : seeds->count;
    }
    if (self.resized && !settings->max_input)
        warning_print("%zu of the seeds are cut or padded, to fit from %s to %s bytes",
                      self.resized, units_count(self.fewest).text, units_count(self.most).text);
    script_free(&self.lead);
    return done;
}
