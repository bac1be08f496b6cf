/* The library functions whose operands bediv logs. This is their only list: strings.c defines a
 * wrapper for each, and bediv-cc and CMake's bediv_instrument derive their compiler and linker
 * flags from it. The top CMakeLists.txt reads the names from this file's text. */
#ifndef BEDIV_COVERAGE_HOOKS_WRAPPED_H
#define BEDIV_COVERAGE_HOOKS_WRAPPED_H

/* Each entry has a name, a return type, the parameters, the same as arguments, the most bytes of
 * `a` and `b` that may be read, and whether a NUL ends them. */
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

/* std::string::compare(const char *) const, which cxx.c wraps. */
#define STRING_COMPARE "_ZNKSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE7compareEPKc"

#endif
