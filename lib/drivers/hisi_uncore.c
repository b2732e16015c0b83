// SPDX-License-Identifier: GPL-2.0
/* The uncore PMUs of HiSilicon's CPU and I/O dies. */
#include "model/driver.h"

#define QUIRKS (OWNER_IS_INTEGER | MAY_HAVE_NO_CPUS)
#define UNCORE_PMU(name, more_quirks, ...)                                            \
	SYSTEM_PMU(name, MACHINE, .quirks = QUIRKS | (more_quirks), .blocks = blocks, \
		   .clock = "cycle*", __VA_ARGS__)

#define CONTROLS(run_at, run_bit, enables, codes) \
	.run = SHARED_BIT(run_at, run_bit), .enable = BIT_EACH(enables), .code = BYTE_EACH(codes)
#define INTERRUPT(masks, status)                                                     \
	.interrupt = "HISI*", .interrupt_enable = BIT_EACH(masks, .inverted = true), \
	.overflow = BIT_EACH(status)
#define FROM_VERSION_2 .identifier = "0x000000[3-9]?"
#define FIRST_DDRC .run = SHARED_BIT(0x10, 1), .enable = BIT_EACH(0x6c0), INTERRUPT(0x6c8, 0x6cc)
#define LATER_DDRC                                                                         \
	COUNTERS(8, 48, 0xe00, 8), .run = SHARED_BIT(0xea0, 0), .enable = BIT_EACH(0xe70), \
		.code = REGISTER_EACH(0xe74, 4, 0, 8)

static const struct counter_block blocks[] = {
	/* From version 3 on, there may be three such banks. */
	{ .pmus = "*_l3c*_*",
	  .unit = 0x10000,
	  COUNTERS(8, 64, 0x1e00, 8),
	  CONTROLS(0x408, 16, 0x1c00, 0x1d00),
	  INTERRUPT(0x800, 0x808) },
	{ .pmus = "*_l3c*",
	  FROM_VERSION_2,
	  COUNTERS(8, 64, 0x1e00, 8),
	  CONTROLS(0x408, 16, 0x1c00, 0x1d00),
	  INTERRUPT(0x800, 0x808) },
	{ .pmus = "*_l3c*",
	  COUNTERS(8, 48, 0x1e00, 8),
	  CONTROLS(0x408, 16, 0x1c00, 0x1d00),
	  INTERRUPT(0x800, 0x808) },
	{ .pmus = "*_hha*",
	  FROM_VERSION_2,
	  COUNTERS(8, 64, 0x1f00, 8),
	  CONTROLS(0x1e00, 0, 0x1e04, 0x1e80),
	  INTERRUPT(0x804, 0x808) },
	{ .pmus = "*_hha*",
	  COUNTERS(16, 48, 0x1f00, 8),
	  CONTROLS(0x1e00, 0, 0x1e04, 0x1e80),
	  INTERRUPT(0x804, 0x808) },
	{ .pmus = "*_ddrc*", COUNTERS(4, 32, 0x380, 4), FIRST_DDRC },
	{ .pmus = "*_ddrc*", COUNTERS(2, 32, 0x3c0, 4), .first_number = 4, FIRST_DDRC },
	{ .pmus = "*_ddrc*", COUNTERS(2, 32, 0x3cc, 4), .first_number = 6, FIRST_DDRC },
	{ .pmus = "*_ddrc*", .identifier = "0x00000030", LATER_DDRC, INTERRUPT(0x528, 0x52c) },
	{ .pmus = "*_ddrc*", LATER_DDRC, INTERRUPT(0x534, 0x538) },
	{ .pmus = "*_sllc*",
	  COUNTERS(8, 64, 0x1d00, 8),
	  CONTROLS(0x1c00, 0, 0x1c14, 0x1c18),
	  INTERRUPT(0x814, 0x818) },
	{ .pmus = "*_sllc*",
	  COUNTERS(8, 64, 0x6e00, 8),
	  CONTROLS(0x6d00, 0, 0x6d14, 0x6d18),
	  INTERRUPT(0x6834, 0x6838) },
	{ .pmus = "*_pa[0-9]*",
	  COUNTERS(8, 64, 0x1d00, 8),
	  CONTROLS(0x1c00, 0, 0x1c04, 0x1c80),
	  INTERRUPT(0x1c70, 0x1c78) },
	{ .pmus = "*_cpa*",
	  COUNTERS(8, 64, 0x1d00, 8),
	  CONTROLS(0x1c00, 0, 0x1c04, 0x1c80),
	  INTERRUPT(0x1c70, 0x1c78) },
	{ .pmus = "*_uc*",
	  COUNTERS(8, 64, 0x1e00, 8),
	  CONTROLS(0x1c00, 26, 0x1c00, 0x1d00),
	  INTERRUPT(0x800, 0x808) },
	{ .pmus = "*_mn*",
	  COUNTERS(4, 48, 0x1e00, 8),
	  CONTROLS(0x408, 6, 0x1c00, 0x1d00),
	  INTERRUPT(0x800, 0x808) },
	{ .pmus = "*_noc*",
	  COUNTERS(4, 64, 0x1e80, 8),
	  .run = SHARED_BIT(0x1e04, 0),
	  .enable = REGISTER_EACH(0x1e20, 4, 11, 1),
	  .code = REGISTER_EACH(0x1e20, 4, 0, 5) },
	{ 0 },
};

static const char *const further_banks[] = { "event=0x1,ext=0x1", "event=0x1,ext=0x2", NULL };

static const struct driver rows[] = {
	UNCORE_PMU("hisi_sccl*_ddrc*_*", ACTIVE_REGISTERS, .counters = 8),
	UNCORE_PMU("hisi_sccl*_ddrc*", ACTIVE_REGISTERS, .code_limit = 0x8,
		   .memory_reads = "flux_rd", .bytes_per_read = 32),
	UNCORE_PMU("hisi_s[ci]cl*_*pa[0-9]*", ACTIVE_REGISTERS | CLOCK_MAY_STOP),
	UNCORE_PMU("hisi_s[ci]cl*", ACTIVE_REGISTERS, .bench_events = further_banks),
	UNCORE_PMU("hisi_scl*_noc*", 0),
	UNCORE_PMU("hisi_scl*", ACTIVE_REGISTERS),
};

DRIVER_FILE(hisi_uncore, rows);
