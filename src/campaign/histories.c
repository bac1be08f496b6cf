#include "campaign/histories.h"

#include "triage/history.h"

/* A test may run in a folder that it cannot write, and a user may have removed a finding's. */
static bool save(const struct property_run *run, struct finding *entry, struct error *error)
{
    entry->history.checked = units_date(time(NULL));
    return !file_is_folder(entry->folder) || history_save(entry, entry->folder, error) ||
           run->settings.mode == MODE_TEST;
}

/* A pass that does not show a fix leaves it as it was, but no longer new. */
static bool take_check(struct property_run *run, const struct regression *kept, struct error *error)
{
    struct finding *entry = findings_get(&run->histories, kept->id);
    if (!entry || entry->sightings || entry->is_checked || kept->outcome == REGRESSION_FAILS)
        return true;
    struct finding_history *history = &entry->history;
    enum finding_state state = kept->outcome == REGRESSION_STALE ? FINDING_STALE
                               : kept->outcome == REGRESSION_FIXED || *history->fixed.text
                                   ? FINDING_FIXED
                                   : FINDING_KNOWN;
    entry->is_checked = true;
    entry->is_just_fixed = state == FINDING_FIXED && !*history->fixed.text;
    if (entry->is_just_fixed)
        history->fixed = units_date(time(NULL));
    history->state = state;
    return save(run, entry, error);
}

/* If its saved case has only now begun to pass, and another fails, it was never fixed. */
static struct finding *note_first_sighting(struct property_run *run, const char *id)
{
    struct finding *entry = findings_get(&run->histories, id);
    if (!entry) {
        entry = findings_append(&run->histories, id, run->failures_folder);
        entry->history = (struct finding_history){FINDING_NEW, units_date(time(NULL)),
                                                  .first_build = run->build};
    } else if (!entry->sightings) {
        bool is_back = *entry->history.fixed.text && !entry->is_just_fixed;
        entry->history.state = is_back ? FINDING_BACK : FINDING_KNOWN;
        entry->history.returns += is_back;
        entry->history.fixed = (struct label){0};
        entry->is_just_fixed = false;
    }
    return entry;
}

static bool take_sightings(struct property_run *run, const struct finding *finding,
                           struct error *error)
{
    const struct failure *failure = &finding->failure;
    uint64_t sightings = MAX(finding->count - finding->earlier_count, finding->report.size > 0);
    if (!sightings)
        return true;
    struct finding *entry = note_first_sighting(run, failure->id);
    if (sightings == entry->sightings && entry->reproducible == finding->reproducible &&
        view_equals(text_view(&entry->failure.cause), text_view(&failure->cause)))
        return true;
    entry->history.count += sightings - entry->sightings;
    entry->history.last_seen = units_date(time(NULL));
    entry->history.last_build = run->build;
    entry->sightings = sightings;
    entry->reproducible = finding->reproducible;
    finding_set_cause(entry, text_view(&failure->cause), view_of(failure->place));
    history_mark_listed(&run->histories, &run->settings.known);
    return save(run, entry, error);
}

bool histories_update(struct property_run *run, struct error *error)
{
    bool done = true;
    for (size_t i = 0; done && run->failures_folder && i < run->triage.findings.count; i++)
        done = take_sightings(run, &run->triage.findings.items[i], error);
    for (size_t i = 0; done && i < run->regressions.checked; i++)
        done = take_check(run, &run->regressions.items[i], error);
    return done;
}
