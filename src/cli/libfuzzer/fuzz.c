/* Fuzzing and merging: a campaign with no folder of its own, whose new inputs go into a corpus of
 * raw files. */
#include "base/hash.h"
#include "base/sha1.h"
#include "base/units.h"
#include "campaign/campaign.h"
#include "campaign/unjudged.h"
#include "cli/label_lines.h"
#include "cli/libfuzzer/coverage_report.h"
#include "cli/libfuzzer/crash_report.h"
#include "cli/libfuzzer/modes.h"
#include "cli/saved_cases.h"
#include "cli/warnings.h"
#include "corpus/new_inputs.h"
#include "corpus/owners.h"
#include "coverage/module.h"
#include "executor/signals.h"
#include "generators/registry.h"

#include <inttypes.h>
#include <math.h>
#include <sys/resource.h>
#include <unistd.h>

enum { FIRST_PULSE_SECONDS = 2 };

struct fuzzer {
    const struct libfuzzer_flags *flags;
    const char *corpus; /* that gets the new inputs, or NULL */
    bool is_merge, has_begun, is_over;
    int status;

    struct snapshot now;
    size_t findings_seen;
    struct new_input latest;
    struct new_input of_corpus; /* what the first folder reaches by itself */
    size_t kept, kept_bytes, added;
    struct owners owners;
    struct kept_input {
        struct sha1 name;
        size_t size;
    } * inputs; /* one for each of the owners' cases */
    uint64_t pulse_due;
    double slowest;
};

static uint64_t count_runs(const struct fuzzer *self)
{
    return self->now.seeds_begun + self->now.progress.runs;
}

static uint64_t per_second(const struct fuzzer *self, uint64_t runs)
{
    double seconds = self->now.search_seconds;
    return seconds > 0 ? (uint64_t)((double)runs / seconds) : 0;
}

static uint64_t peak_megabytes(const struct fuzzer *self)
{
    struct rusage workers;
    getrusage(RUSAGE_CHILDREN, &workers);
    return MAX((uint64_t)workers.ru_maxrss >> 10, self->now.largest_memory >> 20);
}

/* ---- Lines ---- */

static void print_progress(const struct fuzzer *self, uint64_t runs, const char *event,
                           const char *rest)
{
    if (self->flags->verbosity && !self->is_merge)
        fprintf(stderr,
                "#%" PRIu64 "\t%-6s cov: %zu ft: %zu corp: %zu/%zub exec/s: %" PRIu64
                " rss: %" PRIu64 "Mb%s\n",
                runs, event, self->latest.branches, self->latest.buckets, self->kept,
                self->kept_bytes, per_second(self, runs), peak_megabytes(self), rest);
}

static void print_seeds(const struct fuzzer *self)
{
    const struct strings *given = &self->now.settings->seed_paths;
    size_t count = 0;
    size_t total = 0;
    size_t least = SIZE_MAX;
    size_t most = 0;
    for (size_t i = 0; i < given->count; i++) {
        CLEANUP(strings_free) struct strings files = {0};
        struct text line = {0};
        file_list_tree(given->items[i], &files, &(struct error){0});
        for (size_t n = 0; n < files.count; n++, count++) {
            size_t size = file_size(files.items[n]);
            total += size;
            least = MIN(least, size);
            most = MAX(most, size);
        }
        if (i >= self->flags->options.operands.count)
            continue;
        text_printf(&line, "INFO: %8zu files found in ", files.count);
        text_show_line(&line, given->items[i]);
        text_puts(&line, "\n");
        text_flush(&line, stderr);
    }
    if (count)
        fprintf(stderr,
                "INFO: seed corpus: files: %zu min: %zub max: %zub total: %zub rss: %" PRIu64
                "Mb\n",
                count, least, most, total, peak_megabytes(self));
    else
        fputs("INFO: A corpus is not provided, starting from an empty corpus\n", stderr);
}

static void print_start(const struct fuzzer *self)
{
    const struct settings *settings = self->now.settings;
    if (self->flags->options.dictionaries.count)
        fprintf(stderr, "Dictionary: %zu entries\n",
                settings->exec.words->is_built_in ? 0 : settings->exec.words->count);
    fprintf(stderr,
            "INFO: Running with bediv " BEDIV_VERSION " and its strategy %s\nINFO: Seed: %" PRIu64
            "\n",
            settings->search.strategy->name, settings->search.seed);
    uint64_t counters = (uint64_t)self->now.stats.branches_total;
    fprintf(stderr, "INFO: Loaded %zu modules   (%" PRIu64 " inline 8-bit counters): %" PRIu64 "\n",
            (size_t)module_count, counters, counters);
    if (settings->search.jobs > 1)
        fprintf(stderr, "INFO: %zu workers share one campaign\n", settings->search.jobs);
    print_seeds(self);
}

