/* The names that an instrumented build needs flags for. These are their only lists: bediv-cc
 * expands them, and the top CMakeLists.txt reads them from this file's text. */
#ifndef BEDIV_COVERAGE_HOOKS_NAMES_H
#define BEDIV_COVERAGE_HOOKS_NAMES_H

/* The library functions whose operands bediv logs: strings.c defines a wrapper for each. An entry
 * has a name, a return type, the parameters, the same as arguments, the most bytes of `a` and `b`
 * that may be read, and whether a NUL ends them. */
#define WRAPPED_FUNCTIONS(X)                                                                   \
    X(memcmp, int, (const void *a, const void *b, size_t size), (a, b, size), size, false)     \
    X(bcmp, int, (const void *a, const void *b, size_t size), (a, b, size), size, false)       \
    X(strcmp, int, (const char *a, const char *b), (a, b), SIZE_MAX, true)                     \
    X(strncmp, int, (const char *a, const char *b, size_t size), (a, b, size), size, true)     \
    X(strcasecmp, int, (const char *a, const char *b), (a, b), SIZE_MAX, true)                 \
    X(strncasecmp, int, (const char *a, const char *b, size_t size), (a, b, size), size, true) \
    X(strstr, char *, (const char *a, const char *b), (a, b), SIZE_MAX, true)                  \
    X(strcasestr, char *, (const char *a, const char *b), (a, b), SIZE_MAX, true)              \
    X(memmem, void *, (const void *a, size_t a_size, const void *b, size_t size),              \
      (a, a_size, b, size), MIN(a_size, size), false)

// clang-format off

/* Those that allocations.c wraps. After the arguments come whether the call may fail, which one that
 * only frees may not, and what it then returns. */
#define ALLOCATING_FUNCTIONS(X) \
    X(malloc, void *, (size_t size), (size), true, NULL) \
    X(calloc, void *, (size_t count, size_t size), (count, size), true, NULL) \
    X(realloc, void *, (void *old, size_t size), (old, size), size, NULL) \
    X(reallocarray, void *, (void *old, size_t count, size_t size), (old, count, size), count && size, NULL) \
    X(aligned_alloc, void *, (size_t alignment, size_t size), (alignment, size), true, NULL) \
    X(posix_memalign, int, (void **block, size_t alignment, size_t size), (block, alignment, size), true, ENOMEM) \
    X(strdup, char *, (const char *text), (text), true, NULL) \
    X(strndup, char *, (const char *text, size_t size), (text, size), true, NULL)

/* What executor/program/signal_wrappers.c wraps, in a program only. */
#define SIGNAL_FUNCTIONS(X) X(sigaction) X(signal) X(__sysv_signal)

/* What a shared object looks for in the program when it is loaded: the engine or the fork server, if bediv-cc linked
 * that object, and the compilers' callbacks if it was built for libFuzzer. */
#define PROGRAM_EXPORTS(X) \
    X(bd_impl_add_counters) X(bd_impl_add_places) X(bd_impl_add_calls) \
    X(bd_impl_add_comparisons) X(bd_impl_add_increments) X(bd_impl_server_registrar) \
    X(bd_impl_add_sites) X(bd_impl_register_sites) X(bd_event) X(bd_maximize) \
    X(bd_impl_fails_allocations) X(bd_impl_allocation_fails) \
    X(__sanitizer_cov_8bit_counters_init) X(__sanitizer_cov_pcs_init) X(__sancov_lowest_stack) \
    X(__sanitizer_cov_trace_cmp1) X(__sanitizer_cov_trace_const_cmp1) \
    X(__sanitizer_cov_trace_cmp2) X(__sanitizer_cov_trace_const_cmp2) \
    X(__sanitizer_cov_trace_cmp4) X(__sanitizer_cov_trace_const_cmp4) \
    X(__sanitizer_cov_trace_cmp8) X(__sanitizer_cov_trace_const_cmp8) \
    X(__sanitizer_cov_trace_switch) X(__sanitizer_cov_trace_pc_indir) \
    X(__sanitizer_cov_trace_gep) X(__sanitizer_cov_trace_div4) X(__sanitizer_cov_trace_div8)

/* The sanitizers' hooks that bediv defines. The subject may define them too, so in its code each
 * name is a macro for OWN_HOOK(name), which bediv's hook then calls. */
#define RENAMED_HOOKS(X) \
    X(__sanitizer_on_print) X(__sanitizer_weak_hook_memcmp) X(__sanitizer_weak_hook_memmem) \
    X(__sanitizer_weak_hook_strcmp) X(__sanitizer_weak_hook_strncmp) \
    X(__sanitizer_weak_hook_strcasecmp) X(__sanitizer_weak_hook_strncasecmp) \
    X(__sanitizer_weak_hook_strstr) X(__sanitizer_weak_hook_strcasestr)
// clang-format on
#define OWN_HOOK(name) bd_impl_own##name

#endif
