/* SPDX-License-Identifier: GPL-2.0 */
/* Measurements on a page. */
#ifndef PMUCHECK_PLOT_H
#define PMUCHECK_PLOT_H

#include <stdio.h>

#include "results/result.h"

bool has_bounds(const struct measurement *measured);
/* Draws each that has bounds against them, and lists the others. */
void plot_measurements(FILE *out, const struct result *result);

#endif
