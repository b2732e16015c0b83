// SPDX-License-Identifier: GPL-2.0
#include "full_group.h"

#include <inttypes.h>
#include <stdlib.h>

#include "errata.h"
#include "workloads/workload.h"

int count_free_counters(const struct probe *probe, int most)
{
	struct group group = open_full_group(probe, 1, NO_SAMPLER).group;
	int size = 0;

	while (!group.refusal && is_scheduled(group.leader)) {
		size = group.size;
		if (size >= most)
			break;
		extend_group(&group, size + 1);
	}
	if (!size)
		end_without_counter(probe, group.leader, ANY_INTERFERENCE);
	close_group(&group);
	return size;
}

/* It starts only once it is whole: some kernels do not survive a sampling group that grows. */
struct full_group open_full_group(const struct probe *probe, int size, int sampler)
{
	struct full_group full = { .probe = *probe, .sampler = sampler };

	full.probe.attr.sample_period = sampler == 0 ? CONTROL_PERIOD : 0;
	full.group = open_group(&full.probe, STOPPED_LEADER, 1);
	for (int index = 1; index < size; index++) {
		full.group.member.attr.sample_period = index == sampler ? CONTROL_PERIOD : 0;
		extend_group(&full.group, index + 1);
	}
	if (full.group.refusal)
		require_open(group_text(full.group.size + 1, HARDWARE_LEADER), 0,
			     full.group.refusal,
			     .expected = str("it opens, as one of %d did before", size),
			     .seen = str("%s is %s", probe_text(&full.group.member),
					 outcome_text(full.group.refusal)));
	if (sampler != NO_SAMPLER)
		full.ring = ring_map(full.group.fds[sampler]);
	counter_enable(full.group.leader);
	return full;
}

void close_full_group(struct full_group *full)
{
	if (full->ring)
		ring_unmap(full->ring);
	close_group(&full->group);
}

static NORETURN void end_without_counters(const struct full_group *full)
{
	end_without_counter(&full->probe, full->group.leader, ANY_INTERFERENCE);
}

static void read_members(const struct full_group *full, struct reading *readings)
{
	for (int index = 0; index < full->group.size; index++)
		if (!counter_try_read(full->group.fds[index], &readings[index]))
			end_without_counters(full);
}

/*
 * Half is in each mode, so that a counter with the wrong filter stands out. Returns false if the
 * group had to take turns, and missed most of the work.
 */
static bool count_work(const struct full_group *full, unsigned int microseconds, uint64_t *gains)
{
	struct reading before[MAX_EVENTS_AT_ONCE], after[MAX_EVENTS_AT_ONCE];
	bool ran = true;

	read_members(full, before);
	spin_for_us(microseconds);
	enter_kernel_for_us(microseconds);
	read_members(full, after);
	for (int index = 0; index < full->group.size; index++) {
		gains[index] = after[index].count - before[index].count;
		ran &= after[index].time_running - before[index].time_running >
		       microseconds * 500ULL;
	}
	return ran;
}

static int by_value(const void *one, const void *other)
{
	uint64_t a = *(const uint64_t *)one, b = *(const uint64_t *)other;

	return (a > b) - (a < b);
}

/* The median of those that moved: the dead ones may be the majority. */
static uint64_t usual_gain(const uint64_t *gains, int size)
{
	uint64_t moved[MAX_EVENTS_AT_ONCE] = { 0 };
	size_t count = 0;

	for_each(gain, gains, size)
		if (*gain)
			moved[count++] = *gain;
	qsort(moved, count, sizeof(*moved), by_value);
	return moved[count / 2];
}

static bool is_near(uint64_t gain, uint64_t usual)
{
	return gain && gain >= usual - usual / ALIKE_COUNTERS_PART &&
	       gain <= usual + usual / ALIKE_COUNTERS_PART;
}

/*
 * The members are read one by one, and a busy host may stall us in between, so one agreement is
 * enough and each attempt works twice as long. But no stall explains a member that stood still.
 */
struct counter_comparison compare_members(const struct full_group *full)
{
	int size = full->group.size;
	uint64_t open = UINT64_MAX >> (64 - size), dead = 0, gains[MAX_EVENTS_AT_ONCE], usual;
	struct counter_comparison comparison = { 0 };
	bool ran = false;

