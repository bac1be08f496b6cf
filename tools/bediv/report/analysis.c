#include "report/analysis.h"

#include "project/properties.h"
#include "report/sum.h"
#include "store/project_folder.h"
#include "sync/shards.h"

/* ---- One property ---- */

/* Where a relative path may start. A class names its source file only from its package on. */
static void find_roots(const struct call *call, const struct result *result, struct strings *roots)
{
    static const char *const usual[] = {"src/main/java", "src/test/java", "src"};
    for (size_t i = 0; i < call->sources.count; i++)
        strings_add(roots, file_absolute(call->sources.items[i]));
    const char *working = result->file.harness.folder;
    for (size_t i = 0; *working && result->file.harness.subject.count && i < LENGTH(usual); i++)
        strings_add(roots, text_format("%s/%s", working, usual[i]));
    if (*working)
        strings_add(roots, text_format("%s", working));
}

/* Shards are merged in memory, so the report is current and only it is written. */
static bool load_result(struct analysis *self, const char *folder, struct error *error)
{
    self->is_running = workdir_is_held(folder);
    if (!shards_are_in(folder)) {
        self->result = &self->own_result;
        return result_load(&self->own_result, folder, error);
    }
    bool done = merged_make(&self->merged, &(struct strings){(char **)&folder, 1}, NULL, error);
    self->merged.result.folder = text_format("%s", folder);
    self->result = &self->merged.result;
    for (size_t i = 0; done && i < self->merged.inputs.count; i++)
        self->is_running |= workdir_is_held(self->merged.inputs.items[i].folder);
    return done;
}

/* In a project, --harness stands for the one of its name, or for any that is gone. */
static const char *harness_of(const struct report_data *data, const struct call *call,
                              const struct result *result)
{
    const char *recorded = result->file.harness.path;
    return call->harness && (!data->is_project || !file_exists(recorded) ||
                             strcmp(file_name(recorded), file_name(call->harness)) == 0)
               ? call->harness
               : recorded;
}

static bool analyse(struct report_data *data, struct analysis *self, const char *folder,
                    const struct call *call, struct error *error)
{
    if (!properties_load_findings(folder, &self->findings, error) ||
        !properties_load_builds(folder, &self->builds, error))
        return false;
    if (data->is_project && !result_is_in(folder) && !shards_are_in(folder))
        return true;
    if (!load_result(self, folder, error) ||
        !sites_load(&self->sites, &data->modules, self->result,
                    harness_of(data, call, self->result), error))
        return false;
    CLEANUP(strings_free) struct strings roots = {0};
    find_roots(call, self->result, &roots);
    details_load(&self->details, self->result, &self->sites);
    self->breakdown = breakdown_of(&self->sites, &roots);
    self->blockers =
        blockers_find(&self->sites, &self->breakdown,
                      &(struct blocker_evidence){&self->details, &self->result->file.findings}, 1);
    return true;
}

static void analysis_free(struct analysis *self)
{
    blockers_free(&self->blockers);
    details_free(&self->details);
    breakdown_free(&self->breakdown);
    sites_free(&self->sites);
    result_free(&self->own_result);
    merged_free(&self->merged);
    findings_free(&self->findings);
    builds_free(&self->builds);
    free(self->error);
}

/* ---- Several ---- */

/* The lines of a build that is gone need not be today's, so they count only if all are so. */
static void add_up(struct report_data *data)
{
    struct analysis *sum = data->sum = &data->own_sum;
    AUTO_FREE struct blocker_evidence *evidence = memory_zeroed(data->count, sizeof *evidence);
    size_t count = 0;
    bool has_whole = false;
    for (size_t i = 0; i < data->count; i++)
        has_whole |= data->properties[i].result && !data->properties[i].sites.shortfall;
    for (struct analysis *each = data->properties; each < data->properties + data->count; each++) {
        each->is_in_sum = each->result && (!has_whole || !each->sites.shortfall);
        if (!each->is_in_sum)
            continue;
        sum_add_sites(&sum->sites, &each->sites);
        details_add(&sum->details, &each->details);
        evidence[count++] = (struct blocker_evidence){&each->details, &each->result->file.findings};
        if (each->sites.shortfall && !sum->sites.shortfall)
            sum->sites.shortfall = text_format("%s", each->sites.shortfall);
    }
    sum->name = "All properties";
    sum->breakdown = breakdown_of(&sum->sites, &(struct strings){0});
    sum->blockers = blockers_find(&sum->sites, &sum->breakdown, evidence, count);
}

bool report_data_load(struct report_data *data, const struct call *call, struct error *error)
{
    const char *folder = call->operands.items[0];
    *data = (struct report_data){0};
    for (size_t i = 0; i < call->sources.count; i++)
        if (!file_is_folder(call->sources.items[i]))
            return error_set(error, "--sources takes a folder, and %s is none",
                             call->sources.items[i]);
    project_folder_list(folder, &data->folders);
    data->is_project = data->folders.count;
    if (!data->is_project)
        strings_add(&data->folders, text_format("%s", folder));
    data->count = data->folders.count;
    data->sum = data->properties = memory_zeroed(data->count, sizeof *data->properties);
    for (size_t i = 0; i < data->count; i++) {
        struct analysis *each = &data->properties[i];
        if (!analyse(data, each, data->folders.items[i], call, error)) {
            if (!data->is_project)
                return false;
            each->error = text_format("%s", error->message);
            each->result = NULL;
        }
        each->name =
            data->is_project ? file_name(data->folders.items[i]) : each->result->file.property;
    }
    if (data->is_project)
        add_up(data);
    return true;
}

void report_data_free(struct report_data *data)
{
    analysis_free(&data->own_sum);
    for (size_t i = 0; i < data->count; i++)
        analysis_free(&data->properties[i]);
    free(data->properties);
    modules_free(&data->modules);
    strings_free(&data->folders);
}
