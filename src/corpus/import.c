#include "corpus/import.h"

#include "base/units.h"
#include "corpus/property_inputs.h"
#include "executor/properties.h"
#include "executor/signals.h"
#include "executor/target.h"
#include "generators/registry.h"

enum { MOST_EXPLAINED = 10, LONGEST_SEARCHED_BYTES = 1 << 20 };

struct importer {
    struct seeds *seeds;
    const struct exec_settings *settings;
    enum seed_origin origin;

    struct property_input *inputs; /* of a BD_PROPERTY, which are converted together */
    size_t input_count;

    size_t explained; /* files */
    bool has_guessed;
};

struct casefile import_case_of_bytes(struct view input)
{
    struct casefile file = {text_format("%s", target_property.name)};
    choices_add_text(&file.choices, CHOICE_GENERATOR, view_of(SPEC_BYTES));
    choices_add_text(&file.choices, CHOICE_BYTES, input);
    return file;
}

/* ---- Seeds ---- */

static size_t largest_budget(const struct importer *self)
{
    return self->seeds->may_raise_budget ? CHOICE_LIMIT : self->settings->max_choices;
}

static struct seed seed_of(const struct importer *self, const char *path, struct choices choices)
{
    return (struct seed){
        {text_format("%s", self->settings->property->name), choices}, (char *)path, self->origin};
}

/* Whether the search can only edit a case as bytes. */
static bool are_bytes(const struct choices *choices)
{
    bool is_fed = false;
    for (size_t i = 0; i < choices->count; i++)
        is_fed |= choice_feeds_bytes(&choices->items[i]);
    return is_fed || choices_are_raw_input(choices);
}

/* Its children may be larger. */
static void add(struct importer *self, struct seed seed)
{
    seed.is_bytes |= are_bytes(&seed.file.choices);
    size_t cost = seed.is_bytes ? 0 : choices_cost(&seed.file.choices);
    seeds_add(self->seeds, seed, SEEDS_SLACK + cost / 4);
}

static void add_unloaded(struct importer *self, const struct error *error)
{
    strings_add(&self->seeds->unloaded, text_format("%s", error->message));
    self->seeds->unloaded_given += self->origin == SEED_GIVEN;
}

static void explain(struct importer *self, const char *path, const char *cause, const char *fate)
{
    if (self->explained++ < MOST_EXPLAINED)
        warning_print("%s %s. It is %s.", path, cause, fate);
}

static bool fits_budget(struct importer *self, const char *path, const struct choices *choices,
                        const char *fate)
{
    size_t budget = largest_budget(self);
    size_t cost = choices_cost(choices) + (are_bytes(choices) ? 0 : registry_reserve(budget));
    if (cost <= budget)
        return true;
    AUTO_FREE char *cause =
        text_format("takes %s choices, which is past --max-choices", units_count(cost).text);
    explain(self, path, cause, fate);
    return false;
}

/* ---- A target's inputs ---- */

static bool is_as_searched(const struct exec_settings *settings, struct view input)
{
    return !settings->only_ascii || target_is_ascii(input);
}

/* Returns false if the file is to be taken as bytes. */
static bool add_parsed(struct importer *self, const char *path, struct view input)
{
    const struct exec_settings *settings = self->settings;
    struct choices choices = {0};
    struct parse_result result = {&choices};
    if (!is_as_searched(settings, input) ||
        (settings->max_input && input.size > settings->max_input))
        return false;
    bool parses = registry_parse_input(settings->spec, input, &result);
    if (!parses && *result.error.message) {
        AUTO_FREE char *cause = text_format("does not parse: %s", result.error.message);
        explain(self, path, cause, "taken as bytes");
    }
    if (!parses || !fits_budget(self, path, &choices, "taken as bytes")) {
        choices_clear(&choices);
        return false;
    }
    struct seed seed = seed_of(self, path, choices);
    if (settings->spec->grammar) {
        CLEANUP(casefile_free) struct casefile original = import_case_of_bytes(input);
        choices_add_range(&seed.original, &original.choices, 0, original.choices.count);
    }
    add(self, seed);
    return true;
}

/* A target can take any input, so one that the search cannot still runs once. A search of bytes
 * then starts from what it can take of that. -max_len is the user's own word to cut a file. */
static void add_bytes(struct importer *self, const char *path, struct view input)
{
    const struct exec_settings *settings = self->settings;
    size_t budget =
        MAX(MIN(largest_budget(self), LONGEST_SEARCHED_BYTES + SEEDS_SLACK), settings->max_choices);
    size_t most = budget - MIN(budget, sizeof SPEC_BYTES + 1);
    input.size = settings->max_input ? MIN(input.size, settings->max_input) : input.size;
    struct error error;
    if (input.size > settings->input_limit) {
        error_set(&error, "%s is longer than the limit of %s bytes", path,
                  units_count(settings->input_limit).text);
        add_unloaded(self, &error);
        return;
    }
    bool is_searched = input.size <= most && is_as_searched(settings, input);
    add(self, (struct seed){import_case_of_bytes(input), (char *)path, self->origin, !is_searched});
    if (is_searched || self->seeds->are_only_replayed)
        return;
    bool has_part = settings->spec->kind == GENERATOR_BYTES;
    if (input.size > most)
        explain(self, path, "is too long for the search",
                has_part ? "run once, and the search gets its start" : "only run once");
    AUTO_FREE char *part = text_format("a part of %s", path);
    input.size = MIN(input.size, most);
    if (has_part)
        add(self,
            (struct seed){import_case_of_bytes(input), part, self->origin, .is_repeat = true});
}

