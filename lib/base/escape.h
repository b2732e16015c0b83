/* SPDX-License-Identifier: GPL-2.0 */
/* Keeps foreign text from forging a line or steering a terminal. */
#ifndef PMUCHECK_ESCAPE_H
#define PMUCHECK_ESCAPE_H

#include "printable.h"

/* What put_printable() writes, as a heap string. */
char *printable_copy(const char *text);
/* Reversible: also escapes backslashes, the bytes in @special, and a space at either end. */
void put_escaped(FILE *out, const char *text, size_t length, const char *special);
/* Undoes put_escaped() in place. */
void unescape(char *text);

#endif
