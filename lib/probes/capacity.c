// SPDX-License-Identifier: GPL-2.0
#include "capacity.h"

bool is_scheduled(int fd)
{
	struct reading reading;

	return counter_try_read(fd, &reading) && (reading.time_running || !reading.time_enabled);
}

/* Each new event restarts all the others, and firmware may be called for each of them. */
int most_at_once(const struct pmu *pmu)
{
	if (has_quirk(pmu, FIRMWARE_DECIDES) && !has_limited_counters(pmu))
		return MAX_COSTLY_EVENTS_AT_ONCE;
	return has_quirk(pmu, UNLIMITED_COUNTERS) ? MAX_UNLIMITED_EVENTS_AT_ONCE :
						    MAX_EVENTS_AT_ONCE;
}

int usable_counters(const struct probe *probe)
{
	int fds[MAX_EVENTS_AT_ONCE], opened = 0, running = 0;
	struct probe single = *probe;

	single.attr.pinned = 1;
	single.attr.disabled = 0;
	single.group = -1;
	while (opened < most_at_once(probe->pmu)) {
		/* Only the first must open. */
		int fd = opened ? probe_open(&single) : open_control(&single);

		if (fd < 0)
			break;
		fds[opened++] = fd;
		if (!is_scheduled(fd))
			break;
		running++;
	}
	while (opened)
		probe_close(fds[--opened]);
	return running;
}
