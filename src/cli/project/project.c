#include "cli/project/project.h"

#include "base/clock.h"
#include "base/process.h"
#include "cli/project/project_display.h"
#include "cli/project/schedule.h"
#include "cli/results/result_files.h"
#include "executor/signals.h"
#include "executor/target.h"
#include "store/project_folder.h"
#include "sync/shards.h"
#include "triage/history.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

/* In seconds. A member that is slow to start or to pause is waited for only so long. */
#define POLL_PERIOD 0.05
#define SHORTEST_GRACE 1.0
#define LONGEST_GRACE 60.0
#define GRACE_SHARE 0.1 /* of the budget */

enum { MOST_OPEN = 128 }; /* each paused campaign keeps its memory */

struct supervisor {
    struct project *project;
    struct strings options; /* for each member */
    struct schedule schedule;
    struct project_display display;
    struct outcomes outcomes;
    double started;
};

struct member *project_add(struct project *project, const struct strings *start,
                           const char *property, const char *place)
{
    struct member member = {.property = text_format("%s", property), place};
    strings_add_all(&member.start, start);
    APPEND(project->members, project->count, member);
    return &project->members[project->count - 1];
}

static double elapsed(const struct supervisor *self)
{
    return clock_seconds() - self->started;
}

static size_t count_in(const struct project *project, enum member_state first,
                       enum member_state last)
{
    size_t count = 0;
    for (size_t i = 0; i < project->count; i++)
        count += project->members[i].state >= first && project->members[i].state <= last;
    return count;
}

/* ---- What the members are given ---- */

static bool is_target(const struct member *member)
{
    return strcmp(member->property, TARGET_PROPERTY_NAME) == 0;
}

static bool is_among(const char *option, const char *const *names)
{
    for (; *names; names++)
        if (view_is((struct view){option, strcspn(option, "=")}, *names))
            return true;
    return false;
}

static const char *const for_project[] = {"--out",   "--time",    "--seed", "--junit", "--sarif",
                                          "--known", "--changed", "--diff", NULL};
static const char *const for_targets[] = {"--generator", "--generator-option", "--start",
                                          "--fail-allocations", NULL};

/* The user's file may have been a pipe. The descriptor stays open until this process ends. */
static bool pass_file(struct strings *options, const char *option, const struct text *contents,
                      struct error *error)
{
    int fd = memfd_create("bediv-option", 0);
    strings_add(options, text_format("%s=/proc/self/fd/%d", option, fd));
    return (fd >= 0 && file_write_fd(fd, contents->data, contents->size)) ||
           error_set(error, "cannot pass %s on: %s", option, strerror(errno));
}

static bool list_options(struct supervisor *self, struct error *error)
{
    const struct options *options = self->project->options;
    bool has_target = false;
    for (size_t i = 0; i < self->project->count; i++)
        has_target |= is_target(&self->project->members[i]);
    for (size_t i = 0; i < options->given.count; i++) {
        const char *option = options->given.items[i];
        if (!has_target && is_among(option, for_targets))
            return error_set(error, "%.*s is for a harness that defines " TARGET_PROPERTY_NAME,
                             (int)strcspn(option, "="), option);
        if (!is_among(option, for_project))
            strings_add(&self->options, text_format("%s", option));
    }
    strings_add(&self->options, text_format("--seed=%" PRIu64, options->settings.search.seed));
    CLEANUP(text_free) struct text known = {0};
    for (size_t i = 0; i < options->settings.known.count; i++)
        text_printf(&known, "%s\n", options->settings.known.items[i]);
    return (!known.size || pass_file(&self->options, "--known", &known, error)) &&
           (!options->settings.diff ||
            pass_file(&self->options, "--diff", &options->diff_text, error));
}

static void choose_folders(struct project *project, const char *parent)
{
    const char *given = project->options->shard;
    AUTO_FREE char *shard = shards_name_of(given);
    for (struct member *member = project->members; member < project->members + project->count;
         member++) {
        size_t namesakes = 0;
        for (size_t i = 0; i < project->count; i++)
            namesakes += strcmp(project->members[i].property, member->property) == 0;
        if (member->state == MEMBER_ENDED)
            continue;
        member->folder = default_folder_choose(&(struct folder_request){
            parent, member->property, project->runner ? NULL : member->start.items[0],
            namesakes > 1, true});
        member->results =
            text_format("%s%s%s", member->folder.path, shard ? "/" : "", shard ? shard : "");
    }
}

/* A fork must not hold the other members' descriptors, or they would never see an end. */
static int run_in_fork(int argc, char **argv, void *context)
{
    struct project *project = context;
    for (size_t i = 0; i < project->count; i++)
        member_close_descriptors(&project->members[i]);
    return project->runner(argc, argv);
}

