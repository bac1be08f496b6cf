/* Fields stay right under any edits, and the search finds those of a format. */
#include "unit.h"

#include "inference/field_search.h"

enum { ROOM = 4096, DEPTH = 3 };

struct sample {
    char data[ROOM];
    struct fields fields;
    struct fielded_bytes bytes;
};

static void put(struct sample *sample, struct view bytes)
{
    memcpy(sample->data + sample->bytes.size, bytes.data, bytes.size);
    sample->bytes.size += bytes.size;
}

/* A record is a colon, its length, a blank, and then dots and inner records. */
static void put_record(struct sample *sample, struct number_place form, int depth, struct rng *rng)
{
    put(sample, view_of(":"));
    struct field *field = &sample->fields.items[sample->fields.count++];
    field->place = (struct number_place){(uint32_t)sample->bytes.size, form.size, form.encoding};
    put(sample, (struct view){"1111", form.size});
    put(sample, view_of(form.encoding == ENCODING_DECIMAL ? " " : ""));
    field->from = (uint32_t)sample->bytes.size;
    for (uint32_t parts = 2 + rng_below(rng, 2); parts--;) {
        if (depth && rng_below(rng, 2))
            put_record(sample, form, depth - 1, rng);
        put(sample, view_of("..."));
    }
    field->to = (uint32_t)sample->bytes.size;
}

static void make_sample(struct sample *sample, struct number_place form, struct rng *rng)
{
    sample->fields.count = 0;
    sample->bytes = (struct fielded_bytes){sample->data, 0, ROOM, &sample->fields};
    put_record(sample, form, DEPTH, rng);
    put(sample, view_of("$"));
    fields_write(&sample->bytes);
}

/* Counts the records and the end that a reader comes to before any error. */
static size_t count_parts(struct view text, struct number_place form)
{
    size_t count = 0;
    while (text.size && (*text.data == '.' || *text.data == 'a' || !*text.data))
        text = view_skip(text, 1);
    if (!text.size || *text.data != ':')
        return text.size == 1 && *text.data == '$';
    bool is_decimal = form.encoding == ENCODING_DECIMAL;
    struct number_place place = is_decimal ? encoding_digits_at(text, 1, ENCODING_DECIMAL)
                                           : (struct number_place){1, form.size, form.encoding};
    size_t start = 1U + place.size + is_decimal;
    if (!place.size || start > text.size || encoding_read(text.data, place) > text.size - start)
        return count;
    size_t length = encoding_read(text.data, place);
    return 1 + count_parts((struct view){text.data + start, length}, form) +
           count_parts(view_skip(text, start + length), form);
}

static const struct number_place forms[] = {
    {0, 2, ENCODING_BIG}, {0, 4, ENCODING_LITTLE}, {0, 1, ENCODING_DECIMAL}};

static void edits_of_the_contents_keep_every_record(void **state)
{
    (void)state;
    static struct sample sample;
    struct rng rng = rng_seeded(1);
    for (size_t round = 0; round < 600; round++) {
        struct number_place form = forms[round % LENGTH(forms)];
        make_sample(&sample, form, &rng);
        size_t parts = sample.fields.count + 1;
        for (int edits = 0; edits < 8; edits++) {
            const struct field *field =
                &sample.fields.items[rng_below(&rng, (uint32_t)sample.fields.count)];
            struct view dots = {"................................", rng_below(&rng, 32)};
            size_t removed = rng_below(&rng, 2);
            dots.size += removed && !dots.size;
            fields_replace(&sample.bytes,
                           (struct replacement){field->to - 1 - removed, removed, dots});
            if (edits % 2)
                fields_write(&sample.bytes);
        }
        assert_int_equal(count_parts((struct view){sample.data, sample.bytes.size}, form), parts);
    }
}

static void no_edit_and_no_wrong_field_leads_out_of_bounds(void **state)
{
    (void)state;
    struct rng rng = rng_seeded(2);
    for (int round = 0; round < 20000; round++) {
        size_t room = 1 + rng_below(&rng, 40);
        AUTO_FREE char *data = memory_zeroed(room + 1, 1);
        struct fields fields = {4};
        struct fielded_bytes bytes = {data, rng_below(&rng, (uint32_t)room), room, &fields};
        for (size_t i = 0; i < fields.count; i++)
            fields.items[i] = (struct field){
                {rng_below(&rng, 50), (uint8_t)rng_below(&rng, 30), (uint8_t)rng_below(&rng, 4)},
                rng_below(&rng, 50),
                (uint32_t)rng_next(&rng) >> rng_below(&rng, 32)};
        size_t at = rng_below(&rng, (uint32_t)bytes.size + 1);
        fields_replace(&bytes,
                       (struct replacement){at, rng_below(&rng, (uint32_t)(bytes.size - at) + 1),
                                            view_of("x")});
        fields_write(&bytes);
        assert_true(bytes.size <= room && !data[room]);
    }
}

static void the_search_finds_the_outer_length_and_nothing_false(void **state)
{
    (void)state;
    static struct sample sample, probe;
    struct rng rng = rng_seeded(3);
    for (size_t round = 0; round < 30; round++) {
        struct number_place form = forms[round % LENGTH(forms)];
        make_sample(&sample, form, &rng);
        struct view input = {sample.data, sample.bytes.size};
        AUTO_FREE uint8_t *refuted = memory_zeroed(FIELD_SEARCH_MEMORY, 1);
        struct fields found = {0};
        struct field_search search = {input, &found, refuted, &rng, 1};
        for (struct replacement edit; field_search_next(&search, &probe.fields, &edit);) {
            probe.bytes = (struct fielded_bytes){memcpy(probe.data, input.data, input.size),
                                                 input.size, ROOM, &probe.fields};
            fields_replace(&probe.bytes, edit);
            fields_write(&probe.bytes);
            size_t parts = count_parts((struct view){probe.data, probe.bytes.size}, form);
            field_search_take(&search,
                              sample.fields.count + 1 - MIN(parts, sample.fields.count + 1));
        }
        assert_true(found.count > 0);
        for (size_t i = 0; i < found.count; i++) {
            size_t real = 0;
            while (real < sample.fields.count &&
                   sample.fields.items[real].place.at != found.items[i].place.at)
                real++;
            assert_true(real < sample.fields.count && (i || !real));
            assert_int_equal(found.items[i].to, sample.fields.items[real].to);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edits_of_the_contents_keep_every_record),
        cmocka_unit_test(no_edit_and_no_wrong_field_leads_out_of_bounds),
        cmocka_unit_test(the_search_finds_the_outer_length_and_nothing_false)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
