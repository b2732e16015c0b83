// SPDX-License-Identifier: GPL-2.0
/* What POWER's asm/perf_regs.h must say. scripts/check-perf-regs.sh puts it ahead of this file. */
#include "../numbers.h"

#define HOLDS(condition, text) _Static_assert(condition, text)

HOLDS(sizeof(PERF_REG_PMU_MASK) == 8 && sizeof(PERF_REG_PMU_MASK_300) == 8 &&
	      sizeof(PERF_REG_PMU_MASK_31) == 8,
      "the masks are 64 bits wide");
HOLDS(__builtin_popcountll(PERF_REG_PMU_MASK_300) == 11, "ISA 3.0 has 11 extended registers");
HOLDS(__builtin_popcountll(PERF_REG_PMU_MASK_31) == 14, "ISA 3.1 has 14 extended registers");
HOLDS(!(PERF_REG_PMU_MASK_300 & ~PERF_REG_PMU_MASK_31), "ISA 3.1 has all those of ISA 3.0");
HOLDS(PERF_REG_EXTENDED_MAX == PERF_REG_POWERPC_SIAR + 1 &&
	      PERF_REG_PMU_MASK_31 >> PERF_REG_POWERPC_SIAR == 1,
      "SIAR is the last register");
HOLDS(PERF_REG_PMU_MASK == PPC_BASE && PERF_REG_PMU_MASK_300 == PPC_MASK_300 &&
	      PERF_REG_PMU_MASK_31 == PPC_MASK_31,
      "the masks are those that the regs suite expects of a kernel");
