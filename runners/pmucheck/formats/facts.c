// SPDX-License-Identifier: GPL-2.0
#include "facts.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/escape.h"
#include "base/sha256.h"
#include "cpus.h"
#include "drivers/index.h"
#include "engine/options.h"
#include "public.h"

const char *const fact_groups[3] = { "run", "machine", "kernel" };

void facts_add(struct facts *facts, const char *key, const char *value)
{
	char *shown = printable_copy(value ?: "");

	make_fact_public(key, shown);
	if (*shown)
		*APPEND(facts->items, facts->count) = (struct fact){ printable_copy(key), shown };
	else
		free(shown);
}

static void add_and_free(struct facts *facts, const char *key, char *value)
{
	facts_add(facts, key, value);
	free(value);
}

void facts_add_file(struct facts *facts, const char *key, const struct textfile *file)
{
	add_and_free(facts, key,
		     xasprintf("%s sha256:%s", file->path, sha256(file->data, file->size).hex));
}

void facts_drop(struct facts *facts, const char *prefix)
{
	size_t kept = 0;

	for_each_fact(fact, facts) {
		if (!after_prefix(fact->key, prefix)) {
			facts->items[kept++] = *fact;
			continue;
		}
		free(fact->key);
		free(fact->value);
	}
	facts->count = kept;
}

const char *facts_get(const struct facts *facts, const char *key)
{
	for_each_fact(fact, facts)
		if (strcmp(fact->key, key) == 0)
			return fact->value;
	return NULL;
}

bool is_from_capture(const struct facts *facts)
{
	return after_prefix(facts_get(facts, "source") ?: "", "capture");
}

int facts_cpus(const struct facts *facts)
{
	return count_cpus(facts_get(facts, "online"), facts_get(facts, "cpu"));
}

void facts_describe(struct facts *facts, const struct machine *machine)
{
	static const struct {
		const char *key, *path;
	} files[] = {
		{ "kernel-build", "/proc/sys/kernel/version" },
		{ "kernel-cmdline", "/proc/cmdline" },
		{ "kernel-taint", "/proc/sys/kernel/tainted" },
		{ "firmware", "/sys/class/dmi/id/bios_version" },
		{ "paranoid", "/proc/sys/kernel/perf_event_paranoid" },
		{ "nmi-watchdog", "/proc/sys/kernel/nmi_watchdog" },
	};
	const struct identity *identity = &machine->identity;

	add_and_free(facts, "source",
		     is_live(machine) ? xstrdup("live") :
					xasprintf("capture %s", machine->capture.origin));
	facts_add(facts, "arch", arch_name(identity->arch));
	facts_add(facts, "cpu", *identity->cpu ? identity->cpu : "unknown");
	add_and_free(facts, "online", cpuset_format(&machine->topology.online));
	facts_add(facts, "board", identity->board);
	facts_add(facts, "hypervisor", identity->hypervisor);
	facts_add(facts, "emulated", identity->emulated ? "yes" : NULL);
	facts_add(facts, "heterogeneous", identity->heterogeneous ? "yes" : NULL);
	facts_add(facts, "kernel", *identity->release ? identity->release : "unknown");
	for_each(file, files, COUNT_OF(files))
		facts_add(facts, file->key, capture_get(&machine->capture, "%s", file->path));
	if (!find_core_pmu(machine, -1))
		add_and_free(facts, NO_CORE_PMU_FACT, why_no_core_pmu(machine));
}

void facts_describe_occasion(struct facts *facts, int argc, char **argv)
{
	char *command = NULL, started[32];
	time_t now = time(NULL);
	size_t size;
	FILE *out = allocated(open_memstream(&command, &size));

	fputs("pmucheck", out);
	for_each(word, argv, argc)
		fprintf(out, strpbrk(*word, " *?[") ? " '%s'" : " %s", *word);
	fclose(out);
	facts_add(facts, "command", command);
	strftime(started, sizeof(started), "%FT%TZ", gmtime(&now));
	facts_add(facts, "started", started);
	free(command);
}

void facts_describe_options(struct facts *facts)
{
	struct strings words = { 0 };
	char *text = NULL;
	size_t size;
	FILE *out = allocated(open_memstream(&text, &size));

	cli_repeat(check_options, &words);
	cli_repeat(driver_options, &words);
	for_each(word, words.items, words.count)
		fprintf(out, "%s%s", ftell(out) ? " " : "", *word);
	fclose(out);
	facts_add(facts, OPTIONS_FACT, size ? text : "none");
	strings_free(&words);
	free(text);
}

const char *fact_group(const struct fact *fact)
{
	static const char *const of_run[] = { "pmucheck-version", "command",	"started",
					      "source",		  "resumed",	"after",
					      "assumed-release",  OPTIONS_FACT, COMMIT_FACT,
					      FILTER_FACT,	  PROFILE_FACT };

	for_each(key, of_run, COUNT_OF(of_run))
		if (strcmp(fact->key, *key) == 0)
			return "run";
	if (after_prefix(fact->key, KNOWN_FACT))
		return "run";
	return after_prefix(fact->key, "kernel") ? "kernel" : "machine";
}

static const char *const identifying[] = { "kernel", "kernel-build", "arch", "cpu", "board" };

const char *differing_fact(const struct facts *a, const struct facts *b)
{
	for_each(key, identifying, COUNT_OF(identifying))
		if (strcmp(facts_get(a, *key) ?: "", facts_get(b, *key) ?: "") != 0)
			return *key;
	return NULL;
}

static bool contradict(const struct facts *a, const struct facts *b, const char *key)
{
	const char *one = facts_get(a, key), *other = facts_get(b, key);

	if (one && other && strcmp(key, "cpu") == 0 &&
	    are_same_cores(one, other, facts_get(a, "board") && facts_get(b, "board")))
		return false;
	return one && other && strcmp(one, "unknown") != 0 && strcmp(other, "unknown") != 0 &&
	       !after_prefix(one, other) && !after_prefix(other, one);
}

const char *contradicting_fact(const struct facts *a, const struct facts *b)
{
	for_each(key, identifying, COUNT_OF(identifying))
		if (contradict(a, b, *key))
			return *key;
	return NULL;
}

const char *other_machine_fact(const struct facts *a, const struct facts *b)
{
	static const char *const keys[] = { "arch", "cpu", "board", "hypervisor" };

	for_each(key, keys, COUNT_OF(keys))
		if (contradict(a, b, *key))
			return *key;
	/* A capture's file name says nothing about its machine. */
	if (contradict(a, b, "source") && is_from_capture(a) != is_from_capture(b))
		return "source";
	return NULL;
}

void facts_free(struct facts *facts)
{
	facts_drop(facts, "");
	free(facts->items);
	*facts = (struct facts){ 0 };
}
