/* bediv fuzzes its own parsers. Their sources are compiled into this harness as its subject. */
#include "base/hash.h"
#include "base/json.h"
#include "base/units.h"
#include "base/utf8.h"
#include "case/casefile.h"
#include "case/dictionary.h"
#include "cli/options.h"
#include "coverage/listing.h"
#include "diversity/counts_file.h"
#include "executor/forked.h"
#include "executor/stack.h"
#include "response_file.h"
#include "shm/mapping.h"
#include "soup.h"
#include "sync/digest.h"
#include "typed/literals.h"
#include "typed/names.h"

#include <bediv.h>

#include <endian.h>
#include <float.h>
#include <stdlib.h>

static struct casefile *parse_case(bd_case *c, struct view text, struct error *error)
{
    struct casefile *file = BD_NEW(c, struct casefile);
    BD_DEFER(c, casefile_free, file);
    return casefile_parse(file, text, error) ? file : NULL;
}

BD_PROPERTY(a_case_file_parses_and_settles_or_is_refused, c)
{
    bd_buf *out = bd_buf_new(c);
    bd_slice body =
        soup(c, bd_chance(c, 0.9) ? "bediv-case 2\nproperty p\n" : "",
             WORDS("bediv-case ", "property ", "input-hash ", "maybe true\n", "int ", "uint ",
                   "double ", "any-double nan:", "7ff8000000000001", "1e", "inf", "bytes \"",
                   "\"\n", "word \"w\"\n", "version ", "js ", "generator \"", "\" \"", "token \"",
                   "end", "{\n", "}\n", "repeat true {\n", "repeat true\n", "int 1 from 0 to 9\n",
                   " from ", " to ", "sentence \"s\" 1f {\n", "sentence \"", "finding "));
    bd_write(out, body.data, body.size);
    bd_puts(out, bd_chance(c, 0.9) ? "\nend" : "");
    struct error error = {""};
    const struct casefile *file = parse_case(c, exactly(c, bd_buf_slice(out)), &error);
    BD_CHECK(c, file || *error.message);
    BD_ASSUME(c, file);
    BD_CHECK(c, choices_is_sound(&file->choices));
    for (size_t i = 1; i <= file->outline.spans.count; i++) {
        const struct span *span = &file->outline.spans.items[i];
        BD_CHECK(c,
                 span->parent < i && span->first < span->end && span->end <= file->choices.count);
    }
    struct text *first = new_text(c);
    struct text *second = new_text(c);
    casefile_format(file, first);
    file = parse_case(c, (struct view){first->data, first->size}, &error);
    BD_CHECK(c, file);
    casefile_format(file, second);
    BD_CHECK_EQ(c, first->data, second->data);
}

BD_PROPERTY(a_case_file_keeps_every_value, c)
{
    bd_slice bytes = bd_bytes(c, 0, 20);
    struct choice choices[] = {{0, 0, CHOICE_INT},
                               {0, 0, CHOICE_UINT},
                               {0, 0, CHOICE_ANY_DOUBLE},
                               {0, (uint32_t)bytes.size, CHOICE_BYTES}};
    choices[0].value = (uint64_t)bd_int64(c, INT64_MIN, INT64_MAX);
    choices[1].value = bd_uint64(c, 0, UINT64_MAX);
    choices[2].value = double_bits(bd_any_double(c));
    struct casefile written = {"p", {choices, bytes.data, LENGTH(choices), bytes.size}};
    struct text *text = new_text(c);
    casefile_format(&written, text);
    const struct casefile *read =
        parse_case(c, exactly(c, (bd_slice){text->data, text->size}), &(struct error){0});
    BD_CHECK(c, read && read->choices.count == LENGTH(choices));
    BD_CHECK(c, memcmp(read->choices.items, choices, sizeof choices) == 0);
    BD_CHECK_EQ(c, ((bd_slice){read->choices.bytes, read->choices.byte_count}), bytes);
}

