// SPDX-License-Identifier: GPL-2.0
/* What `perf record` asks for by default: cycles, as precisely as they can be had. */
#include "probes/excuse.h"
#include "probes/variety.h"
#include "source.h"
#include "workloads/workload.h"

FILE_ORDER(1);

#define HIGHEST_LEVEL 3
#define LONGER 8

struct hits {
	int in_loop, exact;
};

static struct hits sample_loop(const struct probe *probe)
{
	struct sampler sampler = start_sampler(probe, spin_a_period);
	struct hits hits = { 0 };
	struct sample sample;

	while (hits.in_loop < SAMPLES_FOR_PRECISION && next_sample(&sampler, &sample)) {
		hits.in_loop += is_inside_spin(sample.ip);
		hits.exact += is_inside_spin(sample.ip) && sample.is_exact;
	}
	stop_sampler(&sampler);
	return hits;
}

static void expect_level(const struct pmu *pmu, int level)
{
	struct probe probe = cycles_at_level(pmu, level);
	const char *what = is_ibs(pmu) ? "an event" : str("precise_ip=%d", level);
	int error = probe_errno(&probe);
	struct hits hits;

	skip_if_excused(&probe, error);
	/* perf then tries the next lower level. */
	if (!expect_open(what, 0, error, .warns = true))
		return;
	/* Else samples wait in the hardware's buffer until the event stops. */
	probe.attr.wakeup_events = 1;
	hits = sample_loop(&probe);
	/* A debug kernel's handler may outlast the period, and then samples only itself. */
	probe.attr.sample_period *= LONGER;
	if (!hits.in_loop)
		hits = sample_loop(&probe);
	if (expect_at_least(what, hits.in_loop, 1,
			    .expected = "samples in the loop that did the work",
			    .seen = "none comes", .leniency = if_guest(pmu)) &&
	    (level > 1 || is_ibs(pmu)))
		expect_at_least(what, hits.exact, hits.in_loop / 2 + 1,
				.expected = "most samples have PERF_RECORD_MISC_EXACT_IP",
				.seen = str("%d of %d have", hits.exact, hits.in_loop));
}

static void check_levels(const struct pmu *pmu)
{
	int most = max_precise(pmu);
	struct probe beyond;

	for (int level = !is_ibs(pmu); level <= most; level++)
		expect_level(pmu, level);
	if (is_ibs(pmu) || most >= HIGHEST_LEVEL)
		return;
	beyond = cycles_at_level(pmu, most + 1);
	expect_refused_somehow(&beyond, EOPNOTSUPP);
}

static bool has_levels(const struct pmu *pmu)
{
	return max_precise(pmu) || is_ibs(pmu);
}

PRECISE_RULE(.id = "levels", .check = check_levels, .applies = has_levels,
	     .says = "Cycles give samples at each level of precise_ip up to max_precise, exact "
		     "ones "
		     "from 2 on, and the next level is refused.",
	     .source = "perf_event_open(2): precise_ip",
	     .fix = "Check that the hardware's buffer or registers are set up on this CPU, and "
		    "that the handler empties them.");

static void check_user_addresses(const struct pmu *pmu)
{
	struct probe probe = precise_cycles(pmu);

	probe.attr.exclude_kernel = 1;
	probe.attr.wakeup_events = 1;
	/* Short, so that many interrupts come just after a system call has begun. */
	probe.attr.sample_period = PRECISE_PERIOD / 4 & ~0xfULL;
	if (is_ibs(pmu) && !pmu_format(pmu, "swfilt"))
		rule_skip("this kernel's IBS cannot leave the kernel out");
	if (is_ibs(pmu))
		probe = with_field(probe, pmu_format(pmu, "swfilt"), 1);
	require_no_kernel_address(probe, "a precise event for user mode");
}

PRECISE_RULE(.id = "user-addresses", .check = check_user_addresses, .applies = has_pebs_or_ibs,
	     .says = "A precise sample of user mode has no kernel address, though its interrupt "
		     "may come in the kernel.",
	     .source = "Documentation/admin-guide/perf-security.rst",
	     .fix = "Do not give such a sample the registers of its interrupt.");
