// SPDX-License-Identifier: GPL-2.0
#include "capacity.h"

#define FEW_EVENTS 4

bool is_scheduled(int fd)
{
	struct reading reading;

	return counter_try_read(fd, &reading) && (reading.time_running || !reading.time_enabled);
}

/* Each new event restarts all the others, and firmware may be called for each of them. */
int most_at_once(const struct pmu *pmu)
{
	bool is_costly = has_quirk(pmu, FIRMWARE_DECIDES) && !has_limited_counters(pmu);

	return is_costly ? FEW_EVENTS : MAX_EVENTS_AT_ONCE;
}

int usable_counters(const struct probe *probe)
{
	int fds[MAX_EVENTS_AT_ONCE], opened = 0, running = 0;
	struct probe single = *probe;

	single.attr.pinned = 1;
	single.attr.disabled = 0;
	single.group = -1;
	while (running == opened && opened < most_at_once(probe->pmu) &&
	       (fds[opened] = (opened ? probe_open : open_control)(&single)) >= 0)
		running += is_scheduled(fds[opened++]);
	while (opened)
		probe_close(fds[--opened]);
	return running;
}
