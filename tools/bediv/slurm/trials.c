#include "slurm/trials.h"

#include "base/terminal.h"
#include "compare/launcher.h"
#include "slurm/batch.h"
#include "store/workdir.h"

#include <math.h>
#include <string.h>

bool trials_are_finished(const struct plan *plan)
{
    for (size_t i = 0; i < plan->count; i++)
        if (!launcher_is_finished(plan->trials[i].folder))
            return false;
    return true;
}

/* A trial that is requeued starts again, as under the runner. */
static void format_array(const struct plan *plan, const size_t *indexes, size_t count,
                         const struct call *call, const char *out, struct text *script)
{
    batch_begin(script, &(struct batch){"bediv-trials", count, 0, plan->seconds}, call);
    text_puts(script, "case $SLURM_ARRAY_TASK_ID in\n");
    for (size_t i = 0; i < count; i++) {
        const struct planned *trial = &plan->trials[indexes[i]];
        text_printf(script, "%zu) trial=", i);
        text_shell(script, trial->folder);
        text_puts(script, "; set --");
        strings_format_shell(&trial->command, script);
        text_puts(script, " ;;\n");
    }
    text_puts(script, "*) exit 2 ;;\nesac\naside=");
    text_shell(script, out);
    text_puts(script, "/unfinished\n"
                      "if [ -e \"$trial\" ]; then\n"
                      "    mkdir -p -- \"$aside\"\n"
                      "    mv -- \"$trial\" \"$(mktemp -d -- \"$aside/XXXXXX\")\"\n"
                      "fi\n"
                      "mkdir -p -- \"$trial\"\n"
                      "exec \"$@\" >>\"$trial/" LAUNCHER_LOG "\" 2>&1\n");
}

/* It is this command without Slurm, so it runs any trial that the arrays did not finish. */
static void format_comparison(const struct call *call, const char *out, struct text *script)
{
    AUTO_FREE char *tool = file_this_program();
    AUTO_FREE char *folder = file_absolute(out);
    batch_begin(script, &(struct batch){"bediv-compare", .seconds = INFINITY}, call);
    batch_log(script, call, folder, "compare.txt");
    text_puts(script, "exec ");
    text_shell(script, tool);
    for (char *const *word = call->argv + 1; *word && strcmp(*word, "--") != 0; word++) {
        if (strcmp(*word, "--slurm") == 0)
            continue;
        text_puts(script, " ");
        text_shell(script, *word);
    }
    text_puts(script, " --jobs \"${SLURM_CPUS_PER_TASK:-1}\"\n");
}

static bool submit_comparison(const struct call *call, const char *out, size_t trials,
                              struct text *arrays, struct error *error)
{
    struct text script = {0};
    CLEANUP(text_free) struct text id = {0};
    struct text lines = {0};
    format_comparison(call, out, &script);
    bool done = batch_submit(&script, arrays->data, &id, error);
    for (char *colon = arrays->data; (colon = strchr(colon, ':'));)
        *colon = ' ';
    text_printf(&lines, "Submitted %zu trial%s as job%s\n", trials, trials == 1 ? "" : "s",
                arrays->data);
    if (done)
        terminal_put(&(struct terminal){0}, &lines, STYLE_PLAIN,
                     "Submitted their comparison as job %s\nThe page will be %s/compare.html.\n",
                     id.data + 1, out);
    text_flush(&lines, stdout);
    return done;
}

bool trials_submit(const struct plan *plan, const struct call *call, const char *out,
                   struct error *error)
{
    AUTO_FREE size_t *indexes = memory_zeroed(plan->count, sizeof *indexes);
    size_t count = 0;
    bool done = true;
    for (size_t i = 0; done && i < plan->count; i++) {
        const char *folder = plan->trials[i].folder;
        done =
            !workdir_is_held(folder) || error_set(error, "a trial is still running in %s", folder);
        indexes[count] = i;
        count += !launcher_is_finished(folder);
    }
    if (done && call->prints && count > BATCH_MOST_TASKS)
        done = error_set(error,
                         "one script holds %d trials, and there are %zu. Print those of one "
                         "harness or strategy at a time.",
                         BATCH_MOST_TASKS, count);
    CLEANUP(text_free) struct text arrays = {0};
    for (size_t first = 0; done && first < count; first += BATCH_MOST_TASKS) {
        struct text script = {0};
        format_array(plan, indexes + first, MIN(count - first, BATCH_MOST_TASKS), call, out,
                     &script);
        if (call->prints)
            text_flush(&script, stdout);
        else
            done = batch_submit(&script, NULL, &arrays, error);
    }
    if (done && call->prints)
        fputs("After its tasks have ended, the same command without --slurm and --print writes the "
              "comparison.\n",
              stderr);
    else if (done && arrays.size)
        done = submit_comparison(call, out, count, &arrays, error);
    return done;
}
