/* The command `slurm`: an array of shards, and a job that merges them after their end. */
#include "campaign/harness_info.h"
#include "slurm/batch.h"
#include "store/default_folder.h"
#include "store/workdir.h"

#include <math.h>

struct job {
    const struct call *call;
    char *harness, *property, *out, *logs;
    struct strings start; /* of a command to the harness */
    double seconds;
};

static bool pick_property(struct job *job, struct error *error)
{
    const struct strings *operands = &job->call->operands;
    CLEANUP(strings_free) struct strings properties = {0};
    if (!harness_query(job->harness, &job->call->passed_on, &job->start, &properties,
                       &(uint64_t){0}, error))
        return false;
    if (operands->count > 1 ? strings_have(&properties, operands->items[1])
                            : properties.count == 1) {
        job->property =
            text_format("%s", operands->count > 1 ? operands->items[1] : properties.items[0]);
    } else {
        error_set(error, "after the harness, name one of its properties:");
        for (size_t i = 0; i < properties.count; i++)
            error_set(error, "%s%s %s", error->message, i ? "," : "", properties.items[i]);
    }
    return job->property;
}

/* A mistake should show now, and not after the wait in the queue. */
static bool check_options(struct job *job, struct error *error)
{
    CLEANUP(options_free) struct options options;
    const struct strings *seeds = &options.settings.seed_paths;
    bool done = harness_parse_options(&options, &job->call->passed_on, error) &&
                options_load(&options, error);
    for (size_t i = 0; done && i < seeds->count; i++)
        done = file_exists(seeds->items[i]) ||
               error_set(error, "there is no file or folder %s", seeds->items[i]);
    job->seconds = options.settings.stop.time;
    return done && (job->call->jobs <= MAX_JOBS ||
                    error_set(error, "a shard can have at most %d jobs", MAX_JOBS));
}

/* The harness must take the shell's place, or it would have no time to save when it is stopped. */
static void format_shards(const struct job *job, struct text *script)
{
    const struct call *call = job->call;
    bool takes_all = call->has_jobs && !call->jobs;
    batch_begin(script, &(struct batch){"bediv", call->shards, call->jobs, job->seconds}, call);
    batch_log(script, call, job->logs, "task-$SLURM_ARRAY_TASK_ID.txt");
    text_puts(script, "exec");
    strings_format_shell(&job->start, script);
    text_puts(script, " fuzz ");
    text_shell(script, job->property);
    text_puts(script, " --out ");
    text_shell(script, job->out);
    text_printf(script, " --jobs %s", takes_all ? "all" : "\"${SLURM_CPUS_PER_TASK:-1}\"");
    strings_format_shell(&call->passed_on, script);
    text_puts(script, "\n");
}

static void put_merge_command(const struct job *job, const char *tool, struct text *out)
{
    text_shell(out, tool);
    text_puts(out, " merge ");
    text_shell(out, job->out);
    text_puts(out, " --out ");
    text_shell(out, job->out);
}

static void format_merge(const struct job *job, struct text *script)
{
    AUTO_FREE char *tool = file_this_program();
    batch_begin(script, &(struct batch){"bediv-merge", .seconds = INFINITY}, job->call);
    batch_log(script, job->call, job->logs, "merge.txt");
    put_merge_command(job, tool, script);
    text_puts(script, "\nexec ");
    text_shell(script, tool);
    text_puts(script, " report ");
    text_shell(script, job->out);
    text_puts(script, "\n");
}

static void tell_of_merge(const struct job *job)
{
    CLEANUP(text_free) struct text command = {0};
    put_merge_command(job, "bediv", &command);
    text_print(stderr, "After its tasks have ended, run: %s\n", command.data);
}

static bool submit(const struct job *job, struct text *script, struct error *error)
{
    CLEANUP(text_free) struct text shards = {0};
    CLEANUP(text_free) struct text merge = {0};
    if (!file_make_folder(job->logs, error) || !batch_submit(script, NULL, &shards, error))
        return false;
    text_print(stdout, "Submitted the shards as job %s\n", shards.data + 1);
    format_merge(job, script);
    if (!batch_submit(script, shards.data, &merge, error)) {
        tell_of_merge(job);
        return false;
    }
    text_print(stdout,
               "Submitted their merge as job %s\nResults will be in %s. Meanwhile, bediv "
               "report shows how far they are.\n",
               merge.data + 1, job->out);
    return true;
}

bool tool_slurm(const struct call *call, struct error *error)
{
    struct job job = {call, harness_locate(call->operands.items[0])};
    CLEANUP(text_free) struct text script = {0};
    CLEANUP(default_folder_release) struct default_folder usual = {0};
    bool done =
        batch_check(call, error) && pick_property(&job, error) && check_options(&job, error);
    if (done) {
        usual = default_folder_choose(
            &(struct folder_request){WORKDIR_DEFAULT_PARENT, job.property, job.harness,
                                     .claims = !call->out && !call->prints});
        job.out = file_absolute(call->out ? call->out : usual.path);
        job.logs = workdir_path(job.out, WORKDIR_LOGS);
        format_shards(&job, &script);
        done = out_folder_check(job.out, &workdir_layout, error);
    }
    if (done && call->prints) {
        text_flush(&script, stdout);
        tell_of_merge(&job);
    } else if (done) {
        usual.has_claim = false; /* It stays, as the tasks may wait long in the queue. */
        done = submit(&job, &script, error);
    }
    free(job.logs);
    free(job.out);
    free(job.property);
    free(job.harness);
    strings_free(&job.start);
    return done;
}
