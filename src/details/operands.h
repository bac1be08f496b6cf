/* The operands that were last seen at each comparison which has had only one outcome. */
#ifndef BEDIV_DETAILS_OPERANDS_H
#define BEDIV_DETAILS_OPERANDS_H

#include "feedback/feedback.h"

/* As a JSON array. */
void operands_format(const struct feedback *feedback, struct text *out);

#endif
