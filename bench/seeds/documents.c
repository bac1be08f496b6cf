/* bd_json and bd_xml, with libyaml and libxml2 to guide the search. Each input that comes from a
 * file, and not from a fresh case, is appended to $INPUTS as a size on a line and then its bytes.
 */
#include "../../tests/harnesses/logged_inputs.h"
#include "../subjects/libxml2.h"
#include "generators/emit.h"

#include <yaml.h>

static bd_slice logged(bd_case *c, bd_slice text)
{
    bd_input(c, text.data, text.size);
    if ((c->record.choices[0].value & VERSION_NUMBER_MAX) == VERSION_OF_FILES)
        log_input(text.data, text.size);
    return text;
}

BD_SETUP
{
    libxml2_set_up();
}

BD_PROPERTY(json, c)
{
    bd_slice text = logged(c, bd_json(c, NULL));
    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text.data, text.size);
    for (bool goes_on = !getenv("ONLY_PARSE"); goes_on;) {
        yaml_event_t event = {0};
        goes_on = yaml_parser_parse(&parser, &event) && event.type != YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
}

BD_PROPERTY(xml, c)
{
    bd_slice text = logged(c, bd_xml(c, NULL));
    if (!getenv("ONLY_PARSE"))
        libxml2_close(xmlReadMemory(text.data, (int)text.size, NULL, NULL, XML_PARSE_NONET));
}
