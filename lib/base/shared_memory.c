// SPDX-License-Identifier: GPL-2.0
#include "shared_memory.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

void *shared_memory(size_t size)
{
	void *start = mmap(NULL, size, PROT_READ | PROT_WRITE,
			   MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

	if (start == MAP_FAILED)
		die("mmap: %s", strerror(errno));
	return start;
}
