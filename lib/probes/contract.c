// SPDX-License-Identifier: GPL-2.0
#include "contract.h"

#include <inttypes.h>

#include "group.h"

bool event_config(const struct pmu *pmu, const struct event *event, uint64_t *config)
{
	struct encoding encoding;

	if (!encode_event(pmu, event, &encoding))
		return false;
	for (int word = 1; word < NR_CONFIG_WORDS; word++)
		if (encoding.config[word])
			return false;
	*config = encoding.config[0];
	return true;
}

bool format_is(const struct pmu *pmu, const char *name, const char *bits)
{
	const struct format *format = pmu_format(pmu, name);
	struct field field;

	return format && !parse_format(bits, &field) && format->field.word == field.word &&
	       format->field.mask == field.mask;
}

void(expect_format_is)(const struct pmu *pmu, const char *name, const char *bits)
{
	const char *file = str("format/%s", name);

	if (!evidence(format_is(pmu, name, bits)))
		expect_text(file, bits, pmu_file(pmu, file), .expected = bits,
			    .excused = !pmu_file(pmu, file) && may_be_left_out(pmu));
}

bool may_lack_part_of(const struct pmu *pmu, const struct event *event)
{
	struct field field;
	struct term term;

	for (const char *rest = event ? event->terms : NULL; rest && next_term(&rest, &term);)
		if (!term.malformed && !term_field(pmu, term.name, &field))
			return may_be_left_out(pmu);
	return !event && may_be_left_out(pmu);
}

void(expect_event_code)(const struct pmu *pmu, const char *name, uint64_t code)
{
	const struct event *event = pmu_event(pmu, name);
	const char *expected = str("event 0x%" PRIx64, code);
	const char *seen = quoted(event ? event->terms : NULL);
	uint64_t config;
	bool is_code = event && event_config(pmu, event, &config);

	if (may_lack_part_of(pmu, event))
		return;
	if (event && !is_code)
		seen = str("%s, which the formats do not make into a code", seen);
	if (is_code)
		expect_hex(str("events/%s", name), code, config, .expected = expected,
			   .seen = seen);
	else
		expect_that(false, str("events/%s", name), expected, seen);
}

void expect_one_owner_each(const struct pmu *pmu, enum domain domain)
{
	const struct topology *topology = &pmu->machine->topology;
	struct cpuset owners = pmu_cpu_list(pmu, "cpumask");
	const int *leaders = topology_leaders(topology, domain);
	int *owner_count = rule_alloc(MAX_CPUS * sizeof(int));

	for_each_cpu(cpu, &owners)
		if (cpuset_has(&topology->online, cpu))
			owner_count[leaders[cpu]]++;
	for_each_cpu(cpu, &topology->online) {
		struct cpuset members, named;

		if (leaders[cpu] != cpu)
			continue;
		members = topology_peers(topology, domain, cpu);
		named = cpuset_and(&members, &owners);
		expect_equal("cpumask", 1, owner_count[cpu],
			     .expected = str("one CPU of the %s with CPUs %s", domain_name(domain),
					     cpus_text(&members)),
			     .seen = cpus_text(&named),
			     .excused = !owner_count[cpu] && has_quirk(pmu, SPARSE));
	}
}

void expect_system_errnos(const struct pmu *pmu, int sampling, int task, int task_on_cpu)
{
	const struct probe control = working_event(pmu, THAT_OPENS);
	struct probe probe = control;

	probe.attr.sample_period = 1000;
	expect_refused(&probe, sampling);
	probe = control;
	probe.attr.exclude_user = 1;
	expect_refused(&probe, EINVAL);
	probe = control;
	probe.pid = 0;
	expect_refused(&probe, task_on_cpu);
	probe.cpu = -1;
	expect_refused(&probe, task);
}

struct cpuset placed_on(const struct probe *control, int cpu)
{
	struct cpuset owners = pmu_cpus(control->pmu), joined = { 0 };
	struct probe probe = *control;

	probe.cpu = cpu;
	for_each_cpu(owner, &owners)
		if (joins_leader_on(&probe, owner))
			cpuset_add(&joined, owner);
	return joined;
}
