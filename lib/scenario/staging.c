// SPDX-License-Identifier: GPL-2.0
#include "staging.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "engine/changes.h"
#include "engine/defects.h"
#include "engine/options.h"
#include "engine/sample_rate.h"
#include "model/boot.h"
#include "probes/affinity.h"
#include "probes/errata.h"
#include "probes/full_group.h"
#include "probes/unplug.h"
#include "trial.h"

#define OPTIONAL_FIELDS                                                           \
	(PERF_SAMPLE_REGS_USER | PERF_SAMPLE_REGS_INTR | PERF_SAMPLE_STACK_USER | \
	 PERF_SAMPLE_CGROUP)

static void choose_cpus(const struct pmu *pmu, struct setting *setting)
{
	struct cpuset cpus = cpus_to_visit(pmu), removable = unpluggable(&cpus);

	setting->cpus[FIRST_CPU] = cpuset_first(&cpus);
	cpuset_remove(&cpus, setting->cpus[FIRST_CPU]);
	cpuset_remove(&removable, setting->cpus[FIRST_CPU]);
	setting->may_unplug = cpuset_count(&removable);
	setting->cpus[SECOND_CPU] = cpuset_first(setting->may_unplug ? &removable : &cpus);
}

static bool samples(const struct pmu *pmu, int cpu)
{
	struct probe probe = working_event_on(pmu, cpu, THAT_COUNTS);

	probe.attr.sample_period = CONTROL_PERIOD;
	return !probe_errno(&probe) && !overflow_fault(probe_overflows(&probe));
}

static void take_counter(const struct probe *control, struct setting *setting, struct facts *facts)
{
	const struct pmu *pmu = control->pmu;

	_Static_assert(COUNTER_WORDS == NR_CONFIG_WORDS, "a counter needs its whole encoding");
	snprintf(setting->counter.pmu, sizeof(setting->counter.pmu), "%s", pmu->name);
	if ((int)control->attr.type != pmu->type)
		setting->counter.type = control->attr.type;
	memcpy(setting->counter.config, probe_encoding(control).config,
	       sizeof(setting->counter.config));
	facts->counter_flags = (control->attr.exclude_kernel ? BIT(EXCLUDE_KERNEL) : 0) |
			       (control->attr.exclude_guest ? BIT(EXCLUDE_GUEST) : 0);
	facts->updates_page = has_core_counters(pmu);
}

static void choose_counter(const struct pmu *pmu, struct setting *setting, struct facts *facts)
{
	for (enum place place = SECOND_CPU; place; place--) {
		struct probe control;
		int sound;

		if (setting->cpus[place] < 0)
			continue;
		control = working_event_on(pmu, setting->cpus[place], THAT_COUNTS);
		sound = has_core_counters(pmu) ? sound_counters(&control) : 1;
		facts->free_counters = sound < facts->free_counters ? sound : facts->free_counters;
		take_counter(&control, setting, facts);
	}
	facts->counter_samples = has_core_counters(pmu) && samples(pmu, setting->cpus[FIRST_CPU]);
}

/* A failure counts as no, and is left for the search to find. */
static bool works(const struct facts *facts, const char *steps)
{
	struct scenario *scenario = scenario_of(steps);
	struct trial trial;

	fit_to_pmu(scenario, facts);
	trial = try_scenario(scenario, facts);
	return trial.took_effect[scenario->nr_steps - 1];
}

static void probe_counter(const struct pmu *pmu, struct facts *facts)
{
	const char *sampler =
		str("open 1 counter task=1 disabled sample_period=%d", CONTROL_PERIOD);
	int64_t most = parse_decimal(pmu_file(pmu, "caps/max_precise"));

	if (pmu->machine->identity.arch != ARCH_X86 || !facts->counter_samples)
		return;
	facts->max_precise = most > 0 ? (int)most : 0;
	facts->has_branch_stack = parse_decimal(pmu_file(pmu, "caps/branches")) > 0;
	for (int level = 1; level <= facts->max_precise && level <= HIGHEST_LEVEL; level++)
		if (works(facts, str("%s precise_ip=%d", sampler, level)))
			facts->precise_levels |= BIT(level);
	facts->samples_branches =
		facts->has_branch_stack &&
		works(facts,
		      str("%s sample_type=branch_stack branch_sample_type=user,any", sampler));
}

static void probe_tracer(const struct pmu *pmu, struct facts *facts)
{
	const char *tracer = str("open 1 tracer task=1 sample_period=%d", TRACER_PERIOD);

	if (!works(facts, tracer))
		rule_skip("the tracer does not open; see the aux suite");
	/* A hypervisor may offer a tracer that writes nothing. */
	facts->traces = !is_guest(pmu->machine) || is_modelled(pmu);
	facts->pauses_trace = works(facts, str("%s aux_action=aux_start_paused", tracer));
	facts->samples_trace =
		works(facts, str("%s; open 2 faults task=1 group=1 aux_sample_size=64", tracer));
}

