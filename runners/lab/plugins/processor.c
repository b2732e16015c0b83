// SPDX-License-Identifier: GPL-2.0
/*
 * A made-up processor that watches user mode: caches and a TLB that evict their oldest line, two
 * bits of history for each branch, and no prefetching. All CPUs share it, on one host thread.
 */
#include <string.h>

#include "models.h"
#include "support.h"
#include "totals.h"

#define WAYS 8
#define MAX_LEVELS 3
#define MAX_FEEDS 64
#define TLB_ENTRIES 64
#define INSTRUCTION_BYTES 4
/* Below it are POWER's interrupt vectors. */
#define LOWEST_USER_ADDRESS 0x100000

struct cache {
	uint64_t line, sets;
	uint64_t (*tags)[WAYS]; /* the newest first */
};

enum ending { RUNS_ON, BRANCHES, CALLS_KERNEL };

struct block {
	uint64_t address, instructions;
	enum ending ending;
	int history; /* 0 to 3; from 2 on, the branch is predicted to be taken */
};

/* A 32-bit counter of a system PMU, which gains a total while some bits have a value. */
struct feed {
	uint32_t *counter, *control, mask, value;
	enum total total;
	uint64_t per, fed;
};

static struct cache caches[MAX_LEVELS], tlb;
static struct feed feeds[MAX_FEEDS];
static int nr_levels, nr_feeds;
static struct totals unshared, *totals = &unshared;

static struct cache new_cache(uint64_t bytes, uint64_t line)
{
	return (struct cache){ line, bytes / line / WAYS, zeroed(bytes / line * sizeof(uint64_t)) };
}

/* COUNTER:CONTROL:MASK:VALUE:PER */
static struct feed new_feed(enum total total, const uint64_t *numbers)
{
	return (struct feed){ .counter = guest_ram(numbers[0]),
			      .control = guest_ram(numbers[1]),
			      .mask = numbers[2],
			      .value = numbers[3],
			      .per = numbers[4],
			      .total = total };
}

bool processor_take(const struct argument *argument)
{
	const uint64_t *numbers = argument->numbers;

	if (!strcmp(argument->name, "cache") && nr_levels < MAX_LEVELS)
		caches[nr_levels++] = new_cache(numbers[0], numbers[1]);
	else if (!strcmp(argument->name, "page"))
		tlb = new_cache(TLB_ENTRIES * numbers[0], numbers[0]);
	else if (!strcmp(argument->name, "totals"))
		totals = guest_ram(numbers[0]);
	else if (!strcmp(argument->name, "ticks") && nr_feeds < MAX_FEEDS)
		feeds[nr_feeds++] = new_feed(TOTAL_INSTRUCTIONS, numbers);
	else if (!strcmp(argument->name, "transfers") && nr_feeds < MAX_FEEDS)
		feeds[nr_feeds++] = new_feed(TOTAL_MEMORY_BYTES, numbers);
	else
		return false;
	return true;
}

static bool hits(struct cache *cache, uint64_t address)
{
	uint64_t tag = address / cache->line, *ways = cache->tags[tag % cache->sets];
	int way = 0;
	bool found;

	while (way < WAYS - 1 && ways[way] != tag)
		way++;
	found = ways[way] == tag;
	memmove(ways + 1, ways, way * sizeof(*ways));
	ways[0] = tag;
	return found;
}

