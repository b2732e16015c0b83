// SPDX-License-Identifier: GPL-2.0
#include "options.h"

#include <stdlib.h>
#include <time.h>

#define DEFAULT_TIMEOUT_S 30
#define MAX_TIMEOUT_S 86400

struct options options;

const struct cli_option check_options[] = {
	{ "disruptive", NULL, "allow CPU hotplug, sysctl writes and opens that disturb others",
	  .flag = &options.disruptive },
	{ "thorough", NULL,
	  "add long sweeps and workloads; with --disruptive, also suspend and reload drivers",
	  .flag = &options.thorough },
	{ "emulated", NULL, "the counters are an emulator's", .flag = &options.emulated },
	{ "exclusive", NULL, "nobody else may hold a counter, so a missing one always fails",
	  .flag = &options.exclusive },
	{ "require-pmu", NULL, "fail if there is no core PMU", .flag = &options.require_pmu },
	{ "assume-release", "X.Y", "demand what Linux X.Y has, of a kernel with backports",
	  .value = &options.assume_release },
	{ "strict", NULL, "treat warnings as failures", .flag = &options.strict },
	{ "seed", "N", "with --disruptive, also play the fresh scenarios of this seed",
	  .value = &options.seed },
	{ "duration", "S", "play fresh scenarios, and any triples, for so many seconds on each PMU",
	  .value = &options.duration },
	{ "scenario", "FILE", "with --disruptive, also play this stored scenario",
	  .value = &options.scenario },
	{ "first-failure", NULL, "end each search among generated scenarios at its first failure",
	  .flag = &options.first_failure },
	{ 0 },
};

const struct cli_option pace_options[] = {
	{ "timeout", "S", "seconds that one rule may take, on each CPU (default 30)",
	  .value = &options.timeout },
	{ "one-at-a-time", NULL, "run no rule beside another, so that a crash names its rule",
	  .flag = &options.one_at_a_time },
	{ 0 },
};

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

static uint64_t whole_number(const char *option, const char *text)
{
	int number = parse_decimal(text);

	if (number < 1)
		die("--%s %s: expected a whole number, from 1 to 2147483647", option, text);
	return number;
}

uint64_t scenario_seed(void)
{
	return options.seed ? whole_number("seed", options.seed) :
			      (uint64_t)time(NULL) % INT32_MAX + 1;
}

uint64_t scenario_seconds(void)
{
	return options.duration ? whole_number("duration", options.duration) : 0;
}

void validate_check_options(void)
{
	timeout_ms();
	scenario_seed();
	scenario_seconds();
}