	for (int attempt = 0; attempt < ATTEMPTS_AT_ALIKE_COUNTERS && open; attempt++) {
		if (!count_work(full, FIRST_COMPARISON_US << attempt, gains))
			continue;
		ran = true;
		usual = usual_gain(gains, size);
		for (int index = 0; index < size; index++) {
			uint64_t bit = 1ULL << index;

			if (!(open & bit))
				continue;
			comparison.counts[index] = gains[index];
			comparison.usual[index] = usual;
			if (!gains[index])
				dead |= bit;
			if (!gains[index] || is_near(gains[index], usual))
				open &= ~bit;
		}
	}
	if (!ran)
		end_without_counters(full);
	comparison.wrong = open | dead;
	return comparison;
}

/* Older kernels stop and start a second core PMU for each member that they add. */
static bool may_lose_interrupt(const struct pmu *pmu)
{
	return has_erratum(pmu, QEMU_LOSES_PENDING_INTERRUPT) &&
	       release_excuses(pmu, CONTEXT_PER_PMU);
}

struct overflows await_member_overflows(const struct full_group *full)
{
	struct overflows seen = await_overflows(full->ring);

	for (int restart = 0; restart < RESTARTS_FOR_LOST_INTERRUPT; restart++) {
		if (seen.lost_counter || !overflow_fault(seen) ||
		    !may_lose_interrupt(full->probe.pmu))
			break;
		counter_restart(full->group.leader);
		sleep_us(full->idle_us);
		seen = await_overflows(full->ring);
	}
	if (seen.lost_counter || (overflow_fault(seen) && !is_scheduled(full->group.leader)))
		end_without_counters(full);
	return seen;
}

struct counter_comparison compare_counters(const struct probe *probe, int size)
{
	struct full_group full = open_full_group(probe, size, NO_SAMPLER);
	struct counter_comparison comparison = compare_members(&full);

	close_full_group(&full);
	return comparison;
}

struct overflows overflow_counter(const struct probe *probe, int size, int sampler)
{
	struct full_group full = open_full_group(probe, size, sampler);
	struct overflows seen = await_member_overflows(&full);

	close_full_group(&full);
	return seen;
}

struct cpu_counters counters_on_cpu(const struct probe *control)
{
	struct cpu_counters *surveyed = &survey_of(control->pmu)->cpus[control->cpu], found;

	if (surveyed->free)
		return *surveyed;
	found.sound = found.free = count_free_counters(control, MAX_EVENTS_AT_ONCE);
	while (found.sound > 1 && compare_counters(control, found.sound).wrong)
		found.sound--;
	return *surveyed = found;
}

int sound_counters(const struct probe *control)
{
	struct cpu_counters counters = counters_on_cpu(control);

	note_held_counters(control->pmu);
	if (counters.sound < counters.free)
		rule_note("on CPU %d, only the %d of %d counters that count alike are checked",
			  control->cpu, counters.sound, counters.free);
	return counters.sound;
}

void note_held_counters(const struct pmu *pmu)
{
	const struct survey *survey = survey_of(pmu);

	if (*survey->holder)
		rule_note_once(str("not checked: %d of the counters, which %s may hold",
				   survey->held, survey->holder));
}

void need_sound_interrupts(const struct probe *probe, int size)
{
	for (int sampler = 0; sampler < size; sampler++) {
		const char *fault = overflow_fault(overflow_counter(probe, size, sampler));

		if (fault)
			rule_blame("sampling.every-counter", probe->pmu,
				   str("%s gives no samples (%s)",
				       counter_text(sampler, probe->cpu), fault));
	}
}

const char *counter_text(int index, int cpu)
{
	return str("counter %d on CPU %d", index + 1, cpu);
}

void expect_counters_alike(const struct counter_comparison *comparison, int size, int cpu,
			   const char *what, bool only_warns)
{
	for (int index = 0; index < size; index++) {
		uint64_t count = comparison->counts[index], usual = comparison->usual[index];
		uint64_t slack = usual / ALIKE_COUNTERS_PART;
		uint64_t least = usual - slack ?: 1, most = usual ? usual + slack : UINT64_MAX;

		rule_measure_until_wrong("count", count, least, most);
		expect_within(counter_text(index, cpu), count, least, most,
			      .expected =
				      str("all %d members of a group count alike: %s", size, what),
			      .seen = usual ? str("%" PRIu64 ", where others counted %" PRIu64,
						  count, usual) :
					      "0, like all the others",
			      .warns = only_warns);
	}
}
