// SPDX-License-Identifier: GPL-2.0
/* No sample is lost or invented, though the hardware reloads the counter and hoards its records. */
#include <inttypes.h>
#include <sys/wait.h>
#include <unistd.h>

#include "engine/access.h"
#include "source.h"
#include "workloads/marked.h"
#include "workloads/workload.h"

#define PERIODS_IN_A_RUN 16
/* It needs more than the 20 bits of IBS's first counters. */
#define LONG_PERIOD 0x112340
/* It needs more than the 31 bits that can be written to some counters, and IBS's 27. */
#define HUGE_PERIOD ((1ULL << 33) + PRECISE_PERIOD)
#define IBS_LOW_BITS 0xffff0
#define TURNS 4

/* The cycles are counted apart, since IBS makes its count from its samples. */
struct run {
	struct sampler sampler;
	struct probe clock;
	int clock_fd;
	uint64_t period;
};

static struct run begin_run(struct probe probe, uint64_t period)
{
	struct run run = { .period = period };

	run.clock = working_event_on(find_core_pmu(probe.pmu->machine, probe.cpu), probe.cpu,
				     THAT_COUNTS);
	run.clock.pid = probe.pid;
	run.clock.attr.exclude_kernel = probe.attr.exclude_kernel;
	run.clock_fd = open_control(&run.clock);
	run.sampler = start_sampler(&probe, spin_a_period);
	counter_enable(run.clock_fd);
	return run;
}

static void work_for(const struct run *run, uint64_t cycles)
{
	uint64_t end = pinned_read(&run->clock, run->clock_fd).count + cycles;
	struct wait wait = { .timeout = TIMEOUT_MANY_SAMPLES };

	while (pinned_read(&run->clock, run->clock_fd).count < end && wait_step(&wait))
		spin(cycles / PERIODS_IN_A_RUN / 4);
}

static void end_run(struct run *run, const char *what)
{
	uint64_t due, count = 0;
	struct sample sample;

	counter_disable(run->sampler.fd);
	due = pinned_read(&run->clock, run->clock_fd).count / run->period;
	for (; ring_next_sample(run->sampler.ring, &run->sampler.probe.attr, &sample); count++)
		if (run->sampler.probe.attr.sample_type & PERF_SAMPLE_PERIOD)
			require_equal(str("a sample's period, %s", what), run->period,
				      sample.period);
	expect_within(str("the samples %s", what), count,
		      run->sampler.ring->was_throttled ? 0 : due - due / LOST_PRECISE_SAMPLES_PART,
		      due + due / PERIOD_PART + (due != 0), .expected = "one for each period",
		      .seen = str("%" PRIu64 " in %" PRIu64 " periods", count, due));
	stop_sampler(&run->sampler);
	probe_close(run->clock_fd);
}

static void try_period(struct probe probe, uint64_t period, const char *what)
{
	struct run run = begin_run(probe, period);

	work_for(&run, period == LONG_PERIOD ? period * PERIODS_IN_A_RUN / 4 :
					       (uint64_t)PRECISE_PERIOD * PERIODS_IN_A_RUN);
	end_run(&run, what);
}

/* The handler of each then reads the other, and may have to drain the records for that. */
static void try_pair_with_counts(struct probe probe)
{
	struct sampler sibling = { .fd = -1 };
	struct run run;

	probe.attr.sample_type |= PERF_SAMPLE_READ;
	probe.attr.read_format = PERF_FORMAT_GROUP;
	probe.attr.sample_period = PRECISE_PERIOD;
	run = begin_run(probe, PRECISE_PERIOD);
	/* Both periods begin at once, so that their records come together. */
	counter_disable(run.sampler.fd);
	counter_set_period(run.sampler.fd, run.period);
	probe.group = run.sampler.fd;
	probe.attr.pinned = 0;
	if (!probe_errno(&probe))
		sibling = start_sampler(&probe, spin_a_period);
	counter_enable(run.sampler.fd);
	work_for(&run, (uint64_t)PRECISE_PERIOD * PERIODS_IN_A_RUN);
	if (sibling.fd >= 0)
		stop_sampler(&sibling);
	end_run(&run, "that have their group's counts");
}

static void check_periods(const struct pmu *pmu)
{
	static const uint64_t periods[] = { PRECISE_PERIOD, LONG_PERIOD, HUGE_PERIOD };
	struct probe probe = precise_cycles(pmu);

	probe.attr.sample_type |= PERF_SAMPLE_PERIOD;
	probe.attr.sample_period = PRECISE_PERIOD;
	try_period(probe, PRECISE_PERIOD, "at a period that the hardware may reload");
	try_pair_with_counts(probe);
	/* With a wake-up for each sample, the driver sets each period itself. */
	probe.attr.wakeup_events = 1;
	for_each(period, periods, COUNT_OF(periods)) {
		probe.attr.sample_period = *period;
		try_period(probe, *period, str("at a period of %#" PRIx64, *period));
	}
	/* IBS also takes its period in config, as its register has it. Old ones lack the top bits.
	 */
	probe.attr.sample_period = 0;
	probe.attr.config = (LONG_PERIOD & IBS_LOW_BITS) >> 4 | (LONG_PERIOD & ~IBS_LOW_BITS);
	if (is_ibs(pmu) && !probe_errno(&probe))
		try_period(probe, LONG_PERIOD, "with the period in config");
}

