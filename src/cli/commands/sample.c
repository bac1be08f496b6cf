/* The command `sample`. The worker prints each case that it survives, and the supervisor the rest.
 */
#include "base/file.h"
#include "cli/commands/commands.h"

#include "executor/runner.h"
#include "triage/report.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

struct sampler {
    struct worker worker;
    struct strategy *strategy;
    enum status status;
    int output; /* the real standard output, which the worker's is not */
};

/* Frees the verdict. Returns false if nobody reads the output any more. */
static bool print_case(const struct sampler *sampler, size_t index, struct text *verdict)
{
    CLEANUP(text_free) struct text text = {0};
    text_printf(&text, "\n#%zu %s\n", index + 1, verdict->data);
    report_case(worker_record(&sampler->worker), &text);
    bool written = file_write_fd(sampler->output, text.data, text.size);
    text_free(verdict);
    return written;
}

static bool run_sample(void *context, size_t index)
{
    struct sampler *sampler = context;
    struct text text = {0};
    signal(SIGPIPE, SIG_IGN);
    strategy_random.start(sampler->strategy);
    enum verdict verdict = worker_run_case(&sampler->worker.context, &sampler->strategy->source);
    report_verdict(&sampler->worker.context.c, verdict, &text);
    return print_case(sampler, index, &text);
}

static bool print_fatal_case(void *context, size_t index, enum exit_reason reason)
{
    struct sampler *sampler = context;
    struct text verdict = {0};
    if (reason == EXIT_REASON_INVALID) {
        text_puts(&verdict, "invalid");
    } else if (reason == EXIT_REASON_FAILURE) {
        CLEANUP(text_free) struct text cause = {0};
        failure_cause(&sampler->worker, &cause);
        text_printf(&verdict,
                    "failed (%s): ", failure_kind_name(failure_kind_of(&sampler->worker)));
        text_show(&verdict, cause.data, cause.size);
        sampler->status = STATUS_FAILED;
    } else {
        return reason == EXIT_REASON_STOPPED;
    }
    print_case(sampler, index, &verdict);
    return true;
}

enum status command_sample(const struct settings *settings, uint64_t count)
{
    const struct exec_settings *exec = &settings->exec;
    CLEANUP(shared_free) struct shared shared = {0};
    struct strategy_setup setup = {.shared = &shared,
                                   .max_choices = worker_budget(exec, exec->max_choices).ceiling};
    struct sampler sampler = {.output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)};
    sampler.strategy = strategy_random.join(&setup, NULL, rng_seeded(settings->search.seed));
    worker_init(&sampler.worker, &shared, exec, exec->max_choices);
    sampler.worker.context.c.keep_notes = true;

    printf("Samples of %s, seed %" PRIu64 "\n", exec->property->name, settings->search.seed);
    struct error error;
    enum exit_reason reason =
        runner_run_list(&sampler.worker,
                        &(struct case_list){count, &sampler, run_sample, print_fatal_case}, &error);
    record_print_warning(worker_record(&sampler.worker));
    if (reason == EXIT_REASON_ERROR || reason == EXIT_REASON_IN_ENGINE)
        sampler.status = error_print(&error);
    worker_free(&sampler.worker);
    close(sampler.output);
    return sampler.status;
}
