/* The command `keep`, which copies a finding's case to where `test` replays it. */
#include "commands.h"
#include "corpus/committed.h"
#include "project/properties.h"
#include "store/workdir.h"

/* The path for the case, on the heap: one that has it already, or else one that is free. */
static char *choose_path(const char *folder, const char *id, struct view text, bool *is_there)
{
    for (unsigned n = 1;; n++) {
        char *path = text_format("%s/%s%s%.0u.case", folder, id, n > 1 ? "-" : "", n > 1 ? n : 0);
        CLEANUP(text_free) struct text own = {0};
        *is_there = file_exists(path);
        if (!*is_there || (file_read(path, CASEFILE_MAX_FILE, &own, &(struct error){0}) &&
                           view_equals(text_view(&own), text)))
            return path;
        free(path);
    }
}

static bool keep(const struct call *call, const char *finding, struct error *error)
{
    AUTO_FREE char *whole = file_absolute(finding);
    AUTO_FREE char *source = workdir_path(finding, finding_case_name(finding));
    CLEANUP(casefile_free) struct casefile file = {0};
    CLEANUP(text_free) struct text text = {0};
    if (!casefile_read(&file, source, error) || !file_read(source, CASEFILE_MAX_FILE, &text, error))
        return false;
    if (strchr(file.property, '/') || *file.property == '.')
        return error_set(error, "%s: '%s' cannot name a folder", source, file.property);
    AUTO_FREE char *folder =
        workdir_path(call->cases ? call->cases : COMMITTED_DEFAULT, file.property);
    bool is_there = false;
    AUTO_FREE char *path = choose_path(folder, file_name(whole), text_view(&text), &is_there);
    if (!is_there &&
        !(file_make_folder(folder, error) && file_write(path, text.data, text.size, error)))
        return false;
    text_print(stdout, is_there ? "%s has it already\n" : "Wrote %s\n", path);
    if (!file_exists_in(finding, FINDING_SHRUNK))
        warning_print("%s has not been shrunk, and may not fail by itself", file_name(whole));
    return true;
}

/* Several properties may have met one bug, and each has a case of its own. */
static bool find(const char *parent, const char *id, struct strings *findings, struct error *error)
{
    CLEANUP(strings_free) struct strings folders = {0};
    size_t before = findings->count;
    bool done = properties_list_folders(parent, &folders, error);
    for (size_t i = 0; done && i < folders.count; i++) {
        CLEANUP(findings_free) struct findings own = {0};
        done = properties_load_findings(folders.items[i], &own, error);
        if (findings_get(&own, id))
            strings_add(findings, text_format("%s", findings_get(&own, id)->folder));
    }
    return done && (findings->count > before ||
                    error_set(error, "%s has no finding %s; bediv findings lists those that it has",
                              parent, id));
}

bool tool_keep(const struct call *call, struct error *error)
{
    CLEANUP(strings_free) struct strings findings = {0};
    const char *parent = WORKDIR_DEFAULT_PARENT;
    for (size_t i = 0; i < call->operands.count; i++) {
        const char *word = call->operands.items[i];
        if (file_exists_in(word, finding_case_name(word)))
            strings_add(&findings, text_format("%s", word));
        else if (file_is_regular(word))
            strings_add(&findings, file_beside(word, "."));
        else if (file_is_folder(word))
            parent = word;
        else if (!find(parent, word, &findings, error))
            return false;
    }
    bool done = findings.count || error_set(error, "name a finding, as in: bediv keep DIR ID");
    for (size_t i = 0; done && i < findings.count; i++)
        done = keep(call, findings.items[i], error);
    return done;
}
