/* Each form of comparison is logged with its own operands, and keeps its registers. */
#include "unit.h"

#include "feedback/distance.h"

#if defined(__x86_64__) && !defined(__ILP32__)

static const struct cmp_log *logged;
__attribute__((used)) static uint64_t numbers[] __asm__("compared_numbers") = {
    0x1122334455667788, 0x99aabbccddeeff00, 0x4004000000000000, 0x40600000};

/* It steps over the red zone, which code with sites does not have. */
#define TRACE(before, comparison)                                                                  \
    do {                                                                                           \
        logged = cmp_log_start(&(struct cmp_watch){0});                                            \
        __asm__ volatile(                                                                          \
            "sub $128, %%rsp\n" before "\ncall cmp_trace\n" comparison "\nadd $128, %%rsp" ::      \
                : "rax", "rcx", "rdx", "rsi", "r9", "r12", "r13", "xmm1", "xmm9", "cc", "memory"); \
        cmp_log_stop();                                                                            \
    } while (0)

#define POINT(name) "lea compared_numbers(%%rip), %%" #name "\n"

static void assert_pair(size_t index, uint64_t a, uint64_t b, unsigned width, bool is_a_constant)
{
    assert_true(index < logged->number_count);
    assert_int_equal(logged->numbers[index].a, a);
    assert_int_equal(logged->numbers[index].b, b);
    assert_int_equal(logged->numbers[index].width, width);
    assert_int_equal(logged->numbers[index].is_a_constant, is_a_constant);
}

static void registers(void **state)
{
    (void)state;
    TRACE("mov $0x1234, %%eax; mov $0x5678, %%ecx", "cmp %%ah, %%cl");
    assert_pair(0, 0x12, 0x78, 1, false);
    TRACE("mov $0x1234, %%esi; mov $7, %%r9d", "cmp %%sil, %%r9b");
    assert_pair(0, 0x34, 7, 1, false);
    TRACE("mov $-2, %%r12; mov $9, %%ecx", "sub %%r12d, %%ecx");
    assert_pair(0, 0xfffffffe, 9, 4, false);
}

static void constants(void **state)
{
    (void)state;
    TRACE("mov $5, %%eax", "cmp $200, %%al");
    assert_pair(0, 200, 5, 1, true);
    TRACE("mov $5, %%eax", "cmp $0x1234, %%ax");
    assert_pair(0, 0x1234, 5, 2, true);
    TRACE("mov $5, %%eax", "xor $-100000, %%rax");
    assert_pair(0, (uint64_t)-100000, 5, 8, true);
    TRACE("mov $5, %%r13d", "add $-48, %%r13d");
    assert_pair(0, 48, 5, 4, true);
    TRACE("mov $-5, %%r9", "test %%r9d, %%r9d");
    assert_pair(0, 0, 0xfffffffb, 4, true);
}

static void addresses(void **state)
{
    (void)state;
    TRACE("", "cmpw $0x1234, compared_numbers+2(%%rip)");
    assert_pair(0, 0x1234, 0x5566, 2, true);
    TRACE(POINT(r13) "mov $1, %%r12d", "cmp (%%r13,%%r12,8), %%r12");
    assert_pair(0, numbers[1], 1, 8, false);
    TRACE(POINT(r12) "add $1000, %%r12; mov $3, %%ecx", "cmp %%ecx, -996(%%r12)");
    assert_pair(0, 3, 0x11223344, 4, false);
    TRACE(POINT(rcx) "shr $1, %%rcx", "cmpb $1, 1(,%%rcx,2)");
    assert_pair(0, 1, 0x77, 1, true);
    TRACE("movl $77, 4(%%rsp)", "cmpl $3, 4(%%rsp)");
    assert_pair(0, 3, 77, 4, true);
    TRACE("mov %%rsp, %%rax; lea 8(%%rsp), %%rcx", "cmp %%rax, %%rcx");
    assert_int_equal(logged->number_count, 0);
}

static void reals(void **state)
{
    (void)state;
    const uint64_t two_and_a_half = 0x4004000000000000;
    TRACE("pxor %%xmm9, %%xmm9", "ucomisd compared_numbers+16(%%rip), %%xmm9");
    assert_pair(0, two_and_a_half, 0, 8, false);
    TRACE("pxor %%xmm1, %%xmm1; movss compared_numbers+24(%%rip), %%xmm9", "comiss %%xmm9, %%xmm1");
    assert_pair(0, numbers[3], 0, 4, false);
    assert_true(distance_real(logged->numbers, logged->numbers->a) == 3.5);
    if (!__builtin_cpu_supports("avx"))
        return;
    TRACE("pxor %%xmm9, %%xmm9", "vucomiss compared_numbers+24(%%rip), %%xmm9");
    assert_pair(0, numbers[3], 0, 4, false);
    assert_true(distance_real(logged->numbers, logged->numbers->a) == 3.5);
    TRACE("pxor %%xmm1, %%xmm1; movsd compared_numbers+16(%%rip), %%xmm9",
          "vcomisd %%xmm9, %%xmm1");
    assert_pair(0, two_and_a_half, 0, 8, false);
}

static void cases(void **state)
{
    (void)state;
    TRACE(".pushsection .rodata; .p2align 3; 1: .quad -48; .long 0, 2; .quad 48, 57; .popsection\n"
          "mov $('x' - 48), %%ecx",
          "nopl 1b(%%rip); cmp $9, %%cl");
    assert_pair(0, '0', 'x', 1, true);
    assert_pair(1, '9', 'x', 1, true);
}

static void divisors(void **state)
{
    (void)state;
    TRACE("mov $7, %%r9d; mov $50, %%eax; xor %%edx, %%edx", "div %%r9d");
    assert_pair(0, 0, 7, 4, true);
    TRACE(POINT(rcx) "mov $50, %%eax; xor %%edx, %%edx", "idivq 8(%%rcx)");
    assert_pair(0, 0, numbers[1], 8, true);
    TRACE("mov $0x300, %%ecx; mov $50, %%eax", "div %%ch");
    assert_pair(0, 0, 3, 1, true);
}

#define ASSERT_DISTANCE(value, condition, steps_wanted)                             \
    do {                                                                            \
        TRACE("mov $" #value ", %%ecx", "cmp $100, %%ecx; set" #condition " %%al"); \
        assert_int_equal(distance_of_numbers(logged->numbers).steps, steps_wanted); \
    } while (0)

static void distances(void **state)
{
    (void)state;
    ASSERT_DISTANCE(90, e, 10);
    ASSERT_DISTANCE(90, l, 10);
    ASSERT_DISTANCE(90, g, 11);
    ASSERT_DISTANCE(110, ge, 11);
    ASSERT_DISTANCE(110, be, 10);
    ASSERT_DISTANCE(100, a, 1);
    ASSERT_DISTANCE(-5, le, 106);
    TRACE("mov $-5, %%ecx", "cmp $100, %%ecx; jb 1f; 1:");
    assert_int_equal(logged->numbers->relation, RELATION_BELOW);
    assert_false(distance_of_numbers(logged->numbers).outcome);
    TRACE("mov $-5, %%ecx", "cmp $100, %%ecx; cmovl %%r9d, %%eax");
    assert_true(distance_of_numbers(logged->numbers).outcome);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(registers), cmocka_unit_test(constants),
                                       cmocka_unit_test(addresses), cmocka_unit_test(reals),
                                       cmocka_unit_test(cases),     cmocka_unit_test(divisors),
                                       cmocka_unit_test(distances)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#else

/* Other processors have no sites. */
int main(void)
{
    return 0;
}

#endif