static struct dictionary *new_dictionary(bd_case *c)
{
    struct dictionary *words = BD_NEW(c, struct dictionary);
    BD_DEFER(c, dictionary_free, words);
    return words;
}

BD_PROPERTY(a_dictionary_is_read_or_refused, c)
{
    struct dictionary *words = new_dictionary(c);
    struct error error = {""};
    struct view text = exactly(c, soup(c, "", WORDS("word", "name=\"", "kw@2=", "\"v\"", "\"\n")));
    bool parsed = dictionary_parse(words, text, &error);
    BD_CHECK(c, parsed ? words->count <= text.size : *error.message != '\0');
}

BD_PROPERTY(a_quoted_word_reads_back, c)
{
    bd_slice word = bd_bytes(c, 0, 50);
    struct text *line = new_text(c);
    text_quote(line, word.data, word.size);
    struct dictionary *words = new_dictionary(c);
    BD_CHECK(c, dictionary_parse(words, exactly(c, (bd_slice){line->data, line->size}),
                                 &(struct error){0}));
    BD_CHECK_EQ(c, ((bd_slice){words->words[0].data, words->words[0].size}), word);
}

BD_PROPERTY(options_are_in_range_or_refused, c)
{
    static const char *const names[] = {"fuzz",   "test",   "--time",    "--memory",
                                        "--seed", "--dict", "--timeout", "--max-choices",
                                        "-n",     "--"};
    char *argv[8] = {"harness"};
    int argc = 1;
    BD_REPEAT(c, 0, 6) {
        const char *word = bd_maybe(c)
                               ? BD_PICK(c, names)
                               : soup(c, "", WORDS("--runs", "9", "ms", "h", "G", "iB")).data;
        argv[argc++] = (char *)word;
        bd_note(c, "%s", word);
    }
    struct options *options = BD_NEW(c, struct options);
    BD_DEFER(c, options_free, options);
    struct error error = {""};
    bool parsed = options_parse(options, &executor_forked, argc, argv, &error);
    BD_CHECK(c, parsed || *error.message);
    BD_ASSUME(c, parsed);
    const struct settings *settings = &options->settings;
    BD_CHECK(c, settings->stop.time > 0 && settings->exec.timeout > 0 && settings->exec.memory > 0);
    BD_CHECK(c, settings->exec.max_choices >= 1 && settings->exec.max_choices <= CHOICE_LIMIT);
}

BD_PROPERTY(durations_add_up, c)
{
    int hours = bd_int(c, 0, 999);
    int milliseconds = bd_int(c, 0, 999);
    bd_buf *text = bd_buf_new(c);
    bd_printf(text, "%d.5h%dms", hours, milliseconds);
    double seconds = 0;
    BD_CHECK(c, units_parse_duration(bd_buf_slice(text).data, &seconds));
    BD_CHECK_EQ(c, (int64_t)(seconds * 1000 + 0.5), (hours * 3600LL + 1800) * 1000 + milliseconds);
}

BD_PROPERTY(an_elf_file_is_read_within_its_bounds, c)
{
    ElfW(Ehdr) header = {ELFMAG, .e_phoff = sizeof header, .e_phnum = (uint16_t)bd_int(c, 0, 3)};
    bd_buf *out = bd_buf_new(c);
    bd_write(out, &header, sizeof header);
    BD_REPEAT(c, 0, 3) {
        ElfW(Phdr) segment = {bd_maybe(c) ? PT_NOTE : PT_LOAD, PF_X};
        segment.p_offset = bd_uint64(c, 0, UINT64_MAX);
        segment.p_filesz = bd_uint64(c, 0, UINT64_MAX);
        bd_write(out, &segment, sizeof segment);
    }
    BD_REPEAT(c, 0, 20)
        bd_write(out, &(uint32_t){bd_maybe(c) ? 0x554e47 : (uint32_t)bd_uint64(c, 0, UINT32_MAX)},
                 sizeof(uint32_t));
    struct view file = exactly(c, bd_buf_slice(out));
    uint64_t identity = object_identity_in(file);
    BD_CHECK(c, header.e_phnum || !identity);
}

