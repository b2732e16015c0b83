// SPDX-License-Identifier: GPL-2.0
/* Makes probes, and finds a PMU's control. */
#include "probe.h"

#include "affinity.h"
#include "engine/access.h"
#include "engine/crew.h"
#include "engine/options.h"

#define SAFE_PERIOD 0x100000

static int own_cpu(const struct cpuset *cpus)
{
	return cpuset_has(cpus, crew_cpu()) ? crew_cpu() : first_allowed_cpu(cpus);
}

static bool place(struct probe *probe, const struct pmu *pmu)
{
	struct cpuset cpus = pmu_cpus(pmu);
	bool on_task = is_core_pmu(pmu) || pmu->driver.kind == PMU_SOFTWARE ||
		       has_quirk(pmu, NEEDS_TASK) ||
		       (!is_system_pmu(pmu) && access_denied(ACCESS_CPU_WIDE));

	*probe = (struct probe){ .pmu = pmu, .pid = on_task ? 0 : -1, .group = -1 };
	probe->attr.type = pmu->type;
	probe->attr.size = sizeof(probe->newer);
	probe->attr.disabled = 1;
	probe->attr.read_format = USUAL_READ_FORMAT;
	probe->attr.exclude_kernel = on_task && access_denied(ACCESS_KERNEL);
	probe->attr.exclude_guest = has_quirk(pmu, NEEDS_EXCLUDE_GUEST);
	probe->attr.sample_period = has_quirk(pmu, NEEDS_SAMPLING) ? SAFE_PERIOD : 0;
	probe->cpu = on_task ? own_cpu(&cpus) : -1;
	if (probe->cpu < 0)
		probe->cpu = cpuset_first(&cpus);
	/* The sysfs suite reports a bad cpumask; the driver can still be asked. */
	if (probe->cpu < 0 && !pmu_file(pmu, "cpus") && !may_be_ownerless(pmu))
		probe->cpu = first_allowed_cpu(NULL);
	return pmu->type >= 0 && probe->cpu >= 0;
}

struct probe probe_for(const struct pmu *pmu)
{
	struct probe probe;

	if (pmu->type < 0)
		rule_blame("sysfs.type", pmu, "the PMU has no usable type");
	if (!place(&probe, pmu))
		rule_skip("none of the PMU's CPUs is online; bring one online");
	if (is_system_pmu(pmu))
		need_access(ACCESS_CPU_WIDE);
	return probe;
}

void probe_set_encoding(struct probe *probe, const struct encoding *encoding)
{
	struct encoding all = *encoding;

	if (probe->pmu->driver.terms)
		encode_terms(probe->pmu, probe->pmu->driver.terms, &all);
	probe->attr.config = all.config[0];
	probe->attr.config1 = all.config[1];
	probe->attr.config2 = all.config[2];
	probe->newer.config3 = all.config[3];
	probe->newer.config4 = all.config[4];
}

struct encoding probe_encoding(const struct probe *probe)
{
	return (struct encoding){ .config = { probe->attr.config, probe->attr.config1,
					      probe->attr.config2, probe->newer.config3,
					      probe->newer.config4 } };
}

static bool set_terms(struct probe *probe, const char *terms)
{
	struct encoding encoding = { 0 };

	if (!encode_terms(probe->pmu, terms, &encoding))
		return false;
	probe_set_encoding(probe, &encoding);
	return true;
}

struct probe terms_probe(const struct pmu *pmu, const char *terms)
{
	struct probe probe = probe_for(pmu);

	if (!set_terms(&probe, terms))
		rule_skip("\"%s\" cannot be encoded with the PMU's formats; see the rules on "
			  "formats and terms",
			  terms);
	return probe;
}

struct probe generic_probe(const struct pmu *pmu, uint32_t type, uint64_t config)
{
	struct probe probe = probe_for(pmu);

	probe.attr.type = type;
	probe.attr.config = config;
	return probe;
}

struct probe software_beside(const struct probe *probe, uint64_t config)
{
	struct probe software = { .pmu = &probe->pmu->machine->whole,
				  .pid = probe->pid,
				  .cpu = probe->cpu,
				  .group = -1 };

	software.attr.type = PERF_TYPE_SOFTWARE;
	software.attr.size = probe->attr.size;
	software.attr.config = config;
	software.attr.disabled = probe->attr.disabled;
	software.attr.exclude_kernel = probe->attr.exclude_kernel;
	software.attr.read_format = probe->attr.read_format;
	return software;
}

struct search {
	struct probe found, plainest;
	int first_error;
};

static bool try_probe(struct search *search, struct probe probe)
{
	int error = probe_errno(&probe);

	if (error && !search->first_error) {
		search->first_error = error;
		search->plainest = probe;
	}
	if (!error)
		search->found = probe;
	return !error;
}

static bool try_terms(struct search *search, const char *terms)
{
	struct probe probe = search->found;

	return terms && set_terms(&probe, terms) && try_probe(search, probe);
}

const struct event *listed_cycles(const struct pmu *pmu)
{
	static const char *const names[] = { "cpu-cycles", "cpu_cycles", "cycles" };

	for_each(name, names, COUNT_OF(names))
		if (pmu_event(pmu, *name))
			return pmu_event(pmu, *name);
	return NULL;
}

static bool try_candidates(struct search *search, const struct pmu *pmu)
{
	if (try_terms(search, pmu->driver.probe))
		return true;
	if (is_core_pmu(pmu) && listed_cycles(pmu) && try_terms(search, listed_cycles(pmu)->terms))
		return true;
	if (is_core_pmu(pmu) &&
	    try_probe(search, generic_probe(pmu, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES)))
		return true;
	for_each(event, pmu->events,
		 pmu->nr_events < MAX_CANDIDATES_TO_OPEN ? pmu->nr_events : MAX_CANDIDATES_TO_OPEN)
		if (try_terms(search, event->terms))
			return true;
	/* The software PMU's 1 is another clock, which must not stand in for a broken cpu-clock. */
	return try_terms(search, "config=0") ||
	       (!is_software_pmu(pmu) && try_terms(search, "config=1"));
}

int search_for_control(struct probe *probe)
{
	struct search search = { .found = *probe };
	bool found = try_candidates(&search, probe->pmu);

	*probe = found ? search.found : search.plainest;
	return found ? 0 : search.first_error;
}

bool find_working_probe(const struct pmu *pmu, struct probe *probe)
{
	if (has_quirk(pmu, OPEN_DISTURBS | START_DISTURBS) && !options.disruptive)
		return false;
	return place(probe, pmu) && !search_for_control(probe);
}

bool has_control(const struct pmu *pmu)
{
	struct probe probe;

	return place(&probe, pmu) && !search_for_control(&probe);
}
