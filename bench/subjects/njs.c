/* njs, the JavaScript engine of nginx, in its sandbox. A script is valid if it compiles. It then
 * runs, as do the jobs of its promises, and may throw whatever it likes. njs lacks much that came
 * after ECMAScript 5.1, such as classes, so it is given none of that. */
#include "quota.h"
#include "subject.h"
#include "zone.h"

#include <njs.h>

static void *open_engine(void)
{
    njs_vm_opt_t options;
    njs_vm_opt_init(&options);
    options.init = options.sandbox = options.unsafe = 1;
    quota_renew();
    return njs_vm_create(&options);
}

static bool run_script(void *vm, const char *text, size_t size)
{
    u_char *start = (u_char *)text;
    njs_opaque_value_t result;
    if (njs_vm_compile(vm, &start, start + size) != NJS_OK)
        return false;
    njs_vm_start(vm, njs_value_arg(&result));
    while (quota_allows(QUOTA_STEP) && njs_vm_execute_pending_job(vm) > NJS_OK)
        continue;
    return true;
}

static void close_engine(void *vm)
{
    njs_vm_destroy(vm);
}

const struct subject subject = {
    .language = {.syntax = LANGUAGE_JAVASCRIPT, .es5 = true},
    .set_up = zone_use_utc,
    .open = open_engine,
    .run = run_script,
    .close = close_engine,
};
