// SPDX-License-Identifier: GPL-2.0
/* Samples of a loop whose registers are known. */
#include <inttypes.h>

#include "hold.h"
#include "probes/expect.h"
#include "sample.h"
#include "workloads/workload.h"

FILE_ORDER(2);

#define NATIVE_ABI (sizeof(long) == 8 ? PERF_SAMPLE_REGS_ABI_64 : PERF_SAMPLE_REGS_ABI_32)

static const char *register_name(enum register_set set, int number)
{
	return str("%s bit %d", register_set_name(set), number);
}

static void compare(enum register_set set, const struct sample *sample)
{
	uint64_t pc = sample->regs[hold_layout.pc], counter = sample->regs[hold_layout.counter];

	expect_hex(str("%s ABI", register_set_name(set)), NATIVE_ABI, sample->abi);
	expect_that(is_inside_hold(pc), register_name(set, hold_layout.pc),
		    str("an address in the loop at 0x%" PRIx64, sample->ip), str("0x%" PRIx64, pc));
	expect_at_most(register_name(set, hold_layout.counter), counter, HOLD_ROUNDS,
		       .expected = str("the loop's counter, at most %d", HOLD_ROUNDS),
		       .seen = str("0x%" PRIx64, counter));
	for (int number = 0; number < 64; number++)
		if (hold_layout.known & REG(number))
			expect_hex(register_name(set, number), held_value(number),
				   register_part(number, sample->regs[number]));
}

static void check_set(struct probe probe, enum register_set set)
{
	struct sample sample, chosen;
	struct sampler sampler;
	int attempts = 0;

	probe.attr.sample_type = PERF_SAMPLE_IP;
	ask_for_registers(&probe, set,
			  hold_layout.known | REG(hold_layout.pc) | REG(hold_layout.counter));
	sampler = sampler_open(&probe, hold_registers);
	while (attempts < ATTEMPTS_AT_NO_SKID && sampler_next(&sampler, &sample)) {
		if (!is_inside_hold(sample.ip))
			continue;
		chosen = sample;
		attempts = is_inside_hold(sample.regs[hold_layout.pc]) ? ATTEMPTS_AT_NO_SKID :
									 attempts + 1;
	}
	sampler_close(&sampler);
	if (attempts < ATTEMPTS_AT_NO_SKID)
		end_for_lack_of_samples(&probe);
	compare(set, &chosen);
}

static struct probe probe_if_loop_exists(const struct pmu *pmu)
{
	if (!hold_layout.known)
		rule_skip("pmucheck has no loop for this architecture; add one to "
			  "suites/regs/hold.c");
	return sampling_probe(pmu);
}

static void check_values(const struct pmu *pmu)
{
	struct probe probe = probe_if_loop_exists(pmu);

	check_set(probe, INTR_REGS);
	check_set(probe, USER_REGS);
}

/* s390's sampling facility records no general registers. */
static bool samples_live_registers(const struct pmu *pmu)
{
	return is_software_pmu(pmu) ||
	       (is_core_pmu(pmu) && pmu->machine->identity.arch != ARCH_S390);
}

RULE({
	.id = "values",
	.says = "A sample holds the values that the program had in its registers, each "
		"under its own number.",
	.source = "arch/*/kernel/perf_regs.c: perf_reg_value",
	.oracle = BY_ABI,
	.breach = WRONG_RECORD,
	.fix = "Correct the mapping from register numbers to pt_regs, or perf_reg_abi().",
	.applies = samples_live_registers,
	.needs = LIVE_KERNEL,
	.check = check_values,
});

static void stay_in_kernel(void)
{
	for (int call = 0; call < 20; call++)
		thread_time_us();
}

static void check_user_from_kernel(const struct pmu *pmu)
{
	uint64_t frame = (uintptr_t)__builtin_frame_address(0), sp;
	struct probe probe = probe_if_loop_exists(pmu);
	struct sampler sampler;
	struct sample sample;

	probe.attr.exclude_user = 1;
	ask_for_registers(&probe, USER_REGS, REG(hold_layout.sp));
	sampler = sampler_open(&probe, stay_in_kernel);
	if (!sampler_next(&sampler, &sample))
		end_for_lack_of_samples(&probe);
	expect_hex("sample_regs_user ABI", NATIVE_ABI, sample.abi);
	sp = sample.regs[hold_layout.sp];
	expect_within(register_name(USER_REGS, hold_layout.sp), sp, frame - MAX_STACK_DEPTH, frame,
		      .expected = str("this task's stack pointer, just below 0x%" PRIx64, frame),
		      .seen = str("0x%" PRIx64, sp));
}

RULE({
	.id = "user-from-kernel",
	.says = "A sample taken in the kernel has the task's own user registers.",
	.source = "arch/*/kernel/perf_regs.c: perf_get_regs_user",
	.oracle = BY_ABI,
	.breach = WRONG_RECORD,
	.fix = "Take them from task_pt_regs(current), not from the interrupt's frame.",
	.applies = is_software_pmu,
	.needs = KERNEL_ACCESS,
	.check = check_user_from_kernel,
});
