/* The command `slurm`: an array of shards, and a job that merges them after their end. */
#include "base/terminal.h"
#include "campaign/harness_info.h"
#include "slurm/batch.h"
#include "store/workdir.h"

#include <math.h>
#include <stdlib.h>

struct order {
    const struct call *call;
    char *harness, *property, *out, *logs;
    double seconds;
};

static bool pick_property(struct order *order, struct error *error)
{
    const struct strings *operands = &order->call->operands;
    CLEANUP(strings_free) struct strings properties = {0};
    if (!harness_query(order->harness, &order->call->passed_on, &properties, &(uint64_t){0}, error))
        return false;
    if (operands->count > 1 ? strings_have(&properties, operands->items[1])
                            : properties.count == 1) {
        order->property =
            text_format("%s", operands->count > 1 ? operands->items[1] : properties.items[0]);
    } else {
        error_set(error, "after the harness, name one of its properties:");
        for (size_t i = 0; i < properties.count; i++)
            error_set(error, "%s%s %s", error->message, i ? "," : "", properties.items[i]);
    }
    return order->property;
}

/* A mistake should show now, and not after the wait in the queue. */
static bool check_options(struct order *order, struct error *error)
{
    CLEANUP(options_free) struct options options;
    const struct strings *seeds = &options.settings.seed_paths;
    bool done = harness_parse_options(&options, &order->call->passed_on, error) &&
                options_load(&options, error);
    for (size_t i = 0; done && i < seeds->count; i++)
        done = file_exists(seeds->items[i]) ||
               error_set(error, "there is no file or folder %s", seeds->items[i]);
    order->seconds = options.settings.stop.time;
    return done && (order->call->jobs <= MAX_JOBS ||
                    error_set(error, "a shard can have at most %d jobs", MAX_JOBS));
}

/* The harness must take the shell's place, or it would have no time to save when it is stopped. */
static void format_shards(const struct order *order, struct text *script)
{
    const struct call *call = order->call;
    bool takes_all = call->has_jobs && !call->jobs;
    batch_begin(script, &(struct batch){"bediv", call->shards, call->jobs, order->seconds}, call);
    batch_log(script, call, order->logs, "task-$SLURM_ARRAY_TASK_ID.txt");
    text_puts(script, "exec ");
    text_shell(script, order->harness);
    text_puts(script, " fuzz ");
    text_shell(script, order->property);
    text_puts(script, " --out ");
    text_shell(script, order->out);
    text_printf(script, " --jobs %s", takes_all ? "all" : "\"${SLURM_CPUS_PER_TASK:-1}\"");
    batch_put_words(script, &call->passed_on);
    text_puts(script, "\n");
}

static void put_merge_command(const struct order *order, const char *tool, struct text *out)
{
    text_shell(out, tool);
    text_puts(out, " merge ");
    text_shell(out, order->out);
    text_puts(out, " --out ");
    text_shell(out, order->out);
}

static void format_merge(const struct order *order, struct text *script)
{
    AUTO_FREE char *tool = file_this_program();
    batch_begin(script, &(struct batch){"bediv-merge", .seconds = INFINITY}, order->call);
    batch_log(script, order->call, order->logs, "merge.txt");
    put_merge_command(order, tool, script);
    text_puts(script, "\nexec ");
    text_shell(script, tool);
    text_puts(script, " report ");
    text_shell(script, order->out);
    text_puts(script, "\n");
}

static void tell_of_merge(const struct order *order)
{
    CLEANUP(text_free) struct text command = {0};
    struct text line = {0};
    put_merge_command(order, "bediv", &command);
    terminal_put(&(struct terminal){0}, &line, STYLE_PLAIN, "After its tasks have ended, run: %s\n",
                 command.data);
    text_flush(&line, stderr);
}

static bool submit(const struct order *order, struct text *script, struct error *error)
{
    CLEANUP(text_free) struct text shards = {0};
    CLEANUP(text_free) struct text merge = {0};
    struct text lines = {0};
    bool done = file_make_folder(order->logs, error) && batch_submit(script, NULL, &shards, error);
    if (done) {
        printf("Submitted the shards as job %s\n", shards.data + 1);
        fflush(stdout);
        format_merge(order, script);
        done = batch_submit(script, shards.data, &merge, error);
        if (!done)
            tell_of_merge(order);
    }
    if (done)
        terminal_put(&(struct terminal){0}, &lines, STYLE_PLAIN,
                     "Submitted their merge as job %s\nResults will be in %s. Meanwhile, bediv "
                     "report shows how far they are.\n",
                     merge.data + 1, order->out);
    text_flush(&lines, stdout);
    return done;
}

bool tool_slurm(const struct call *call, struct error *error)
{
    struct order order = {call, harness_locate(call->operands.items[0])};
    CLEANUP(text_free) struct text script = {0};
    bool done =
        batch_check(call, error) && pick_property(&order, error) && check_options(&order, error);
    if (done) {
        AUTO_FREE char *usual = text_format("bediv-out/%s", order.property);
        order.out = file_absolute(call->out ? call->out : usual);
        order.logs = workdir_path(order.out, WORKDIR_LOGS);
        format_shards(&order, &script);
    }
    if (done && call->prints) {
        text_flush(&script, stdout);
        tell_of_merge(&order);
    } else if (done) {
        done = submit(&order, &script, error);
    }
    free(order.logs);
    free(order.out);
    free(order.property);
    free(order.harness);
    return done;
}
