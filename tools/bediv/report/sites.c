#include "report/sites.h"

#include "csv.h"
#include "diversity/counts_file.h"
#include "store/workdir.h"

enum { LARGEST_LIST = 1 << 30 };

/* Neighbours mostly have the same file and function. */
static const char *keep(struct sites *sites, const char *string, const char *previous)
{
    if (strcmp(string, previous) == 0)
        return previous;
    strings_add(&sites->strings, text_format("%s", string));
    return sites->strings.items[sites->strings.count - 1];
}

static void add(struct sites *sites, struct site site)
{
    struct site previous =
        sites->count ? sites->items[sites->count - 1] : (struct site){.file = "", .function = ""};
    site.file = keep(sites, site.file, previous.file);
    site.function = keep(sites, site.function, previous.function);
    site.number = (uint32_t)sites->count;
    APPEND(sites->items, sites->count, site);
}

static void note_build(struct sites *sites, const char *path)
{
    sites->built = MAX(sites->built, file_time(path));
}

/* ---- From branches.csv ---- */

bool sites_parse(struct sites *sites, struct view branches_csv, struct error *error)
{
    CLEANUP(csv_free) struct csv row = csv_start(branches_csv, ',');
    csv_next(&row);
    size_t traces = csv_find(&row, "traces");
    size_t valid = csv_find(&row, "valid_traces");
    size_t file = csv_find(&row, "file");
    size_t line = csv_find(&row, "line");
    size_t function = csv_find(&row, "function");
    bool done = traces != SIZE_MAX || error_set(error, "it has no column 'traces'");
    while (done && csv_next(&row)) {
        struct site site = {.file = csv_cell(&row, file), .function = csv_cell(&row, function)};
        uint64_t number = 0;
        site.line = view_to_number(view_of(csv_cell(&row, line)), 10, &number) && number <= INT_MAX
                        ? (unsigned)number
                        : 0;
        done = (csv_number(&row, traces, &site.traces) && site.traces < 1e19 &&
                (valid == SIZE_MAX || csv_number(&row, valid, &site.valid_traces))) ||
               error_set(error, "line %zu has no proper counts", row.line);
        site.is_saved_only = site.traces == 0;
        if (done)
            add(sites, site);
    }
    return done;
}

static bool load_list(struct sites *sites, const struct result *result, struct error *error)
{
    AUTO_FREE char *path = workdir_path(result->folder, WORKDIR_BRANCHES);
    CLEANUP(text_free) struct text text = {0};
    bool done = file_read_text(path, LARGEST_LIST, &text, error) &&
                (sites_parse(sites, text_view(&text), error) ||
                 error_set(error, "%s: %s", path, error->message));
    sites->traces = result->file.stats.unique_traces;
    return done;
}

/* ---- From the trace counts ---- */

struct counted {
    struct shared shared;
    struct branches branches;
    struct abundances sum;
    struct saved_coverage saved;
};

static bool count(struct counted *counted, const struct result *result, struct error *why_not)
{
    AUTO_FREE char *path = workdir_path(result->folder, WORKDIR_COUNTS);
    CLEANUP(text_free) struct text file = {0};
    struct trace_counts counts = trace_counts_create(&counted->shared, TRACE_CAPACITY);
    struct tally tally = trace_counts_new_tally(&counted->shared, &counts, NULL);
    counted->branches = branches_create(&counted->shared);
    counted->saved = saved_coverage_create(&counted->shared);
    if (!result->counts.size && !file_read(path, COUNTS_FILE_MAX_SIZE, &file, why_not))
        return false;
    struct view census = result->counts.size ? result->counts : text_view(&file);
    if (!counts_file_read_counts(census, &tally, &counted->branches, why_not))
        return error_set(why_not, "%s %s", path, why_not->message);
    counts_file_add_saved(census, &counted->branches, &counted->saved);
    counted->sum = trace_counts_sum(&counts, branches_end(&counted->branches));
    return true;
}