/* ---- A property's inputs ---- */

static void add_converted(struct importer *self, struct property_input *input)
{
    struct error error;
    if (!input->has_structure && !input->bytes.count) {
        error_set(&error, "%s %s. To run it as it is, have the subject take its input from bd_feed",
                  input->path, input->cause ? input->cause : "cannot be fed");
        add_unloaded(self, &error);
        return;
    }
    if (input->cause)
        explain(self, input->path, input->cause, "taken as bytes");
    if (input->is_near && !input->bytes.count)
        explain(self, input->path, "has other line ends than the generator can make",
                "run with the generator's; with bd_feed it would also run as it is");
    self->has_guessed |= input->is_guessed;
    struct seed seed =
        seed_of(self, input->path, input->has_structure ? input->structure : input->bytes);
    seed.original = input->has_structure ? input->bytes : (struct choices){0};
    for (size_t i = 0; i < seed.file.choices.count; i++)
        seed.is_bytes |= seed.file.choices.items[i].kind == CHOICE_BYTES &&
                         seed.file.choices.items[i].size == input->file.size;
    seed.is_only_replayed = !fits_budget(self, input->path, &seed.file.choices, "only run once");
    input->structure = input->bytes = (struct choices){0};
    add(self, seed);
}

static bool convert_inputs(struct importer *self, struct error *error)
{
    bool done = !self->input_count ||
                property_inputs_convert(self->inputs, self->input_count, self->settings, error);
    for (size_t i = 0; done && i < self->input_count && !signals_interrupted(); i++)
        add_converted(self, &self->inputs[i]);
    return done;
}

/* ---- Files ---- */

/* One folder of seeds may serve several of the harness's properties. */
static bool is_of_other_property(const char *path, const struct exec_settings *settings)
{
    CLEANUP(casefile_free) struct casefile file = {0};
    struct error error;
    const bd_impl_property *owner =
        casefile_read(&file, path, &error) ? properties_find(file.property, &error) : NULL;
    return owner && owner != settings->property;
}

static void add_case(struct importer *self, const char *path)
{
    struct casefile file = {0};
    struct error error;
    if (seeds_load_case(&file, path, self->settings, &error))
        add(self, (struct seed){file, (char *)path, self->origin});
    else if (self->origin == SEED_GIVEN && is_of_other_property(path, self->settings))
        warning_print("%s. It is skipped.", error.message);
    else
        add_unloaded(self, &error);
}

static void add_input(struct importer *self, const char *path)
{
    bool is_target = self->settings->property == &target_property;
    size_t limit = self->settings->input_limit;
    CLEANUP(text_free) struct text input = {0};
    struct error error;
    if (self->origin == SEED_COMMITTED && !is_target) {
        warning_print("%s is no case file, so it is not run. --seeds takes inputs.", path);
    } else if (!file_read(path, is_target ? record_most_input(limit) : limit, &input, &error)) {
        add_unloaded(self, &error);
    } else if (!is_target) {
        APPEND(self->inputs, self->input_count,
               (struct property_input){text_format("%s", path), input});
        input = (struct text){0};
    } else if (!add_parsed(self, path, text_view(&input))) {
        add_bytes(self, path, text_view(&input));
    }
}

static bool add_path(struct importer *self, const char *path, struct error *error)
{
    CLEANUP(strings_free) struct strings paths = {0};
    bool done = file_list_tree(path, &paths, error);
    file_sort_by_size(&paths);
    if (done && !paths.count && self->origin == SEED_GIVEN && !self->seeds->may_be_empty)
        warning_print("--seeds %s has no files, outside hidden folders", path);
    for (size_t i = 0; done && i < paths.count && !signals_interrupted(); i++)
        (casefile_is_at(paths.items[i]) ? add_case : add_input)(self, paths.items[i]);
    return done;
}

static void print_rest(const struct importer *self)
{
    if (self->explained > MOST_EXPLAINED)
        warning_print("%s more of the seeds have such warnings",
                      units_count(self->explained - MOST_EXPLAINED).text);
    if (self->has_guessed)
        note_print("%s names no input, so each seed is taken for the text that it writes or draws; "
                   "bd_input names another",
                   self->settings->property->name);
}

bool import_load(struct seeds *seeds, const struct strings *paths, enum seed_origin origin,
                 const struct exec_settings *settings, struct error *error)
{
    struct importer self = {seeds, settings, origin};
    bool done = true;
    for (size_t i = 0; done && i < paths->count; i++) {
        done = add_path(&self, paths->items[i], error);
        seeds->first_end = i ? seeds->first_end : seeds->count;
    }
    done = done && convert_inputs(&self, error);
    print_rest(&self);
    for (size_t i = 0; i < self.input_count; i++)
        property_input_free(&self.inputs[i]);
    free(self.inputs);
    return done;
}
