/* SPDX-License-Identifier: GPL-2.0 */
/* Writes any byte as printable ASCII. It allocates nothing, so that die() may use it. */
#ifndef PMUCHECK_PRINTABLE_H
#define PMUCHECK_PRINTABLE_H

#include <stdio.h>

/* Writes \xNN. */
void put_hex_byte(FILE *out, char byte);
void put_printable_byte(FILE *out, char byte);
/* Writes every byte outside printable ASCII as \xNN. Doing it twice changes nothing. */
void put_printable(FILE *out, const char *text);

#endif
