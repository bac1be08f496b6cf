/* Properties that take files in each of the ways. $INPUTS names a file that gets what the subject
 * does, as a size on a line and then the bytes. A text that holds $TRAP fails. */
#include "logged_inputs.h"

#include <bediv.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static volatile int sink;

static bool holds(bd_slice text, const char *word)
{
    for (size_t at = 0; word && at + strlen(word) <= text.size; at++)
        if (memcmp(text.data + at, word, strlen(word)) == 0)
            return true;
    return false;
}

/* Its branches tell texts apart by their lengths and by a few words. */
static void subject(bd_case *c, bd_slice text)
{
    log_input(text.data, text.size);
    bd_begin(c);
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] == ',' || text.data[i] == '<')
            sink++;
    if (holds(text, "lantern"))
        sink = 1;
    bool is_trapped = holds(text, getenv("TRAP"));
    bd_end(c);
    BD_CHECK(c, !is_trapped);
    BD_ASSUME(c, !holds(text, "reject"));
}

static bd_slice named(bd_case *c, bd_slice text)
{
    bd_input(c, text.data, text.size);
    return text;
}

static bd_slice fed(bd_case *c, bd_slice text)
{
    return bd_feed(c, text.data, text.size);
}

BD_PROPERTY(json, c)
{
    static const char *const words[] = {"only", NULL};
    subject(c, named(c, bd_json(c, &(bd_json_options){words, .max_depth = 2})));
}

BD_PROPERTY(xml, c)
{
    subject(c, named(c, bd_xml(c, &(bd_xml_options){.root = "only", .max_depth = 2})));
}

BD_PROPERTY(script, c)
{
    subject(c, fed(c, bd_js(c, NULL)));
}

BD_PROPERTY(unfed_script, c)
{
    subject(c, named(c, bd_js(c, NULL)));
}

BD_PROPERTY(string, c)
{
    subject(c, bd_string(c, NULL, 2, 20));
}

BD_PROPERTY(pattern, c)
{
    subject(c, named(c, bd_regex(c, "[a-z]+@[a-z]+")));
}

BD_PROPERTY(option_and_bytes, c)
{
    int option = bd_int(c, 0, 9);
    subject(c, named(c, bd_bytes(c, 0, 20)));
    BD_CHECK(c, option == 0 || !getenv("ONLY_SIMPLEST"));
}

static bd_slice list_of(bd_case *c)
{
    bd_buf *out = bd_buf_new(c);
#ifdef EDITED
    BD_REPEAT(c, 2, 3)
        bd_puts(out, bd_string(c, "xy", 1, 2).data);
#endif
    BD_REPEAT(c, 1, 5)
        bd_printf(out, "%d,", bd_int(c, 0, 999));
    bd_puts(out, "end\n");
    return bd_buf_slice(out);
}

BD_PROPERTY(list, c)
{
    subject(c, named(c, list_of(c)));
}

BD_PROPERTY(fed_list, c)
{
    subject(c, fed(c, list_of(c)));
}

/* The generator's own bytes are no place for a file. */
static bd_slice image_of(bd_case *c)
{
    bd_buf *out = bd_buf_new(c);
    bd_puts(out, "IMG");
    BD_REPEAT(c, 1, 4)
        bd_write(out, bd_bytes(c, 1, 1).data, 1);
    return bd_buf_slice(out);
}

BD_PROPERTY(image, c)
{
    subject(c, image_of(c));
}

/* Only an edit of a generated input's bytes can fail it, and only with the option. */
BD_PROPERTY(beyond_the_generator, c)
{
    bool is_strict = bd_int(c, 0, 3) == 2;
    bd_slice generated = list_of(c);
    bd_slice text = fed(c, generated);
    log_input(text.data, text.size);
    bd_begin(c);
    bool fails = is_strict && text.size > 14 && memcmp(text.data, "7,", 2) == 0 &&
                 memcmp(text.data + 2, "#pragma once", 12) == 0;
    bd_end(c);
    BD_CHECK(c, !fails);
    BD_CHECK(c, (text.data == generated.data) || !getenv("UNDAMAGED"));
}

BD_PROPERTY(fragile, c)
{
    bd_buf *out = bd_buf_new(c);
    int number = bd_int(c, 0, 1000000);
    if (number == 123457)
        abort();
    bd_printf(out, "n=%d", number);
    subject(c, fed(c, bd_buf_slice(out)));
}

BD_PROPERTY(counter, c)
{
    static int count;
    bd_buf *out = bd_buf_new(c);
    bd_printf(out, "%d:%d", count++, bd_int(c, 0, 9));
    subject(c, fed(c, bd_buf_slice(out)));
}

BD_PROPERTY(packet, c)
{
    bd_slice body = bd_bytes(c, 0, 20);
    bd_buf *out = bd_buf_new(c);
    bd_puts(out, "PKT1");
    bd_write(out, body.data, body.size);
    subject(c, named(c, bd_buf_slice(out)));
}

/* It has no buffer and names no input. */
BD_PROPERTY(fields, c)
{
    BD_REPEAT(c, 1, 3)
        subject(c, bd_string(c, NULL, 0, 20));
}

/* It does not expect to be left at its input. */
BD_PROPERTY(guarded, c)
{
    static bool is_open;
    if (is_open)
        abort();
    is_open = true;
    bd_slice text = fed(c, list_of(c));
    is_open = false;
    subject(c, text);
}
