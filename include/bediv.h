/* bediv: generator-based, coverage-guided fuzzing and property testing for C and C++.
 *
 * A property is a function that builds an input from choices, gives it to the program under test
 * (the subject), and judges the result:
 *
 *     BD_PROPERTY(abs_is_not_negative, c)
 *     {
 *         int n = bd_int(c, -100, 100);
 *         BD_CHECK(c, abs(n) >= 0);
 *     }
 *
 * Draw once in a statement: C leaves the order of a call's arguments open, so two draws in one
 * expression replay differently under another compiler. Names that start with bd_impl_ or BD_IMPL_
 * serve the macros and may change. The manual is docs/api.md. */
#ifndef BEDIV_H
#define BEDIV_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BEDIV_VERSION "0.1.0"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* One run of a property: the source of its choices and the owner of its memory. */
typedef struct bd_case bd_case;

/* Bytes that live until the case ends. A NUL follows them, except from bd_bytes. */
typedef struct bd_slice {
    const char *data;
    size_t size;
} bd_slice;

/* ---- Entry ---- */

/* Defines a property. The braced block that follows sees the case under the name `c`. */
#define BD_PROPERTY(name, c) BD_IMPL_PROPERTY(#name, bd_property_##name, c)

/* The braced block that follows runs once in each worker process, before its first case. */
#define BD_SETUP BD_IMPL_SETUP(BD_IMPL_UNIQUE(bd_setup_))

/* The command line of a harness. The library's own main calls it; so may yours. Returns 0 for no
 * failure, 1 for failures, and 2 if bediv could not do its job. */
int bd_main(int argc, char **argv);

/* Tests one property, or all of them if `property` is NULL. Returns as bd_main does. */
int bd_test(const char *property);

/* ---- Structural choices: they decide the generator's control flow ---- */

bool bd_maybe(bd_case *c);
bool bd_chance(bd_case *c, double p);

/* An index below n. With nothing to choose from, the case is invalid. */
size_t bd_choose(bd_case *c, size_t n);
size_t bd_weighted(bd_case *c, const unsigned *weights, size_t n);

/* Runs the statement that follows from min to max times. */
#define BD_REPEAT(c, min, max) BD_IMPL_REPEAT(c, min, max, BD_IMPL_UNIQUE(bd_impl_loop_))

/* ---- Value choices: they fill in a shape. Bounds are inclusive ---- */

int bd_int(bd_case *c, int lo, int hi);
int64_t bd_int64(bd_case *c, int64_t lo, int64_t hi);
uint64_t bd_uint64(bd_case *c, uint64_t lo, uint64_t hi);
double bd_double(bd_case *c, double lo, double hi);
double bd_any_double(bd_case *c);

/* One element of an array, each as likely as any other. */
#define BD_PICK(c, ...) ((__VA_ARGS__)[bd_impl_pick(c, BD_IMPL_LENGTH((__VA_ARGS__)))])

bd_slice bd_bytes(bd_case *c, size_t min, size_t max);

/* From min to max characters of a UTF-8 alphabet; NULL stands for printable ASCII. */
bd_slice bd_string(bd_case *c, const char *alphabet, size_t min, size_t max);

/* From min to max code points of valid UTF-8: mostly ASCII, with the awkward ones favoured. */
bd_slice bd_utf8(bd_case *c, size_t min, size_t max);

/* A string that matches all of a POSIX extended pattern, which may use \d, \w and \s. */
bd_slice bd_regex(bd_case *c, const char *pattern);

/* A word from the --dict files, or from a few built-in ones. */
bd_slice bd_word(bd_case *c);

/* ---- Spans: first in a braced block, they mark it as one replaceable subtree ---- */

#define BD_SPAN(c) BD_SPAN_AS(c, BD_IMPL_ORIGIN)
#define BD_SPAN_AS(c, label) BD_IMPL_SPAN(c, label, BD_IMPL_UNIQUE(bd_impl_span_))

/* ---- Verdicts: the first one stands ---- */

/* Unless the condition holds, leaves the case as invalid. */
#define BD_ASSUME(c, ...) ((__VA_ARGS__) ? (void)0 : bd_impl_reject(c, BD_IMPL_HERE, #__VA_ARGS__))

