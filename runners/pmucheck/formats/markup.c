// SPDX-License-Identifier: GPL-2.0
#include "markup.h"

#include <stdarg.h>
#include <string.h>

static void put_text(FILE *out, const char *text)
{
	for (; *text; text++) {
		if (strchr("<>&\"'", *text))
			fprintf(out, "&#%d;", *text);
		else if (*text < ' ' || *text > '~')
			fprintf(out, "\\x%02x", (unsigned char)*text);
		else
			putc_unlocked(*text, out);
	}
}

void markup(FILE *out, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	for (; *format; format++) {
		if (*format != '%' || *++format == '%') {
			putc_unlocked(*format, out);
		} else if (*format == 's') {
			put_text(out, va_arg(args, const char *));
		} else {
			fprintf(out, "%zu", va_arg(args, size_t));
			format++;
		}
	}
	va_end(args);
}
