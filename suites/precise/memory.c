// SPDX-License-Identifier: GPL-2.0
/* What `perf mem` learns of a known load and a known store. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "drivers/power.h"
#include "probes/excuse.h"
#include "source.h"
#include "workloads/marked.h"

#define HOT_BYTES 4096
#define COLD_BYTES (4 << 20)
#define ROUNDS_IN_A_STEP 2000
/* Primes. Only some loads are tagged for their latency. */
#define LOAD_PERIOD 1009
#define STORE_PERIOD 4001
#define IBS_PERIOD 40016
#define FIELDS (PERF_SAMPLE_IP | PERF_SAMPLE_ADDR | PERF_SAMPLE_DATA_SRC | PERF_SAMPLE_WEIGHT)

/* In asm/perf_regs.h of x86. */
enum { CX = 2, DI = 5, FIRST_XMM = 32 };
enum access_kind { LOAD, STORE };

static const char *const event_names[] = { "mem-loads", "mem-stores" };
static const char *const kind_names[] = { "a load", "a store" };
static char *lines;
static size_t nr_bytes;

struct samples {
	enum access_kind kind;
	struct sample items[SAMPLES_FOR_PRECISION];
	int count;
};

static void touch(void)
{
	/* Every line of a large buffer, or its first would stay in the caches. */
	touch_lines(lines, nr_bytes > HOT_BYTES ? nr_bytes / LINE_BYTES : ROUNDS_IN_A_STEP,
		    nr_bytes - LINE_BYTES);
}

static unsigned int operation_of(const struct sample *sample)
{
	return (union perf_mem_data_src){ sample->data_source }.mem_op;
}

static const unsigned int operations[] = { PERF_MEM_OP_LOAD, PERF_MEM_OP_STORE };

static struct probe memory_event(const struct pmu *pmu, enum access_kind kind)
{
	const struct event *helper = kind == LOAD ? pmu_event(pmu, "mem-loads-aux") : NULL;
	struct probe probe;
	struct encoding encoding;

	probe = has_pebs_or_ibs(pmu) ? precise_cycles(pmu) : working_event(pmu, THAT_SAMPLES);
	probe.attr.sample_period = is_ibs(pmu)	? IBS_PERIOD :
				   kind == LOAD ? LOAD_PERIOD :
						  STORE_PERIOD;
	probe.attr.wakeup_events = 1;
	if (is_ibs(pmu))
		return probe;
	probe.attr.exclude_kernel = 1;
	if (helper && encode_event(pmu, helper, &encoding)) {
		struct probe leader = probe;

		probe_set_encoding(&leader, &encoding);
		leader.attr.sample_period = leader.attr.precise_ip = leader.attr.disabled = 0;
		probe.group = open_control(&leader);
		probe.attr.pinned = 0;
	}
	if (!encode_event(pmu, pmu_event(pmu, event_names[kind]), &encoding))
		rule_skip("%s cannot be encoded; see the rules on terms", event_names[kind]);
	probe_set_encoding(&probe, &encoding);
	return probe;
}

static bool is_wanted(const struct pmu *pmu, const struct sample *sample, enum access_kind kind)
{
	const char *own = kind == LOAD ? touch_marks.load : touch_marks.store;

	if (!is_inside_touch(sample->ip))
		return false;
	/* It samples every kind of instruction. */
	return !is_ibs(pmu) || operation_of(sample) == operations[kind] ||
	       sample->ip == (uintptr_t)own;
}

