/* A member of the archive by itself, so it is linked only into a program that has no main. */
#include "base/base.h"
#include "bediv.h"

EXPORTED int main(int argc, char **argv)
{
    bd_impl_link_preinit();
    return bd_main(argc, argv);
}
