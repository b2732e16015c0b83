// SPDX-License-Identifier: GPL-2.0
/* A tracer's AUX area: mapping it, and holding its records to it. */
#include <sys/mman.h>
#include <unistd.h>

#include "play.h"

/* A second mapping of an area is only tried. Returns -1 with errno, or 0. */
int map_aux(struct played_event *event, const struct step *step)
{
	size_t page = sysconf(_SC_PAGESIZE), size = step->with[AMOUNT] % 4096 * page;
	uint64_t offset = page + event->size - (OPTS(step, OVERLAPPING) ? page : 0);
	bool can_describe = event->page && !event->is_read_only;
	void *start;

	/* At offset 0 it would be the ring. */
	offset = offset ?: page;
	if (can_describe) {
		event->page->aux_offset = OPTS(step, OVERLAPPING) && !event->size ? 0 : offset;
		event->page->aux_size = size + (OPTS(step, TOO_SHORT) ? page : 0);
	}
	fail_allocation(step->with[FAILING]);
	start = mmap(NULL, size, PROT_READ | (OPTS(step, READ_ONLY) ? 0 : PROT_WRITE),
		     OPTS(step, PRIVATE) ? MAP_PRIVATE : MAP_SHARED, event->fd,
		     (off_t)(offset + (OPTS(step, AT_OFFSET) ? page : 0)));
	fail_allocation(0);
	/* Or a later `mmap at-offset` could pass for an area. */
	if (can_describe)
		event->page->aux_offset = event->page->aux_size = 0;
	if (start == MAP_FAILED)
		return -1;
	if (event->area.start)
		return munmap(start, size);
	event->area = (struct played_area){ start, size, .overwrites = OPTS(step, READ_ONLY),
					    .is_first = !event->area.size };
	return 0;
}

void unmap_aux(struct played_event *event)
{
	if (event->area.start)
		munmap(event->area.start, event->area.size);
	event->area.start = NULL;
}

/* In an area that overwrites, aux_head may wrap. A later area goes on where the last has ended. */
uint64_t bytes_traced(const struct played_event *owner)
{
	if (!owner->page || !owner->area.is_first || owner->area.overwrites)
		return 0;
	return __atomic_load_n(&owner->page->aux_head, __ATOMIC_ACQUIRE);
}

/* A driver may skip padding between two records. A backward ring has the newest first. */
bool fits_area(struct played_event *owner, uint64_t offset, uint64_t size, uint64_t flags)
{
	struct played_area *area = &owner->area;
	bool follows = offset >= area->end || HAS(&owner->opening, WRITE_BACKWARD);

	if (!area->is_first)
		return area->size;
	if (area->overwrites != !!(flags & PERF_AUX_FLAG_OVERWRITE))
		return false;
	area->end = offset + size;
	return area->overwrites ||
	       (follows && size <= area->size && area->end <= owner->page->aux_tail + area->size);
}
