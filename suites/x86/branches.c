// SPDX-License-Identifier: GPL-2.0
/* What LBR and BRS record of each kind of branch, and of the calls that have not returned. */
#include <inttypes.h>
#include <sched.h>
#include <unistd.h>

#include "common.h"
#include "probes/excuse.h"
#include "probes/sampler.h"
#include "workloads/marked.h"
#include "workloads/workload.h"

#define ROUNDS_IN_A_STEP 5000
#define LONGEST_INSTRUCTION 15
#define BRS_PERIOD 50021

struct site {
	const char *name, *from, *to;
	unsigned int type;
	uint64_t filters; /* that let it in, besides PERF_SAMPLE_BRANCH_ANY */
};

#ifdef __x86_64__
/* The nop keeps the last branch from being fused with the instruction before it. */
__asm__(".pushsection .text; branch_around: lea site_leaf(%rip), %rax;"
	"site_call: call site_return; site_indirect_call: call *%rax; site_jump: jmp site_landing;"
	"nop; site_landing: dec %rdi; nop; site_conditional: jnz site_call; ret;"
	"site_return: ret; site_leaf: ret; .popsection");

__attribute__((visibility("hidden"))) void branch_around(unsigned long rounds);
__attribute__((visibility("hidden"))) extern const char site_call[], site_indirect_call[],
	site_jump[], site_landing[], site_conditional[], site_return[], site_leaf[];

static const struct site sites[] = {
	{ "a call", site_call, site_return, PERF_BR_CALL,
	  PERF_SAMPLE_BRANCH_ANY_CALL | PERF_SAMPLE_BRANCH_CALL },
	{ "an indirect call", site_indirect_call, site_leaf, PERF_BR_IND_CALL,
	  PERF_SAMPLE_BRANCH_ANY_CALL | PERF_SAMPLE_BRANCH_IND_CALL },
	{ "a return", site_return, site_indirect_call, PERF_BR_RET, PERF_SAMPLE_BRANCH_ANY_RETURN },
	{ "a jump", site_jump, site_landing, PERF_BR_UNCOND, 0 },
	{ "a conditional jump", site_conditional, site_call, PERF_BR_COND,
	  PERF_SAMPLE_BRANCH_COND },
};
#else
static const struct site sites[1];
#define branch_around spin
#endif

static void branch_a_while(void)
{
	branch_around(ROUNDS_IN_A_STEP);
}

/* BRS has an event of its own, and takes no filter. */
static struct probe recording_event(const struct pmu *pmu, uint64_t filter)
{
	struct probe probe = working_event(pmu, THAT_SAMPLES);

	if (pmu_event(pmu, "branch-brs")) {
		probe = as_listed(probe, "branch-brs");
		probe.attr.sample_period = BRS_PERIOD;
	}
	probe.attr.exclude_kernel = 1;
	probe.attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_BRANCH_STACK;
	probe.attr.branch_sample_type = PERF_SAMPLE_BRANCH_USER | filter;
	return probe;
}

static void judge_branch(const struct perf_branch_entry *branch, const struct site *site,
			 uint64_t filter, const char *under)
{
	const char *what = str("%s, under %s", site->name, under);

	require_that(filter & (PERF_SAMPLE_BRANCH_ANY | site->filters), what, "it is left out",
		     "it is recorded");
	require_that(branch->to == (uintptr_t)site->to, what, "its own target",
		     str("%#" PRIx64, (uint64_t)branch->to));
	if (filter & PERF_SAMPLE_BRANCH_TYPE_SAVE)
		require_equal(str("the type of %s", site->name), site->type, branch->type);
}

/* Returns false if the filter is refused. */
static bool try_filter(const struct pmu *pmu, uint64_t filter, const char *name)
{
	struct probe probe = recording_event(pmu, filter);
	unsigned int seen[COUNT_OF(sites)] = { 0 };
	struct sampler sampler;
	struct sample sample;

	if (probe_errno(&probe))
		return false;
	sampler = start_sampler(&probe, branch_a_while);
	for (int taken = 0; taken < SAMPLES_FOR_BRANCHES && next_sample(&sampler, &sample); taken++)
		for_each(branch, sample.branches, sample.nr_branches)
			for_each(site, sites, COUNT_OF(sites))
				if (branch->from == (uintptr_t)site->from && !seen[site - sites]++)
					judge_branch(branch, site, filter, name);
	stop_sampler(&sampler);
	for_each(site, sites, COUNT_OF(sites))
		if (filter & (PERF_SAMPLE_BRANCH_ANY | site->filters))
			end_unless(expect_that(
				seen[site - sites], str("%s, under %s", site->name, name),
				"it is recorded", "it is in no sample", .leniency = if_guest(pmu)));
	return true;
}

