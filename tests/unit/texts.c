/* What bd_utf8 draws, how the languages of bd_utf8 and bd_regex mutate, and the writers of
 * integers. */
#include "unit.h"

#include <locale.h>
#include <wchar.h>

enum { SAMPLES = 20000, CODE_POINTS = 0x110000 };

static unsigned times[CODE_POINTS];
static unsigned lengths[13];

/* The C library is the judge of what is well formed. */
static void count_characters(bd_case *c)
{
    bd_slice text = bd_utf8(c, 3, 11);
    size_t length = 0;
    for (size_t at = 0; at < text.size; length++) {
        wchar_t character = 0;
        size_t size = mbrtowc(&character, text.data + at, text.size - at, &(mbstate_t){0});
        assert_in_range(size, 0, 4);
        assert_in_range(character, 0, CODE_POINTS - 1);
        times[character]++;
        at += MAX(size, 1);
    }
    assert_int_equal(text.data[text.size], '\0');
    assert_in_range(length, 3, 11);
    lengths[length]++;
}

static void utf8_is_mostly_ascii_and_favours_the_awkward(void **state)
{
    static const uint32_t awkward[] = {0,      0x7f,   0x80,    0x7ff,    0x800,  0xd7ff,
                                       0xe000, 0xffff, 0x10000, 0x10ffff, 0xfeff, 0xfffd,
                                       0x301,  0x202e, 0x130,   0xdf};
    assert_non_null(setlocale(LC_CTYPE, "C.UTF-8"));
    for (int i = 0; i < SAMPLES; i++)
        assert_int_equal(rig_run(*state, count_characters), VERDICT_VALID);
    double ascii = 0;
    size_t distinct = 0;
    for (size_t i = 0; i < CODE_POINTS; i++) {
        ascii += i < 0x80 ? times[i] : 0;
        distinct += times[i] > 0;
    }
    assert_near(ascii / (7.0 * SAMPLES), 0.83, 0.05);
    assert_true(distinct > 3000);
    for (size_t i = 0; i < LENGTH(awkward); i++)
        assert_true(times[awkward[i]] > 100);
    for (size_t length = 3; length <= 11; length++)
        assert_near(lengths[length] / (double)SAMPLES, 1 / 9.0, 0.01);
}

/* ---- A source that examines the language of its draw ---- */

static void (*examine)(struct language *language);

static uint64_t supply(struct source *source, const struct domain *domain)
{
    (void)source;
    assert_int_equal(domain->kind, CHOICE_TOKEN);
    examine(domain->language);
    return domain_simplest(domain);
}

static void run_examining(void **state, bd_impl_body *body, void (*examiner)(struct language *))
{
    examine = examiner;
    assert_int_equal(rig_run_on(*state, body, &(struct source){supply}), VERDICT_VALID);
}

static void draw_utf8(bd_case *c)
{
    bd_utf8(c, 2, 4);
}

static void examine_prefixes(struct language *language)
{
    assert_int_equal(language->longest_prefix(language, view_of("a\xc3\xa9\xe2\x82\xac"
                                                                "bc")),
                     7);
    assert_int_equal(language->longest_prefix(language, (struct view){"a\0\xed\xa0\x80", 5}), 2);
    assert_int_equal(language->longest_prefix(language, view_of("a\xc0\x80")), SIZE_MAX);
    assert_int_equal(language->longest_prefix(language, (struct view){"a\xc3\xa9", 2}), SIZE_MAX);
    assert_false(language->has(language, view_of("abcde")));
}

static void a_prefix_of_utf8_ends_at_the_bound_or_a_bad_byte(void **state)
{
    run_examining(state, draw_utf8, examine_prefixes);
}

/* Each result is in the language, and each of the wanted ones comes up. */
static void expect_mutants(struct language *language, const char *text, const char *const *wanted)
{
    struct rng rng = rng_seeded(1);
    for (; *wanted; wanted++) {
        bool found = false;
        for (int i = 0; i < 10 * SAMPLES && !found; i++) {
            struct view mutant = language->mutate(language, view_of(text), &rng);
            assert_true(language->has(language, mutant));
            found = view_is(mutant, *wanted);
        }
        if (!found)
            fail_msg("%s never became %s", text, *wanted);
    }
}

static void examine_utf8_mutants(struct language *language)
{
    expect_mutants(
        language, "x\xc3\xa9z",
        (const char *[]){"xz", "x\xc3\xaaz", "x\xc3\xa9\xc3\xa9z", "x\xef\xbb\xbfz", NULL});
}

static void draw_request(bd_case *c)
{
    bd_regex(c, "(GET|DELETE) (/[a-z]+){1,3}(\\?\\d{4})?");
}

static void examine_request_mutants(struct language *language)
{
    expect_mutants(language, "GET /usr/local?1234",
                   (const char *[]){"DELETE /usr/local?1234", "GET /local?1234", "GET /usr/local",
                                    "GET /usr/usr/local?1234", "GET /usr/locale?1234",
                                    "GET /usr/local?1294", NULL});
}

static void a_mutant_changes_one_part(void **state)
{
    run_examining(state, draw_utf8, examine_utf8_mutants);
    run_examining(state, draw_request, examine_request_mutants);
}

/* ---- bd_put_le and bd_put_be ---- */

static void put_integers(bd_case *c)
{
    static const char expected[] =
        "\x88\x88"
        "\x88\x77\x66\x66\x77\x88"
        "\x88\x77\x66\x55\x44\x33\x22\x11\x11\x22\x33\x44\x55\x66\x77\x88"
        "\xfe\xff\0\0\0\1";
    static const size_t widths[] = {1, 3, 8};
    bd_buf *buf = bd_buf_new(c);
    for (size_t i = 0; i < LENGTH(widths); i++) {
        bd_put_le(buf, 0x1122334455667788, widths[i]);
        bd_put_be(buf, 0x1122334455667788, widths[i]);
    }
    bd_put_le(buf, (uint64_t)-2, 2);
    bd_put_be(buf, 1, 4);
    bd_slice early = bd_buf_slice(buf);
    for (uint64_t i = 0; i < 1000; i++)
        bd_put_be(buf, i, 3);
    bd_slice all = bd_buf_slice(buf);
    assert_int_equal(all.size, sizeof expected - 1 + 3000);
    assert_memory_equal(early.data, expected, sizeof expected - 1);
    assert_memory_equal(all.data, expected, sizeof expected - 1);
    assert_memory_equal(all.data + all.size - 3, "\0\x03\xe7", 4);
}

static void put_no_bytes(bd_case *c)
{
    bd_put_le(bd_buf_new(c), 0, 0);
}

static void put_nine_bytes(bd_case *c)
{
    bd_put_be(bd_buf_new(c), 0, 9);
}

static void integers_are_written_in_either_order(void **state)
{
    struct rig *rig = *state;
    assert_int_equal(rig_run(rig, put_integers), VERDICT_VALID);
    assert_int_equal(rig_run(rig, put_no_bytes), VERDICT_MISUSE);
    assert_true(view_starts_with(record_message(&rig->c.record), "bd_put_le: the width (0)"));
    assert_int_equal(rig_run(rig, put_nine_bytes), VERDICT_MISUSE);
    assert_true(view_starts_with(record_message(&rig->c.record), "bd_put_be: the width (9)"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIGGED(utf8_is_mostly_ascii_and_favours_the_awkward),
        RIGGED(a_prefix_of_utf8_ends_at_the_bound_or_a_bad_byte),
        RIGGED(a_mutant_changes_one_part),
        RIGGED(integers_are_written_in_either_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
