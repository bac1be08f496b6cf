/* The decoder of x86-64 instructions. The lengths are objdump's. */
#include "unit.h"

#include "coverage/checks/x86.h"

#define CODE(text) (const uint8_t *)(text), sizeof(text) - 1

static const struct {
    const uint8_t *code;
    size_t size;
} instructions[] = {
    {CODE("\xc3")},                                         /* ret */
    {CODE("\x48\x89\xe5")},                                 /* mov %rsp,%rbp */
    {CODE("\x8b\x44\x24\x08")},                             /* mov 8(%rsp),%eax */
    {CODE("\x41\x8b\x85\x00\x01\x00\x00")},                 /* mov 256(%r13),%eax */
    {CODE("\x66\xb8\x34\x12")},                             /* mov $0x1234,%ax */
    {CODE("\x48\xb8\x01\x02\x03\x04\x05\x06\x07\x08")},     /* movabs $...,%rax */
    {CODE("\xa1\x01\x02\x03\x04\x05\x06\x07\x08")},         /* movabs ...,%eax */
    {CODE("\x66\x48\xc7\xc0\x01\x02\x03\x04")},             /* REX.W overrides the prefix */
    {CODE("\xf6\xc1\x07")},                                 /* test $7,%cl */
    {CODE("\x66\xf7\xc1\x07\x00")},                         /* test $7,%cx */
    {CODE("\xf7\xd9")},                                     /* neg %ecx */
    {CODE("\xc8\x10\x00\x00")},                             /* enter $16,$0 */
    {CODE("\x66\x66\x48\xe8\x00\x00\x00\x00")},             /* call __tls_get_addr */
    {CODE("\x66\x2e\x0f\x1f\x84\x00\x00\x00\x00\x00")},     /* nopw */
    {CODE("\xf3\x0f\x1e\xfa")},                             /* endbr64 */
    {CODE("\x66\x0f\x38\x00\xc1")},                         /* pshufb */
    {CODE("\x66\x0f\x3a\x0f\xc1\x08")},                     /* palignr */
    {CODE("\xc5\xf8\x77")},                                 /* vzeroupper */
    {CODE("\xc5\xf9\x70\xc1\x1b")},                         /* vpshufd */
    {CODE("\xc4\xe3\x7d\x18\xc1\x01")},                     /* vinsertf128 */
    {CODE("\x62\xf1\x7c\x48\x10\x84\x24\x04\x00\x00\x00")}, /* vmovups 4(%rsp),%zmm0 */
    {CODE("\x67\x0f\xb9\x40\x14")},                         /* ud1 20(%eax),%eax */
};

static void each_instruction_has_its_length_and_no_part_of_it_is_one(void **state)
{
    (void)state;
    struct x86_instruction decoded;
    for (size_t i = 0; i < LENGTH(instructions); i++) {
        assert_true(x86_decode(instructions[i].code, instructions[i].size + 1, &decoded));
        assert_int_equal(decoded.size, instructions[i].size);
        for (size_t size = 0; size < instructions[i].size; size++)
            assert_false(x86_decode(instructions[i].code, size, &decoded));
    }
}

static void operands_are_signed_and_say_what_they_count_from(void **state)
{
    (void)state;
    struct x86_instruction decoded;
    assert_true(x86_decode(CODE("\x80\x05\xf0\xff\xff\xff\x01"), &decoded));
    assert_int_equal(decoded.addressing, X86_RELATIVE);
    assert_int_equal(decoded.displacement, -16);
    assert_int_equal(decoded.immediate, 1);

    assert_true(x86_decode(CODE("\xff\x24\xc5\x00\x10\x40\x00"), &decoded));
    assert_int_equal(decoded.addressing, X86_ABSOLUTE);
    assert_int_equal(decoded.extension, 4);
    assert_int_equal(decoded.displacement, 0x401000);

    assert_true(x86_decode(CODE("\x75\xfe"), &decoded));
    assert_int_equal(decoded.immediate, -2);
    assert_true(x86_decode(CODE("\x0f\x84\x00\x01\x00\x00"), &decoded));
    assert_int_equal(decoded.opcode, X86_0F | 0x84);
    assert_int_equal(decoded.immediate, 256);
}

static void invalid_opcodes_and_endless_prefixes_are_refused(void **state)
{
    (void)state;
    struct x86_instruction decoded;
    uint8_t prefixes[20];
    memset(prefixes, 0x66, sizeof prefixes);
    assert_false(x86_decode(prefixes, sizeof prefixes, &decoded));
    assert_false(x86_decode(CODE("\x06\x90"), &decoded));
    assert_false(x86_decode(CODE("\x0f\x04\x90"), &decoded));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_instruction_has_its_length_and_no_part_of_it_is_one),
        cmocka_unit_test(operands_are_signed_and_say_what_they_count_from),
        cmocka_unit_test(invalid_opcodes_and_endless_prefixes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
