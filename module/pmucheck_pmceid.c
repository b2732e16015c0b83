// SPDX-License-Identifier: GPL-2.0
/*
 * Shows each online CPU's PMCEID0_EL0 and PMCEID1_EL0, which user space cannot
 * read, as /sys/devices/system/cpu/cpuN/pmucheck_pmceid. It shares no code
 * with the PMU driver, whose event list it is there to judge.
 */
#include <asm/sysreg.h>
#include <linux/bitfield.h>
#include <linux/cpu.h>
#include <linux/device.h>
#include <linux/module.h>
#include <linux/percpu.h>

#define PMU_VERSION GENMASK_ULL(11, 8)
#define PMU_ABSENT 0x0
#define PMU_IMPLEMENTATION_DEFINED 0xf

static DEFINE_PER_CPU(u64, pmceid0);
static DEFINE_PER_CPU(u64, pmceid1);
static int hotplug_state;

static ssize_t pmucheck_pmceid_show(struct device *cpu, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "0x%016llx,0x%016llx\n", per_cpu(pmceid0, cpu->id),
			  per_cpu(pmceid1, cpu->id));
}
static DEVICE_ATTR_RO(pmucheck_pmceid);

/* The hotplug core runs both callbacks on the CPU concerned. */
static int cpu_arrives(unsigned int cpu)
{
	u64 version = FIELD_GET(PMU_VERSION, read_sysreg(id_aa64dfr0_el1));

	/* Without PMUv3, reading the registers is an undefined instruction. */
	if (version == PMU_ABSENT || version == PMU_IMPLEMENTATION_DEFINED)
		return 0;
	per_cpu(pmceid0, cpu) = read_sysreg(pmceid0_el0);
	per_cpu(pmceid1, cpu) = read_sysreg(pmceid1_el0);
	return device_create_file(get_cpu_device(cpu), &dev_attr_pmucheck_pmceid);
}

static int cpu_leaves(unsigned int cpu)
{
	device_remove_file(get_cpu_device(cpu), &dev_attr_pmucheck_pmceid);
	return 0;
}

static int __init pmceid_init(void)
{
	hotplug_state =
		cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "pmucheck:online", cpu_arrives, cpu_leaves);
	return hotplug_state < 0 ? hotplug_state : 0;
}
module_init(pmceid_init);

static void __exit pmceid_exit(void)
{
	cpuhp_remove_state(hotplug_state);
}
module_exit(pmceid_exit);

MODULE_DESCRIPTION("Shows each CPU's PMCEID registers, for pmucheck");
MODULE_LICENSE("GPL");