static struct strings *parse_response(bd_case *c, const struct text *text)
{
    struct strings *words = BD_NEW(c, struct strings);
    BD_DEFER(c, strings_free, words);
    response_file_parse(text_view(text).data, words);
    return words;
}

BD_PROPERTY(a_response_file_keeps_its_words, c)
{
    const char *words[6];
    size_t count = 0;
    struct text *typed = new_text(c);
    BD_REPEAT(c, 0, LENGTH(words)) {
        words[count] = bd_string(c, "-c. \"'@", 0, 5).data;
        text_shell(typed, words[count++]);
        text_puts(typed, bd_maybe(c) ? "\r\n" : " ");
    }
    text_puts(typed, "last\\\\one");
    bd_input(c, typed->data, typed->size);
    struct text *written = new_text(c);
    response_file_format(parse_response(c, typed), written);
    const struct strings *read = parse_response(c, written);
    BD_CHECK_EQ(c, read->count, count + 1);
    for (size_t i = 0; i < count; i++)
        BD_CHECK_EQ(c, read->items[i], words[i]);
    BD_CHECK_EQ(c, read->items[count], "last\\one");
}

BD_PROPERTY(shown_text_has_no_controls, c)
{
    struct view raw =
        exactly(c, soup(c, "", WORDS("\033", "\xc2\x9b", "\xe2\x80", "\xae", "é", "\xf0\x9f")));
    struct text *shown = new_text(c);
    text_show(shown, raw.data, raw.size);
    for (size_t at = 0, size = 0; at < shown->size; at += size) {
        uint32_t character = 0;
        size = utf8_decode(shown->data + at, shown->size - at, &character);
        BD_CHECK(c, size > 0 && character != 0x202e && (character < 0x7f || character >= 0xa0));
        BD_CHECK(c, character >= ' ' || character == '\n' || character == '\t');
    }
}

BD_PROPERTY(any_json_is_found_whole_among_its_neighbours, c)
{
    bd_slice value = bd_json(c, NULL);
    bd_buf *out = bd_buf_new(c);
    bd_printf(out, "{\"a\": %s, \"b\": [%s, 7]}", value.data, value.data);
    struct view rest = json_member(json_root(exactly(c, bd_buf_slice(out)), &(size_t){0}), "b");
    struct view item;
    double number = 0;
    BD_CHECK(c, json_next(&rest, &item));
    BD_CHECK(c, memmem(value.data, value.size, item.data, item.size));
    BD_CHECK(c, json_next(&rest, &item) && json_number(item, &number) && number == 7);
    BD_CHECK(c, !json_next(&rest, &item));
}

BD_PROPERTY(broken_json_gives_views_of_itself_or_nothing, c)
{
    struct view text = exactly(
        c, soup(c, "", WORDS("{", "}", "[", "]", ",", ":", "\"a\"", "{\"a\":", "[[[[[[[[")));
    struct view item;
    for (struct view rest = json_member(text, "a"); json_next(&rest, &item);) {
        BD_CHECK(c, item.data > text.data && item.data + item.size <= text.data + text.size);
        BD_CHECK(c, json_unquoted(item).size < item.size);
        json_number(item, &(double){0});
    }
    size_t line = 0;
    BD_CHECK(c, json_root(text, &line).size <= text.size && line >= 1 && line <= text.size + 1);
}

