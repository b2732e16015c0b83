// SPDX-License-Identifier: GPL-2.0
#include "options.h"

#include <stdlib.h>
#include <string.h>

#include "filter.h"
#include "snapshot.h"
#include "sysroot.h"

#define DEFAULT_TIMEOUT_S 30
#define MAX_TIMEOUT_S 86400

struct options options;

const struct cli_option source_options[] = {
	{ "snapshot", "FILE",
	  "read the machine from a snapshot or a pasted sysfs dump (- for stdin)",
	  .value = &options.snapshot },
	{ "sysroot", "DIR", "read the machine from a folder holding sys/",
	  .value = &options.sysroot },
	{ 0 },
};

const struct cli_option check_options[] = {
	{ "only", "GLOB", "keep only these results (suite.pmu.rule); may be repeated",
	  .values = &options.only },
	{ "skip", "GLOB", "leave out these results; may be repeated", .values = &options.skip },
	{ "disruptive", NULL, "allow CPU hotplug, sysctl writes and opens that disturb others",
	  .flag = &options.disruptive },
	{ "pmceid", "[PMU=]ID0,ID1", "an Arm PMU's PMCEID0 and PMCEID1, in hexadecimal",
	  .values = &options.pmceid },
	{ "emulated", NULL, "the counters are an emulator's", .flag = &options.emulated },
	{ "require-pmu", NULL, "fail if there is no core PMU", .flag = &options.require_pmu },
	{ "strict", NULL, "treat warnings as failures", .flag = &options.strict },
	{ "timeout", "S", "seconds that one rule may take (default 30)",
	  .value = &options.timeout },
	{ 0 },
};

void load_machine(struct machine *machine, bool whole)
{
	if (options.snapshot && options.sysroot)
		die("--snapshot and --sysroot exclude each other");
	if (options.snapshot)
		snapshot_read(&machine->capture, options.snapshot);
	else
		sysroot_read(&machine->capture, options.sysroot,
			     whole ? NULL : filter_may_select_pmu);
	machine_build(machine, options.emulated);
}

int timeout_ms(void)
{
	double seconds = DEFAULT_TIMEOUT_S;
	char *end = "";

	if (options.timeout)
		seconds = strtod(options.timeout, &end);
	if (*end || !(seconds >= 0.001 && seconds <= MAX_TIMEOUT_S))
		die("--timeout %s: expected seconds, from 0.001 to %d", options.timeout,
		    MAX_TIMEOUT_S);
	return (int)(seconds * 1000);
}

static bool scan_register(const char **cursor, uint64_t *value)
{
	*cursor += strspn(*cursor, " ");
	if (after_prefix(*cursor, "0x") || after_prefix(*cursor, "0X"))
		*cursor += 2;
	return scan_digits(cursor, 16, value);
}

static const struct pmu *only_arm_pmu(const struct machine *machine, const char *option)
{
	const struct pmu *found = NULL;

	for_each_pmu(pmu, machine) {
		if (!is_core_pmu(pmu) || !after_prefix(pmu->name, "armv"))
			continue;
		if (found)
			die("--pmceid %s: there are several Arm PMUs; name one, as in %s=%s",
			    option, found->name, option);
		found = pmu;
	}
	if (!found)
		die("--pmceid %s: this machine has no Arm core PMU", option);
	return found;
}

static const struct pmu *parse_pmceid(const struct machine *machine, const char *option,
				      uint64_t pmceid[2])
{
	const char *equals = strchr(option, '='), *cursor = equals ? equals + 1 : option;
	const struct pmu *pmu;
	char *name;

	if (!scan_register(&cursor, &pmceid[0]) || *cursor++ != ',' ||
	    !scan_register(&cursor, &pmceid[1]) || *cursor)
		die("--pmceid %s: expected [PMU=]ID0,ID1, two hexadecimal numbers", option);
	if (!equals)
		return only_arm_pmu(machine, option);
	name = xasprintf("%.*s", (int)(equals - option), option);
	pmu = find_pmu_named(machine, name);
	if (!pmu || !is_core_pmu(pmu))
		die("--pmceid %s: this machine has no core PMU named %s", option, name);
	free(name);
	return pmu;
}

bool pmceid_option(const struct pmu *pmu, uint64_t pmceid[2])
{
	for_each(option, options.pmceid.items, options.pmceid.count)
		if (parse_pmceid(pmu->machine, *option, pmceid) == pmu)
			return true;
	return false;
}

void validate_options(const struct machine *machine)
{
	uint64_t pmceid[2];

	timeout_ms();
	for_each(option, options.pmceid.items, options.pmceid.count)
		for_each(earlier, options.pmceid.items, option + 1 - options.pmceid.items)
			if (parse_pmceid(machine, *option, pmceid) ==
				    parse_pmceid(machine, *earlier, pmceid) &&
			    earlier != option)
				die("--pmceid %s: that PMU is given twice", *option);
}