static void accessed(unsigned int cpu, uint32_t access, uint64_t address, void *context)
{
	bool is_load = !qemu_plugin_mem_is_store(access);
	unsigned long long *of = totals->of;
	int missed = 0;

	(void)cpu, (void)context;
	while (missed < nr_levels && !hits(&caches[missed], address))
		missed++;
	of[TOTAL_ACCESSES]++;
	of[is_load ? TOTAL_LOADS : TOTAL_STORES]++;
	of[TOTAL_TLB_MISSES] += !hits(&tlb, address);
	of[is_load ? TOTAL_L1_LOAD_MISSES : TOTAL_L1_STORE_MISSES] += missed > 0;
	of[TOTAL_L1_MISSES] += missed > 0;
	of[TOTAL_L2_MISSES] += missed > 1 || missed == nr_levels;
	if (missed == nr_levels)
		of[TOTAL_MEMORY_BYTES] += caches->line;
	if (!is_load)
		return;
	totals->last_load = address;
	of[TOTAL_LAST_LEVEL_LOADS] += nr_levels > 1 && missed >= nr_levels - 1;
	of[TOTAL_LAST_LEVEL_LOAD_HITS] += nr_levels > 1 && missed == nr_levels - 1;
	of[TOTAL_MEMORY_LOADS] += missed == nr_levels;
}

static void resolve_branch(struct block *block, uint64_t target)
{
	bool taken = target != block->address + block->instructions * INSTRUCTION_BYTES;

	totals->of[TOTAL_BRANCHES]++;
	totals->of[TOTAL_TAKEN_BRANCHES] += taken;
	totals->of[TOTAL_MISPREDICTIONS] += taken != (block->history >= 2);
	if (taken ? block->history < 3 : block->history > 0)
		block->history += taken ? 1 : -1;
}

/* No program can see or stop a system PMU's counter without a system call. */
static void feed_counters(void)
{
	for (struct feed *feed = feeds; feed < feeds + nr_feeds; feed++) {
		uint64_t due = totals->of[feed->total] / feed->per;

		if ((*feed->control & feed->mask) == feed->value)
			*feed->counter += due - feed->fed;
		feed->fed = due;
	}
}

static void entered(unsigned int cpu, void *context)
{
	static struct block *previous;
	struct block *block = context;

	(void)cpu;
	if (previous && previous->ending == BRANCHES)
		resolve_branch(previous, block->address);
	previous = block;
	totals->of[TOTAL_INSTRUCTIONS] += block->instructions;
	totals->last_instruction = block->address;
	if (block->ending == CALLS_KERNEL)
		feed_counters();
}

static enum ending arm64_ending(uint32_t encoding)
{
	if ((encoding & 0xffe0001f) == 0xd4000001)
		return CALLS_KERNEL;
	/* B and BL; CBZ, CBNZ, TBZ and TBNZ; B.cond; those to a register. */
	if ((encoding & 0x7c000000) == 0x14000000 || (encoding & 0x7c000000) == 0x34000000 ||
	    (encoding & 0xff000000) == 0x54000000 || (encoding & 0xfe000000) == 0xd6000000)
		return BRANCHES;
	return RUNS_ON;
}

static enum ending power_ending(uint32_t encoding)
{
	uint32_t opcode = encoding >> 26, extended = encoding >> 1 & 0x3ff;

	if (opcode == 17)
		return CALLS_KERNEL;
	/* bc; b; bclr, bcctr and bctar. */
	if (opcode == 16 || opcode == 18 ||
	    (opcode == 19 && (extended == 16 || extended == 528 || extended == 560)))
		return BRANCHES;
	return RUNS_ON;
}

void processor_watch(struct translation *translation, bool is_power)
{
	uint64_t address = qemu_plugin_tb_vaddr(translation);
	size_t count = qemu_plugin_tb_n_insns(translation);
	struct block *block;
	uint32_t last;

	if (!nr_levels || address < LOWEST_USER_ADDRESS || address >> 63)
		return;
	for (size_t i = 0; i < count; i++)
		qemu_plugin_register_vcpu_mem_cb(qemu_plugin_tb_get_insn(translation, i), accessed,
						 READS_NO_REGISTERS, LOADS_AND_STORES, NULL);
	last = encoding_of(qemu_plugin_tb_get_insn(translation, count - 1));
	block = zeroed(sizeof(*block));
	*block = (struct block){ address, count, is_power ? power_ending(last) : arm64_ending(last),
				 0 };
	qemu_plugin_register_vcpu_tb_exec_cb(translation, entered, READS_NO_REGISTERS, block);
}
