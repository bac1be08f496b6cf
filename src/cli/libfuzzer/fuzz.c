/* Fuzzing and merging: a campaign with no folder of its own, whose new inputs go into a corpus of
 * raw files. */
#include "base/sha1.h"
#include "campaign/campaign.h"
#include "cli/libfuzzer/crash_report.h"
#include "cli/warnings.h"
#include "corpus/news.h"
#include "coverage/module.h"
#include "executor/signals.h"
#include "generators/registry.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>

enum { FIRST_PULSE_SECONDS = 2 };

struct session {
    const struct job *job;
    struct campaign campaign;
    const char *corpus; /* that gets the new inputs, or NULL */
    bool is_merge, has_begun, is_over;
    int status;

    size_t news_seen, findings_seen;
    struct news latest;
    struct news of_corpus; /* what the first folder reaches by itself */
    size_t kept, kept_bytes, added;
    uint64_t pulse_due;
    double slowest;
};

static uint64_t count_runs(const struct session *self)
{
    return MIN(self->campaign.search.control->next_seed, self->campaign.seeds.count) +
           search_progress(&self->campaign.search).runs;
}

static uint64_t per_second(const struct session *self, uint64_t runs)
{
    double seconds = campaign_search_seconds(&self->campaign);
    return seconds > 0 ? (uint64_t)((double)runs / seconds) : 0;
}

static uint64_t peak_megabytes(const struct session *self)
{
    struct rusage workers;
    getrusage(RUSAGE_CHILDREN, &workers);
    uint64_t peak = (uint64_t)workers.ru_maxrss >> 10;
    for (size_t i = 0; i < self->campaign.crew.count; i++)
        peak = MAX(peak, self->campaign.crew.posts[i].searcher.worker.memory_seen >> 20);
    return peak;
}

/* ---- Lines ---- */

static void print_progress(const struct session *self, uint64_t runs, const char *event,
                           const char *rest)
{
    if (self->job->verbosity && !self->is_merge)
        fprintf(stderr,
                "#%" PRIu64 "\t%-6s cov: %zu ft: %zu corp: %zu/%zub exec/s: %" PRIu64
                " rss: %" PRIu64 "Mb%s\n",
                runs, event, self->latest.branches, self->latest.buckets, self->kept,
                self->kept_bytes, per_second(self, runs), peak_megabytes(self), rest);
}

static void print_seeds(const struct session *self)
{
    const struct strings *given = &self->job->options.operands;
    size_t count = 0;
    size_t total = 0;
    size_t least = SIZE_MAX;
    size_t most = 0;
    for (size_t i = 0; i < given->count; i++) {
        struct strings files = {0};
        struct text line = {0};
        file_list_tree(given->items[i], &files, &(struct error){0});
        for (size_t n = 0; n < files.count; n++, count++) {
            struct stat status = {0};
            stat(files.items[n], &status);
            total += (size_t)status.st_size;
            least = MIN(least, (size_t)status.st_size);
            most = MAX(most, (size_t)status.st_size);
        }
        text_printf(&line, "INFO: %8zu files found in ", files.count);
        text_show_line(&line, given->items[i]);
        text_puts(&line, "\n");
        text_flush(&line, stderr);
        strings_free(&files);
    }
    if (count)
        fprintf(stderr,
                "INFO: seed corpus: files: %zu min: %zub max: %zub total: %zub rss: %" PRIu64
                "Mb\n",
                count, least, most, total, peak_megabytes(self));
    else
        fputs("INFO: A corpus is not provided, starting from an empty corpus\n", stderr);
}

static void print_start(const struct session *self)
{
    const struct settings *settings = self->campaign.settings;
    if (self->job->options.dictionaries.count)
        fprintf(stderr, "Dictionary: %zu entries\n", settings->words->count);
    fprintf(stderr,
            "INFO: Running with bediv " BEDIV_VERSION " and its strategy %s\nINFO: Seed: %" PRIu64
            "\n",
            settings->strategy->name, settings->seed);
    uint64_t counters = self->campaign.stats.branches_total;
    fprintf(stderr, "INFO: Loaded %zu modules   (%" PRIu64 " inline 8-bit counters): %" PRIu64 "\n",
            (size_t)module_count, counters, counters);
    if (settings->jobs > 1)
        fprintf(stderr, "INFO: %zu workers share one campaign\n", settings->jobs);
    print_seeds(self);
}

static void print_final_stats(const struct session *self)
{
    fprintf(stderr,
            "stat::number_of_executed_units: %" PRIu64 "\nstat::average_exec_per_sec:     %" PRIu64
            "\nstat::new_units_added:          %zu\nstat::slowest_unit_time_sec:    %d"
            "\nstat::peak_rss_mb:              %" PRIu64 "\n",
            count_runs(self), per_second(self, count_runs(self)), self->added, (int)self->slowest,
            peak_megabytes(self));
}

/* ---- Following the campaign ---- */

static void note_beginning(struct session *self)
{
    if (!self->has_begun)
        print_progress(self, self->campaign.seeds.count, "INITED", "");
    self->has_begun = true;
}

