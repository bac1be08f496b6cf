/* Five properties of real libraries, for budget.py. `script` keeps finding new code, and each of
 * the others soon covers all that it can. None has findings. */
#include "../subjects/subject.h"

#include <bediv.h>
#include <cjson/cJSON.h>
#include <uriparser/Uri.h>
#include <uriparser/UriIp4.h>

#include <string.h>

BD_SETUP
{
    subject.set_up();
}

/* Duktape. */
BD_PROPERTY(script, c)
{
    bd_slice text = bd_js(c, &(bd_js_options){.es5 = true});
    bd_input(c, text.data, text.size);
    void *engine = subject.open();
    BD_CHECK(c, engine != NULL);
    BD_DEFER(c, subject.close, engine);

    bd_begin(c);
    bool is_valid = subject.run(engine, text.data, text.size);
    bd_end(c);
    BD_ASSUME(c, is_valid);
}

/* uriparser reads a URI, or says where in it the error is. */
BD_PROPERTY(uri, c)
{
    bd_slice text = bd_regex(c, "([a-z][a-z0-9+.]{0,5}:)?(//([a-z:%0-9]{0,6}@)?[a-z0-9.]{0,12}"
                                "(:[0-9]{0,5})?)?(/[a-z.%0-9;=]{0,6}){0,4}(\\?[ -~]{0,8})?"
                                "(#[ -~]{0,8})?");
    bd_input(c, text.data, text.size);
    UriUriA uri;
    const char *end = text.data + text.size, *error = NULL;

    bd_begin(c);
    int status = uriParseSingleUriExA(&uri, text.data, end, &error);
    bd_end(c);
    if (status == URI_SUCCESS)
        uriFreeUriMembersA(&uri);
    else
        BD_CHECK(c, error >= text.data && error <= end);
}

/* uriparser's percent-encoding, there and back. */
BD_PROPERTY(escaping, c)
{
    bd_slice text = bd_utf8(c, 0, 40);
    bd_input(c, text.data, text.size);
    UriBool has_plus = bd_maybe(c);
    char *escaped = bd_alloc(c, 3 * text.size + 1);

    bd_begin(c);
    uriEscapeA(text.data, escaped, has_plus, URI_FALSE);
    uriUnescapeInPlaceExA(escaped, has_plus, URI_BR_DONT_TOUCH);
    bd_end(c);
    BD_CHECK(c, strcmp(escaped, text.data) == 0);
}

/* uriparser takes a dotted address just if each part fits in a byte. */
BD_PROPERTY(address, c)
{
    int parts[4];
    bool fits = true;
    bd_buf *out = bd_buf_new(c);
    for (int i = 0; i < 4; i++) {
        parts[i] = bd_int(c, 0, 300);
        fits &= parts[i] <= 255;
        bd_printf(out, "%s%d", i ? "." : "", parts[i]);
    }
    bd_slice text = bd_buf_slice(out);
    bd_input(c, text.data, text.size);
    unsigned char bytes[4];

    bd_begin(c);
    bool is_read = uriParseIpFourAddressA(bytes, text.data, text.data + text.size) == URI_SUCCESS;
    bd_end(c);
    BD_CHECK_EQ(c, is_read, fits);
    for (int i = 0; is_read && i < 4; i++)
        BD_CHECK_EQ(c, bytes[i], parts[i]);
}

/* cJSON reads any number that it has written. */
BD_PROPERTY(number, c)
{
    cJSON *number = cJSON_CreateNumber(bd_any_double(c));
    BD_DEFER(c, cJSON_Delete, number);
    char text[64];

    bd_begin(c);
    bool is_written = cJSON_PrintPreallocated(number, text, sizeof text, false);
    cJSON *read = is_written ? cJSON_Parse(text) : NULL;
    bd_end(c);
    BD_DEFER(c, cJSON_Delete, read);
    BD_CHECK(c, cJSON_IsNumber(read) || cJSON_IsNull(read));
}
