/* A member of the archive by itself, so it is linked only into a program that hands its own command
 * line to bediv. Any other needs --bediv for that. */
#include "base/msan.h"
#include "bediv.h"
#include "cli/host.h"
#include "executor/target.h"
#include "executor/worker.h"

int bd_main(int argc, char **argv)
{
    MSAN_IN_ENGINE;
    return host_command_line(argc, argv);
}

EXPORTED int LLVMFuzzerRunDriver(const int *argc, char **const *argv, target_function *function);

/* As libFuzzer's, it does not return. */
int LLVMFuzzerRunDriver(const int *argc, char **const *argv, target_function *function)
{
    target_set_function(function);
    worker_end_program(bd_main(*argc, *argv));
}