BD_PROPERTY(a_json_string_comes_back_as_it_was_written, c)
{
    bd_buf *original = bd_buf_new(c);
    BD_REPEAT(c, 0, 8) {
        static const int highest[] = {0x7f, 0xd7ff, 0x10ffff};
        char bytes[4];
        int most = BD_PICK(c, highest);
        bd_write(original, bytes,
                 utf8_encode(bytes, (uint32_t)bd_int(c, most > 0xffff ? 0xe000 : 1, most)));
    }
    struct text *written = new_text(c);
    text_json(written, bd_buf_slice(original).data);
    char *read = json_string(exactly(c, (bd_slice){written->data, written->size}));
    BD_DEFER(c, free, read);
    BD_CHECK_EQ(c, read, bd_buf_slice(original).data);
}

static void put_word(bd_buf *out, uint64_t word)
{
    bd_write(out, &(uint64_t){htole64(word)}, sizeof word);
}

/* The checksum is right, so that the reader gets to what it covers. */
static struct view sealed(bd_case *c, bd_buf *out)
{
    bd_slice body = bd_buf_slice(out);
    put_word(out, hash_bytes(body.data, body.size, 0));
    return exactly(c, bd_buf_slice(out));
}

BD_PROPERTY(a_census_is_restored_or_refused, c)
{
    static const char strata[TRACE_STRATA * 3 * 8];
    static const uint64_t words[] = {0, 0, 0, 0, 0, 0, 1, 1, 2, 8, 0x3ff0000000000000, 1 << 24};
    bd_buf *out = bd_buf_new(c);
    bd_puts(out, "bediv-census 1\n");
    put_word(out, 5);
    put_word(out, bd_maybe(c));
    bd_write(out, strata, sizeof strata);
    BD_REPEAT(c, 0, 60)
        put_word(out, bd_chance(c, 0.05) ? bd_uint64(c, 0, UINT64_MAX) : BD_PICK(c, words));
    struct view file = sealed(c, out);
    struct error error = {""};
    bool is_sound = counts_file_check(file, 5, &error);
    BD_CHECK(c, is_sound || *error.message);
    BD_ASSUME(c, is_sound && bd_chance(c, 0.05));
    struct shared *shared = BD_NEW(c, struct shared);
    BD_DEFER(c, shared_free, shared);
    struct branches branches = branches_create(shared);
    struct trace_counts counts = trace_counts_create(shared, 100);
    struct tally tally = trace_counts_new_tally(shared, &counts, NULL);
    counts_file_restore(file, 5, &tally, &branches, &error);
    BD_CHECK(c, branches_total(&branches) <= BRANCH_LIMIT);
}

/* The reader has a module of 64 branches under the key 1, after another. */
BD_PROPERTY(a_digest_names_only_the_readers_branches_or_is_refused, c)
{
    static const uint64_t words[] = {0, 0, 0, 1, 1, 2, 3, 4, 5, 64, 1 << 8 | 1, 1 << 24};
    static struct shared shared;
    static struct branches branches;
    if (!shared.count) {
        branches = branches_create(&shared);
        branches_reserve(&branches, 99, 64, "");
        branches_reserve(&branches, 1, 64, "");
    }
    bd_buf *out = bd_buf_new(c);
    bd_puts(out, "bediv-digest 1\n");
    put_word(out, 5);
    put_word(out, 6);
    BD_REPEAT(c, 0, 2) {
        put_word(out, 64);
        put_word(out, bd_uint64(c, 1, 2));
        put_word(out, BD_PICK(c, words));
    }
    BD_REPEAT(c, 0, 30)
        put_word(out, bd_chance(c, 0.05) ? bd_uint64(c, 100, UINT64_MAX) : BD_PICK(c, words));
    struct digest *digest = BD_NEW(c, struct digest);
    struct error error = {""};
    BD_DEFER(c, digest_free, digest);
    bool is_sound =
        digest_parse(digest, sealed(c, out), (struct campaign_id){5, 6}, &branches, &error);
    BD_CHECK(c, is_sound || *error.message);
    for (size_t i = 0; i < digest->count_count; i++)
        BD_CHECK(c, digest->counts[i].branch / 64 == 1 && digest->counts[i].all >= 0);
    for (size_t i = 0; i < digest->feature_count; i++)
        BD_CHECK(c, hit_branch(digest->features[i]) / 64 == 1);
    for (size_t i = 0; i < digest->case_count; i++)
        BD_CHECK(c, digest->cases[i].first <= digest->cases[i].end &&
                        digest->cases[i].end <= digest->feature_count);
}

