/* How an instrumented program or shared object hands its counters to the engine, or to a whole
 * program's fork server.
 *
 * The hooks in this folder are linked into each such object, and reach those through weak
 * references. So an object links and runs where there is no engine, and neither a version script
 * nor -Bsymbolic can cut it off from one. */
#ifndef BEDIV_COVERAGE_HOOKS_HOOKS_H
#define BEDIV_COVERAGE_HOOKS_HOOKS_H

#include "base/base.h"

/* gcc has no counters of its own, only a call in each block. bediv-cc turns those into increments
 * of counters in this section, and names a symbol that takes their hook from the archive. */
#define INCREMENT_SECTION "bd_impl_counters"
#define INCREMENT_HOOKS "bd_impl_increment_hooks"
#define COMPARISON_HOOKS "bd_impl_comparison_hooks"

/* Where bediv-cc rewrites assembly, a comparison has a site before it, in place of a call of the
 * compiler's callback. That is five bytes: an opcode and the distance to a stub. As it is built,
 * the opcode is that of TEST, which only sets the flags that the comparison is about to. With the
 * opcode of CALL it has the engine read the comparison's operands. So one byte switches one site.
 *
 * A site that stands for several constants is followed by a NOP whose operand is their list. */
enum { SITE_OFF = 0xa9, SITE_ON = 0xe8, SITE_SIZE = 5, CASES_PER_SITE = 256 };
#define SITES_HOOK "bd_impl_register_sites"

struct site_cases {
    uint64_t offset;    /* the operand is the value plus this */
    uint32_t is_source; /* that is the instruction's source, and not its destination */
    uint32_t count;
    uint64_t values[];
};

/* For a stand-in for a library's function. In a program it is not hidden, as GNU ld also wraps the
 * unversioned references of the shared objects that it reads. In a shared object it is, as a
 * program that used that one could not run with a plain build of the object. It is weak, as a test
 * may wrap a function for itself. */
#ifdef FOR_SHARED_OBJECTS
#define STAND_IN __attribute__((weak, visibility("hidden")))
#else
#define STAND_IN __attribute__((weak, visibility("protected")))
#endif

/* Where calls remain, the engine finds them in the object's code and gives each a counter. No two
 * return addresses share a granule. */
enum { CALL_GRANULE = 4 };

struct call_map {
    uintptr_t start, size; /* of the code that has calls; no size until the engine sets one */
    const uint32_t *index; /* for each granule of that code, its counter */
    uint8_t *counters;
    bool is_called; /* before it had a size */
};

enum operand_kind { OPERANDS_PLAIN, OPERANDS_WITH_CONSTANT, OPERANDS_REAL }; /* a constant is `a` */

/* Receives the operands of comparisons. A site is a return address in the subject. */
struct cmp_listener {
    void (*numbers)(uintptr_t site, unsigned width, uint64_t a, uint64_t b,
                    enum operand_kind operands);
    void (*cases)(uintptr_t site, unsigned width, uint64_t value, const uint64_t *cases,
                  size_t count);
    void (*bytes)(uintptr_t site, const char *a, const char *b, size_t max_size, bool are_strings);
};

/* Each object has its own. It is NULL unless the engine is logging comparisons. */
extern __attribute__((visibility("hidden")))
const struct cmp_listener *volatile listener __asm__(COMPARISON_HOOKS);

typedef void comparisons_adder(const struct cmp_listener *volatile *slot,
                               void (*const *callbacks)(void), size_t count);
typedef void sites_adder(uintptr_t stub, void (**tracer)(void));
typedef void counters_adder(uint8_t *start, const uint8_t *end);
typedef void places_adder(const uintptr_t *start, const uintptr_t *end);
typedef void increments_adder(uint8_t *start, const uint8_t *end, uintptr_t code);
typedef void calls_adder(struct call_map *map, uintptr_t callback);

struct registrar {
    comparisons_adder *add_comparisons;
    sites_adder *add_sites;
    counters_adder *add_counters;
    places_adder *add_places;
    increments_adder *add_increments;
    calls_adder *add_calls;
};

/* The engine may be in another object than the server, so each has names of its own. The server
 * gives NULL if the program runs alone. */
#define IF_LINKED EXPORTED __attribute__((weak))
IF_LINKED const struct registrar *bd_impl_server_registrar(void);
IF_LINKED comparisons_adder bd_impl_add_comparisons;
IF_LINKED sites_adder bd_impl_add_sites;
IF_LINKED counters_adder bd_impl_add_counters;
IF_LINKED places_adder bd_impl_add_places;
IF_LINKED increments_adder bd_impl_add_increments;
IF_LINKED calls_adder bd_impl_add_calls;

#define REGISTER(what, ...)                                         \
    do {                                                            \
        if (bd_impl_server_registrar && bd_impl_server_registrar()) \
            bd_impl_server_registrar()->what(__VA_ARGS__);          \
        else if (bd_impl_##what)                                    \
            bd_impl_##what(__VA_ARGS__);                            \
    } while (0)

#endif
