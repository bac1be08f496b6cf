/* Warnings about a finished campaign whose figures should not be taken at face value. */
#ifndef BEDIV_ADVICE_H
#define BEDIV_ADVICE_H

#include "campaign/campaign.h"

void advice_print(const struct campaign *campaign);

#endif
