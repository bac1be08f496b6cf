/* bediv fuzzes what turns files into choices: the parsers of JSON and XML, and the inverter. Each
 * result is replayed in an inner case, and must make the file again. */
#include "case/dictionary.h"
#include "case/replay.h"
#include "case/stream.h"
#include "generators/parsers.h"
#include "inversion/inverter.h"
#include "soup.h"

enum { BUDGET = 100000 };

static bd_case inner;
static struct stream stream;

BD_SETUP
{
    static struct shared shared;
    static struct dictionary words;
    dictionary_load(&words, &(struct strings){0}, &(struct error){0});
    inner = (bd_case){.record = record_create(&shared, BUDGET),
                      .budget = budget_create(BUDGET, BUDGET),
                      .words = &words};
    stream = stream_create(&shared, BUDGET, NULL);
}

static void run_inner(struct case_runner *runner, struct source *source)
{
    bd_case *outer = case_running;
    size_t limit = case_choice_limit;
    case_run(runner->c, source);
    case_running = outer;
    case_choice_limit = limit;
}

static struct case_runner runner = {&inner, run_inner, &stream};

static bd_slice input_of(struct source *source)
{
    run_inner(&runner, source);
    struct view input = record_input(&inner.record);
    return (bd_slice){input.data, input.size};
}

static struct choices *new_choices(bd_case *c)
{
    struct choices *choices = BD_NEW(c, struct choices);
    BD_DEFER(c, choices_clear, choices);
    return choices;
}

/* ---- Documents ---- */

/* A replay in which some draws get random answers, and some choices are passed over. */
struct mutant {
    struct source source;
    struct replay replay;
};

static uint64_t supply_mutant(struct source *source, const struct domain *domain)
{
    struct replay *replay = &((struct mutant *)source)->replay;
    unsigned way = domain->kind == CHOICE_VERSION ? 2 : rng_below(stream.rng, 30);
    replay->next += way == 1;
    return way ? source_ask(&replay->source, domain) : stream_decode(&stream, domain);
}

static void check_document(bd_case *c, bd_slice text, bd_impl_body *generate,
                           bool (*parse)(struct view, struct parse_result *))
{
    static bd_impl_property property = {"inner", "here"};
    property.body = generate;
    inner.property = &property;
    struct parse_result result = {new_choices(c)};
    bool parses = parse(exactly(c, text), &result);
    BD_CHECK(c, parses || *result.error.message);
    BD_ASSUME(c, parses);
    struct replay replay = replay_of(*result.choices);
    BD_CHECK_EQ(c, input_of(&replay.source), text);
    BD_CHECK_EQ(c, replay.unanswered, 0);

    struct rng rng = {bd_uint64(c, 0, UINT64_MAX)};
    struct mutant mutant = {{supply_mutant}, replay_of(*result.choices)};
    stream.rng = &rng;
    stream_load(&stream, NULL, 0);
    bd_slice child = input_of(&mutant.source);
    result = (struct parse_result){new_choices(c)};
    if (!parse((struct view){child.data, child.size}, &result))
        bd_fail(c, "%s in the mutant %.*s", result.error.message, (int)child.size, child.data);
}

static void make_json(bd_case *c)
{
    bd_slice text = bd_json(c, NULL);
    bd_input(c, text.data, text.size);
}

static void make_xml(bd_case *c)
{
    bd_slice text = bd_xml(c, NULL);
    bd_input(c, text.data, text.size);
}

static bd_slice fed(bd_case *c, bd_slice text)
{
    return bd_feed(c, text.data, text.size);
}

BD_PROPERTY(json_comes_back_or_is_refused, c)
{
    bd_slice text =
        bd_maybe(c)
            ? fed(c, bd_json(c, NULL))
            : soup(c, "[", WORDS("[", "]", "{", "}", ",", ":", "\"a\"", "null", "1e", "\\u00e9"));
    check_document(c, text, make_json, json_parse_file);
}

BD_PROPERTY(xml_comes_back_or_is_refused, c)
{
    static const char *const heads[] = {
        "", "\xef\xbb\xbf", "<?xml version='1.0' encoding='ISO-8859-1'?>",
        "<!DOCTYPE r [<!ENTITY e '<a/>'><!-- ' -->]>", "<!DOCTYPE r SYSTEM 'r.dtd'>"};
    bd_buf *out = bd_buf_new(c);
    bd_printf(out, "%s<r xmlns:p='urn:p'>", BD_PICK(c, heads));
    bd_slice body =
        soup(c, "",
             WORDS("<a>", "</a>", "<p:b q:c='1' d=\"&e;\"/>", "<a ", "xmlns:q='u'", "/>", "&e;",
                   "&#x41;", "&amp;", "<![CDATA[", "]]>", "]", ">", "<!--", "-->", "<?p ", "?>"));
    bd_write(out, body.data, body.size);
    bd_puts(out, "</r>");
    check_document(c, bd_maybe(c) ? fed(c, bd_xml(c, NULL)) : bd_buf_slice(out), make_xml,
                   xml_parse_file);
}

/* ---- The inverter ---- */

static void make_fields(bd_case *c)
{
    bd_buf *out = bd_buf_new(c);
    BD_REPEAT(c, 0, 3) {
        size_t kind = bd_choose(c, 7);
        if (kind == 0)
            bd_printf(out, "%d", bd_int(c, -1000000, 1000000));
        else if (kind == 1)
            bd_printf(out, "%g", bd_double(c, -5, 1e9));
        else if (kind == 2)
            bd_printf(out, "'%s'", bd_string(c, "ab'\\é", 1, 5).data);
        else if (kind == 3)
            bd_puts(out, bd_word(c).data);
        else if (kind == 4)
            bd_write(out, bd_bytes(c, 2, 2).data, 2);
        else if (kind == 5)
            bd_puts(out, bd_regex(c, "x[0-9]+").data);
        else
            bd_puts(out, bd_json(c, NULL).data);
        bd_puts(out, ";");
    }
    bd_slice text = bd_buf_slice(out);
    bd_input(c, text.data, text.size);
}

BD_PROPERTY(what_is_inverted_makes_the_file, c)
{
    static const bd_impl_property property = {"inner", "here", make_fields};
    static struct input_form form;
    inner.property = &property;
    form_probe(&form, &runner);
    bd_buf *out = bd_buf_new(c);
    BD_REPEAT(c, 0, 8)
        put_piece(
            c, out,
            WORDS(";", ";", "'a'", "''", "\\n", "&#233;", "%41", "x1", "[1]", "1e5", "name", "é"));
    bd_puts(out, ";");
    bd_slice file = bd_buf_slice(out);
    struct inversion *inversion = BD_NEW(c, struct inversion);
    BD_DEFER(c, choices_clear, &inversion->structure);
    bool is_found = inverter_run(&runner, &form, exactly(c, file), SIZE_MAX, inversion);
    BD_CHECK(c, is_found || *inversion->error.message);
    BD_ASSUME(c, is_found && !inversion->is_near);
    struct replay replay = replay_of(inversion->structure);
    BD_CHECK_EQ(c, input_of(&replay.source), file);
}
