// SPDX-License-Identifier: GPL-2.0
/* What an open does to the registers. */
#include "probes/control.h"
#include "probes/registers.h"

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

		expect_hex(str("register %#zx", i * sizeof(*before)), before[i], now,
			   .expected = str("still %#x after %s is refused", before[i],
					   probe_text(probe)));
	}
	return true;
}

static void check_refusal_is_harmless(const struct pmu *pmu)
{
	struct registers registers = map_registers(pmu);
	struct probe control = working_event(pmu, THAT_RUNS), probe;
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

RULE({
	.id = "refusal-is-harmless",
	.says = "A refused open leaves the PMU's registers as they were.",
	.source = "kernel/events/core.c: perf_event_open checks access after event_init",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Leave the hardware alone in event_init(); program it in add() and start().",
	.applies = has_ram_registers,
	.needs = CPU_WIDE_ACCESS | DISRUPTIVE,
	.check = check_refusal_is_harmless,
});
