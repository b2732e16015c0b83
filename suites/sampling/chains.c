// SPDX-License-Identifier: GPL-2.0
/* Which addresses a sample of user mode has, and which it must not have. */
#include <inttypes.h>

#include "probes/excuse.h"
#include "probes/sampler.h"
#include "workloads/marked.h"
#include "workloads/workload.h"

#define ROUNDS_IN_FRAMES 50000

static uintptr_t returns[NESTED_CALLS];

/* The loop has no frame, so RISC-V's walker passes over the return address of this one. */
static void spin_a_while(void)
{
	spin(ROUNDS_IN_FRAMES);
	__asm__ volatile("" : : "r"(__builtin_frame_address(0)) : "memory");
}

static void spin_in_frames(void)
{
	nest(spin_a_while, returns);
}

static int frames_in(const struct sample *sample)
{
	int found = 0;

	for_each(address, sample->chain, sample->chain_length)
		found += found < NESTED_CALLS && *address == returns[found];
	return found;
}

static void check_call_chains(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_SAMPLES);
	int in_loop = 0, whole = 0;
	struct sampler sampler;
	struct sample sample;

	probe.attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_CALLCHAIN;
	/* Recent kernels ask for privilege without it, even of an event for user mode. */
	probe.attr.exclude_callchain_kernel = 1;
	sampler = start_sampler(&probe, spin_in_frames);
	while (in_loop < SAMPLES_FOR_CHAIN && next_sample(&sampler, &sample)) {
		in_loop += is_inside_spin(sample.ip);
		whole += is_inside_spin(sample.ip) && frames_in(&sample) == NESTED_CALLS;
	}
	if (!in_loop)
		rule_skip("no sample is in the loop; see the rule address");
	/* With skid, the stack may be that of a later moment. */
	expect_at_least("the call chains", whole, in_loop / 2 + 1,
			.expected = "most have the workload's return addresses, in order",
			.seen = str("%d of %d have", whole, in_loop));
}

/* Elsewhere, a frame is laid out for unwinding only by an option of the compiler. */
static bool follows_frames(const struct pmu *pmu)
{
	return samples_our_work(pmu) && has_high_kernel(pmu);
}

RULE({
	.id = "call-chains",
	.says = "A sample's call chain has the frames of the functions that were running.",
	.source = "perf_event_open(2): PERF_SAMPLE_CALLCHAIN",
	.oracle = BY_ABI,
	.breach = WRONG_RECORD,
	.fix = "Check perf_callchain_user(), the registers that the handler gives it, and "
	       "kernel.perf_event_max_stack.",
	.applies = follows_frames,
	.needs = LIVE_KERNEL,
	.check = check_call_chains,
});

static void check_user_addresses(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_SAMPLES);

	probe.attr.exclude_kernel = probe.attr.exclude_hv = 1;
	if (lacks_mode_filter(&probe, probe_errno(&probe)))
		rule_skip("the PMU cannot leave the kernel out");
	/* Where a branch stack opens, it is looked at too. */
	probe.attr.sample_type = PERF_SAMPLE_BRANCH_STACK;
	probe.attr.branch_sample_type = PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_ANY;
	if (probe_errno(&probe))
		probe.attr.sample_type = probe.attr.branch_sample_type = 0;
	require_no_kernel_address(probe, "an event for user mode");
}

RULE({
	.id = "user-addresses",
	.says = "A sample of user mode has no kernel address in its IP, registers, call chain or "
		"branches.",
	.source = "Documentation/admin-guide/perf-security.rst",
	.oracle = BY_ABI,
	.breach = WRONG_RECORD,
	.fix = "Drop each branch that begins in the kernel, and take registers from user mode.",
	.applies = follows_frames,
	.needs = LIVE_KERNEL,
	.check = check_user_addresses,
});
