// SPDX-License-Identifier: GPL-2.0
#include "sampler.h"

#include <inttypes.h>
#include <unistd.h>

#include "workloads/workload.h"

#define CALLS_IN_A_STEP 32
/* Little of that work is in user mode. */
#define PERIOD_FOR_BRANCHES 10000
#define ROUNDS_WITHOUT_CALLS 500000

struct sampler(start_sampler)(const struct probe *probe, void (*work)(void))
{
	struct sampler sampler = { *probe, open_control(probe), .work = work };

	sampler.ring = ring_map(sampler.fd);
	sampler.wait = (struct wait){ TIMEOUT_MANY_SAMPLES, .ring = sampler.ring };
	counter_enable(sampler.fd);
	return sampler;
}

bool next_sample(struct sampler *sampler, struct sample *sample)
{
	while (!ring_next_sample(sampler->ring, &sampler->probe.attr, sample)) {
		if (!wait_step(&sampler->wait))
			return false;
		sampler->work();
	}
	return true;
}

void stop_sampler(struct sampler *sampler)
{
	ring_unmap(sampler->ring);
	probe_close(sampler->fd);
	rule_progress();
}

/* The numbers of the instruction and stack pointers, in asm/perf_regs.h. */
static const struct pointers {
	int instruction, stack;
} pointers[ARCH_RISCV + 1] = {
	[ARCH_X86] = { 8, 7 },
	[ARCH_ARM64] = { 32, 31 },
	[ARCH_POWERPC] = { 32, 1 },
	[ARCH_RISCV] = { 0, 2 },
};

bool has_high_kernel(const struct pmu *pmu)
{
	return pointers[pmu->machine->identity.arch].stack;
}

/* Some hardware puts all ones in place of an address that it hides. */
static void require_user_address(uint64_t address, const char *field, const char *what)
{
	require_that(address <= INT64_MAX || address == UINT64_MAX, str("%s of %s", field, what),
		     "no kernel address", str("%#" PRIx64, address));
}

/* A stack of 16 branches shows the kernel only just after a call. */
static void work_in_both_modes(void)
{
	for (int call = 0; call < CALLS_IN_A_STEP; call++) {
		spin(1 + call % 4);
		getppid();
	}
}

static void work_in_user_mode(void)
{
	spin(ROUNDS_WITHOUT_CALLS);
}

/* A counter's interrupt may skid into the kernel, and Linux then keeps the sample, as it is. */
static bool judge_addresses(const struct probe *probe, const struct sample *sample,
			    const char *what)
{
	const struct pointers *own = &pointers[probe->pmu->machine->identity.arch];

	for_each(branch, sample->branches, sample->nr_branches) {
		require_user_address(branch->from, "a branch", what);
		require_user_address(branch->to, "a branch", what);
	}
	if (sample->mode != PERF_RECORD_MISC_USER)
		return false;
	require_user_address(sample->ip, "the IP", what);
	require_user_address(sample->regs[own->instruction], "the registers", what);
	require_user_address(sample->regs[own->stack], "the registers", what);
	require_that(sample->chain_start != PERF_CONTEXT_KERNEL, str("the call chain of %s", what),
		     "no kernel address", "it begins in the kernel");
	return true;
}

void require_no_kernel_address(struct probe probe, const char *what)
{
	const struct pointers *own = &pointers[probe.pmu->machine->identity.arch];
	struct sampler sampler;
	struct sample sample;
	int judged = 0;

	if (sizeof(long) < sizeof(uint64_t))
		rule_skip("a 32-bit program cannot tell where the kernel begins");
	if (probe.attr.sample_type & PERF_SAMPLE_BRANCH_STACK)
		probe.attr.sample_period = PERIOD_FOR_BRANCHES;
	probe.attr.exclude_callchain_kernel = 1;
	probe.attr.sample_type |= PERF_SAMPLE_IP | PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_REGS_INTR;
	probe.attr.sample_regs_intr = 1ULL << own->instruction | 1ULL << own->stack;
	if (probe_errno(&probe))
		probe.attr.sample_type &= ~(uint64_t)PERF_SAMPLE_REGS_INTR;
	sampler = start_sampler(&probe, work_in_both_modes);
	for (int taken = 0; taken < SAMPLES_FOR_LEAK && next_sample(&sampler, &sample); taken++)
		judged += judge_addresses(&probe, &sample, what);
	/* Where interrupts come late, as in an emulator, all of those may have hit the kernel. */
	sampler.work = work_in_user_mode;
	sampler.wait = (struct wait){ TIMEOUT_MANY_SAMPLES, .ring = sampler.ring };
	while (!judged && next_sample(&sampler, &sample))
		judged += judge_addresses(&probe, &sample, what);
	stop_sampler(&sampler);
	if (!judged)
		rule_skip("%s gives no sample in user mode", what);
}