PRECISE_RULE(.id = "periods", .check = check_periods, .applies = has_pebs_or_ibs,
	     .says = "Precise samples come one period apart, also where that is wider than the "
		     "hardware's field.",
	     .source = "perf_event_open(2): sample_period",
	     .fix = "Check the value that the hardware reloads, and each part of its field.");

static void do_nothing(const struct run *run)
{
	(void)run;
}

static void read_it(const struct run *run)
{
	expect_within("the count of an event with waiting samples",
		      pinned_read(&run->sampler.probe, run->sampler.fd).count,
		      pinned_read(&run->clock, run->clock_fd).count / 2, UINT64_MAX,
		      .expected = "it includes their periods");
}

/* Every later record is then longer, and has an interrupt of its own. */
static void add_another(const struct run *run)
{
	struct probe other = run->sampler.probe;

	other.pid = access_denied(ACCESS_CPU_WIDE) ? 0 : -1;
	other.attr.pinned = other.attr.disabled = 0;
	other.attr.sample_period = HUGE_PERIOD;
	other.attr.sample_type |= PERF_SAMPLE_REGS_INTR;
	other.attr.sample_regs_intr = other.attr.wakeup_events = 1;
	probe_open(&other);
}

static void check_batches(const struct pmu *pmu)
{
	static const struct {
		const char *what;
		void (*disturb)(const struct run *run);
	} cases[] = { { "that wait until their event stops", do_nothing },
		      { "that wait while their event is read", read_it },
		      { "that wait while another event starts", add_another } };
	struct probe probe = precise_cycles(pmu);

	for_each(each, cases, COUNT_OF(cases)) {
		struct run run = begin_run(probe, PRECISE_PERIOD);

		work_for(&run, (uint64_t)PRECISE_PERIOD * PERIODS_IN_A_RUN);
		each->disturb(&run);
		work_for(&run, (uint64_t)PRECISE_PERIOD * PERIODS_IN_A_RUN / 2);
		end_run(&run, each->what);
	}
}

PRECISE_RULE(.id = "batches", .check = check_batches, .applies = has_pebs,
	     .says = "Samples that wait in the PEBS buffer are all counted and delivered.",
	     .source = "arch/x86/events/intel/ds.c: intel_pmu_drain_pebs_buffer",
	     .fix = "Drain the buffer before an event stops or is read, and before the records "
		    "change their size.");

static pid_t take_turns(void)
{
	static char line[LINE_BYTES];
	int to_child[2], to_parent[2];
	char token = 0;
	pid_t child;

	if (pipe(to_child) || pipe(to_parent) || (child = fork()) < 0)
		rule_skip("no pipe or process is to be had");
	for (int turn = 0; turn < TURNS; turn++) {
		if (child)
			spin(PRECISE_PERIOD);
		if (child && write(to_child[1], &token, 1) != 1)
			break;
		if (read(child ? to_parent[0] : to_child[0], &token, 1) != 1)
			break;
		if (!child)
			touch_lines(line, PRECISE_PERIOD / 4, 0);
		if (!child && write(to_parent[1], &token, 1) != 1)
			break;
	}
	if (!child)
		_exit(0);
	waitpid(child, NULL, 0);
	return child;
}

static void judge_owners(struct probe probe, const char *offender)
{
	struct sampler sampler;
	struct sample sample;
	int judged = 0;
	pid_t child;

	probe.pid = -1;
	probe.attr.sample_type |= PERF_SAMPLE_TID;
	sampler = start_sampler(&probe, spin_a_period);
	child = take_turns();
	counter_disable(sampler.fd);
	while (ring_next_sample(sampler.ring, &probe.attr, &sample)) {
		/* Another run of pmucheck has the same addresses. */
		bool is_ours = (pid_t)sample.tid == child || (pid_t)sample.tid == getpid();
		bool is_childs = is_inside_touch(sample.ip);

		if (!is_ours || !(is_childs || is_inside_spin(sample.ip)))
			continue;
		require_that(is_childs == ((pid_t)sample.tid == child), offender,
			     "the one that ran its instruction", "the one that ran later");
		judged++;
	}
	if (!judged)
		rule_skip("no sample is in either task's loop");
	stop_sampler(&sampler);
}

static void check_batch_owners(const struct pmu *pmu)
{
	struct probe probe = precise_cycles(pmu);
	struct probe bystander = software_beside(&probe, PERF_COUNT_SW_DUMMY);

	judge_owners(probe, "a sample's task");
	/* The core has another way through a context switch for tasks with events of their own. */
	bystander.attr.inherit = 1;
	counter_enable(open_control(&bystander));
	judge_owners(probe, "a sample's task, if that has an event of its own");
}

RULE({
	.id = "batch-owners",
	.says = "Each of them names the task that it was taken in.",
	.source = "arch/x86/events/intel/ds.c: intel_pmu_pebs_sched_task",
	.oracle = BY_ABI,
	.breach = WRONG_RECORD,
	.fix = "Drain the buffer at each context switch.",
	.applies = has_pebs,
	.needs = REAL_HARDWARE | CPU_WIDE_ACCESS,
	.check = check_batch_owners,
});