static void start(struct supervisor *self, struct member *member)
{
    struct project *project = self->project;
    CLEANUP(strings_free) struct strings options = {0};
    for (size_t i = 0; i < self->options.count; i++)
        if (is_target(member) || !is_among(self->options.items[i], for_targets))
            strings_add(&options, text_format("%s", self->options.items[i]));
    member_start(member, &options, project->runner ? run_in_fork : NULL, project);
}

/* ---- Turns ---- */

static void wait_a_moment(struct supervisor *self)
{
    struct project *project = self->project;
    AUTO_FREE struct pollfd *descriptors = memory_zeroed(2 * project->count, sizeof *descriptors);
    size_t count = 0;
    for (const struct member *each = project->members; each < project->members + project->count;
         each++) {
        if (each->pid) {
            descriptors[count++] = (struct pollfd){each->socket, POLLIN};
            descriptors[count++] = (struct pollfd){each->output, POLLIN};
        }
    }
    signals_wait(descriptors, count, count ? POLL_PERIOD : 0);
    for (size_t i = 0; i < project->count; i++)
        member_read(&project->members[i]);
    project_display_update(&self->display, elapsed(self));
}

static bool must_stop(const struct supervisor *self)
{
    const struct project *project = self->project;
    bool has_failed = false;
    for (size_t i = 0; i < project->count; i++)
        has_failed |= project->members[i].state == MEMBER_ENDED &&
                      project->members[i].status == STATUS_FAILED;
    return signals_interrupted() || (has_failed && project->options->settings.stop.on_failure);
}

static double grace_of(const struct supervisor *self)
{
    return fmin(fmax(GRACE_SHARE * self->schedule.time, SHORTEST_GRACE), LONGEST_GRACE);
}

static void pause_member(struct supervisor *self, struct member *member)
{
    double start = elapsed(self);
    member_order(member, ORDER_PAUSE, 0);
    while (member->state == MEMBER_PAUSING && elapsed(self) < start + grace_of(self) &&
           !must_stop(self))
        wait_a_moment(self);
    member->seconds_in_turns += elapsed(self) - start;
}

static void take_turn(struct supervisor *self, struct turn turn)
{
    struct member *member = turn.member;
    double begun = elapsed(self);
    double end = member->standing.search_seconds + turn.seconds;
    double latest = begun + turn.seconds + grace_of(self);
    if (member->state == MEMBER_UNSTARTED)
        start(self, member);
    else
        latest = fmin(latest, self->schedule.time);
    if (member->state != MEMBER_RUNNING)
        member_order(member, ORDER_GO, turn.runs);
    do
        wait_a_moment(self);
    while (member->state == MEMBER_RUNNING && member->standing.search_seconds < end &&
           elapsed(self) < latest && !must_stop(self));
    member->seconds_in_turns += elapsed(self) - begun;
}

static void make_room(struct supervisor *self)
{
    struct project *project = self->project;
    struct member *least =
        count_in(project, MEMBER_RUNNING, MEMBER_PAUSED) >= MOST_OPEN
            ? schedule_least_promising(&self->schedule, project->members, project->count)
            : NULL;
    if (least)
        member_order(least, ORDER_END, STOP_TIME);
}

static void take_turns(struct supervisor *self)
{
    struct project *project = self->project;
    struct member *last = NULL;
    while (!must_stop(self)) {
        struct turn turn =
            schedule_next(&self->schedule, project->members, project->count, elapsed(self));
        if (last && last != turn.member && last->state == MEMBER_RUNNING)
            pause_member(self, last);
        last = turn.member;
        if (turn.member && turn.member->state == MEMBER_UNSTARTED)
            make_room(self);
        if (turn.member)
            take_turn(self, turn);
        else if (count_in(project, MEMBER_PAUSING, MEMBER_PAUSING) &&
                 !schedule_is_spent(&self->schedule, project->members, project->count,
                                    elapsed(self)))
            wait_a_moment(self);
        else
            return;
    }
}

/* An ending takes a core and a symbolizer's memory, so only a few are at it at once. */
static void end_all(struct supervisor *self)
{
    struct project *project = self->project;
    size_t most = process_count_cores();
    enum stop reason = signals_interrupted()                  ? STOP_INTERRUPTION
                       : must_stop(self)                      ? STOP_FAILURE
                       : elapsed(self) >= self->schedule.time ? STOP_TIME
                                                              : STOP_RUNS;
    for (bool has_passed_signal = false; count_in(project, MEMBER_RUNNING, MEMBER_ENDING);) {
        for (struct member *each = project->members; each < project->members + project->count;
             each++) {
            if (each->pid && signals_interrupted() && !has_passed_signal)
                kill(each->pid, SIGTERM);
            if (each->state == MEMBER_RUNNING || each->state == MEMBER_PAUSING ||
                (each->state == MEMBER_PAUSED &&
                 count_in(project, MEMBER_ENDING, MEMBER_ENDING) < most))
                member_order(each, ORDER_END, reason);
        }
        has_passed_signal = signals_interrupted();
        wait_a_moment(self);
    }
    for (struct member *each = project->members; each < project->members + project->count; each++)
        if (each->state == MEMBER_UNSTARTED && reason == STOP_INTERRUPTION)
            member_fail(each, "it was interrupted before its first turn");
        else if (reason == STOP_TIME && self->schedule.runs && each->status == STATUS_PASSED &&
                 each->standing.runs == 0 && each->standing.has_saved_cases_left)
            member_fail(each, "the time was up before its saved cases had run; give more --time");
    wait_a_moment(self);
}

