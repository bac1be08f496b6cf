/* A constructor that looks for --bediv. It is a member of the archive by itself, and brings
 * preinit.c with it. Whatever knows that it is going into a program refers to it: main, a property
 * that is not compiled for a shared object, bediv-cc and the CMake target. */
#include "bediv.h"
#include "cli/host.h"

#include <unistd.h>

#pragma weak bd_impl_before_main

extern const char preinit_anchor;
LINK_WITH(preinit_anchor);

extern constructor *const __init_array_start[], *const __init_array_end[];
__attribute__((weak, visibility("default"))) extern const char bd_impl_has_main;
__attribute__((weak, visibility("default"))) extern main_function own_main __asm__("main");

EXPORTED void bd_impl_link_preinit(void)
{
}

static constructor before_main;

static void construct_rest(int argc, char **argv)
{
    bool is_past = false;
    for (constructor *const *each = __init_array_start; each < __init_array_end; each++) {
        if (is_past)
            (*each)(argc, argv, environ);
        is_past |= *each == before_main;
    }
}

static void before_main(int argc, char **argv, char **environment)
{
    (void)environment;
    if (bd_impl_before_main)
        bd_impl_before_main(argc, argv, construct_rest, &bd_impl_has_main ? NULL : own_main);
}

/* Its turn depends on the order of the link, so it may have to run the later ones itself. */
__attribute__((section(".init_array"), used)) static constructor *const among_constructors =
    before_main;
