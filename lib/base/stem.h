/* SPDX-License-Identifier: GPL-2.0 */
/* What the names of a driver's instances have in common. */
#ifndef PMUCHECK_STEM_H
#define PMUCHECK_STEM_H

#include "util.h"

/* With fewer like instances than this, each is checked and shown by itself. */
#define MANY_INSTANCES 4

/* @name with a * for each number, or address in hex: "uncore_cha_*". A heap string. */
char *stem_of(const char *name);
bool have_one_stem(const char *one, const char *other);

#endif
