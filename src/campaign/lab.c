#include "campaign/lab.h"

#include "base/clock.h"
#include "campaign/host.h"

#include <stdlib.h>

/* While shrinking, a case counts as a hang after this share of --timeout, unless the failing case
 * itself was nearly as slow. */
#define SHARE_OF_TIMEOUT 0.05
#define SHORTEST_TIMEOUT 0.02
#define SLOWER_THAN_FAILURE 3

/* A fingerprint that has been examined, which takes a run of the symbolizer. */
struct sighting {
    uint64_t fingerprint;
    char id[FAILURE_ID_SIZE];
};

void lab_init(struct lab *lab, struct shared *shared, const struct settings *settings,
              size_t capacity)
{
    *lab = (struct lab){.settings = settings};
    trial_init(&lab->trial, shared, settings, capacity);
}

void lab_free(struct lab *lab)
{
    worker_free(&lab->trial.worker);
    for (size_t i = 0; i < lab->stray_count; i++)
        script_free(&lab->strays[i]);
    free(lab->strays);
    free(lab->sightings);
}

const char *lab_identify(struct lab *lab, const struct worker *worker)
{
    uint64_t fingerprint = failure_fingerprint(worker);
    for (size_t i = 0; i < lab->sighting_count; i++)
        if (lab->sightings[i].fingerprint == fingerprint)
            return lab->sightings[i].id;
    lab->sightings = memory_grow(lab->sightings, lab->sighting_count, sizeof *lab->sightings);
    struct sighting *sighting = &lab->sightings[lab->sighting_count++];
    struct failure failure = failure_examine(worker);
    sighting->fingerprint = fingerprint;
    memcpy(sighting->id, failure.id, sizeof failure.id);
    failure_free(&failure);
    return sighting->id;
}

enum ending lab_reproduce(struct lab *lab, const struct script *script, struct error *error)
{
    double start = clock_seconds();
    trial_reset(&lab->trial, lab->settings->timeout, true);
    enum ending ending = trial_run(&lab->trial, &(struct proposal){.script = *script}, error);
    worker_stop(&lab->trial.worker);
    lab->last_seconds = clock_seconds() - start;
    return ending;
}

bool lab_confirm(struct lab *lab, const struct script *script, const char *id)
{
    return lab_reproduce(lab, script, &(struct error){0}) == ENDING_FAILURE &&
           strcmp(lab_identify(lab, &lab->trial.worker), id) == 0;
}

struct bench {
    struct judge judge;
    struct lab *lab;
    const char *id;
    double deadline;
    uint64_t runs_left;
};

static bool is_first_sighting(const struct lab *lab, size_t known)
{
    for (size_t i = 0; i < known && known < lab->sighting_count; i++)
        if (strcmp(lab->sightings[i].id, lab->sightings[known].id) == 0)
            return false;
    return known < lab->sighting_count;
}

static void keep_stray(struct lab *lab)
{
    struct script script = record_script(&lab->trial.worker.c.record);
    if (script_is_sound(&script)) {
        lab->strays = memory_grow(lab->strays, lab->stray_count, sizeof script);
        lab->strays[lab->stray_count++] = script_duplicate(&script);
    }
}

static enum ruling judge_proposal(struct judge *judge, const struct proposal *proposal)
{
    struct bench *bench = (struct bench *)judge;
    struct lab *lab = bench->lab;
    if (!bench->runs_left || clock_seconds() > bench->deadline || host_interrupted())
        return RULING_OUT_OF_BUDGET;
    bench->runs_left--;
    if (trial_run(&lab->trial, proposal, &(struct error){0}) != ENDING_FAILURE)
        return RULING_OTHERWISE;
    size_t known = lab->sighting_count;
    if (strcmp(lab_identify(lab, &lab->trial.worker), bench->id) == 0)
        return RULING_SAME_FAILURE;
    if (is_first_sighting(lab, known))
        keep_stray(lab);
    return RULING_OTHERWISE;
}

bool lab_shrink(struct lab *lab, const struct script *script, const char *id, double seconds,
                uint64_t runs, struct shrunk *result)
{
    struct trial *trial = &lab->trial;
    double timeout = MAX(SHORTEST_TIMEOUT, SHARE_OF_TIMEOUT * lab->settings->timeout);
    if (failure_kind_of(&trial->worker) != FAILURE_TIMEOUT)
        timeout = MAX(timeout, SLOWER_THAN_FAILURE * lab->last_seconds);
    trial_reset(trial, MIN(timeout, lab->settings->timeout), false);
    struct bench bench = {{judge_proposal, &trial->worker.c.record, trial->bounds},
                          lab,
                          id,
                          clock_seconds() + seconds,
                          runs};
    if (shrink(&bench.judge, script, result) && lab_confirm(lab, &result->script, id))
        return true;
    script_free(&result->script);
    return false;
}
