/* A member of the archive by itself, so it is linked only into a program that has no main. */
#include "base/base.h"
#include "bediv.h"
#include "cli/entry.h"

EXPORTED int main(int argc, char **argv)
{
    bd_impl_link_preinit();
    entry_exit(bd_main(argc, argv));
}