/* It has none if a guest's hypervisor refuses the event. */
static struct samples *sample_accesses(const struct pmu *pmu, enum access_kind kind, size_t bytes,
				       uint64_t registers)
{
	struct samples *samples = rule_alloc(sizeof(*samples));
	struct probe probe = memory_event(pmu, kind);
	struct sampler sampler;

	if (!touch_marks.start)
		rule_skip("the workload is written for 64-bit x86 and POWER");
	/* No silicon has confirmed what is asked of POWER, and Linux promises nothing of it. */
	if (!has_pebs_or_ibs(pmu))
		rule_only_warn();
	samples->kind = kind;
	nr_bytes = bytes;
	lines = memset(allocated(aligned_alloc(HOT_BYTES, bytes)), 1, bytes);
	probe.attr.sample_type = FIELDS | registers;
	probe.attr.sample_regs_user = registers == PERF_SAMPLE_REGS_USER ? 1 << CX | 1 << DI : 0;
	probe.attr.sample_regs_intr = registers == PERF_SAMPLE_REGS_INTR ? 1 << CX | 1 << DI : 0;
	if (!hypervisor_decides(pmu) || !probe_errno(&probe)) {
		sampler = start_sampler(&probe, touch);
		while (samples->count < SAMPLES_FOR_PRECISION &&
		       next_sample(&sampler, &samples->items[samples->count]))
			samples->count += is_wanted(pmu, &samples->items[samples->count], kind);
		stop_sampler(&sampler);
	}
	probe_close(probe.group);
	return samples;
}

typedef bool judgement(const struct sample *sample, enum access_kind kind);

/* Errata spoil a sample now and then. */
static void expect_most(const struct samples *samples, judgement *is_right, const char *what,
			const char *expected, bool only_warns)
{
	const struct sample *wrong = samples->items;
	int right = 0;

	for_each(sample, samples->items, samples->count) {
		right += is_right(sample, samples->kind);
		wrong = is_right(sample, samples->kind) ? wrong : sample;
	}
	if (samples->count)
		expect_at_least(str("%s of %s", what, kind_names[samples->kind]), right,
				samples->count - samples->count / SPOILT_SAMPLES_PART,
				.expected = expected, .warns = only_warns,
				.seen = str("so in %d of %d samples; another has IP %#" PRIx64
					    ", address %#" PRIx64 " and source %#" PRIx64,
					    right, samples->count, wrong->ip, wrong->address,
					    wrong->data_source));
}

static void expect_of_each_kind(const struct pmu *pmu, uint64_t registers, judgement *is_right,
				const char *what, const char *expected)
{
	int count = 0;

	for (enum access_kind kind = LOAD; kind <= STORE; kind++) {
		const struct samples *samples;

		if (!is_ibs(pmu) && !pmu_event(pmu, event_names[kind]))
			continue;
		samples = sample_accesses(pmu, kind, HOT_BYTES, registers);
		count += samples->count;
		expect_most(samples, is_right, what, expected, false);
		expect_that(samples->count, kind_names[kind], "some samples", "none comes",
			    .warns = true, .excused = hypervisor_decides(pmu));
	}
	if (!count)
		rule_skip("no load or store of the workload was sampled");
}

static bool samples_accesses(const struct pmu *pmu)
{
	return is_ibs(pmu) ||
	       ((has_pebs(pmu) || is_power_core_pmu(pmu)) && pmu_event(pmu, event_names[LOAD]));
}

static bool has_own_instruction(const struct sample *sample, enum access_kind kind)
{
	return sample->ip == (uintptr_t)(kind == LOAD ? touch_marks.load : touch_marks.store);
}

static void check_instruction(const struct pmu *pmu)
{
	if (has_pebs(pmu) && max_precise(pmu) < 2)
		rule_skip("this PMU's samples are of the next instruction");
	expect_of_each_kind(pmu, 0, has_own_instruction, "the IP", "it is that very instruction");
}

PRECISE_RULE(.id = "instruction", .check = check_instruction, .applies = samples_accesses,
	     .says = "The sample of a load or a store has that very instruction's address.",
	     .source = "perf_event_open(2): precise_ip",
	     .fix = "Take the IP from the hardware's record, and not from the interrupt.");

static bool has_own_address(const struct sample *sample, enum access_kind kind)
{
	uint64_t offset = sample->address - (uintptr_t)lines;

	return offset < nr_bytes && offset % LINE_BYTES == (kind == STORE ? STORE_OFFSET : 0);
}

static void check_data_address(const struct pmu *pmu)
{
	expect_of_each_kind(pmu, 0, has_own_address, "the address", "it is one that was touched");
}

