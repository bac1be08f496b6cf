#include "campaign/findings.h"

#include "base/file.h"
#include "campaign/report.h"
#include "case/casefile.h"
#include "case/replay.h"

#include <stdlib.h>

/* A fingerprint that has been examined, which takes a run of the symbolizer, and its finding. */
struct sighting {
    uint64_t fingerprint;
    size_t finding;
};

void findings_init(struct findings *findings, struct shared *shared,
                   const struct settings *settings, size_t capacity)
{
    *findings = (struct findings){0};
    worker_init(&findings->witness, shared, settings, capacity);
    findings->witness.c.keep_notes = true;
}

void findings_free(struct findings *findings)
{
    for (size_t i = 0; i < findings->count; i++) {
        failure_free(&findings->items[i].failure);
        text_free(&findings->items[i].report);
        free(findings->items[i].folder);
    }
    free(findings->items);
    free(findings->sightings);
    worker_free(&findings->witness);
}

static struct casefile case_of(const struct worker *worker)
{
    const struct record *record = &worker->c.record;
    struct casefile file = {worker->settings->property->name, record_script(record),
                            record->state->has_input, record_input_hash(record)};
    /* The subject may have written over the record. What is still sound is kept. */
    while (!script_is_sound(&file.script))
        file.script.count /= 2;
    return file;
}

struct trial {
    struct worker *witness;
    struct script script;
};

static void run_trial(void *argument)
{
    const struct trial *trial = argument;
    struct replay replay = replay_of(trial->script);
    worker_run_case(trial->witness, &replay.source);
}

/* The fresh process also has the notes, and output from this case alone. So if it fails in the same
 * way, the report is of that run. */
static void confirm(struct findings *findings, struct finding *finding, struct script script,
                    const char *case_path)
{
    struct worker *witness = &findings->witness;
    struct error ignored;
    if (!worker_start(witness, run_trial, &(struct trial){witness, script}, &ignored))
        return;
    worker_wait(witness);
    if (failure_ending(witness, &ignored) != ENDING_FAILURE)
        return;
    struct failure again = failure_examine(witness);
    finding->reproducible = strcmp(again.id, finding->failure.id) == 0;
    if (finding->reproducible) {
        finding->report.size = 0;
        report_failure(&again, witness, case_path, true, &finding->report);
    }
    failure_free(&again);
}

static bool write_in(const struct finding *finding, const char *name, struct view contents,
                     struct error *error)
{
    char *path = text_format("%s/%s", finding->folder, name);
    bool done = file_write(path, contents.data, contents.size, error);
    free(path);
    return done;
}

static bool write_report(const struct finding *finding, struct error *error)
{
    return write_in(finding, "report.txt",
                    (struct view){finding->report.data, finding->report.size}, error);
}

static void print_unsaved(const struct finding *finding, const struct casefile *file)
{
    struct text text = {0};
    text_printf(&text, "This failure could not be saved:\n%s\nIts case file:\n",
                finding->report.data);
    casefile_format(file, &text);
    text_flush(&text, stderr);
}

/* The case goes to disk first, as confirming it may take a whole timeout. */
static bool save(struct findings *findings, struct finding *finding, const struct worker *worker,
                 struct error *error)
{
    const struct record *record = &worker->c.record;
    struct casefile file = case_of(worker);
    char *case_path = text_format("%s/original.case", finding->folder);
    bool kept = file_exists(case_path);
    bool done = kept || (file_make_folder(finding->folder, error) &&
                         casefile_write(&file, case_path, error));
    report_failure(&finding->failure, worker, case_path, false, &finding->report);
    if (done && !kept)
        done = write_report(finding, error) &&
               (!file.has_input_hash || write_in(finding, "input", record_input(record), error));
    confirm(findings, finding, file.script, case_path);
    if (done && !kept && finding->reproducible)
        done = write_report(finding, error);
    if (!done)
        print_unsaved(finding, &file);
    free(case_path);
    return done;
}

/* The index of the failure's finding, which is added with a count of 0 if it is new. */
static size_t identify(struct findings *findings, const struct worker *worker)
{
    uint64_t fingerprint = failure_fingerprint(worker);
    for (size_t i = 0; i < findings->sighting_count; i++)
        if (findings->sightings[i].fingerprint == fingerprint)
            return findings->sightings[i].finding;
    struct failure failure = failure_examine(worker);
    size_t index = 0;
    while (index < findings->count && strcmp(findings->items[index].failure.id, failure.id) != 0)
        index++;
    if (index == findings->count) {
        findings->items = memory_grow(findings->items, findings->count, sizeof *findings->items);
        findings->items[findings->count++] = (struct finding){.failure = failure};
    } else {
        failure_free(&failure);
    }
    findings->sightings =
        memory_grow(findings->sightings, findings->sighting_count, sizeof *findings->sightings);
    findings->sightings[findings->sighting_count++] = (struct sighting){fingerprint, index};
    return index;
}

bool findings_add(struct findings *findings, const struct worker *worker, double seconds,
                  uint64_t run, struct error *error)
{
    size_t index = identify(findings, worker);
    struct finding *finding = &findings->items[index];
    if (finding->count++)
        return true;
    finding->first_seconds = seconds;
    finding->first_run = run;
    finding->folder = text_format("%s/failures/%s", worker->settings->out, finding->failure.id);
    return save(findings, finding, worker, error);
}
