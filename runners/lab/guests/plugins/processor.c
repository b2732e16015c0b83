// SPDX-License-Identifier: GPL-2.0
/*
 * A made-up processor that watches user mode: caches and a TLB that evict their oldest line, two
 * bits of history for each branch, and no prefetching. All CPUs share it, on one host thread.
 */
#include <string.h>

#include "endings.h"
#include "records.h"
#include "support.h"

#define WAYS 8
#define MAX_LEVELS 3
#define MAX_FEEDS 64
#define TLB_ENTRIES 64
#define MAX_CPUS 16
/* Below it are POWER's interrupt vectors. */
#define LOWEST_USER_ADDRESS 0x100000

struct cache {
	uint64_t line, sets;
	uint64_t (*tags)[WAYS]; /* the newest first */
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
static struct totals unshared[MAX_CPUS], *all_totals = unshared, *totals = unshared;
static uint64_t totals_address;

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
		totals = all_totals = guest_ram(totals_address = numbers[0]);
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

static struct processor_log *own_log(void)
{
	static struct processor_log unread, *logs;

	if (!totals_address)
		return &unread;
	if (!logs)
		logs = guest_ram(totals_address + LOGS_AFTER_TOTALS);
	return &logs[totals - all_totals];
}

static void accessed(unsigned int cpu, uint32_t access, uint64_t address, void *instruction)
{
	bool is_load = !qemu_plugin_mem_is_store(access);
	unsigned long long *of = totals->of;
	int missed = 0;

	(void)cpu;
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
	if (own_log()->nr_triggers)
		log_access(own_log(), totals, instruction, address, !is_load, missed);
	if (!is_load)
		return;
	totals->last_load = address;
	of[TOTAL_LAST_LEVEL_LOADS] += nr_levels > 1 && missed >= nr_levels - 1;
	of[TOTAL_LAST_LEVEL_LOAD_HITS] += nr_levels > 1 && missed == nr_levels - 1;
	of[TOTAL_MEMORY_LOADS] += missed == nr_levels;
}

/* Only the next block shows where a branch went. After a context switch, it is another task's. */
static void resolve_branch(struct block *block, uint64_t target)
{
	bool taken = target != block->addresses[block->instructions];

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
	static struct block *latest[MAX_CPUS];
	struct block *block = context, *previous = latest[totals - all_totals];

	(void)cpu;
	if (previous && IS_BRANCH(previous->ending))
		resolve_branch(previous, *block->addresses);
	log_block(own_log(), totals, previous, block);
	latest[totals - all_totals] = block;
	totals->of[TOTAL_INSTRUCTIONS] += block->instructions;
	totals->of[TOTAL_BRANCHES] += IS_BRANCH(block->ending);
	totals->last_instruction = *block->addresses;
	if (block->ending == CALLS_KERNEL)
		feed_counters();
}

/* On one host thread, QEMU's @cpu is the one that translated the block, not the one that runs it.
 */
static void entered_on_x86(unsigned int cpu, void *context)
{
	static struct named_register base = { .name = "k_gs_base" };
	uint64_t mark = read_register(&base);

	for (int i = 0; i < MAX_CPUS && totals->cpu_mark != mark; i++)
		totals = &all_totals[i];
	entered(cpu, context);
}

static void ending_begins(unsigned int cpu, void *block)
{
	(void)cpu;
	log_ending(own_log(), block);
}

void processor_watch(struct translation *translation, enum target target)
{
	static bool kernel_started;
	uint64_t address = qemu_plugin_tb_vaddr(translation);
	size_t count = qemu_plugin_tb_n_insns(translation);
	struct instruction *last = qemu_plugin_tb_get_insn(translation, count - 1);
	struct block *block;

	/* What runs at low addresses before that is firmware, or unpacks the kernel. */
	kernel_started |= address >> 63;
	if (!nr_levels || !kernel_started || address < LOWEST_USER_ADDRESS || address >> 63)
		return;
	records_registers = target == X86;
	block = zeroed(sizeof(*block) + (count + 1) * sizeof(*block->addresses));
	*block = (struct block){ .instructions = count, .ending = ending_of(last, target) };
	block->addresses[0] = address;
	for (size_t i = 0; i < count; i++) {
		struct instruction *instruction = qemu_plugin_tb_get_insn(translation, i);

		qemu_plugin_register_vcpu_mem_cb(
			instruction, accessed, target == X86 ? READS_REGISTERS : READS_NO_REGISTERS,
			LOADS_AND_STORES, &block->addresses[i]);
		block->addresses[i + 1] = block->addresses[i] + qemu_plugin_insn_size(instruction);
	}
	if (target == X86 && block->ending)
		qemu_plugin_register_vcpu_insn_exec_cb(last, ending_begins, READS_NO_REGISTERS,
						       block);
	if (target == X86)
		qemu_plugin_register_vcpu_tb_exec_cb(translation, entered_on_x86, READS_REGISTERS,
						     block);
	else
		qemu_plugin_register_vcpu_tb_exec_cb(translation, entered, READS_NO_REGISTERS,
						     block);
}
