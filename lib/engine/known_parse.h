/* SPDX-License-Identifier: GPL-2.0 */
/* Reads a known list. */
#ifndef PMUCHECK_KNOWN_PARSE_H
#define PMUCHECK_KNOWN_PARSE_H

#include "base/textfile.h"
#include "known_list.h"

/* Adds the entries of @file. Dies if it is malformed or ambiguous. */
void known_parse(struct known *known, struct textfile *file);

#endif
