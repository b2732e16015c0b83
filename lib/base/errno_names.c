// SPDX-License-Identifier: GPL-2.0
#include "errno_names.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "util.h"

#define MAX_ERRNO 4095
#define UNNAMED "errno "

#define NAMED(constant) [constant] = #constant
/* Not strerrorname_np(), which only recent glibc has. */
static const char *const names[] = {
	NAMED(EPERM),  NAMED(ENOENT), NAMED(ESRCH),	NAMED(EIO),	   NAMED(ENXIO),
	NAMED(E2BIG),  NAMED(EBADF),  NAMED(EAGAIN),	NAMED(ENOMEM),	   NAMED(EACCES),
	NAMED(EBUSY),  NAMED(ENODEV), NAMED(EINVAL),	NAMED(ENOSPC),	   NAMED(ENOSYS),
	NAMED(ERANGE), NAMED(EROFS),  NAMED(EOVERFLOW), NAMED(EOPNOTSUPP),
};

const char *errno_name(int error)
{
	static char unnamed[MAX_ERRNO + 1][sizeof(UNNAMED "-2147483648")];
	char *text = unnamed[error & MAX_ERRNO];

	if ((size_t)error < COUNT_OF(names) && names[error])
		return names[error];
	snprintf(text, sizeof(*unnamed), UNNAMED "%d", error);
	return text;
}

int errno_named(const char *text)
{
	const char *digits = after_prefix(text, UNNAMED);
	uint64_t number;

	if (digits)
		return scan_digits(&digits, 10, &number) && number <= MAX_ERRNO ? (int)number : 0;
	for_each(name, names, COUNT_OF(names))
		if (*name && after_prefix(text, *name))
			return (int)(name - names);
	return 0;
}
