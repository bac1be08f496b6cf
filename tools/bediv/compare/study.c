#include "compare/study.h"

#include "store/workdir.h"
#include "strategy/strategy.h"

#include <math.h>

#define SIMILAR_LENGTHS 1.25 /* the longest trial of a subject, against the shortest */

/* ---- Loading ---- */

static bool load_result(struct study *study, const char *folder, struct error *error)
{
    study->results = memory_grow(study->results, study->result_count, sizeof *study->results);
    struct result *result = &study->results[study->result_count++];
    if (!result_load(result, folder, error))
        return false;
    if (workdir_is_held(folder))
        return error_set(error, "the campaign in %s is still running", folder);
    return strcmp(result->file.strategy, STRATEGY_MIXED) != 0 ||
           error_set(error, "%s ran under mixed strategies, so it is a trial of none", folder);
}

static bool load_results(struct study *study, const struct strings *folders, struct error *error)
{
    CLEANUP(strings_free) struct strings seen = {0};
    bool done = true;
    for (size_t i = 0; done && i < folders->count; i++) {
        char *real = file_absolute(folders->items[i]);
        done = strings_have(&seen, real) || load_result(study, folders->items[i], error);
        strings_add(&seen, real);
    }
    return done;
}

static void note_strategy(struct study *study, const char *name)
{
    for (size_t i = 0; i < study->result_count && !strings_have(&study->strategies, name); i++)
        if (strcmp(study->results[i].file.strategy, name) == 0)
            strings_add(&study->strategies, text_format("%s", name));
}

/* The simplest comes first, and any that this bediv does not know come last. */
static bool list_strategies(struct study *study, const char *baseline, struct error *error)
{
    size_t known = 0;
    while (strategy_types[known])
        known++;
    while (known--)
        note_strategy(study, strategy_types[known]->name);
    for (size_t i = 0; i < study->result_count; i++)
        note_strategy(study, study->results[i].file.strategy);
    for (size_t i = 0; baseline && i < study->strategies.count; i++)
        if (strcmp(study->strategies.items[i], baseline) == 0)
            study->baseline = i;
    return !baseline || strings_have(&study->strategies, baseline) ||
           error_set(error, "no trial has the strategy '%s' that --baseline names", baseline);
}

/* A harness may have been moved between trials, or built again in its place. */
static bool is_same_subject(const struct result *a, const struct result *b)
{
    return strcmp(a->file.property, b->file.property) == 0 &&
           (strcmp(a->file.harness.path, b->file.harness.path) == 0 ||
            (a->file.build && a->file.build == b->file.build));
}

static void place_result(struct study *study, const struct result *result)
{
    size_t at = 0;
    while (at < study->subject_count && !is_same_subject(study->subjects[at].first, result))
        at++;
    if (at == study->subject_count) {
        study->subjects =
            memory_grow(study->subjects, study->subject_count++, sizeof *study->subjects);
        study->subjects[at] = (struct subject){
            NULL, result, memory_zeroed(study->strategies.count, sizeof(struct arm))};
        for (size_t i = 0; i < study->strategies.count; i++)
            study->subjects[at].arms[i].strategy = study->strategies.items[i];
    }
    struct subject *subject = &study->subjects[at];
    struct arm *arm = subject->arms;
    while (strcmp(arm->strategy, result->file.strategy) != 0)
        arm++;
    APPEND(arm->trials, arm->count, result);
    for (size_t i = 0; i < result->file.findings.count; i++)
        if (!strings_have(&subject->finding_ids, result->file.findings.items[i].failure.id))
            strings_add(&subject->finding_ids,
                        text_format("%s", result->file.findings.items[i].failure.id));
}

