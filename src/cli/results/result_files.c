#include "cli/results/result_files.h"

#include "cli/results/junit.h"
#include "cli/results/sarif.h"

static enum status write_one(const struct outcomes *outcomes, const char *path,
                             void (*format)(const struct outcomes *, struct text *))
{
    if (!path)
        return STATUS_PASSED;
    CLEANUP(text_free) struct text text = {0};
    AUTO_FREE char *folder = file_beside(path, ".");
    struct error error;
    format(outcomes, &text);
    return file_make_folder(folder, &error) && file_write(path, text.data, text.size, &error)
               ? STATUS_PASSED
               : error_print(&error);
}

enum status result_files_write(const struct outcomes *outcomes, const struct options *options)
{
    enum status junit = write_one(outcomes, options->junit, junit_format);
    enum status sarif = write_one(outcomes, options->sarif, sarif_format);
    enum status worst = MAX(junit, sarif);
    for (size_t i = 0; i < outcomes->count; i++)
        worst = MAX(worst, outcomes->items[i].status);
    return worst;
}
