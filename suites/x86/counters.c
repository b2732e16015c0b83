// SPDX-License-Identifier: GPL-2.0
/* Which counter an event gets, and what a task reads from it. */
#include <inttypes.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "common.h"
#include "probes/affinity.h"
#include "probes/excuse.h"
#include "probes/full_group.h"
#include "probes/instructions.h"
#include "probes/variety.h"
#include "workloads/known.h"
#include "workloads/workload.h"

FILE_ORDER(1);

/* The one modifier that a fixed counter has too. */
#define ANY_THREAD (1 << 21)
#define IS_FIXED (1 << 30)
#define MANUAL "Intel SDM, volume 3: Architectural Performance Monitoring"
#define ROUNDS_ON_EACH_CORE 50000
#define BEYOND_L2 (8 << 20)
#define CHASED_LINES 8192

static const volatile struct perf_event_mmap_page *user_page(int fd)
{
	const struct perf_event_mmap_page *page = ring_map_as(fd, 0, PROT_READ)->page;

	if (!page->cap_user_rdpmc)
		rule_skip("tasks may not use RDPMC; see /sys/bus/event_source/devices/cpu*/rdpmc");
	return page;
}

/* As the header's comment has it. Returns false if the event has no counter just now. */
static bool read_directly(const volatile struct perf_event_mmap_page *page, uint64_t *count)
{
	uint32_t sequence, index;

	do {
		int unused = 64 - page->pmc_width;

		sequence = page->lock;
		index = page->index;
		*count = page->offset;
		if (index)
			*count += (int64_t)((uint64_t)READ_COUNTER(index - 1) << unused) >> unused;
	} while (page->lock != sequence);
	return index;
}

static void check_rdpmc(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_COUNTS);
	struct full_group full = open_full_group(&probe, sound_counters(&probe), NO_SAMPLER);

	for (int member = 0; member < full.group.size; member++) {
		int fd = full.group.fds[member];
		const volatile struct perf_event_mmap_page *page = user_page(fd);
		uint64_t before = pinned_read(&probe, fd).count, direct;

		spin(ROUNDS_ON_EACH_CORE / 10);
		require_that(read_directly(page, &direct), counter_text(member, probe.cpu),
			     "the user page names its counter", "its index is 0");
		expect_within(counter_text(member, probe.cpu), direct, before + 1,
			      pinned_read(&probe, fd).count,
			      .expected = "RDPMC gives a count between those of two reads");
	}
}

RULE({
	.id = "rdpmc",
	.says = "On each counter, what a task reads with RDPMC lies between two calls of read().",
	.source = "include/uapi/linux/perf_event.h: struct perf_event_mmap_page",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Check event_idx() and pmc_width, and update the user page whenever the counter is "
	       "set.",
	.applies = is_x86_core,
	.needs = REAL_HARDWARE,
	.check = check_rdpmc,
});

static void check_fixed_counters(const struct pmu *pmu)
{
	static const char *const owners[] = { "instructions", "cpu-cycles", "ref-cycles", "slots" };
	struct probe control = working_event(pmu, THAT_COUNTS);
	int on_fixed = 0;

	keep_pmu_set_up(pmu);
	for_each_event(event, pmu) {
		struct probe probe = as_listed(control, event->name), owner;
		int fd = probe_open(&probe);
		struct ring *ring;
		uint32_t number;

		if (fd < 0)
			continue;
		ring = ring_map_as(fd, 0, PROT_READ);
		counter_enable(fd);
		number = (ring->page->index - 1) ^ IS_FIXED;
		if (number < COUNT_OF(owners) && pmu_event(pmu, owners[number])) {
			owner = as_listed(control, owners[number]);
			owner.attr.config |= probe.attr.config & ANY_THREAD;
			expect_that(
				is_same_event(&probe, &owner), str("events/%s", event->name),
				"a counter that can count it",
				str("fixed counter %u, which counts %s", number, owners[number]));
			expect_that(counts_within(&probe, fd, TIMEOUT_COUNT),
				    str("events/%s", event->name), "its fixed counter counts",
				    "it stands still", .leniency = if_guest(pmu));
			on_fixed++;
		}
		ring_unmap(ring);
		probe_close(fd);
	}
	if (!on_fixed)
		rule_skip("no listed event gets a fixed counter, or the user page does not tell");
}

RULE({
	.id = "fixed-counters",
	.says = "A fixed counter gets only its own event, and counts it.",
	.source = MANUAL,
	.oracle = BY_ARCHITECTURE,
	.breach = WRONG_COUNT,
	.fix = "Check FIXED_EVENT_CONSTRAINT() in this CPU's table, and the counter's control "
	       "bits.",
	.applies = is_intel_core,
	.needs = REAL_HARDWARE,
	.check = check_fixed_counters,
});

/* On most CPUs, only one counter can count them. */
static void check_constraints(const struct pmu *pmu)
{
	struct probe control = working_event(pmu, THAT_COUNTS),
		     probe = as_listed(control, "ref-cycles");
	struct counter_comparison comparison;
	int size, sound = sound_counters(&control);

	if (probe_errno(&probe) || !probe_counts(&probe).count)
		rule_skip("ref-cycles do not count; see the rule fixed-counters");
	size = count_free_counters(&probe, sound);
	comparison = compare_counters(&probe, size);
	expect_counters_alike(&comparison, size, probe.cpu, "ref-cycles", hypervisor_decides(pmu));
}

