/* A member of the archive by itself, as a shared object cannot have a .preinit_array. */
#include "cli/host.h"

/* A program that uses nothing of the engine must not get it. */
#pragma weak bd_impl_at_start

const char preinit_anchor;

static void at_start(int argc, char **argv, char **environment)
{
    if (bd_impl_at_start)
        bd_impl_at_start(argc, argv, environment);
}

/* The loader calls it after a sanitizer has started, and before any library's constructor. */
__attribute__((section(".preinit_array"), used)) static constructor *const before_constructors =
    at_start;