/* HARNESS:PROPERTY, less what all subjects share, and with the whole path where that is needed. */
static char *name_of(const struct study *study, const struct result *own)
{
    const char *harness = file_name(own->file.harness.path);
    bool shares_property = study->subject_count > 1;
    for (const struct subject *each = study->subjects;
         each < study->subjects + study->subject_count; each++) {
        shares_property &= strcmp(each->first->file.property, own->file.property) == 0;
        if (strcmp(each->first->file.harness.path, own->file.harness.path) != 0 &&
            strcmp(file_name(each->first->file.harness.path), file_name(own->file.harness.path)) ==
                0)
            harness = own->file.harness.path;
    }
    if (own->file.harness.subject.count && !shares_property)
        return text_format("%s", own->file.property);
    if (!*harness || shares_property || strcmp(harness, own->file.property) == 0)
        return text_format("%s", *harness ? harness : own->file.property);
    return text_format("%s:%s", harness, own->file.property);
}

/* ---- What could make a comparison unfair ---- */

static bool differ(double a, double b)
{
    return a > SIMILAR_LENGTHS * b || b > SIMILAR_LENGTHS * a;
}

static bool repeats_a_seed(const struct arm *arm)
{
    for (size_t i = 0; i < arm->count; i++)
        for (size_t j = 0; j < i; j++)
            if (arm->trials[i]->file.seed == arm->trials[j]->file.seed)
                return true;
    return false;
}

static void caution(struct study *study, bool applies, const struct subject *subject,
                    const char *text)
{
    if (applies)
        strings_add(&study->cautions, text_format("%s: %s", subject->name, text));
}

static bool check_subject(struct study *study, const struct subject *subject, struct error *error)
{
    const struct stats *first = &subject->first->file.stats;
    bool has_builds = false;
    bool has_times = false;
    bool has_runs = false;
    bool has_twins = false;
    bool has_estimates = false;
    for (const struct arm *arm = subject->arms; arm < subject->arms + study->strategies.count;
         arm++) {
        has_twins |= repeats_a_seed(arm);
        for (size_t i = 0; i < arm->count; i++) {
            const struct result *trial = arm->trials[i];
            bool is_other_build = trial->file.build != subject->first->file.build;
            if (is_other_build &&
                fabs(trial->file.stats.branches_total - first->branches_total) > 0)
                return error_set(error,
                                 "%s and %s are of builds with different branches, so their "
                                 "figures cannot be compared",
                                 subject->first->folder, trial->folder);
            has_builds |= is_other_build;
            has_times |= differ(trial->file.stats.seconds, first->seconds);
            has_runs |= differ(trial->file.stats.runs, first->runs);
            has_estimates |= trial->file.stats.exact == 0;
        }
    }
    caution(study, has_builds, subject,
            "the trials are of several builds, with equally many branches.");
    caution(study, has_times && has_runs, subject,
            "the trials differ both in time and in runs, so their final figures are of unequal "
            "effort.");
    caution(study, has_twins, subject,
            "two trials of one strategy have the same seed, so they are not independent.");
    caution(study, has_estimates, subject,
            "some trials had too many traces to count exactly, so their figures are estimates.");
    return true;
}

bool study_load(struct study *study, const struct strings *folders, const char *baseline,
                struct error *error)
{
    *study = (struct study){0};
    if (!load_results(study, folders, error) || !list_strategies(study, baseline, error))
        return false;
    for (size_t i = 0; i < study->result_count; i++)
        place_result(study, &study->results[i]);
    for (size_t i = 0; i < study->subject_count; i++) {
        struct subject *subject = &study->subjects[i];
        subject->name = name_of(study, subject->first);
        subject->baseline = subject->arms[study->baseline].count ? study->baseline : 0;
        while (!subject->arms[subject->baseline].count)
            subject->baseline++;
        if (!check_subject(study, subject, error))
            return false;
    }
    return true;
}

void study_free(struct study *study)
{
    for (size_t i = 0; i < study->subject_count; i++) {
        struct subject *subject = &study->subjects[i];
        for (size_t j = 0; j < study->strategies.count; j++)
            free(subject->arms[j].trials);
        free(subject->arms);
        free(subject->name);
        strings_free(&subject->finding_ids);
    }
    for (size_t i = 0; i < study->result_count; i++)
        result_free(&study->results[i]);
    free(study->subjects);
    free(study->results);
    strings_free(&study->strategies);
    strings_free(&study->cautions);
    *study = (struct study){0};
}
