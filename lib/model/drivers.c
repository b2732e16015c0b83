// SPDX-License-Identifier: GPL-2.0
#include "drivers.h"

/* clang-format off */
#define SYSTEM(name, in, ...)	{ .glob = name, .kind = PMU_SYSTEM, .domain = DOMAIN_##in, __VA_ARGS__ }
#define CORE(name, ...)		{ .glob = name, .kind = PMU_CORE, __VA_ARGS__ }
#define OTHER(name, ...)	{ .glob = name, .kind = PMU_OTHER, __VA_ARGS__ }
#define SOFTWARE(name)		{ .glob = name, .kind = PMU_SOFTWARE, .quirks = SOFTWARE_CONTEXT }

#define CCN_VALID_FLITS "type=0x8,event=0x4,xp=0x0,vc=0x0,bus=0x0"

/* The first match wins. MACHINE means that cpumask names exactly one CPU. */
static const struct driver drivers[] = {
	SOFTWARE("software"),
	SOFTWARE("tracepoint"),
	SOFTWARE("breakpoint"),
	SOFTWARE("[ku]probe"),

	CORE("cpu"),
	CORE("cpu_core"),
	CORE("cpu_atom"),
	CORE("cpu_lowpower"),
	CORE("armv[6-9]_*"),
	CORE("apple_*_pmu", .quirks = NEEDS_EXCLUDE_GUEST),
	CORE("cpum_cf", .quirks = FIRMWARE_DECIDES | SOFTWARE_CONTEXT | UNLIMITED_COUNTERS),

	OTHER("msr", .quirks = SOFTWARE_CONTEXT | UNLIMITED_COUNTERS, .probe = "config=0" /* tsc */),
	OTHER("intel_pt", .quirks = SOFTWARE_CONTEXT),
	OTHER("intel_bts", .quirks = SOFTWARE_CONTEXT),
	OTHER("ibs_*", .quirks = NEEDS_SAMPLING),
	OTHER("arm_spe*", .quirks = SOFTWARE_CONTEXT | NEEDS_SAMPLING),
	OTHER("cs_etm", .quirks = SOFTWARE_CONTEXT | FIRMWARE_DECIDES),
	OTHER("hisi_ptt*"),
	OTHER("thread_imc", .quirks = NEEDS_TASK | SOFTWARE_CONTEXT),
	OTHER("trace_imc", .quirks = NEEDS_SAMPLING | SOFTWARE_CONTEXT),
	OTHER("vpa_dtl", .quirks = NEEDS_SAMPLING | FIRMWARE_DECIDES),
	OTHER("vpa_pmu", .quirks = SOFTWARE_CONTEXT | FIRMWARE_DECIDES),
	OTHER("kvm-hv", .quirks = SOFTWARE_CONTEXT | FIRMWARE_DECIDES | MAY_DECREASE),
	OTHER("cpum_sf", .quirks = NEEDS_SAMPLING | FIRMWARE_DECIDES),
	OTHER("cpum_cf_diag", .quirks = NEEDS_SAMPLING | FIRMWARE_DECIDES),
	OTHER("pai_*", .quirks = FIRMWARE_DECIDES),

	/* drivers/perf */
	SYSTEM("ali_drw_*", MACHINE, .quirks = OPEN_DISTURBS),
	SYSTEM("meson_ddr_bw", MACHINE, .quirks = UNLIMITED_COUNTERS | START_DISTURBS),
	/* An event that this driver refuses oopses Linux 6.12.122. */
	SYSTEM("CCI_*", MACHINE, .quirks = OPEN_DISTURBS, .probe = "source=0x0,event=0x0"),
	SYSTEM("ccn", MACHINE, .probe = CCN_VALID_FLITS),
	SYSTEM("ccn_*", MACHINE, .probe = CCN_VALID_FLITS),
	SYSTEM("arm_cmn*", MACHINE, .probe = "type=0x6,eventid=0x1"), /* flits at every crosspoint */
	SYSTEM("arm_ni_*", MACHINE, .probe = "type=0x4,nodeid=0x0,eventid=0x0"),
	SYSTEM("arm_cspmu_*", MACHINE, .probe = "event=0x0"),
	SYSTEM("nvidia_*_pmu_*", MACHINE, .probe = "event=0x0"),
	SYSTEM("ampere_mcu_pmu_*", MACHINE, .probe = "event=0x1"),
	SYSTEM("arm_dmc620_*", MACHINE, .probe = "event=0x1,clkdiv2=0x1"),
	SYSTEM("arm_dsu_*", MACHINE, .probe = "event=0x19"),
	SYSTEM("smmuv3_pmcg_*", MACHINE),
	SYSTEM("cxl_pmu_mem*", MACHINE),
	SYSTEM("dwc_rootport_*", MACHINE, .parameters = "lane=0"),
	SYSTEM("imx8_ddr*", MACHINE, .probe = "event=0x4"),
	SYSTEM("imx9_ddr*", MACHINE, .probe = "event=0x1"),
	SYSTEM("hisi_sccl*_ddrc*_*", MACHINE, .counters = 8),
	SYSTEM("hisi_sccl*_ddrc*", MACHINE, .code_limit = 0x8), /* a counter for each event */
	SYSTEM("hisi_s[ci]cl*", MACHINE),
	/* Here and in hns3, the like events of a group share one counter. */
	SYSTEM("hisi_pcie*", MACHINE, .quirks = UNLIMITED_COUNTERS, .terms = "port=0x1"),
	/* Not every event takes the global filter, and no filter suits all. */
	SYSTEM("hns3_pmu_*", MACHINE, .quirks = FIRMWARE_DECIDES | UNLIMITED_COUNTERS,
	       .terms = "global=0x1"),
	SYSTEM("mrvl_ddr_pmu_*", MACHINE, .probe = "event=0x1"),
	SYSTEM("tad", MACHINE, .probe = "event=0x1"),
	SYSTEM("l2cache_[0-9]*", L2),
	SYSTEM("l3cache_*", MACHINE, .counters = 8),
	SYSTEM("starfive_starlink_pmu", MACHINE, .quirks = START_DISTURBS, .counters = 16,
	       .probe = "event=0x4000701"),
	SYSTEM("uncore_[ld][3m]c_[0-9]*_[0-9]*", MACHINE), /* ThunderX2, a PMU per channel */
	SYSTEM("uncore_l3c_*", MACHINE, .quirks = NODE_IN_NAME, .counters = 4, .code_limit = 0x18),
	SYSTEM("uncore_dmc_*", MACHINE, .quirks = NODE_IN_NAME, .counters = 4, .code_limit = 0x10),
	SYSTEM("uncore_ccpi2_*", MACHINE, .quirks = NODE_IN_NAME | START_DISTURBS,
	       .counters = 8, .code_limit = 0x200),
	SYSTEM("l3c[0-9]*", MACHINE), /* this and the next three: X-Gene */
	SYSTEM("iob[0-9_]*", MACHINE),
	SYSTEM("mcb[0-9]*", MACHINE),
	SYSTEM("mc[0-9]*", MACHINE),

	/* x86 */
	SYSTEM("uncore_*free_running*", DIE, .quirks = UNLIMITED_COUNTERS),
	SYSTEM("uncore_*cxl*", DIE, .quirks = SPARSE),
	SYSTEM("uncore_type_*", DIE, .quirks = SPARSE),
	SYSTEM("uncore_*", DIE),
	SYSTEM("power", DIE, .quirks = UNLIMITED_COUNTERS),
	SYSTEM("power_core", CORE, .quirks = UNLIMITED_COUNTERS),
	SYSTEM("cstate_core", CORE, .quirks = UNLIMITED_COUNTERS),
	SYSTEM("cstate_pkg", DIE, .quirks = UNLIMITED_COUNTERS),
	SYSTEM("cstate_module", UNKNOWN, .quirks = UNLIMITED_COUNTERS),
	SYSTEM("amd_l3", L3),
	SYSTEM("amd_l2", UNKNOWN),
	SYSTEM("amd_df", UNKNOWN),
	SYSTEM("amd_nb", UNKNOWN),
	SYSTEM("amd_umc_*", UNKNOWN),
	SYSTEM("amd_iommu*", MACHINE),
	SYSTEM("i915*", UNKNOWN, .quirks = LAX | UNLIMITED_COUNTERS),
	SYSTEM("xe_*", UNKNOWN, .quirks = LAX | UNLIMITED_COUNTERS | FIRMWARE_DECIDES),
	SYSTEM("amdgpu*", UNKNOWN, .quirks = LAX),

	/* POWER */
	SYSTEM("core_imc", CORE, .quirks = UNLIMITED_COUNTERS),
	SYSTEM("nest_*", NODE, .quirks = UNLIMITED_COUNTERS),
	SYSTEM("hv_24x7", MACHINE, .quirks = FIRMWARE_DECIDES | UNLIMITED_COUNTERS,
	       .parameters = "domain=2,chip=0,core=0,vcpu=0,lpar=0"),
	SYSTEM("hv_gpci", MACHINE, .quirks = FIRMWARE_DECIDES | UNLIMITED_COUNTERS | MAY_DECREASE),
	SYSTEM("nmem[0-9]*", MACHINE, .quirks = FIRMWARE_DECIDES | UNLIMITED_COUNTERS | MAY_DECREASE),
};
/* clang-format on */

const struct driver *find_driver(const char *pmu_name)
{
	for_each(driver, drivers, COUNT_OF(drivers))
		if (glob_matches(driver->glob, pmu_name))
			return driver;
	return NULL;
}
