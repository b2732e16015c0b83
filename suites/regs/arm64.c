// SPDX-License-Identifier: GPL-2.0
/* What arm64's perf_regs.c works out, and does not just copy. */
#include <elf.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "hold.h"
#include "probes/expect.h"
#include "sample.h"

FILE_ORDER(3);

#define LOAD_ADDRESS 0x10000
#define SP_VALUE 0x5d0
#define LR_VALUE 0x5e0
#define LOOP_INDEX 3

struct program {
	Elf32_Ehdr header;
	Elf32_Phdr segment;
	uint32_t code[8];
};

/* Only exec can enter AArch32, and a board may have no 32-bit program, so here is one. */
static const struct program program = {
	.header = {
		.e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS32, ELFDATA2LSB, EV_CURRENT },
		.e_type = ET_EXEC,
		.e_machine = EM_ARM,
		.e_version = EV_CURRENT,
		.e_entry = LOAD_ADDRESS + offsetof(struct program, code),
		.e_phoff = offsetof(struct program, segment),
		.e_flags = EF_ARM_EABI_VER5,
		.e_ehsize = sizeof(Elf32_Ehdr),
		.e_phentsize = sizeof(Elf32_Phdr),
		.e_phnum = 1,
	},
	.segment = {
		.p_type = PT_LOAD,
		.p_vaddr = LOAD_ADDRESS,
		.p_filesz = sizeof(struct program),
		.p_memsz = sizeof(struct program),
		.p_flags = PF_R | PF_X,
		.p_align = LOAD_ADDRESS,
	},
	.code = {
		0xe3a0de5d, /* mov sp, #SP_VALUE */
		0xe3a0ee5e, /* mov lr, #LR_VALUE */
		0xe3a00501, /* mov r0, #0x400000 */
		0xe2500001, /* 1: subs r0, r0, #1 */
		0x1afffffd, /* bne 1b */
		0xe3a07001, /* mov r7, #__NR_exit */
		0xef000000, /* svc #0 */
	},
};

/* Returns whether it ran. */
static bool run_program(void)
{
	char *const arguments[] = { "pmucheck-aarch32", NULL };
	pid_t child = fork();
	int status;

	if (child == 0) {
		int file = memfd_create(arguments[0], MFD_CLOEXEC);

		if (write(file, &program, sizeof(program)) == sizeof(program))
			fexecve(file, arguments, arguments + 1);
		_exit(1);
	}
	return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

/* Runs the program once, and returns whether a sample fell in its loop. */
static bool sample_program(const struct probe *probe, struct sample *sample)
{
	uint64_t loop = program.header.e_entry + 4 * LOOP_INDEX;
	struct sampler sampler = sampler_open(probe, NULL);
	bool found = false;

	if (!run_program())
		rule_skip("a 32-bit program does not run; that needs a CPU with AArch32, "
			  "CONFIG_COMPAT, and leave to execute a memfd");
	while (!found && sampler_read(&sampler, sample))
		found = sample->ip == loop || sample->ip == loop + 4;
	sampler_close(&sampler);
	return found;
}

static void check_compat_task(const struct pmu *pmu)
{
	struct probe probe = sampling_probe(pmu);
	struct sample sample;

	probe.attr.inherit = 1;
	probe.attr.enable_on_exec = 1;
	probe.attr.exclude_kernel = 1;
	probe.attr.sample_type = PERF_SAMPLE_IP;
	ask_for_registers(&probe, USER_REGS, REGS(ARM_SP, ARM_PC) | REGS(ARM64_LR, ARM64_PC));
	if (!wait_until(sample_program(&probe, &sample), TIMEOUT_PROGRAM_SAMPLE))
		end_for_lack_of_samples(&probe);
	expect_hex("ABI", PERF_SAMPLE_REGS_ABI_32, sample.abi);
	expect_hex("bit 13 (32-bit SP)", SP_VALUE, sample.regs[ARM_SP]);
	expect_hex("bit 14 (32-bit LR)", LR_VALUE, sample.regs[ARM_LR]);
	expect_hex("bit 15 (32-bit PC)", sample.ip, sample.regs[ARM_PC]);
	expect_hex("bit 30 (LR)", LR_VALUE, sample.regs[ARM64_LR]);
	expect_hex("bit 31 (SP)", SP_VALUE, sample.regs[ARM64_SP]);
	expect_hex("bit 32 (PC)", sample.ip, sample.regs[ARM64_PC]);
}

static bool is_arm64_software(const struct pmu *pmu)
{
	return is_software_pmu(pmu) && pmu->machine->identity.arch == ARCH_ARM64;
}

RULE({
	.id = "compat-task",
	.says = "A 32-bit task's sample has its SP, LR and PC under both the 32-bit and "
		"the 64-bit numbers.",
	.source = "arch/arm64/kernel/perf_regs.c: perf_reg_value",
	.oracle = BY_ABI,
	.breach = WRONG_RECORD,
	.fix = "Under compat_user_mode(), map SP and LR to the 32-bit ones, and register "
	       "15 to the PC.",
	.applies = is_arm64_software,
	.needs = LIVE_KERNEL,
	.check = check_compat_task,
});

static void expect_granule(const struct probe *probe, int setting)
{
	struct sampler sampler = sampler_open(probe, hold_registers);
	int bytes = setting & PR_SVE_VL_LEN_MASK;
	struct sample sample;

	if (!sampler_next(&sampler, &sample))
		end_for_lack_of_samples(probe);
	sampler_close(&sampler);
	expect_hex(str("VG, with vectors of %d bytes", bytes), bytes / 8, sample.regs[ARM64_VG]);
}

static void check_vector_granule(const struct pmu *pmu)
{
	struct probe probe = sampling_probe(pmu);
	int original = prctl(PR_SVE_GET_VL), shortest;

	if (original < 0)
		rule_skip("this task has no SVE (%s); use a 64-bit build", errno_name(errno));
	ask_for_registers(&probe, USER_REGS, REG(ARM64_VG));
	expect_granule(&probe, original);
	/* A second length tells the task's own from the system's default. */
	shortest = prctl(PR_SVE_SET_VL, 16);
	if (shortest >= 0 && shortest != original)
		expect_granule(&probe, shortest);
}

static bool has_sve(const struct pmu *pmu)
{
	return is_core_pmu(pmu) && pmu->machine->identity.has_sve;
}

RULE({
	.id = "vector-granule",
	.says = "VG is the task's SVE vector length, in units of 8 bytes.",
	.source = "arch/arm64/kernel/perf_regs.c: perf_ext_regs_value",
	.oracle = BY_ABI,
	.breach = WRONG_RECORD,
	.fix = "Convert the task's own vector length from bytes.",
	.applies = has_sve,
	.needs = LIVE_KERNEL,
	.check = check_vector_granule,
});