/* What a kernel is built without is learnt by asking it. */
static void probe_kernel(struct facts *facts)
{
	struct trial trial;

	for (uint64_t field = 1; field <= OPTIONAL_FIELDS; field *= 2) {
		if (!(field & OPTIONAL_FIELDS))
			continue;
		trial = try_scenario(
			scenario_of(str("open 1 dummy task=1 sample_type=%" PRIu64, field)), facts);
		facts->doubtful_fields |= trial.took_effect[0] ? 0 : field;
	}
}

/* Some machines' sched_clock() moves only with the tick. */
static uint64_t clock_grain(const struct pmu *pmu)
{
	struct probe probe = probe_for(pmu),
		     clock = software_beside(&probe, PERF_COUNT_SW_CPU_CLOCK);
	int fd, still = 0;
	uint64_t last = 0;

	clock.pid = 0;
	clock.cpu = -1;
	fd = open_control(&clock);
	counter_enable(fd);
	for (int reads = 0; reads < ATTEMPTS_AT_SAME_COUNT; reads++) {
		uint64_t now = counter_read(fd).count;

		still += now == last;
		last = now;
	}
	probe_close(fd);
	return still > 1 ? LONGEST_TICK_NS : 0;
}

/* So that the suite puts them back, should we be killed. */
static void entrust_settings(const struct setting *setting)
{
	struct saved_file saved[NR_SAVED_FILES];

	note_machine(saved, setting);
	for_each(file, saved, NR_SAVED_FILES)
		if (*file->value)
			change_setting(file->path, file->value);
}

static struct setting plain_setting(void)
{
	return (struct setting){ .cpus = { -1, -1, -1 },
				 .counter.type = -1,
				 .timeout_ms = timeout_ms() / 3 };
}

static struct facts plain_facts(const struct pmu *pmu)
{
	return (struct facts){
		.release = pmu->machine->identity.version,
		.paranoid = paranoid_level(),
		.free_counters = INT_MAX,
		.rate = max_sample_rate(),
		.watches_one_word = has_erratum(pmu, QEMU_WATCHES_ONE_WORD),
		.misses_user_watchpoints = has_erratum(pmu, QEMU_MISSES_USER_WATCHPOINTS),
		.reports_one_watchpoint = has_erratum(pmu, QEMU_REPORTS_ONE_WATCHPOINT),
		.counts_excluded_modes = has_erratum(pmu, QEMU_IGNORES_PRIVILEGE),
		.feeds_one_counter = has_erratum(pmu, QEMU_COUNTS_ON_ONE_COUNTER),
	};
}

static void open_stage(const struct setting *setting)
{
	const char *obstacle = stage_open(setting);

	if (obstacle)
		rule_skip("%s", obstacle);
	rule_defer(stage_close);
}

struct facts set_stage(const struct pmu *pmu)
{
	struct setting setting = plain_setting();
	struct facts facts = plain_facts(pmu);

	if (geteuid() || !is_privileged(CAP_SYS_ADMIN))
		rule_skip("scenarios change users, CPUs and sysctls; run as root");
	setting.may_disrupt = true;
	knows_warning = is_registered_warning;
	choose_cpus(pmu, &setting);
	if (is_core_pmu(pmu))
		choose_counter(pmu, &setting, &facts);
	setting.counter.is_tracer = !is_core_pmu(pmu) && !is_software_pmu(pmu);
	if (setting.counter.is_tracer)
		snprintf(setting.counter.pmu, sizeof(setting.counter.pmu), "%s", pmu->name);
	facts.clock_grain_ns = clock_grain(pmu);
	entrust_settings(&setting);
	open_stage(&setting);
	if (is_tracer_taken())
		rule_skip(
			"another user has the tracer, or a recorder of branches that excludes it");
	probe_kernel(&facts);
	if (setting.counter.is_tracer)
		probe_tracer(pmu, &facts);
	else if (is_core_pmu(pmu))
		probe_counter(pmu, &facts);
	return facts;
}

struct facts set_small_stage(const struct probe *control)
{
	struct setting setting = plain_setting();
	struct facts facts = plain_facts(control->pmu);

	setting.cpus[FIRST_CPU] = control->cpu;
	if (is_core_pmu(control->pmu))
		take_counter(control, &setting, &facts);
	facts.counter_samples = control->attr.sample_period;
	facts.doubtful_fields = OPTIONAL_FIELDS;
	facts.clock_grain_ns = clock_grain(control->pmu);
	open_stage(&setting);
	return facts;
}
