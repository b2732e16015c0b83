// SPDX-License-Identifier: GPL-2.0
/* RISC-V's core PMU. */
#include "model/driver.h"

static const struct driver rows[] = {
	CORE_PMU("cpu", .arch = ARCH_RISCV, .fixed_type = 4),
};

DRIVER_FILE(riscv_pmu, rows);