static bool has_its_file(const struct branch_range *range, const char *harness,
                         struct error *why_not)
{
    const char *path = *range->path ? range->path : harness;
    return object_identity_at(path) == range->identity ||
           error_set(why_not,
                     file_exists(path) ? "%s has been built again" : "%s is not there any more",
                     path);
}

static bool has_all_files(const struct branches *branches, const char *harness,
                          struct error *why_not)
{
    const struct branch_range *range = NULL;
    for (size_t cursor = 0; (range = branches_next(branches, &cursor));)
        if (!has_its_file(range, harness, why_not))
            return false;
    return true;
}

/* A counter that has no address and no hits is of code that the linker dropped. */
static void add_module(struct sites *sites, struct modules *modules,
                       const struct branch_range *range, const struct counted *counted,
                       const char *harness)
{
    const struct abundances *sum = &counted->sum;
    const char *path = *range->path ? range->path : harness;
    bool has_places = false;
    for (size_t i = 0; i < range->count; i++)
        has_places |= range->places[i] != 0;
    struct module_sites module = {0};
    if (has_places && has_its_file(range, harness, &(struct error){0})) {
        note_build(sites, path);
        module = (struct module_sites){modules_get(modules, range, path),
                                       memory_zeroed(range->count, sizeof *module.numbers)};
        APPEND(sites->modules, sites->module_count, module);
    }
    for (size_t i = 0; i < range->count; i++) {
        struct symbol place = module.code ? module.code->places[i] : (struct symbol){0, "", ""};
        size_t branch = range->first + i;
        struct site site = {sum->all[branch], sum->valid[branch], place.file,
                            place.function,   place.line,         .module = range->key};
        site.is_saved_only = site.traces == 0 && counted->saved.is_reached[branch];
        if (module.code && !range->places[i] && !site_is_covered(&site))
            continue;
        add(sites, site);
        if (module.code)
            module.numbers[i] = (uint32_t)sites->count;
    }
}

struct site *sites_find(const struct sites *sites, uint64_t key, uint64_t index)
{
    for (size_t i = 0; i < sites->module_count; i++) {
        const struct module_sites *module = &sites->modules[i];
        if (module->code->key == key && index < module->code->count && module->numbers[index])
            return &sites->items[module->numbers[index] - 1];
    }
    return NULL;
}

bool sites_load(struct sites *sites, struct modules *modules, const struct result *result,
                const char *harness, struct error *error)
{
    struct counted counted = {0};
    struct error why_not;
    *sites = (struct sites){0};
    bool has_census = count(&counted, result, &why_not);
    bool is_whole = has_census && has_all_files(&counted.branches, harness, &why_not);
    bool is_listed = !is_whole && !result->counts.size && load_list(sites, result, error);
    if (!is_listed && has_census) {
        sites_free(sites);
        sites->traces = (double)counted.sum.traces;
        const struct branch_range *range = NULL;
        for (size_t cursor = 0; (range = branches_next(&counted.branches, &cursor));)
            add_module(sites, modules, range, &counted, harness);
    }
    note_build(sites, harness);
    if (!is_whole)
        sites->shortfall =
            text_format(is_listed ? "The branches that were never covered are left out, and the "
                                    "rest are as of the campaign's last end: %s."
                                  : "Places in the source are missing: %s.",
                        why_not.message);
    abundances_free(&counted.sum);
    shared_free(&counted.shared);
    return has_census || is_listed ||
           error_set(error, "%s, and %s", why_not.message, error->message);
}

void sites_free(struct sites *sites)
{
    free(sites->items);
    for (size_t i = 0; i < sites->module_count; i++)
        free(sites->modules[i].numbers);
    free(sites->modules);
    free(sites->by_number);
    free(sites->shortfall);
    strings_free(&sites->strings);
    *sites = (struct sites){0};
}
