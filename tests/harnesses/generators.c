/* Appends each generated input to the file $INPUTS, as its size on a line and then its bytes. */
#include <bediv.h>

#include <stdio.h>
#include <stdlib.h>

static const char *const hostile[] = {
    "",        "a b",          "1st", "<&>\"'", "]]>",   "--",  "?>",     "%p;",      "xmlns",
    "xmlns:x", "xml:a",        "x:y", "z:y",    "a:b:c", ":",   "\x01\r", "\xff\xc3", "é日😀",
    "\\u",     "\xef\xbf\xbe", "y",   "p:y",    "lang",  "xml", "s:root", NULL};

static void keep(bd_case *c, bd_slice input)
{
    static FILE *file;
    const char *path = getenv("INPUTS");
    bd_input(c, input.data, input.size);
    BD_CHECK_EQ(c, input.data[input.size], '\0');
    if (!path)
        return;
    file = file ? file : fopen(path, "a");
    BD_CHECK(c, file != NULL);
    fprintf(file, "%zu\n", input.size);
    fwrite(input.data, 1, input.size, file);
    fflush(file);
}

BD_PROPERTY(js, c)
{
    keep(c, bd_js(c, NULL));
}

BD_PROPERTY(js_es5, c)
{
    keep(c, bd_js(c, &(bd_js_options){.es5 = true}));
}

BD_PROPERTY(js_paper, c)
{
    keep(c, bd_js(c, &(bd_js_options){.profile = BD_PROFILE_PAPER}));
}

BD_PROPERTY(xml, c)
{
    keep(c, bd_xml(c, NULL));
}

BD_PROPERTY(xml_hostile, c)
{
    keep(c, bd_xml(c, &(bd_xml_options){.words = hostile}));
}

BD_PROPERTY(xml_rooted, c)
{
    keep(c, bd_xml(c, &(bd_xml_options){.root = "s:root",
                                        .root_namespace = "urn:a&b",
                                        .words = hostile,
                                        .max_depth = 2}));
}

BD_PROPERTY(xml_paper, c)
{
    keep(c, bd_xml(c, &(bd_xml_options){.profile = BD_PROFILE_PAPER, .words = hostile}));
}

BD_PROPERTY(json, c)
{
    keep(c, bd_json(c, NULL));
}

BD_PROPERTY(json_hostile, c)
{
    keep(c, bd_json(c, &(bd_json_options){.words = hostile, .max_depth = 2}));
}

BD_PROPERTY(fed_json, c)
{
    bd_slice text = bd_json(c, NULL);
    bd_feed(c, text.data, text.size);
}