BD_PROPERTY(a_listing_gives_each_address_one_symbol, c)
{
    bd_slice body =
        soup(c, "bediv-listing 1\n",
             WORDS("file ", "function ", "class ", "12\n", "0\n", "99999999999\n", "7"));
    size_t count = listing_count(exactly(c, body));
    uint64_t addresses[] = {0, 1, count, count + 1, UINT64_MAX};
    struct text text = {0};
    text_append(&text, body.data, body.size);
    struct symbols *symbols = BD_NEW(c, struct symbols);
    BD_DEFER(c, symbols_free, symbols);
    *symbols = listing_look_up(text, addresses, LENGTH(addresses));
    BD_CHECK_EQ(c, symbols->count, LENGTH(addresses));
    for (size_t i = 0; i < LENGTH(addresses); i++) {
        const struct symbol *symbol = &symbols->items[i];
        BD_CHECK_EQ(c, symbol->address, i);
        BD_CHECK(c, !strchr(symbol->file, '\n') && !strchr(symbol->function, '\n'));
        BD_CHECK(c, addresses[i] - 1 < count || (!*symbol->file && !symbol->line));
    }
}

BD_PROPERTY(named_frames_make_a_stack_of_whole_lines, c)
{
    bd_slice lines = soup(c, "f\tF.java:1\n", WORDS("\t", "g\tG.java:2\n", "\tjava.h\tH\n", ":"));
    struct backtrace *frames = BD_NEW(c, struct backtrace);
    struct stack *stack = BD_NEW(c, struct stack);
    struct text *shown = new_text(c);
    BD_DEFER(c, stack_free, stack);
    backtrace_name(frames, lines.data);
    *stack = stack_resolve(frames);
    BD_CHECK(c, stack->depth && stack_top(stack) == stack->frames);
    BD_CHECK_EQ(c, stack->frames->place, "F.java:1");
    for (size_t i = 0; i < stack->depth; i++)
        BD_CHECK(c, !strpbrk(stack->frames[i].function, "\t\n"));
    stack_format(stack, shown);
    BD_CHECK(c, view_starts_with(text_view(shown), "f  F.java:1\n"));
}

BD_PROPERTY(a_cxx_name_or_parameter_only_gets_shorter, c)
{
    bd_slice text = soup(c, bd_maybe(c) ? "f() [T = " : "",
                         WORDS(" = ", "]", "[[", "<", ">", " >", "(", ")", ",", ", std::allocator<",
                               "const ", "&", ", std::less<", "void>",
                               "{anonymous}::", "std::basic_string<char>", "long int"));
    const char *string = memcpy(bd_alloc(c, text.size + 1), text.data, text.size);
    struct text *out = BD_NEW(c, struct text);
    BD_DEFER(c, text_free, out);
    names_add_template_argument(out, string);
    BD_CHECK(c, out->size <= text.size);
    out->size = 0;
    names_add_parameter(out, string, bd_choose(c, 4));
    BD_CHECK(c, out->size <= text.size && strlen(out->data) == out->size);
}

BD_PROPERTY(a_real_literal_reads_back_as_itself, c)
{
    double value = bd_double(c, -DBL_MAX, DBL_MAX);
    struct text *out = BD_NEW(c, struct text);
    BD_DEFER(c, text_free, out);
    literal_real(out, value, sizeof value);
    BD_CHECK_EQ(c, double_bits(strtod(out->data, NULL)), double_bits(value));
}
