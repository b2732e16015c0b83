// SPDX-License-Identifier: GPL-2.0
#include "work.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "caches.h"
#include "engine/options.h"
#include "probes/affinity.h"
#include "probes/control.h"

#define MIB (1 << 20)
#define USUAL_BYTES (64 * MIB)
#define THOROUGH_BYTES (1024 * MIB)
/* Four times the largest TLB. Every one is the zero page, so they take no memory. */
#define PAGES 16384
#define PAGES_APART 1237

static const struct shape {
	const char *name;
	enum loop loop;
	int within, past; /* levels of cache */
} shapes[NR_WORKS] = {
	[SPIN] = { "spin", LOOP_SPIN, 1, 0 },
	[TAKEN_BRANCHES] = { "taken-branches", LOOP_BRANCH, 1, 0 },
	[RANDOM_BRANCHES] = { "random-branches", LOOP_GUESS, 1, 0 },
	[STORES_IN_L1] = { "stores-in-l1", LOOP_STORE, 1, 0 },
	[CHASE_IN_L1] = { "chase-in-l1", LOOP_CHASE, 1, 0 },
	[CHASE_PAST_L1] = { "chase-past-l1", LOOP_CHASE, 0, 1 },
	[CHASE_IN_L2] = { "chase-in-l2", LOOP_CHASE, 2, 0 },
	[CHASE_PAST_L2] = { "chase-past-l2", LOOP_CHASE, 0, 2 },
	[CHASE_IN_L3] = { "chase-in-l3", LOOP_CHASE, 3, 0 },
	[CHASE_IN_MEMORY] = { "chase-in-memory", LOOP_CHASE, 0, CACHE_LEVELS },
	[PAGE_TO_PAGE] = { "page-to-page", LOOP_STRIDE, 0, 0 },
	[STREAM] = { "stream", LOOP_STRIDE, 0, CACHE_LEVELS },
};

static struct caches caches;
static struct prepared works[NR_WORKS];

void work_on(int cpu)
{
	pin_to_cpu(cpu);
	caches = read_caches(cpu);
	for_each(work, works, NR_WORKS) {
		if (work->buffer.bytes)
			munmap(work->buffer.bytes, work->buffer.size);
		*work = (struct prepared){ 0 };
	}
}

static uint64_t free_memory(void)
{
	return (uint64_t)sysconf(_SC_AVPHYS_PAGES) * sysconf(_SC_PAGESIZE);
}

/* Sets the size of the buffer, or returns why there is none. */
static const char *choose_size(const struct shape *shape, struct buffer *buffer)
{
	uint64_t most = options.thorough ? THOROUGH_BYTES : USUAL_BYTES;
	uint64_t size = shape->past ? size_past(&caches, shape->past) : LEAST_BUFFER;

	if (shape->within > 1 && !(size = size_within(&caches, shape->within)))
		return str(
			"cacheinfo shows no L%d cache that is clearly larger than those before it",
			shape->within);
	/* Firmware need not describe every cache. */
	while (shape->past == CACHE_LEVELS && size < most &&
	       (size < USUAL_BYTES || size * 2 <= free_memory() / 4))
		size *= 2;
	if (size > most)
		return str("it takes %u MiB%s", (unsigned int)(size / MIB),
			   options.thorough ? "" : "; pass --thorough");
	if (size > free_memory() / 4)
		return str("it takes %u MiB, which is over a quarter of the free memory",
			   (unsigned int)(size / MIB));
	buffer->size = size;
	return NULL;
}

static const char *fill_buffer(enum work kind, struct prepared *work)
{
	struct buffer *buffer = &work->buffer;
	size_t page = sysconf(_SC_PAGESIZE);
	const char *obstacle = NULL;
	void *bytes;

	if (kind == PAGE_TO_PAGE)
		buffer->size = PAGES * page;
	else if ((obstacle = choose_size(&shapes[kind], buffer)))
		return obstacle;
	bytes = mmap(NULL, buffer->size, kind == PAGE_TO_PAGE ? PROT_READ : PROT_READ | PROT_WRITE,
		     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (bytes == MAP_FAILED)
		return str("its memory cannot be mapped (%s)", strerror(errno));
	buffer->bytes = bytes;
	/* A walk of the page tables is traffic too. */
	madvise(bytes, buffer->size, kind == PAGE_TO_PAGE ? MADV_NOHUGEPAGE : MADV_HUGEPAGE);
	buffer->stride = kind == PAGE_TO_PAGE ? PAGES_APART * page : work->line;
	if (kind != PAGE_TO_PAGE)
		link_lines(buffer, work->line);
	return NULL;
}

struct prepared *prepare(enum work kind)
{
	struct prepared *work = &works[kind];

	if (!work->name) {
		work->name = shapes[kind].name;
		work->loop = &known_loops[shapes[kind].loop];
		work->line = caches.line;
		work->obstacle = fill_buffer(kind, work);
	}
	return work;
}

void run_work(struct prepared *work, unsigned long rounds)
{
	work->loop->run(&work->buffer, rounds);
}

/* Interrupts, faults and other tasks only ever add. */
static uint64_t least_count(const struct probe *probe, int fd, struct prepared *work,
			    unsigned long rounds)
{
	uint64_t least = UINT64_MAX;

	for (int run = 0; run < RUNS_FOR_LEAST; run++) {
		uint64_t count = -pinned_read(probe, fd).count;

		counter_enable(fd);
		run_work(work, rounds);
		counter_disable(fd);
		count += pinned_read(probe, fd).count;
		least = count < least ? count : least;
	}
	return least;
}

/* The difference of two lengths leaves out the cost of starting and stopping. */
uint64_t count_work(const struct probe *probe, int fd, struct prepared *work)
{
	uint64_t full, cost;

	/* What is to be found in a cache must have been brought there. */
	if (shapes[work - works].within)
		run_work(work, work->buffer.size / work->line);
	full = least_count(probe, fd, work, WORK_ROUNDS + 1);
	cost = least_count(probe, fd, work, 1);
	return full > cost ? full - cost : 0;
}