/* ---- Results ---- */

static void add_findings(struct outcome *outcome, const struct member *member,
                         const struct strings *known)
{
    CLEANUP(stats_file_free) struct stats_file file;
    CLEANUP(findings_free) struct findings histories = {0};
    AUTO_FREE char *parent = workdir_path(member->results, WORKDIR_FAILURES);
    struct error error;
    if (!stats_file_read(&file, member->results, &error) ||
        !history_load(&histories, parent, &error)) {
        outcome->status = STATUS_ERROR;
        text_puts(&outcome->error, outcome->error.size ? "" : error.message);
    }
    history_mark_listed(&histories, known);
    outcome_copy_findings(&outcome->findings, &file.findings, &histories);
    for (size_t i = 0; i < outcome->findings.count; i++)
        if (!outcome->findings.items[i].is_listed)
            outcome->status = MAX(outcome->status, STATUS_FAILED);
}

/* Its last error is the one that it ended with. */
static void add_outcome(struct supervisor *self, const struct member *member)
{
    const struct settings *settings = &self->project->options->settings;
    struct outcome *outcome =
        outcomes_add(&self->outcomes, member->start.items[0], member->property, member->place);
    outcome->status = member->errors.size ? STATUS_ERROR : member->status;
    outcome->is_skipped = member->state == MEMBER_UNSTARTED;
    outcome->seconds = member->standing.seconds;
    outcome->runs = member->standing.runs;
    outcome->seed = settings->search.seed;
    if (member->errors.size) {
        const char *last = memrchr(member->errors.data, '\n', member->errors.size - 1);
        size_t before = last ? (size_t)(last + 1 - member->errors.data) : 0;
        text_append(&outcome->causes, member->errors.data, before);
        text_append(&outcome->error, member->errors.data + before,
                    member->errors.size - before - 1);
    }
    if (member->has_reported)
        add_findings(outcome, member, &settings->known);
}

/* As after a property or a harness has been renamed. */
static void warn_of_unchecked(const struct project *project, const char *parent)
{
    CLEANUP(strings_free) struct strings folders = {0};
    project_folder_list(parent, &folders);
    for (size_t i = 0; i < folders.count; i++) {
        bool is_run = false;
        for (size_t j = 0; j < project->count; j++)
            is_run |= strcmp(member_name(&project->members[j]), file_name(folders.items[i])) == 0;
        CLEANUP(findings_free) struct findings findings = {0};
        AUTO_FREE char *failures = workdir_path(folders.items[i], WORKDIR_FAILURES);
        if (!is_run)
            history_load(&findings, failures, &(struct error){0});
        size_t open = 0;
        for (size_t j = 0; j < findings.count; j++)
            open += finding_is_open(&findings.items[j]);
        if (open)
            warning_print("%s is the folder of none of these properties, so its %zu open finding%s "
                          "not checked",
                          folders.items[i], open, open == 1 ? " was" : "s were");
    }
}

static enum status supervise(struct supervisor *self, const char *folder)
{
    struct project *project = self->project;
    choose_folders(project, folder);
    self->display = project_display_start(project->members, project->count,
                                          &project->options->settings, &self->outcomes.warnings);
    take_turns(self);
    end_all(self);
    for (size_t i = 0; i < project->count; i++)
        add_outcome(self, &project->members[i]);
    project_display_finish(&self->display, elapsed(self), &self->outcomes, folder);
    warn_of_unchecked(project, folder);
    return result_files_write(&self->outcomes, project->options);
}

enum status project_run(struct project *project)
{
    const struct settings *settings = &project->options->settings;
    struct supervisor self = {project, .schedule = {settings->stop.time, settings->search.runs},
                              .started = clock_seconds()};
    const char *folder = settings->out ? settings->out : WORKDIR_DEFAULT_PARENT;
    struct error error;
    signals_take_over();
    enum status status = list_options(&self, &error) &&
                                 (!settings->out || project_folder_check(folder, &error)) &&
                                 (!count_in(project, MEMBER_UNSTARTED, MEMBER_UNSTARTED) ||
                                  file_make_folder(folder, &error))
                             ? supervise(&self, folder)
                             : error_print(&error);
    signals_restore();
    for (size_t i = 0; i < project->count; i++)
        member_free(&project->members[i]);
    free(project->members);
    strings_free(&self.options);
    outcomes_free(&self.outcomes);
    return status;
}
