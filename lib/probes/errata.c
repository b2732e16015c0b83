// SPDX-License-Identifier: GPL-2.0
#include "errata.h"

#define ANY_ARCH (-1)

static const struct {
	int arch;
	const char *text;
} errata[] = {
	[QEMU_IGNORES_PRIVILEGE] = { ARCH_POWERPC, "QEMU's POWER counters ignore the privilege "
						   "level; it needs real hardware" },
	[QEMU_MISSES_USER_WATCHPOINTS] = { ARCH_POWERPC, "QEMU's POWER watchpoints never fire for "
							 "user mode alone; run as root" },
	[QEMU_WATCHES_ONE_WORD] = { ARCH_POWERPC, "QEMU's POWER watchpoints end with their first "
						  "eight bytes; it needs real hardware" },
	[QEMU_REPORTS_ONE_WATCHPOINT] = { ARCH_X86, "QEMU's x86 looks no further than the first "
						    "watchpoint that an "
						    "access hits; it needs real hardware" },
	[QEMU_COUNTS_ON_ONE_COUNTER] = { ARCH_RISCV,
					 "QEMU's RISC-V PMU counts an event on only one of its "
					 "programmable counters; it needs real hardware" },
	[QEMU_LOSES_PENDING_INTERRUPT] = { ANY_ARCH, "QEMU does not raise an interrupt that became "
						     "pending while the PMU was stopped" },
};

bool has_erratum(const struct pmu *pmu, enum qemu_erratum erratum)
{
	const struct identity *identity = &pmu->machine->identity;
	int arch = errata[erratum].arch;

	return identity->emulated && (arch == ANY_ARCH || arch == (int)identity->arch);
}

void skip_for_erratum(const struct pmu *pmu, enum qemu_erratum erratum)
{
	if (has_erratum(pmu, erratum))
		rule_skip("%s", errata[erratum].text);
}
