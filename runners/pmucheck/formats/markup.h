/* SPDX-License-Identifier: GPL-2.0 */
/* Writing HTML and XML so that text stays text. */
#ifndef PMUCHECK_MARKUP_H
#define PMUCHECK_MARKUP_H

#include <stdio.h>

#include "base/util.h"

/* Like fprintf(), but the arguments are escaped, for content or an attribute. */
PRINTF_LIKE(2) void markup(FILE *out, const char *format, ...);

#endif