static void print_final_stats(const struct fuzzer *self)
{
    fprintf(stderr,
            "stat::number_of_executed_units: %" PRIu64 "\nstat::average_exec_per_sec:     %" PRIu64
            "\nstat::new_units_added:          %zu\nstat::slowest_unit_time_sec:    %d"
            "\nstat::peak_rss_mb:              %" PRIu64 "\n",
            count_runs(self), per_second(self, count_runs(self)), self->added, (int)self->slowest,
            peak_megabytes(self));
}

/* ---- Following the campaign ---- */

static void note_beginning(struct fuzzer *self)
{
    if (self->has_begun)
        return;
    CLEANUP(text_free) struct text line = {0};
    saved_cases_format_seeds(&self->now, &line);
    if (line.size)
        text_print(stderr, "INFO: %s", line.data);
    print_progress(self, self->now.seeds->count, "INITED", "");
    self->has_begun = true;
}

static char *path_of(const struct fuzzer *self, size_t number)
{
    return self->corpus ? text_format("%s/%s", self->corpus, self->inputs[number].name.digits)
                        : NULL;
}

/* Returns whether its file is new. */
static bool add_to_corpus(struct fuzzer *self, size_t number, struct view input)
{
    AUTO_FREE char *path = path_of(self, number);
    struct error error;
    if (path && file_exists(path))
        return false;
    self->added++;
    if (path && !self->status && !file_write(path, input.data, input.size, &error)) {
        self->status = libfuzzer_refuse(&error);
        self->is_over = true;
    }
    return true;
}

/* Returns whether there were any. */
static bool remove_superseded(struct fuzzer *self)
{
    size_t before = self->kept;
    for (size_t number; !self->status && owners_take_superseded(&self->owners, &number);) {
        AUTO_FREE char *path = path_of(self, number);
        if (path)
            unlink(path);
        self->kept--;
        self->added--;
        self->kept_bytes -= self->inputs[number].size;
    }
    return self->kept < before;
}

static void take_input(struct fuzzer *self, struct new_input found, struct view input)
{
    if (found.run)
        note_beginning(self);
    size_t number = owners_add(&self->owners, found.features);
    self->inputs = memory_grow(self->inputs, number, sizeof *self->inputs);
    self->inputs[number] = (struct kept_input){sha1_of(input), input.size};
    self->latest = found;
    self->kept++;
    self->kept_bytes += input.size;
    bool is_new = false;
    if (found.seeds_begun <= self->now.seeds->first_end && !found.run)
        self->of_corpus = found;
    else if (found.run || self->is_merge)
        is_new = add_to_corpus(self, number, input);
    owners_note_file(&self->owners, number, hash_string(self->inputs[number].name.digits, 0) | 1,
                     is_new);
    bool replaces = self->flags->reduce_inputs && remove_superseded(self);
    char length[32];
    snprintf(length, sizeof length, " L: %zu", input.size);
    if (found.run)
        print_progress(self, self->now.seeds->count + found.run, replaces ? "REDUCE" : "NEW",
                       length);
}

static bool is_ignored(const struct fuzzer *self, enum failure_kind kind)
{
    const struct libfuzzer_flags *flags = self->flags;
    return self->is_merge ||
           (flags->fork && (kind == FAILURE_TIMEOUT         ? flags->ignore_timeouts
                            : kind == FAILURE_OUT_OF_MEMORY ? flags->ignore_ooms
                                                            : flags->ignore_crashes));
}

static void take_failure(struct fuzzer *self, const struct worker *worker)
{
    int status = crash_report_print(self->flags, worker);
    crash_report_save_input(self->flags, worker);
    if (!is_ignored(self, failure_kind_of(worker))) {
        self->status = status;
        self->is_over = true;
    }
}

/* Tells of all that has happened since the last snapshot. */
static void follow(struct fuzzer *self)
{
    const struct snapshot *now = &self->now;
    struct new_input found;
    struct view input;
    while (new_inputs_take(now->new_inputs, &found, &input))
        take_input(self, found, input);
    if (now->progress.runs)
        note_beginning(self);
    self->slowest = MAX(self->slowest, now->longest_case);
    uint64_t runs = count_runs(self);
    if (runs >= self->pulse_due && now->search_seconds >= FIRST_PULSE_SECONDS) {
        print_progress(self, runs, "pulse", "");
        self->pulse_due = 2 * runs + 1;
    }
    if (self->findings_seen < now->findings->count)
        take_failure(self, now->last_failed_worker);
    self->findings_seen = now->findings->count;
}

