/* These turn a file into the choices from which bd_json or bd_xml makes its very bytes, whatever
 * the generator's options. They take linear time. */
#ifndef BEDIV_GENERATORS_PARSERS_H
#define BEDIV_GENERATORS_PARSERS_H

#include "base/error.h"
#include "case/choice.h"

struct parse_result {
    struct choices *choices; /* they are added to these, even if the text does not parse */
    size_t end;              /* of the document, if the text starts with a whole one; or 0 */
    struct error error;      /* it starts with a line and a column */
};

bool json_parse_file(struct view text, struct parse_result *result);
bool xml_parse_file(struct view text, struct parse_result *result);

#endif