#define TRY_FILTER(name) try_filter(pmu, PERF_SAMPLE_BRANCH_##name, #name)

static void check_branch_types(const struct pmu *pmu)
{
	if (!sites->from)
		rule_skip("the workload is written for 64-bit x86");
	keep_pmu_set_up(pmu);
	if (!TRY_FILTER(ANY))
		rule_skip("a branch stack is refused; a tracer may have the recorder");
	try_filter(pmu, PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_TYPE_SAVE, "TYPE_SAVE");
	TRY_FILTER(ANY_CALL);
	TRY_FILTER(ANY_RETURN);
	TRY_FILTER(IND_CALL);
	TRY_FILTER(COND);
	/* sampling.user-addresses does not know this event. */
	if (pmu_event(pmu, "branch-brs"))
		require_no_kernel_address(recording_event(pmu, PERF_SAMPLE_BRANCH_ANY),
					  "branch-brs");
}

static bool records_branches(const struct pmu *pmu)
{
	return is_x86_core(pmu) && parse_decimal(pmu_file(pmu, "caps/branches")) > 0;
}

RULE({
	.id = "branch-types",
	.says = "Each filter lets in its own kinds of branch, with their targets and types, and no "
		"other.",
	.source = "perf_event_open(2): branch_sample_type",
	.oracle = BY_ABI,
	.breach = WRONG_RECORD,
	.fix = "Check the map from filters to the hardware's bits, and the filter in software.",
	.applies = records_branches,
	.needs = REAL_HARDWARE,
	.check = check_branch_types,
});

static uintptr_t returns[NESTED_CALLS];

/* The stack must outlive a context switch. */
static void sleep_and_spin(void)
{
	sleep_us(1);
	spin(CONTROL_PERIOD);
}

static void spin_in_frames(void)
{
	nest(sleep_and_spin, returns);
}

static bool has_calls(const struct sample *sample)
{
	int found = 0;

	for_each(branch, sample->branches, sample->nr_branches)
		found += found < NESTED_CALLS &&
			 returns[found] - branch->from <= LONGEST_INSTRUCTION;
	/* Each step would add more, if returns took none away. */
	return found == NESTED_CALLS && sample->nr_branches < 4 * NESTED_CALLS;
}

static void expect_call_stacks(struct sampler *sampler, const char *offender)
{
	int in_loop = 0, whole = 0;
	struct sample sample;

	while (in_loop < SAMPLES_FOR_CHAIN && next_sample(sampler, &sample)) {
		in_loop += is_inside_spin(sample.ip);
		whole += is_inside_spin(sample.ip) && has_calls(&sample);
	}
	if (!in_loop)
		rule_skip("no sample is in the loop; see sampling.address");
	expect_at_least(offender, whole, in_loop / 2 + 1,
			.expected = "most have the calls that have not returned, and few others",
			.seen = str("%d of %d have", whole, in_loop),
			.leniency = if_guest(sampler->probe.pmu));
	stop_sampler(sampler);
}

static void start_yielding_child(void)
{
	pid_t parent = getpid();

	if (fork_or_skip())
		return;
	while (getppid() == parent)
		sched_yield();
	_exit(0);
}

static void check_call_stacks(const struct pmu *pmu)
{
	struct probe probe = recording_event(pmu, PERF_SAMPLE_BRANCH_CALL_STACK);
	struct probe bystander = software_beside(&probe, PERF_COUNT_SW_DUMMY);
	struct sampler sampler;

	if (probe_errno(&probe))
		rule_skip("this recorder keeps no call stack, or a tracer has it");
	sampler = start_sampler(&probe, spin_in_frames);
	expect_call_stacks(&sampler, "the call stacks");
	/* Parent and child may swap their events, of every PMU, and must each keep their stack. */
	bystander.attr.inherit = probe.attr.inherit = 1;
	open_control(&bystander);
	sampler = start_sampler(&probe, spin_in_frames);
	start_yielding_child();
	expect_call_stacks(&sampler, "the call stacks of a task with a child");
}

static bool may_keep_call_stack(const struct pmu *pmu)
{
	return records_branches(pmu) && is_intel_core(pmu);
}

RULE({
	.id = "call-stacks",
	.says = "The LBR's call stack has the calls that have not returned, also after a sleep, "
		"and beside a child.",
	.source = "perf_event_open(2): PERF_SAMPLE_BRANCH_CALL_STACK",
	.oracle = BY_ABI,
	.breach = WRONG_RECORD,
	.fix = "Set the call-stack bit, and save and restore the entries at a context switch.",
	.applies = may_keep_call_stack,
	.needs = REAL_HARDWARE,
	.check = check_call_stacks,
});
