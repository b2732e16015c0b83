// SPDX-License-Identifier: GPL-2.0
#include "printable.h"

void put_hex_byte(FILE *out, char byte)
{
	fprintf(out, "\\x%02x", (unsigned char)byte);
}

void put_printable_byte(FILE *out, char byte)
{
	if (byte >= ' ' && byte <= '~')
		putc_unlocked(byte, out);
	else
		put_hex_byte(out, byte);
}

void put_printable(FILE *out, const char *text)
{
	for (; *text; text++)
		put_printable_byte(out, *text);
}
