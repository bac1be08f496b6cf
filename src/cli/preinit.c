/* A member of the archive by itself, as a shared object cannot have a .preinit_array. Whatever
 * knows that it is going into a program refers to it: main, a property that is not compiled for a
 * shared object, bediv-cc and the CMake target. */
#include "base/base.h"
#include "bediv.h"
#include "cli/entry.h"

/* A program that uses nothing of the engine must not get it. */
#pragma weak bd_impl_at_start

EXPORTED void bd_impl_link_preinit(void)
{
}

static void at_start(int argc, char **argv, char **environment)
{
    if (bd_impl_at_start)
        bd_impl_at_start(argc, argv, environment);
}

/* The loader calls it after a sanitizer has started, and before any library's constructor. */
__attribute__((section(".preinit_array"),
               used)) static void (*const before_constructors)(int, char **, char **) = at_start;
