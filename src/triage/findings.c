#include "triage/findings.h"

void findings_free(struct findings *findings)
{
    for (size_t i = 0; i < findings->count; i++) {
        struct finding *finding = &findings->items[i];
        failure_free(&finding->failure);
        text_free(&finding->report);
        choices_free(&finding->original);
        free(finding->folder);
    }
    free(findings->items);
    *findings = (struct findings){0};
}

struct finding *findings_get(const struct findings *findings, const char *id)
{
    for (size_t i = 0; i < findings->count; i++)
        if (strcmp(findings->items[i].failure.id, id) == 0)
            return &findings->items[i];
    return NULL;
}

struct finding *findings_append(struct findings *findings, const char *id, const char *parent)
{
    findings->items = memory_grow(findings->items, findings->count, sizeof *findings->items);
    struct finding *finding = &findings->items[findings->count++];
    *finding = (struct finding){.failure.kind = failure_kind_of_id(id),
                                .count = 1,
                                .folder = parent ? text_format("%s/%s", parent, id) : NULL};
    snprintf(finding->failure.id, sizeof finding->failure.id, "%s", id);
    finding_set_cause(finding, view_of(""), view_of(""));
    return finding;
}

void finding_set_cause(struct finding *finding, struct view cause, struct view place)
{
    finding->failure.cause.size = 0;
    text_append(&finding->failure.cause, cause.data, cause.size);
    free(finding->failure.place);
    finding->failure.place = memory_copy(place.data, place.size);
}

const char *finding_case_name(const char *folder)
{
    return file_exists_in(folder, FINDING_SHRUNK) ? FINDING_SHRUNK : FINDING_ORIGINAL;
}
