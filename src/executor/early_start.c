#include "executor/early_start.h"

#include "executor/properties.h"

#include <ucontext.h>
#include <unistd.h>

enum { STACK_SIZE = 8 << 20 };

static ucontext_t in_loader;
static const char *first_folder;
static void (*waiting_job)(struct worker_context *context);
static struct worker_context *waiting_context;

/* LeakSanitizer does not know the supervisor's stack, and so cannot see what that points to. */
void early_start_supervise(void (*supervise)(void), const char *folder)
{
    static ucontext_t supervisor;
    first_folder = folder;
    getcontext(&in_loader);
    if (waiting_job)
        return;
    leaks_excuse_begin();
    getcontext(&supervisor);
    supervisor.uc_stack =
        (stack_t){.ss_sp = private_alloc(&(struct shared){0}, STACK_SIZE), .ss_size = STACK_SIZE};
    makecontext(&supervisor, supervise, 0);
    setcontext(&supervisor);
}

bool early_start_is_active(void)
{
    return first_folder;
}

void early_start_leave(void (*job)(struct worker_context *context), struct worker_context *context)
{
    waiting_job = job;
    waiting_context = context;
    properties_forget();
    leaks_excuse_end();
    if (chdir(first_folder) == 0)
        setcontext(&in_loader);
    _exit(STATUS_ERROR);
}

/* The supervisor knew only the property's name. */
void early_start_resume(void)
{
    struct error error;
    const bd_impl_property **property = &waiting_context->c.property;
    *property = properties_find((*property)->name, &error);
    if (*property)
        waiting_job(waiting_context);
    _exit((int)error_print(&error));
}
