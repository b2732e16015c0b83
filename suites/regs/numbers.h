/* SPDX-License-Identifier: GPL-2.0 */
/* Register numbers from each architecture's asm/perf_regs.h, which a build has only one of. */
#ifndef PMUCHECK_REGS_NUMBERS_H
#define PMUCHECK_REGS_NUMBERS_H

#define REG(number) (1ULL << (number))
#define REGS(first, last) ((~0ULL >> (63 - (last))) & (~0ULL << (first)))

enum {
	PPC_NIP = 32,
	PPC_MSR = 33,
	PPC_TRAP = 40,
	PPC_DAR = 41,
	PPC_DSISR = 42,
	PPC_SIER = 43,
	PPC_MMCRA = 44,
	PPC_MMCR0 = 45,
	PPC_MMCR1 = 46,
	PPC_MMCR2 = 47,
	PPC_MMCR3 = 48,
	PPC_SIER3 = 50,
	PPC_PMC1 = 51,
	PPC_PMC6 = 56,
	PPC_SDAR = 57,
	PPC_SIAR = 58,
};

#define PPC_BASE REGS(0, PPC_MMCRA)
#define PPC_MASK_31 REGS(PPC_MMCR0, PPC_SIAR)
#define PPC_MASK_300 (PPC_MASK_31 & ~REGS(PPC_MMCR3, PPC_SIER3))

enum { ARM_SP = 13, ARM_LR = 14, ARM_PC = 15 };
enum { ARM64_LR = 30, ARM64_SP = 31, ARM64_PC = 32, ARM64_VG = 46 };

#endif
