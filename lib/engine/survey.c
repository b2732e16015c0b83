// SPDX-License-Identifier: GPL-2.0
#include "survey.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "options.h"

int surveys_channel(void)
{
	int fd = options.surveys_fd ? parse_decimal(options.surveys_fd) :
				      memfd_create("pmucheck-surveys", 0);

	if (fd < 0)
		die("cannot share the surveys: memfd_create: %s", strerror(errno));
	return fd;
}

static struct survey *map_surveys(size_t count)
{
	size_t size = count * sizeof(struct survey);
	int fd = surveys_channel();
	void *start = ftruncate(fd, (off_t)size) ?
			      MAP_FAILED :
			      mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

	if (start == MAP_FAILED)
		die("cannot share the surveys: %s", strerror(errno));
	close(fd);
	return start;
}

/* A rule may hold a copy, which has to be looked up. */
static size_t place_of(const struct pmu *pmu)
{
	const struct machine *machine = pmu->machine;
	size_t place = ((uintptr_t)pmu - (uintptr_t)machine->pmus) / sizeof(*pmu);

	if (place < machine->nr_pmus)
		return place;
	return find_pmu_labelled(machine, pmu->label) - machine->pmus;
}

struct survey *survey_of(const struct pmu *pmu)
{
	static struct survey *surveys;
	const struct machine *machine = pmu->machine;

	if (!surveys)
		surveys = map_surveys(machine->nr_pmus + 1);
	/* The last is the whole machine's. */
	return &surveys[pmu == &machine->whole ? machine->nr_pmus : place_of(pmu)];
}

bool surveys_agree(const struct pmu *one, const struct pmu *other)
{
	const struct survey *a = survey_of(one), *b = survey_of(other);

	return a->runs == b->runs && a->has_moving_event == b->has_moving_event &&
	       !memcmp(a->moving_event.config, b->moving_event.config,
		       sizeof(a->moving_event.config));
}