static void add_to_corpus(struct session *self, struct view input)
{
    char *path = self->corpus ? text_format("%s/%s", self->corpus, sha1_of(input).digits) : NULL;
    struct error error;
    if (!path || !file_exists(path)) {
        self->added++;
        if (path && !self->status && !file_write(path, input.data, input.size, &error)) {
            self->status = job_refuse(&error);
            self->is_over = true;
        }
    }
    free(path);
}

static void take_news(struct session *self, struct news news, struct view input)
{
    if (news.run)
        note_beginning(self);
    self->latest = news;
    self->kept++;
    self->kept_bytes += input.size;
    if (news.seeds <= self->campaign.seeds.first_end && !news.run)
        self->of_corpus = news;
    else if (news.run || self->is_merge)
        add_to_corpus(self, input);
    char length[32];
    snprintf(length, sizeof length, " L: %zu", input.size);
    if (news.run)
        print_progress(self, self->campaign.seeds.count + news.run, "NEW", length);
}

static bool is_ignored(const struct session *self, enum failure_kind kind)
{
    const struct job *job = self->job;
    return self->is_merge || (job->fork && (kind == FAILURE_TIMEOUT         ? job->ignore_timeouts
                                            : kind == FAILURE_OUT_OF_MEMORY ? job->ignore_ooms
                                                                            : job->ignore_crashes));
}

static void take_failure(struct session *self, const struct worker *worker)
{
    int status = alarm_raise(self->job, worker);
    alarm_save_input(self->job, worker);
    if (!is_ignored(self, failure_kind_of(worker))) {
        self->status = status;
        self->is_over = true;
    }
}

static void follow(struct session *self)
{
    const struct campaign *campaign = &self->campaign;
    while (self->news_seen < append_log_count(&campaign->search.news)) {
        struct news news;
        struct view input;
        if (news_get(&campaign->search.news, self->news_seen++, &news, &input))
            take_news(self, news, input);
    }
    if (search_progress(&campaign->search).runs)
        note_beginning(self);
    for (size_t i = 0; i < campaign->crew.count; i++) {
        const struct worker *worker = &campaign->crew.posts[i].searcher.worker;
        if (worker->slot->phase == PHASE_CASE)
            self->slowest = MAX(self->slowest, worker->case_seconds);
    }
    uint64_t runs = count_runs(self);
    if (runs >= self->pulse_due && campaign_search_seconds(campaign) >= FIRST_PULSE_SECONDS) {
        print_progress(self, runs, "pulse", "");
        self->pulse_due = 2 * runs + 1;
    }
    if (self->findings_seen < campaign->findings.count)
        take_failure(self, campaign->findings.last_failed_worker);
    self->findings_seen = campaign->findings.count;
}

static void print_end(struct session *self)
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
            campaign_search_seconds(&self->campaign));
}

static int run(struct session *self)
{
    struct campaign *campaign = &self->campaign;
    uint64_t *runs = &campaign->fitted.runs;
    *runs -= MIN(*runs, campaign->seeds.count);
    for (bool goes_on = true; goes_on && !self->is_over;) {
        goes_on = campaign_step(campaign);
        follow(self);
    }
    crew_stop(&campaign->crew);
    if (!self->is_over)
        follow(self);
    if (campaign->broken) {
        self->status = job_refuse(&campaign->error);
    } else if (!self->is_over && signals_interrupted()) {
        self->status = alarm_interrupted();
    } else if (!self->is_over) {
        for (size_t i = 0; i < campaign->crew.count && !self->status; i++)
            self->status = alarm_at_exit(&campaign->crew.posts[i].searcher.worker);
        campaign_finish(campaign);
        warnings_print_on_build(campaign);
        print_end(self);
    }
    if (self->job->print_final_stats)
        print_final_stats(self);
    return self->status;
}

static int open_and_run(struct job *job, bool is_merge)
{
    struct settings settings = job->options.settings;
    const struct strings *paths = &job->options.operands;
    struct session self = {job, .corpus = paths->count ? paths->items[0] : NULL,
                           .is_merge = is_merge};
    struct error error;
    if (self.corpus && !file_is_folder(self.corpus)) {
        error_set(&error, "the first path gets the new inputs, and %s is no folder", self.corpus);
        return job_refuse(&error);
    }
    settings.seed_paths = *paths;
    bool is_open = campaign_open(&self.campaign, &settings);
    if (is_open)
        print_start(&self);
    int status = is_open ? run(&self) : job_refuse(&self.campaign.error);
    campaign_close(&self.campaign);
    return status;
}

int job_fuzz(struct job *job)
{
    return open_and_run(job, false);
}

/* The files stay as they are, so no grammar may read them. */
int job_merge(struct job *job)
{
    struct settings *settings = &job->options.settings;
    struct error error;
    if (job->options.operands.count < 2) {
        error_set(&error, "-merge=1 takes a folder to add to, and then those to take from");
        return job_refuse(&error);
    }
    settings->spec = registry_load(view_of(SPEC_BYTES), NULL, &error);
    settings->runs = 0;
    settings->jobs = 1;
    settings->time = INFINITY;
    return open_and_run(job, true);
}
