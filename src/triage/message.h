/* What tells two messages of bd_fail apart: their words, without the values that vary from case to
 * case. Those are numbers, quoted text, and the case's own input and strings. */
#ifndef BEDIV_TRIAGE_MESSAGE_H
#define BEDIV_TRIAGE_MESSAGE_H

#include "case/record.h"

uint64_t message_hash(const struct record *record);

#endif