/* Unless the condition holds, leaves the case as failed. */
#define BD_CHECK(c, ...) \
    ((__VA_ARGS__) ? (void)0 : bd_impl_fail(c, BD_IMPL_HERE, "BD_CHECK(%s) failed", #__VA_ARGS__))

/* BD_CHECK for two numbers, strings, slices or pointers; the report shows both. */
#define BD_CHECK_EQ(c, a, b) \
    bd_impl_check_eq(c, BD_IMPL_HERE, #a ", " #b, BD_IMPL_VALUE(a), BD_IMPL_VALUE(b))

/* Leaves the case as failed, with a message formatted as by printf. */
#define bd_fail(c, ...) bd_impl_fail(c, BD_IMPL_HERE, __VA_ARGS__)

/* Records a failure unless the condition holds, and returns the condition. It never leaves the
 * case, so it is safe in a callback and on any thread. */
#define BD_EXPECT(c, ...) bd_impl_expect(c, BD_IMPL_HERE, #__VA_ARGS__, !!(__VA_ARGS__))

/* ---- Memory: zeroed, never NULL, and freed when the case ends ---- */

#define BD_NEW(c, ...) BD_IMPL_NEW(c, __VA_ARGS__)
void *bd_alloc(bd_case *c, size_t size);

/* Calls fn(ptr) when the case ends, however it is left. The last one deferred runs first. */
#define BD_DEFER(c, fn, ptr) BD_IMPL_DEFER(c, fn, ptr)

/* ---- Text ---- */

typedef struct bd_buf bd_buf;

bd_buf *bd_buf_new(bd_case *c);
void bd_puts(bd_buf *buf, const char *s);
void bd_write(bd_buf *buf, const void *data, size_t size);
__attribute__((format(printf, 2, 3))) void bd_printf(bd_buf *buf, const char *format, ...);

/* Appends the low 1 to 8 bytes of an integer, in little-endian or in big-endian order. */
void bd_put_le(bd_buf *buf, uint64_t value, size_t width);
void bd_put_be(bd_buf *buf, uint64_t value, size_t width);

/* The text so far. Its bytes never change; the NUL after them lasts until the next write. */
bd_slice bd_buf_slice(bd_buf *buf);

/* ---- Reporting ---- */

/* Names the bytes that the subject gets. Call it before the subject, which may not return. */
void bd_input(bd_case *c, const void *data, size_t size);

/* As bd_input, and returns what the subject is to get. That is mostly those very bytes. Otherwise
 * it is those bytes damaged, or a seed or an earlier input after edits, with no NUL after it. */
bd_slice bd_feed(bd_case *c, const void *data, size_t size);

/* Adds a line to a failure's report. During the search it formats nothing. */
__attribute__((format(printf, 2, 3))) void bd_note(bd_case *c, const char *format, ...);

/* ---- Measuring: if a property calls these, only the coverage between them counts ---- */

void bd_begin(bd_case *c);
void bd_end(bd_case *c);

/* ---- Steering the search. In the first two, `c` may be NULL, for the case that is running ---- */

/* Names a state that the case has reached. A case is kept if it is the first with the pair. */
void bd_event(bd_case *c, const char *label, int64_t value);

/* The search keeps the case with the highest score for each label, and climbs from it. */
void bd_maximize(bd_case *c, const char *label, double score);

/* From here to the case's end, one call of malloc or its kin may fail, or all from one on. */
void bd_fail_allocations(bd_case *c);

/* ---- Ready generators. Options may be NULL, and a field left at zero takes its default ---- */

typedef enum bd_profile {
    BD_PROFILE_DEFAULT, /* made for finding bugs */
    BD_PROFILE_PAPER    /* the generator of the BeDivFuzz paper's evaluation */
} bd_profile;

typedef struct bd_js_options {
    bd_profile profile;
    bool es5; /* use no syntax or built-in that came after ECMAScript 5.1 */
} bd_js_options;

typedef struct bd_xml_options {
    bd_profile profile;
    const char *root;           /* the root element's name */
    const char *root_namespace; /* the namespace of the root, and of its children by default */
    const char *const *words;   /* names and values, ended by NULL; otherwise bd_word gives them */
    unsigned max_depth;         /* levels of elements below the root; 5 by default */
} bd_xml_options;

typedef struct bd_json_options {
    const char *const *words; /* keys and strings, ended by NULL; otherwise bd_word gives them */
    unsigned max_depth;       /* levels of arrays and objects; 5 by default */
} bd_json_options;

typedef struct bd_grammar_options {
    const char *start; /* the rule to start from; otherwise it is found */
} bd_grammar_options;

bd_slice bd_js(bd_case *c, const bd_js_options *options);
bd_slice bd_xml(bd_case *c, const bd_xml_options *options);
bd_slice bd_json(bd_case *c, const bd_json_options *options);

/* A sentence of the grammar in a .g4 or .json file, which each process reads once. */
bd_slice bd_grammar(bd_case *c, const char *path, const bd_grammar_options *options);

/* ================ All that follows serves the macros above ================ */

typedef void bd_impl_body(bd_case *c);

/* What a property has if it is a test of a framework. */
typedef struct bd_impl_test_hooks {
    void (*select)(const char *name); /* before main: has the framework run only this test */
    void (*set_up)(const char *name); /* in each worker, after BD_SETUP */
} bd_impl_test_hooks;

typedef struct bd_impl_property {
    const char *name;
    const char *place;
    bd_impl_body *body;
    void (*guard)(bd_case *c, bd_impl_body *body); /* C++: calls body inside a try block */
    void (*leave)(void);                           /* C++: throws to that block */
    const char *source_folder;                     /* of its CMake target, or NULL */
    const bd_impl_test_hooks *test;                /* or NULL */
} bd_impl_property;

typedef struct bd_impl_span {
    bd_case *owner;
    uint32_t outer;
} bd_impl_span;

typedef struct bd_impl_loop {
    bd_impl_span span;
    uint64_t origin;
    size_t done, min, max;
    size_t width, outer_width, left;
} bd_impl_loop;

typedef struct bd_impl_value {
    int type;
    uint64_t integer;
    long double real;
    bd_slice text;
} bd_impl_value;

void bd_impl_add_property(const bd_impl_property *property);
void bd_impl_add_setup(void (*setup)(void));
void bd_impl_link_preinit(void);
bd_impl_span bd_impl_span_begin(bd_case *c, uint64_t origin);
void bd_impl_span_end(const bd_impl_span *span);
bd_impl_loop bd_impl_loop_begin(bd_case *c, uint64_t origin, size_t min, size_t max);
bool bd_impl_loop_next(bd_impl_loop *loop);
void bd_impl_loop_end(const bd_impl_loop *loop);
size_t bd_impl_pick(bd_case *c, size_t n);
void *bd_impl_new(bd_case *c, size_t size, size_t alignment);
void bd_impl_defer(bd_case *c, void (*fn)(void), const volatile void *ptr);
__attribute__((noreturn)) void bd_impl_reject(bd_case *c, const char *place, const char *condition);
__attribute__((noreturn, format(printf, 3, 4))) void bd_impl_fail(bd_case *c, const char *place,
                                                                  const char *format, ...);
__attribute__((noreturn, format(printf, 2, 3))) void bd_impl_misuse(bd_case *c, const char *format,
                                                                    ...);
bool bd_impl_expect(bd_case *c, const char *place, const char *condition, bool holds);
void bd_impl_escaped(bd_case *c, const char *type, const char *what);
void bd_impl_check_eq(bd_case *c, const char *place, const char *sides, bd_impl_value a,
                      bd_impl_value b);
bd_impl_value bd_impl_signed(int64_t value);
bd_impl_value bd_impl_unsigned(uint64_t value);
bd_impl_value bd_impl_real(long double value);
bd_impl_value bd_impl_string(const char *value);
bd_impl_value bd_impl_slice(bd_slice value);
bd_impl_value bd_impl_pointer(const volatile void *value);
bd_impl_value bd_impl_cannot_compare_this_type(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#define BD_IMPL_JOIN_(a, b) a##b
#define BD_IMPL_JOIN(a, b) BD_IMPL_JOIN_(a, b)
#define BD_IMPL_UNIQUE(prefix) BD_IMPL_JOIN(prefix, __COUNTER__)
#define BD_IMPL_QUOTE_(x) #x
#define BD_IMPL_QUOTE(x) BD_IMPL_QUOTE_(x)
#define BD_IMPL_HERE __FILE__ ":" BD_IMPL_QUOTE(__LINE__)

/* A number for one place in the source. As a distance, it is the same wherever the program loads.
 */
#define BD_IMPL_ORIGIN \
    (BD_IMPL_ADDRESS(BD_IMPL_HERE ":" BD_IMPL_QUOTE(__COUNTER__)) - BD_IMPL_ADDRESS(&bd_maybe))

/* Code that this header puts into the user's object must not count as the subject's. */
#if defined(__clang__) && __clang_major__ >= 13
#define BD_IMPL_UNMEASURED __attribute__((no_sanitize("coverage")))
#elif !defined(__clang__) && __GNUC__ >= 12
#define BD_IMPL_UNMEASURED __attribute__((no_sanitize_coverage))
#else
#define BD_IMPL_UNMEASURED
#endif

/* MemorySanitizer would not see the library judge a value that was never set. */
#ifdef __has_feature
#if __has_feature(memory_sanitizer)
#include <sanitizer/msan_interface.h>
#define BD_IMPL_CHECKING(name, type, size)                                                     \
    BD_IMPL_UNMEASURED __attribute__((unused)) static inline bd_impl_value name##_set(type it) \
    {                                                                                          \
        __msan_check_mem_is_initialized(&it, size);                                            \
        return name(it);                                                                       \
    }
BD_IMPL_CHECKING(bd_impl_signed, int64_t, sizeof it)
BD_IMPL_CHECKING(bd_impl_unsigned, uint64_t, sizeof it)
BD_IMPL_CHECKING(bd_impl_real, long double, sizeof(double))
BD_IMPL_CHECKING(bd_impl_pointer, const volatile void *, sizeof it)
BD_IMPL_UNMEASURED __attribute__((unused)) static inline bool
bd_impl_expect_set(bd_case *c, const char *place, const char *condition, bool holds)
{
    __msan_check_mem_is_initialized(&holds, sizeof holds);
    return bd_impl_expect(c, place, condition, holds);
}
#define bd_impl_signed bd_impl_signed_set
#define bd_impl_unsigned bd_impl_unsigned_set
#define bd_impl_real bd_impl_real_set
#define bd_impl_pointer bd_impl_pointer_set
#define bd_impl_expect bd_impl_expect_set
#endif
#endif

#ifndef BD_IMPL_SOURCE_FOLDER
#define BD_IMPL_SOURCE_FOLDER BD_IMPL_NULL
#endif

#if defined(__PIC__) && !defined(__PIE__)
#define BD_IMPL_LINK_PREINIT() (void)0
#else
#define BD_IMPL_LINK_PREINIT() bd_impl_link_preinit()
#endif

// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are names to declare
#define BD_IMPL_REGISTER(name, fn, test)                                            \
    BD_IMPL_UNMEASURED __attribute__((constructor)) static void fn##_bd_add(void)   \
    {                                                                               \
        static const bd_impl_property it = {                                        \
            name, BD_IMPL_HERE, fn, BD_IMPL_UNWINDER, BD_IMPL_SOURCE_FOLDER, test}; \
        BD_IMPL_LINK_PREINIT();                                                     \
        bd_impl_add_property(&it);                                                  \
    }

#define BD_IMPL_PROPERTY(name, fn, c)        \
    static void fn(bd_case *);               \
    BD_IMPL_REGISTER(name, fn, BD_IMPL_NULL) \
    static void fn(bd_case *c __attribute__((unused)))

#define BD_IMPL_SETUP(fn)                                                                       \
    static void fn(void);                                                                       \
    BD_IMPL_UNMEASURED __attribute__((constructor)) static void BD_IMPL_JOIN(fn, _bd_add)(void) \
    {                                                                                           \
        bd_impl_add_setup(fn);                                                                  \
    }                                                                                           \
    static void fn(void)

/* A jump past a span's start would run its cleanup on garbage. C++ and clang refuse such a jump.
 * gcc refuses it only past a variable of a variably modified type, so one is declared first. */
// clang-format off
#if defined(__cplusplus) || defined(__clang__)
#define BD_IMPL_NO_JUMP_PAST(name)
#define BD_IMPL_NO_JUMP_INTO(name)
#else
#define BD_IMPL_FENCE(name)                                                        \
    __typeof__(__extension__({                                                     \
        _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wvla\"") \
        int bd_impl_one = 1;                                                       \
        char (*bd_impl_varying)[bd_impl_one] = 0;                                  \
        _Pragma("GCC diagnostic pop")                                              \
        bd_impl_varying;                                                           \
    })) name##_fence __attribute__((unused)) = 0
#define BD_IMPL_NO_JUMP_PAST(name) BD_IMPL_FENCE(name);
#define BD_IMPL_NO_JUMP_INTO(name) for (BD_IMPL_FENCE(name); !name##_fence; name##_fence = (__typeof__(name##_fence))1)
#endif

#define BD_IMPL_SPAN(c, label, name)                                             \
    BD_IMPL_NO_JUMP_PAST(name)                                                   \
    const bd_impl_span name __attribute__((cleanup(bd_impl_span_end), unused)) = \
        bd_impl_span_begin(c, label)

#define BD_IMPL_REPEAT(c, min, max, name)                               \
    BD_IMPL_NO_JUMP_INTO(name)                                          \
    for (bd_impl_loop name __attribute__((cleanup(bd_impl_loop_end))) = \
             bd_impl_loop_begin(c, BD_IMPL_ORIGIN, min, max);           \
         bd_impl_loop_next(&name);)
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

#ifdef __cplusplus
extern "C++" {
#include <exception>
#include <type_traits>
#include <typeinfo>

#define BD_IMPL_NULL nullptr
#define BD_IMPL_ADDRESS(p) reinterpret_cast<uintptr_t>(p)
#define BD_IMPL_LENGTH(array) sizeof(bd_impl::length_of_array(array))
#define BD_IMPL_VALUE(x) bd_impl::value(x)
#define BD_IMPL_NEW(c, ...) bd_impl::make<__VA_ARGS__>(c)
#define BD_IMPL_DEFER(c, fn, ptr) bd_impl::defer(c, +(fn), ptr)

namespace bd_impl
{
template <class T, size_t N> char (&length_of_array(const T (&)[N]))[N];

template <class T> BD_IMPL_UNMEASURED T *make(bd_case *c)
{
    static_assert(std::is_trivially_default_constructible<T>::value &&
                      std::is_trivially_destructible<T>::value,
                  "BD_NEW runs no constructor or destructor; make this object the usual C++ way");
    return static_cast<T *>(bd_impl_new(c, sizeof(T), alignof(T)));
}

template <class Result, class Parameter, class Pointer>
BD_IMPL_UNMEASURED void defer(bd_case *c, Result (*fn)(Parameter *), Pointer ptr)
{
    static_assert(std::is_void<Result>::value ||
                      (std::is_scalar<Result>::value && !std::is_same<Result, long double>::value),
                  "BD_DEFER cannot discard so large a result; wrap the function");
    Parameter *converted = ptr;
    bd_impl_defer(c, reinterpret_cast<void (*)()>(fn), converted);
}

template <bool Condition> using value_if = typename std::enable_if<Condition, bd_impl_value>::type;

template <class T> BD_IMPL_UNMEASURED value_if<std::is_integral<T>::value> value(T x)
{
    static_assert(sizeof(T) <= sizeof(uint64_t), "BD_CHECK_EQ cannot compare 128-bit integers");
    return std::is_signed<T>::value ? bd_impl_signed(static_cast<int64_t>(x))
                                    : bd_impl_unsigned(static_cast<uint64_t>(x));
}

template <class T> BD_IMPL_UNMEASURED value_if<std::is_enum<T>::value> value(T x)
{
    return bd_impl::value(static_cast<typename std::underlying_type<T>::type>(x));
}

template <class T> BD_IMPL_UNMEASURED value_if<std::is_floating_point<T>::value> value(T x)
{
    return bd_impl_real(static_cast<long double>(x));
}

template <class T>
BD_IMPL_UNMEASURED auto value(const T &x)
    -> value_if<std::is_same<decltype(x.data()), const char *>::value>
{
    return bd_impl_slice(bd_slice{x.data(), x.size()});
}

BD_IMPL_UNMEASURED inline bd_impl_value value(bd_slice x)
{
    return bd_impl_slice(x);
}

BD_IMPL_UNMEASURED inline bd_impl_value value(const char *x)
{
    return bd_impl_string(x);
}

BD_IMPL_UNMEASURED inline bd_impl_value value(const volatile void *x)
{
    return bd_impl_pointer(x);
}

BD_IMPL_UNMEASURED inline bd_impl_value value(decltype(nullptr))
{
    return bd_impl_pointer(nullptr);
}

template <class T> BD_IMPL_UNMEASURED value_if<std::is_function<T>::value> value(T *x)
{
    return bd_impl_pointer(reinterpret_cast<const void *>(x));
}

/* A class that stands for a number, such as std::atomic<int>. */
template <class T>
BD_IMPL_UNMEASURED auto value(const T &x)
    -> value_if<std::is_class<T>::value && std::is_arithmetic<decltype(+x)>::value>
{
    return bd_impl::value(+x);
}

/* Any other class comes here, for one error in place of a list of all those. */
struct other_class : bd_impl_value {
    template <class T, class = value_if<!std::is_convertible<T, const volatile void *>::value &&
                                        !std::is_convertible<T, bd_slice>::value>>
    other_class(const T &) : bd_impl_value()
    {
        static_assert(!sizeof(T *), "to give this type to BD_CHECK_EQ, include <bediv.hpp>");
    }
};

other_class value(other_class x);

#ifdef __cpp_exceptions
/* It has no base class, so that a subject's handler for std::exception lets it pass. */
struct leaving {
};

BD_IMPL_UNMEASURED __attribute__((noreturn)) inline void leave()
{
    throw leaving();
}

BD_IMPL_UNMEASURED inline void guard(bd_case *c, bd_impl_body *body)
{
    try {
        body(c);
    } catch (const leaving &) {
        return;
    } catch (const std::exception &escaped) {
#ifdef __cpp_rtti
        bd_impl_escaped(c, typeid(escaped).name(), escaped.what());
#else
        bd_impl_escaped(c, nullptr, escaped.what());
#endif
    } catch (...) {
        bd_impl_escaped(c, nullptr, nullptr);
    }
}
#define BD_IMPL_UNWINDER bd_impl::guard, bd_impl::leave
#else
#define BD_IMPL_UNWINDER nullptr, nullptr
#endif
} // namespace bd_impl
}

#else /* C */

#define BD_IMPL_NULL NULL
#define BD_IMPL_UNWINDER NULL, NULL
#define BD_IMPL_ADDRESS(p) ((uintptr_t)(p))
#define BD_IMPL_NEW(c, ...) \
    ((__typeof__(__VA_ARGS__) *)bd_impl_new(c, sizeof(__VA_ARGS__), __alignof__(__VA_ARGS__)))

// clang-format off
#define BD_IMPL_REQUIRE(condition, message) \
    (0 * sizeof(struct { _Static_assert(condition, message); char unused; }))

/* The call inside sizeof never runs; it has the compiler check that fn takes ptr. */
#define BD_IMPL_DEFER(c, fn, ptr)                                                               \
    ((void)BD_IMPL_REQUIRE(__extension__ sizeof(__typeof__((fn)(ptr))) <= sizeof(uint64_t),     \
                           "BD_DEFER cannot discard so large a result; wrap the function"),     \
     bd_impl_defer(c, (void (*)(void))(fn), ptr))

#define BD_IMPL_LENGTH(array)                                                                   \
    (sizeof(array) / sizeof((array)[0]) +                                                       \
     BD_IMPL_REQUIRE(!__builtin_types_compatible_p(__typeof__(array), __typeof__(&(array)[0])), \
                     "BD_PICK needs an array; with a pointer, use bd_int for the index"))

#ifdef __SIZEOF_INT128__
#define BD_IMPL_REFUSE_128                                \
    __int128_t: bd_impl_cannot_compare_this_type,  \
    __uint128_t: bd_impl_cannot_compare_this_type,
#else
#define BD_IMPL_REFUSE_128
#endif

#define BD_IMPL_IF_LIKE(x, example, yes, no) \
    __builtin_choose_expr(__builtin_classify_type(x) == __builtin_classify_type(example), yes, no)

#define BD_IMPL_VALUE(x)                                                                      \
    _Generic((x),                                                                             \
        unsigned long: bd_impl_unsigned, unsigned long long: bd_impl_unsigned,                \
        char *: bd_impl_string, const char *: bd_impl_string, bd_slice: bd_impl_slice,        \
        BD_IMPL_REFUSE_128                                                                    \
        default: BD_IMPL_IF_LIKE(x, "", bd_impl_pointer,                                      \
                 BD_IMPL_IF_LIKE(x, 0.0, bd_impl_real,                                        \
                 BD_IMPL_IF_LIKE(x, (double _Complex)0, bd_impl_cannot_compare_this_type,     \
                                 bd_impl_signed))))(x)
// clang-format on
#endif

#endif