static void print_end(struct fuzzer *self)
{
    if (self->is_merge) {
        fprintf(stderr,
                "MERGE-OUTER: %zu new files with %zu new features added; %zu new coverage edges\n",
                self->added, self->latest.buckets - self->of_corpus.buckets,
                self->latest.branches - self->of_corpus.branches);
        return;
    }
    note_beginning(self);
    print_progress(self, count_runs(self), "DONE", "");
    fprintf(stderr, "Done %" PRIu64 " runs in %.0f second(s)\n", count_runs(self),
            self->now.search_seconds);
    struct text lines = {0};
    label_lines_format(&self->now, &lines);
    text_flush(&lines, stderr);
}

static int run(struct fuzzer *self, struct campaign *campaign)
{
    struct error error;
    self->now = campaign_snapshot(campaign);
    print_start(self);
    for (bool goes_on = true; goes_on && !self->is_over;) {
        goes_on = campaign_step(campaign);
        self->now = campaign_snapshot(campaign);
        follow(self);
    }
    enum status status = campaign_finish(campaign, &error);
    self->now = campaign_snapshot(campaign);
    if (!self->is_over)
        follow(self);

    if (self->now.stopped_by == STOP_ERROR) {
        self->status = libfuzzer_refuse(&error);
    } else if (!self->is_over && signals_interrupted()) {
        self->status = crash_report_interrupted();
    } else if (!self->is_over) {
        self->status = self->now.exit_status;
        saved_cases_warn(&self->now);
        for (size_t i = 0; i < self->now.seeds->unloaded.count; i++)
            warning_print("%s. It is skipped.", self->now.seeds->unloaded.items[i]);
        warnings_print_on_build(&self->now);
        warnings_print_on_stores(&self->now);
        print_end(self);
        if ((status == STATUS_ERROR && self->now.has_crashed_between_cases) ||
            !unjudged_check_allocations(self->now.progress.allocation_runs, &error))
            self->status = libfuzzer_refuse(&error);
    }
    coverage_report_print(self->flags, self->now.branches, self->now.feedback->seen_coverage,
                          self->now.counts);
    if (self->flags->print_final_stats)
        print_final_stats(self);
    campaign_close(campaign);
    owners_free(&self->owners);
    free(self->inputs);
    return self->status;
}

static bool check_sizes(const struct strings *paths, struct error *error)
{
    CLEANUP(strings_free) struct strings files = {0};
    for (size_t i = 0; i < paths->count; i++)
        file_list_tree(paths->items[i], &files, &(struct error){0});
    for (size_t i = 0; i < files.count; i++)
        if (file_size(files.items[i]) > RAW_INPUT_LIMIT)
            return error_set(error, "%s is longer than the limit of %s", files.items[i],
                             units_size(RAW_INPUT_LIMIT).text);
    return true;
}

int libfuzzer_fuzz(struct libfuzzer_flags *flags)
{
    struct settings settings = flags->options.settings;
    const struct strings *paths = &flags->options.operands;
    struct fuzzer self = {flags, .corpus = paths->count ? paths->items[0] : NULL,
                          .is_merge = flags->merge || flags->set_cover_merge};
    struct error error;
    if (self.corpus && !file_is_folder(self.corpus)) {
        error_set(&error, "the first path gets the new inputs, and %s is no folder", self.corpus);
        return libfuzzer_refuse(&error);
    }
    CLEANUP(strings_free) struct strings seeds = {0};
    strings_add_all(&seeds, paths);
    if (!libfuzzer_list_seed_inputs(flags, &seeds, &error) || !check_sizes(&seeds, &error))
        return libfuzzer_refuse(&error);
    settings.seed_paths = seeds;
    settings.exec.only_ascii = flags->only_ascii && !self.is_merge;
    settings.search.keeps_new_inputs = true;
    struct campaign *campaign = campaign_open(&settings, &error);
    return campaign ? run(&self, campaign) : libfuzzer_refuse(&error);
}

/* The files stay as they are, so no grammar may read them. */
int libfuzzer_merge(struct libfuzzer_flags *flags)
{
    struct settings *settings = &flags->options.settings;
    struct error error;
    if (flags->options.operands.count < 2) {
        error_set(&error, "-merge=1 takes a folder to add to, and then those to take from");
        return libfuzzer_refuse(&error);
    }
    settings->exec.spec = registry_load(view_of(SPEC_BYTES), NULL, &error);
    settings->search.runs = 0;
    settings->search.jobs = 1;
    settings->stop.time = INFINITY;
    return libfuzzer_fuzz(flags);
}
