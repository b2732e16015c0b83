// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>

#include "probes/control.h"
#include "probes/registers.h"

/* A bit that starts and stops all of a PMU's counters, from the driver's register definitions. */
static const struct run_control {
	const char *glob;
	size_t offset;
	uint32_t running;
} run_controls[] = {
	{ "ali_drw_*", 0xc00, 1 },
	{ "arm_cspmu_*", 0xe04, 1 },
	{ "CCI_*", 0x100, 1 },
	{ "l3cache_*", 0x500, 1 },
	{ "meson_ddr_bw", 0x0, 1U << 31 },
	{ "smmuv3_pmcg_*", 0xe04, 1 },
	{ "starfive_starlink_pmu", 0x40, 1 },
};

/* Version 1 of HiSilicon's DDR controller has a register for each event. */
static const struct dedicated_counter {
	const char *event;
	size_t offset;
} hisi_ddrc_counters[] = {
	{ "flux_wr", 0x380 }, { "flux_rd", 0x384 }, { "flux_wcmd", 0x388 }, { "flux_rcmd", 0x38c },
	{ "pre_cmd", 0x3c0 }, { "act_cmd", 0x3c4 }, { "rnk_chg", 0x3cc },   { "rw_chg", 0x3d0 },
};

static int start(const struct probe *probe)
{
	int fd = open_control(probe);

	counter_enable(fd);
	if (!is_scheduled(fd))
		end_without_counter(probe, fd, ANY_INTERFERENCE);
	return fd;
}

/* Returns whether it was refused. */
static bool expect_harmless(struct registers registers, const struct probe *probe, uint32_t *before)
{
	size_t count = registers.size / sizeof(*before);

	for (size_t i = 0; i < count; i++)
		before[i] = register_read(registers, i * sizeof(*before));
	/* Whether it should have been refused is another rule's business. */
	if (!probe_errno(probe))
		return false;
	for (size_t i = 0; i < count; i++) {
		uint32_t now = register_read(registers, i * sizeof(*before));

		if (breached(now != before[i]))
			rule_fail(
				str("register %#zx", i * sizeof(*before)),
				str("still %#x after %s is refused", before[i], probe_text(probe)),
				str("%#x", now));
	}
	return true;
}

static void check_refusal_is_harmless(const struct pmu *pmu)
{
	struct registers registers = map_registers(pmu);
	struct probe control = running_control(pmu, -1), probe;
	uint32_t *before = rule_alloc(registers.size);
	bool refused = false;

	start(&control);
	probe = control;
	probe.attr.sample_period = 1000;
	refused |= expect_harmless(registers, &probe, before);
	/* The core refuses these two, after the driver has accepted them. */
	probe = control;
	probe.attr.exclude_kernel = 1;
	refused |= expect_harmless(registers, &probe, before);
	probe = control;
	probe.pid = 0;
	refused |= expect_harmless(registers, &probe, before);
	if (!refused)
		rule_blame("uncore.refuses-task-on-cpu", pmu, "the PMU refuses nothing");
}

static const struct run_control *find_run_control(const struct pmu *pmu)
{
	for_each(control, run_controls, COUNT_OF(run_controls))
		if (glob_matches(control->glob, pmu->name))
			return control;
	return NULL;
}

static bool has_run_control(const struct pmu *pmu)
{
	return has_ram_registers(pmu) && find_run_control(pmu);
}

static void check_stop_spares_others(const struct pmu *pmu)
{
	const struct run_control *control = find_run_control(pmu);
	struct registers registers = map_registers(pmu);
	struct probe probe = running_control(pmu, -1);
	uint32_t value;
	int second;

	if (usable_counters(&probe) < 2)
		rule_skip("two events never run at once on this PMU");
	start(&probe);
	second = start(&probe);
	value = register_read(registers, control->offset);
	if (!(value & control->running)) {
		rule_fail(str("register %#zx at the start", control->offset),
			  str("%#x is set while events count", control->running),
			  str("%#x; is pmucheck.registers= right?", value));
		return;
	}
	counter_disable(second);
	value = register_read(registers, control->offset);
	if (breached(!(value & control->running)))
		rule_fail(
			str("register %#zx", control->offset),
			str("%#x stays set while one of two events still counts", control->running),
			str("%#x", value));
}

static bool has_dedicated_counters(const struct pmu *pmu)
{
	return has_ram_registers(pmu) && glob_matches("hisi_sccl*_ddrc*", pmu->name) &&
	       !glob_matches("*_ddrc*_*", pmu->name);
}

static void check_dedicated_counters(const struct pmu *pmu)
{
	struct registers registers = map_registers(pmu);
	const uint32_t traffic = 1000;

	for_each(counter, hisi_ddrc_counters, COUNT_OF(hisi_ddrc_counters)) {
		const struct event *event = pmu_event(pmu, counter->event);
		const char *offender = str("events/%s", counter->event);
		struct probe probe;
		uint64_t count;
		int fd;

		if (!event) {
			rule_fail(offender, "the PMU lists it", quoted(NULL));
			continue;
		}
		probe = terms_probe(pmu, event->terms);
		probe.attr.pinned = 1;
		fd = start(&probe);
		register_write(registers, counter->offset,
			       register_read(registers, counter->offset) + traffic);
		count = counter_read(fd).count;
		if (breached(count != traffic))
			rule_fail(offender,
				  str("%u, which register %#zx gained", traffic, counter->offset),
				  str("%" PRIu64, count));
		probe_close(fd);
	}
}

static const struct rule rules[] = {
	{
		.id = "refusal-is-harmless",
		.says = "A refused open leaves the PMU's registers as they were.",
		.source = "kernel/events/core.c: perf_event_open checks access after event_init",
		.oracle = BY_ABI,
		.fix = "Leave the hardware alone in event_init(); program it in add() and start().",
		.applies = has_ram_registers,
		.needs = CPU_WIDE_ACCESS | DISRUPTIVE,
		.check = check_refusal_is_harmless,
	},
	{
		.id = "stop-spares-others",
		.says = "Stopping one event leaves the PMU running for the others.",
		.source = "include/linux/perf_event.h: stop, pmu_disable",
		.oracle = BY_DRIVER,
		.fix = "Stop only the event's own counter; the global switch belongs in "
		       "pmu_disable().",
		.applies = has_run_control,
		.needs = CPU_WIDE_ACCESS | DISRUPTIVE,
		.check = check_stop_spares_others,
	},
	{
		.id = "dedicated-counters",
		.says = "An event that has a register of its own counts what that register gains.",
		.source = "commit eb4f52132518 (hisi: fix one DDRC PMU register offset)",
		.oracle = BY_DRIVER,
		.fix = "Correct the driver's table of counter offsets.",
		.applies = has_dedicated_counters,
		.needs = CPU_WIDE_ACCESS | DISRUPTIVE,
		.check = check_dedicated_counters,
	},
};

TOPIC(hardware, rules);
