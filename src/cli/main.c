/* A member of the archive by itself, so it is linked only into a program that has no main. */
#include "base/base.h"
#include "bediv.h"
#include "executor/frameworks.h"
#include "executor/worker.h"

EXPORTED const char bd_impl_has_main;

EXPORTED int main(int argc, char **argv)
{
    bd_impl_link_preinit();
    if (argc == 1 && frameworks_have_tests())
        return (int)error_printf("this program has bediv's main, which would run none of its "
                                 "GoogleTest tests. Link gtest_main before bediv, or give the "
                                 "command 'test' for its properties alone.");
    worker_end_program(bd_main(argc, argv));
}
