/* The command `sample`. The worker prints each case that it survives, and the supervisor the rest.
 */
#include "base/file.h"
#include "cli/commands/commands.h"
#include "executor/signals.h"
#include "executor/watchdog.h"
#include "triage/report.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

struct sampler {
    struct worker worker;
    struct strategy *strategy;
    uint64_t count;
    uint64_t *begun; /* shared */
    int output;      /* the real standard output, which the worker's is not */
};

/* Frees the verdict. Returns false if nobody reads the output any more. */
static bool print_case(const struct sampler *sampler, struct text *verdict)
{
    struct text text = {0};
    text_printf(&text, "\n#%" PRIu64 " %s\n", *sampler->begun, verdict->data);
    report_case(&sampler->worker.c.record, &text);
    bool written = file_write_fd(sampler->output, text.data, text.size);
    text_free(&text);
    text_free(verdict);
    return written;
}

static void run_samples(void *argument)
{
    struct sampler *sampler = argument;
    signal(SIGPIPE, SIG_IGN);
    for (bool heard = true; heard && *sampler->begun < sampler->count;) {
        ++*sampler->begun;
        strategy_random.start(sampler->strategy);
        enum verdict verdict = worker_run_case(&sampler->worker, &sampler->strategy->source);
        struct text text = {0};
        report_verdict(&sampler->worker.c, verdict, &text);
        heard = print_case(sampler, &text);
    }
}

static void print_fatal_case(const struct sampler *sampler, enum exit_reason reason)
{
    struct text verdict = {0};
    if (reason == EXIT_REASON_INVALID) {
        text_puts(&verdict, "invalid");
    } else {
        struct text cause = {0};
        failure_cause(&sampler->worker, &cause);
        text_printf(&verdict,
                    "failed (%s): ", failure_kind_name(failure_kind_of(&sampler->worker)));
        text_show(&verdict, cause.data, cause.size);
        text_free(&cause);
    }
    print_case(sampler, &verdict);
}

static enum status supervise(struct sampler *sampler, struct error *error)
{
    enum status status = STATUS_PASSED;
    while (!signals_interrupted()) {
        if (!worker_start(&sampler->worker, run_samples, sampler, error))
            return STATUS_ERROR;
        while (!watchdog_wait(&sampler->worker))
            continue;
        enum exit_reason reason = failure_exit_reason(&sampler->worker, error);
        if (reason == EXIT_REASON_DONE)
            break;
        if (reason == EXIT_REASON_STOPPED)
            continue;
        if (reason == EXIT_REASON_ERROR || reason == EXIT_REASON_IN_ENGINE)
            return STATUS_ERROR;
        print_fatal_case(sampler, reason);
        status = reason == EXIT_REASON_FAILURE ? STATUS_FAILED : status;
    }
    return status;
}

enum status command_sample(const struct settings *settings, uint64_t count)
{
    struct shared shared = {0};
    struct strategy_setup setup = {.shared = &shared, .max_choices = settings->max_choices};
    struct sampler sampler = {.count = count,
                              .begun = shared_alloc(&shared, sizeof *sampler.begun),
                              .output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)};
    sampler.strategy = strategy_random.join(&setup, NULL, rng_seeded(settings->seed));
    worker_init(&sampler.worker, &shared, settings, settings->max_choices);
    sampler.worker.c.keep_notes = true;
    printf("Samples of %s, seed %" PRIu64 "\n", settings->property->name, settings->seed);
    struct error error;
    enum status status = supervise(&sampler, &error);
    record_pass_on_warning(&sampler.worker.c.record);
    if (status == STATUS_ERROR)
        error_print(&error);
    worker_free(&sampler.worker);
    close(sampler.output);
    shared_free(&shared);
    return status;
}