static bool has_reference_cycles(const struct pmu *pmu)
{
	return is_intel_core(pmu) && pmu_event(pmu, "ref-cycles");
}

RULE({
	.id = "constraints",
	.says = "As many copies of ref-cycles as run at once all count alike.",
	.source = MANUAL,
	.oracle = BY_ARCHITECTURE,
	.breach = WRONG_COUNT,
	.fix = "Keep an event that only some counters know off the others.",
	.applies = has_reference_cycles,
	.needs = REAL_HARDWARE,
	.check = check_constraints,
});

static struct probe last_level(const struct probe *control, uint64_t operation)
{
	const struct pmu *pmu = control->pmu;
	struct probe probe = *control;

	probe.attr.type = PERF_TYPE_HW_CACHE;
	probe.attr.config = PERF_COUNT_HW_CACHE_LL | operation << 8;
	if (pmu_file(pmu, "cpus"))
		probe.attr.config |= (uint64_t)pmu->type << PERF_PMU_TYPE_SHIFT;
	probe.attr.exclude_kernel = 1;
	if (probe_errno(&probe))
		rule_skip("the last level's loads or stores are refused, as they are in a guest");
	return probe;
}

/* The leader's count, over loads alone. */
static uint64_t count_chase(const struct probe *leader, const struct probe *member,
			    struct buffer *buffer)
{
	struct group group = open_group(leader, STOPPED_LEADER, 1);
	uint64_t count;

	if (member)
		require_member(&group, member);
	counter_enable(group.leader);
	known_loops[LOOP_CHASE].run(buffer, CHASED_LINES);
	count = pinned_read(leader, group.leader).count;
	close_group(&group);
	return count;
}

static void check_offcore(const struct pmu *pmu)
{
	struct probe control = working_event(pmu, THAT_COUNTS);
	struct probe loads = last_level(&control, PERF_COUNT_HW_CACHE_OP_READ),
		     stores = last_level(&control, PERF_COUNT_HW_CACHE_OP_WRITE);
	struct buffer buffer = { allocated(malloc(BEYOND_L2)), BEYOND_L2, 0, NULL };
	uint64_t most_stores, least_loads;

	need_two_counters(&control);
	link_lines(&buffer, 2 * 64);
	least_loads = count_chase(&loads, NULL, &buffer) / 2;
	most_stores = least_loads;
	if (least_loads < CHASED_LINES / 8 || count_chase(&stores, NULL, &buffer) > most_stores / 2)
		rule_skip("alone, the two events do not tell loads from stores");
	expect_at_least("loads beside stores", count_chase(&loads, &stores, &buffer), least_loads,
			.expected = "about as many as alone");
	expect_at_most("stores beside loads", count_chase(&stores, &loads, &buffer), most_stores,
		       .expected = "about as few as alone");
}

static bool has_offcore(const struct pmu *pmu)
{
	return is_intel_core(pmu) && pmu_format(pmu, "offcore_rsp");
}

RULE({
	.id = "offcore",
	.says = "Two offcore events in one group each keep their own response register.",
	.source = "arch/x86/events/intel/core.c: __intel_shared_reg_get_constraints",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Share a response register only between equal values, and else take the other one.",
	.applies = has_offcore,
	.needs = REAL_HARDWARE,
	.check = check_offcore,
});

#define MOST_KINDS 3

static void check_moves(const struct pmu *whole)
{
	struct probe probes[MOST_KINDS];
	int fds[MOST_KINDS], cpus[MOST_KINDS], kinds = 0;

	for_each_pmu(pmu, whole->machine) {
		if (!is_core_pmu(pmu) || kinds == MOST_KINDS)
			continue;
		probes[kinds] = working_event(pmu, THAT_COUNTS | FOR_INSTRUCTIONS);
		cpus[kinds] = probes[kinds].cpu;
		probes[kinds].cpu = -1;
		probes[kinds].attr.exclude_kernel = 1;
		probes[kinds].attr.pinned = probes[kinds].attr.disabled = 0;
		fds[kinds] = open_control(&probes[kinds]);
		kinds++;
	}
	for (int move = 0; move < 2 * kinds; move++) {
		uint64_t before[MOST_KINDS];

		pin_to_cpu(cpus[move % kinds]);
		for (int kind = 0; kind < kinds; kind++)
			before[kind] = counter_read(fds[kind]).count;
		spin(ROUNDS_ON_EACH_CORE);
		for (int kind = 0; kind < kinds; kind++) {
			bool is_here = kind == move % kinds;

			require_within(str("%s, while its task is on %s", probes[kind].pmu->name,
					   probes[move % kinds].pmu->name),
				       counter_read(fds[kind]).count - before[kind],
				       is_here ? ROUNDS_ON_EACH_CORE : 0, is_here ? UINT64_MAX : 0,
				       .leniency = is_here ?
							   if_held(find_holders(probes[kind].pmu,
										ANY_INTERFERENCE)) :
							   (struct leniency){ 0 });
		}
	}
}

static bool is_hybrid(const struct pmu *whole)
{
	return find_pmu_named(whole->machine, "cpu_core") &&
	       find_pmu_named(whole->machine, "cpu_atom");
}

RULE({
	.id = "moves",
	.says = "As a task moves between kinds of core, its event for that kind counts, and no "
		"other.",
	.source = "tools/perf/Documentation/intel-hybrid.txt",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Look at filter(), and at which PMU each CPU joins as it starts.",
	.applies = is_hybrid,
	.needs = REAL_HARDWARE,
	.whole_system = true,
	.check = check_moves,
});
