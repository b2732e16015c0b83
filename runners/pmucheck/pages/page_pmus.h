/* SPDX-License-Identifier: GPL-2.0 */
/* A machine's PMUs, with a picture of their format bits. */
#ifndef PMUCHECK_PAGE_PMUS_H
#define PMUCHECK_PAGE_PMUS_H

#include <stdio.h>

#include "model/machine.h"

void page_pmus(FILE *out, const struct machine *machine);

#endif