PRECISE_RULE(.id = "data-address", .check = check_data_address, .applies = samples_accesses,
	     .says = "It has the address that the instruction touched.",
	     .source = "perf_event_open(2): PERF_SAMPLE_ADDR",
	     .fix = "Ask the hardware for the data's address, and set PERF_SAMPLE_ADDR in "
		    "sample_flags.");

static bool has_own_operation(const struct sample *sample, enum access_kind kind)
{
	return operation_of(sample) & operations[kind];
}

static bool has_hit_first_cache(const struct sample *sample, enum access_kind kind)
{
	unsigned int level = (union perf_mem_data_src){ sample->data_source }.mem_lvl;

	return kind == LOAD && (level & PERF_MEM_LVL_L1) && (level & PERF_MEM_LVL_HIT);
}

static bool has_missed_first_cache(const struct sample *sample, enum access_kind kind)
{
	return !has_hit_first_cache(sample, kind);
}

static uint64_t mean_weight(const struct samples *samples)
{
	uint64_t sum = 0;

	for_each(sample, samples->items, samples->count)
		sum += sample->weight;
	return sum / (samples->count ?: 1);
}

static void check_data_source(const struct pmu *pmu)
{
	expect_of_each_kind(pmu, 0, has_own_operation, "the source", "it names that operation");
}

PRECISE_RULE(.id = "data-source", .check = check_data_source, .applies = samples_accesses,
	     .says = "Its data source tells a load from a store.",
	     .source = "perf_event_open(2): PERF_SAMPLE_DATA_SRC",
	     .fix = "Set mem_op by the event's constraint, or from the hardware's record.");

static void check_latency(const struct pmu *pmu)
{
	const struct samples *hot = sample_accesses(pmu, LOAD, HOT_BYTES, 0),
			     *cold = sample_accesses(pmu, LOAD, COLD_BYTES, 0);

	if (!hot->count || !cold->count)
		rule_skip("no load of the workload was sampled");
	expect_most(hot, has_hit_first_cache, "the cached source", "a hit in the L1", true);
	expect_most(cold, has_missed_first_cache, "the distant source", "no hit in the L1", true);
	expect_at_least("the weight of a distant load", mean_weight(cold), mean_weight(hot) + 1,
			.expected = "more than that of a cached one");
}

RULE({
	.id = "latency",
	.says = "A load from 4 KiB hits the L1. One from 4 MiB does not, and weighs more.",
	.source = "perf_event_open(2): PERF_SAMPLE_WEIGHT",
	.oracle = BY_ABI,
	.breach = UNCONFIRMED_BOUND,
	.fix = "Check this CPU's table of data sources, and where its records have the latency.",
	.applies = samples_accesses,
	.needs = REAL_HARDWARE,
	.check = check_latency,
});

static bool has_own_registers(const struct sample *sample, enum access_kind kind)
{
	return sample->address ==
	       sample->regs[DI] + sample->regs[CX] + (kind == STORE ? STORE_OFFSET : 0);
}

/* Only the PEBS that can give XMM registers too is asked for those of user mode. */
static bool is_adaptive(const struct pmu *pmu)
{
	struct probe probe = precise_cycles(pmu);

	probe.attr.sample_type = PERF_SAMPLE_REGS_INTR;
	probe.attr.sample_regs_intr = 3ULL << FIRST_XMM;
	return !probe_errno(&probe) && pmu_event(pmu, "slots");
}

static void check_registers(const struct pmu *pmu)
{
	const char *expected = "they give the address, as they did for the instruction";

	expect_of_each_kind(pmu, PERF_SAMPLE_REGS_INTR, has_own_registers, "the registers",
			    expected);
	if (is_adaptive(pmu))
		expect_of_each_kind(pmu, PERF_SAMPLE_REGS_USER, has_own_registers,
				    "the user registers", expected);
}

static bool records_registers(const struct pmu *pmu)
{
	return has_pebs(pmu) && samples_accesses(pmu);
}

PRECISE_RULE(.id = "registers", .check = check_registers, .applies = records_registers,
	     .says = "With PEBS, it has the registers as that instruction left them.",
	     .source = "perf_event_open(2): PERF_SAMPLE_REGS_INTR",
	     .fix = "Ask PEBS for its group of registers, and copy each from the record.");
