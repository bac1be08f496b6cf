/* Warnings about a finished campaign whose figures should not be taken at face value. */
#ifndef BEDIV_ADVICE_H
#define BEDIV_ADVICE_H

#include "campaign/campaign.h"

void advice_print(const struct campaign *campaign);

/* What is known once the first case has run. */
void advice_print_on_build(const struct campaign *campaign);

#endif
