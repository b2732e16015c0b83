// SPDX-License-Identifier: GPL-2.0
/* The PMUs that read a POWER hypervisor's figures. */
#include "model/driver.h"

static const struct driver rows[] = {
	/* Each open gives the CPU a new buffer, in place of a running user's. */
	OTHER_PMU("vpa_dtl", .quirks = NEEDS_SAMPLING | FIRMWARE_DECIDES | OPEN_DISTURBS),
	OTHER_PMU("vpa_pmu", .quirks = SOFTWARE_CONTEXT | FIRMWARE_DECIDES),
	OTHER_PMU("kvm-hv", .quirks = SOFTWARE_CONTEXT | FIRMWARE_DECIDES | MAY_DECREASE),
	SYSTEM_PMU("hv_24x7", MACHINE, .quirks = FIRMWARE_DECIDES | UNLIMITED_COUNTERS,
		   .parameters = "domain=2,chip=0,core=0,vcpu=0,lpar=0"),
	SYSTEM_PMU("hv_gpci", MACHINE,
		   .quirks = FIRMWARE_DECIDES | UNLIMITED_COUNTERS | MAY_DECREASE),
	SYSTEM_PMU("nmem[0-9]*", MACHINE,
		   .quirks = FIRMWARE_DECIDES | UNLIMITED_COUNTERS | MAY_DECREASE),
};

DRIVER_FILE(power_hypervisor, rows);
