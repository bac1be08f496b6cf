// Failures that look alike but are not, and the reverse. Stored samples name its lines.
#include <bediv.h>

#include <cstdio>
#include <cstdlib>
#include <future>
#include <map>
#include <stdexcept>
#include <vector>

#define APART __attribute__((noinline))

APART static void give_up(const char *why)
{
    fprintf(stderr, "%s\n", why);
    abort();
}

BD_PROPERTY(two_callers_of_a_helper, c)
{
    int n = bd_int(c, 0, 9);
    if (n == 1)
        give_up("one");
    if (n == 2)
        give_up("two");
}

APART static void take_digit(int n)
{
    if (n > 8)
        abort();
}

BD_PROPERTY(two_callers_of_one_bug, c)
{
    int n = bd_int(c, 0, 9);
    if (bd_maybe(c))
        take_digit(n);
    else
        take_digit(9 - n);
}

APART static int look_up(int key)
{
    return std::map<int, int>{{0, 0}}.at(key);
}

APART static int element(size_t index)
{
    return std::vector<int>(1).at(index);
}

BD_PROPERTY(one_type_thrown_for_three_reasons, c)
{
    size_t n = bd_choose(c, 10);
    look_up(n == 1);
    element(n == 2);
    if (n == 3)
        throw std::out_of_range("three");
}

BD_PROPERTY(two_faults_in_the_standard_library, c)
{
    std::vector<int> *volatile missing = nullptr;
    std::vector<int> *volatile unmapped = missing + 1000;
    size_t n = bd_choose(c, 10);
    if (n == 1)
        unmapped->push_back(1); // NOLINT(clang-analyzer-core.CallAndMessage)
    if (n == 2)
        unmapped->push_back(2); // NOLINT(clang-analyzer-core.CallAndMessage)
}

BD_PROPERTY(two_messages, c)
{
    int n = bd_int(c, -500, 500);
    bd_slice name = bd_string(c, "abcdef", 3, 6);
    const char *problem = n < -200 ? "is missing" : n > 200 ? "is there twice" : nullptr;
    if (problem)
        bd_fail(c, "key %d (0x%x, %g) of \"%s\" %s", n, n, n / 7.0, name.data, problem);
}

BD_PROPERTY(endless_messages, c)
{
    int n = bd_int(c, 0, 25);
    bd_fail(c, "the state is %c%c", 'a' + n, 'z' - n);
}

// ---- Under AddressSanitizer ----

APART static int unpack(const volatile char *bytes, size_t index)
{
    int sum = bytes[index]; // NOLINT(bugprone-signed-char-misuse,cert-str34-c)
    sum += bytes[index + 1];
    sum += bytes[index + 2];
    return sum + bytes[index + 3];
}

BD_PROPERTY(one_function_overruns_one_block, c)
{
    size_t index = bd_choose(c, 9);
    std::vector<char> block(8);
    unpack(block.data(), index);
}

APART static int peek(const volatile char *bytes, size_t index)
{
    return bytes[index];
}

BD_PROPERTY(two_functions_overrun_one_block, c)
{
    size_t index = bd_choose(c, 9);
    std::vector<char> block(8);
    if (bd_maybe(c))
        unpack(block.data(), index);
    else
        peek(block.data(), index);
}

BD_PROPERTY(two_throws_through_a_future, c)
{
    size_t n = bd_choose(c, 5);
    std::async(std::launch::deferred, [n] {
        if (n == 1)
            throw std::runtime_error("too short");
        if (n == 2)
            throw std::runtime_error("no header");
    }).get();
}

BD_PROPERTY(two_throws_through_a_handler, c)
{
    size_t n = bd_choose(c, 5);
    try {
        if (n == 1)
            throw std::runtime_error("too short");
        if (n == 2)
            throw std::runtime_error("no header");
    } catch (...) {
        bd_note(c, "undone");
        throw;
    }
}

BD_PROPERTY(two_calls_of_bad_pointers, c)
{
    static void (*volatile callbacks[2])();
    size_t n = bd_choose(c, 5);
    if (n == 1)
        callbacks[0]();
    bd_note(c, "opened");
    if (n == 2)
        callbacks[1]();
    bd_note(c, "closed");
}

static void *volatile last_block;

APART static void checked_alloc(size_t size)
{
    last_block = malloc(size);
    last_block = nullptr;
}

BD_PROPERTY(two_leaks_through_a_helper, c)
{
    size_t n = bd_choose(c, 5);
    if (n == 1)
        checked_alloc(10);
    bd_note(c, "named");
    if (n == 2)
        checked_alloc(20);
    bd_note(c, "filled");
}

BD_PROPERTY(overflows, c)
{
    volatile int sum = INT32_MAX - 5;
    sum = sum + bd_int(c, 0, 9);
}
