#include "slurm/batch.h"

#include "base/process.h"
#include "base/view.h"

#include <math.h>
#include <string.h>

/* Slurm's limit leaves room for the corpus to run again, for shrinking, and for saving. */
#define SPARE_MINUTES 10
#define SPARE_SHARE 0.02

bool batch_check(const struct call *call, struct error *error)
{
    const struct strings *options = &call->for_sbatch;
    for (size_t i = 0; i < options->count; i++)
        if (strpbrk(options->items[i], "\r\n"))
            return error_set(error, "an option for sbatch cannot hold a line break");
    if (options->count && *options->items[0] != '-')
        return error_set(error, "what follows -- is for sbatch, and '%s' is no option",
                         options->items[0]);
    return call->prints || process_on_path("sbatch") ||
           error_set(error, "sbatch is not on the PATH. Run this where Slurm is installed, or add "
                            "--print to get the script.");
}

/* How many words the option at `index` has, if it is this one. sbatch takes abbreviations. */
static size_t match_option(const struct strings *options, size_t index, const char *letter,
                           const char *name)
{
    const char *word = options->items[index];
    size_t size = strcspn(word, "=");
    if (view_starts_with(view_of(word), letter))
        return word[strlen(letter)] ? 1 : 2;
    return size >= strlen("--xx") && strncmp(word, name, size) == 0 ? (word[size] ? 1 : 2) : 0;
}

static void put_option(struct text *script, const char *word)
{
    bool is_plain = *word && !strpbrk(word, " \t\v\f\"'\\#");
    text_puts(script, is_plain ? " " : " \"");
    for (; *word; word++)
        text_printf(script, "%s%c", strchr("\"\\", *word) ? "\\" : "", *word);
    text_puts(script, is_plain ? "" : "\"");
}

static void put_options(struct text *script, const struct strings *options, bool is_array)
{
    CLEANUP(text_free) struct text line = {0};
    for (size_t i = 0; i < options->count;) {
        size_t skipped = is_array ? 0 : match_option(options, i, "-a", "--array");
        if (!skipped)
            put_option(&line, options->items[i]);
        i += MAX(skipped, 1);
    }
    if (line.size)
        text_printf(script, "#SBATCH%s\n", line.data);
}

void batch_begin(struct text *script, const struct batch *batch, const struct call *call)
{
    text_printf(script, "#!/bin/sh\n#SBATCH --job-name=%s\n", batch->name);
    if (batch->tasks)
        text_printf(script, "#SBATCH --array=0-%zu\n", batch->tasks - 1);
    if (batch->cores)
        text_printf(script, "#SBATCH --cpus-per-task=%zu\n", batch->cores);
    if (isfinite(batch->seconds))
        text_printf(script, "#SBATCH --time=%.0f\n",
                    ceil(batch->seconds * (1 + SPARE_SHARE) / 60) + SPARE_MINUTES);
    text_puts(script, "#SBATCH --requeue --open-mode=append --output=/dev/null\n");
    put_options(script, &call->for_sbatch, batch->tasks);
    AUTO_FREE char *here = file_absolute(".");
    text_puts(script, "set -e\ncd ");
    text_shell(script, here);
    text_puts(script, "\n");
}

void batch_log(struct text *script, const struct call *call, const char *folder, const char *name)
{
    for (size_t i = 0; i < call->for_sbatch.count; i++)
        if (match_option(&call->for_sbatch, i, "-o", "--output"))
            return;
    text_puts(script, "logs=");
    text_shell(script, folder);
    text_printf(script, "\nmkdir -p \"$logs\"\nexec >>\"$logs/%s\" 2>&1\n", name);
}

/* Under --wait its status is that of the tasks, so the number is what shows success. */
bool batch_submit(struct text *script, const char *after, struct text *ids, struct error *error)
{
    AUTO_FREE char *dependency = after ? text_format("--dependency=afterany%s", after) : NULL;
    CLEANUP(text_free) struct text answer = {0};
    process_run_showing_errors((const char *[]){"sbatch", "--parsable", dependency, NULL}, script,
                               &answer);
    int digits = (int)strspn(text_view(&answer).data, "0123456789");
    if (digits)
        text_printf(ids, ":%.*s", digits, answer.data);
    text_free(script);
    return digits || error_set(error, "sbatch did not submit the job; --print shows the script");
}
