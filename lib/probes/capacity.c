// SPDX-License-Identifier: GPL-2.0
#include "capacity.h"

bool is_scheduled(int fd)
{
	struct reading reading;

	return counter_try_read(fd, &reading) && (reading.time_running || !reading.time_enabled);
}

int usable_counters(const struct probe *probe)
{
	int fds[MAX_EVENTS_AT_ONCE], opened = 0, running = 0;
	struct probe single = *probe;

	single.attr.pinned = 1;
	single.attr.disabled = 0;
	single.group = -1;
	while (running == opened && opened < MAX_EVENTS_AT_ONCE &&
	       (fds[opened] = probe_open(&single)) >= 0)
		running += is_scheduled(fds[opened++]);
	while (opened)
		probe_close(fds[--opened]);
	return running;
}
