// SPDX-License-Identifier: GPL-2.0
/* Groups that reach across two PMUs. */
#include "probes/control.h"
#include "probes/group.h"

static bool has_partner(const struct pmu *pmu)
{
	for_each_pmu(other, pmu->machine)
		if (other != pmu && has_groups(other))
			return has_groups(pmu);
	return false;
}

static bool place_together(struct probe *own, struct probe *other)
{
	struct cpuset shared = pmu_cpus(own->pmu), theirs = pmu_cpus(other->pmu);
	bool both_core = is_core_pmu(own->pmu) && is_core_pmu(other->pmu);

	shared = cpuset_and(&shared, &theirs);
	own->pid = other->pid = both_core ? 0 : -1;
	own->cpu = other->cpu = both_core ? -1 : cpuset_first(&shared);
	own->attr.disabled = other->attr.disabled = 0;
	/* A driver may move an event to its own CPU, and then a refusal would prove nothing. */
	return (both_core || own->cpu >= 0) && joins_leader_on(own, own->cpu) &&
	       joins_leader_on(other, other->cpu);
}

static int join(const struct probe *member, struct probe stranger, enum leader kind)
{
	struct group group = open_group(member, kind, 1);

	join_group(&group, &stranger);
	close_group(&group);
	return group.refusal;
}

/* The errno comes from the driver of the event that joins, so only that one answers for it. */
static void expect_mix_refused(const struct probe *own, const struct probe *other, enum leader kind)
{
	int error;

	expect_open(str("an event of %s in %s", other->pmu->name, group_text(1, kind)), ANY_ERRNO,
		    join(own, *other, kind), .expected = "refused with EINVAL");
	error = join(other, *own, kind);
	if (error && error != EOPNOTSUPP && error != ENOSPC)
		expect_open(str("an event in %s of %s", group_text(1, kind), other->pmu->name),
			    EINVAL, error, .warns = true);
}

static void check_refuses_mixed(const struct pmu *pmu)
{
	const struct machine *machine = pmu->machine;
	struct probe own = working_event(pmu, THAT_OPENS), other;
	int partners = 0;

	/* The next PMUs by name are usually of the same driver, which is the likeliest to be let
	 * in. */
	for (size_t step = 1; step < machine->nr_pmus && partners < MAX_PARTNERS; step++) {
		const struct pmu *partner =
			&machine->pmus[(pmu - machine->pmus + step) % machine->nr_pmus];

		if (!has_groups(partner) || !find_working_probe(partner, &other) ||
		    !place_together(&own, &other))
			continue;
		partners++;
		expect_mix_refused(&own, &other, HARDWARE_LEADER);
		expect_mix_refused(&own, &other, SOFTWARE_LEADER);
	}
	if (!partners)
		rule_skip("no other hardware PMU opens on the same CPU, so a refusal would prove "
			  "nothing");
}

RULE({
	.id = "refuses-mixed",
	.says = "A group across two hardware PMUs is refused.",
	.source = "kernel/events/core.c: perf_event_open",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Refuse a leader or sibling that is neither software nor of this very PMU.",
	.applies = has_partner,
	.needs = CPU_WIDE_ACCESS,
	.is_shared = true,
	.check = check_refuses_mixed,
});
