// SPDX-License-Identifier: GPL-2.0
#include "trace_text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/escape.h"
#include "filter.h"

#define LINE_BYTES 100

static const struct {
	const char *name;
	int nr_numbers;
} kinds[NR_STEP_KINDS] = {
	[STEP_OPEN] = { "open", 5 },	   [STEP_CLOSE] = { "close", 1 },
	[STEP_ENABLE] = { "enable", 2 },   [STEP_DISABLE] = { "disable", 2 },
	[STEP_RESET] = { "reset", 2 },	   [STEP_READ] = { "read", 3 },
	[STEP_SAMPLES] = { "samples", 2 }, [STEP_PIN] = { "pin", 1 },
	[STEP_SLEEP] = { "sleep", 1 },	   [STEP_OFFLINE] = { "offline", 1 },
	[STEP_ONLINE] = { "online", 0 },   [STEP_OWNER] = { "owner", 1 },
	[STEP_OWNS] = { "owns", 2 },	   [STEP_MAP] = { "map", 2 },
	[STEP_POKE] = { "poke", 2 },	   [STEP_PEEK] = { "peek", 2 },
	[STEP_COUNTED] = { "counted", 2 }, [STEP_INTERRUPT] = { "interrupt", 1 },
};

/* These rules judge by nothing but what a trace holds. The others also fork, map or compare sizes.
 */
static const char *const replayable[] = {
	"events",
	"uncore",
	"groups",
	"bench",
	"hotplug.*.owner-moves",
	"hotplug.*.*-survive",
	"counting.*.runs",
	"counting.*.counts",
	"counting.*.multiplexing",
	"sampling.*.overflows",
};

static void put_attributes(FILE *out, const struct traced_call *step, const struct machine *machine)
{
#define FIELD(name) { #name, step->attr.name }
	const struct {
		const char *name;
		uint64_t value;
	} fields[] = {
		FIELD(config),
		FIELD(config1),
		FIELD(config2),
		{ "config3", step->words[16] },
		{ "config4", step->words[17] },
		FIELD(sample_period),
		FIELD(sample_type),
		FIELD(disabled),
		FIELD(inherit),
		FIELD(pinned),
		FIELD(exclusive),
		FIELD(exclude_user),
		FIELD(exclude_kernel),
		FIELD(exclude_hv),
		FIELD(exclude_idle),
		FIELD(exclude_host),
		FIELD(exclude_guest),
		FIELD(freq),
		FIELD(enable_on_exec),
		FIELD(precise_ip),
		FIELD(bp_type),
		FIELD(branch_sample_type),
		FIELD(sample_regs_user),
		FIELD(sample_regs_intr),
	};
#undef FIELD
	const char *pmu = NULL;

	/* The kernel numbers the other PMUs anew at each boot. */
	for_each_pmu(each, machine)
		if (each->type >= PERF_TYPE_MAX && each->type == (int)step->attr.type)
			pmu = each->name;
	if (pmu) {
		fputs(" pmu=", out);
		put_escaped(out, pmu, strlen(pmu), " ;");
	} else {
		fprintf(out, " type=%u", step->attr.type);
	}
	for_each(field, fields, COUNT_OF(fields))
		if (field->value)
			fprintf(out, field->value < 10 ? " %s=%" PRIu64 : " %s=%#" PRIx64,
				field->name, field->value);
}

static char *step_text(const struct traced_call *step, const struct machine *machine)
{
	char *text = NULL;
	size_t size;
	FILE *out = allocated(open_memstream(&text, &size));

	fputs(kinds[step->kind].name, out);
	for_each(number, step->numbers, kinds[step->kind].nr_numbers)
		fprintf(out,
			step->kind >= STEP_MAP && step->kind <= STEP_PEEK ? " %#" PRIx64 :
									    " %" PRId64,
			*number);
	if (step->kind == STEP_OPEN)
		put_attributes(out, step, machine);
	fclose(out);
	return allocated(text);
}

static bool is_decisive(const struct trace *trace, const char *name)
{
	bool decides = trace->is_decided_by_open && !name_matches("calls", name);

	for_each(glob, replayable, COUNT_OF(replayable))
		decides |= name_matches(*glob, name);
	for_each(step, trace->steps, trace->count)
		decides |= step->kind == STEP_MAP;
	return decides && !trace->has_gap;
}

void trace_describe(const struct trace *trace, const struct machine *machine, struct result *result)
{
	char *line = is_decisive(trace, result->name) ? xstrdup(DECISIVE_STEP) : NULL;

	for_each(step, trace->steps, trace->count) {
		char *text = step_text(step, machine);

		if (line && strlen(line) + strlen(text) < LINE_BYTES) {
			char *joined = xasprintf("%s; %s", line, text);

			free(line);
			free(text);
			text = joined;
		} else if (line) {
			strings_add(&result->steps, line);
		}
		line = text;
	}
	if (trace->count)
		strings_add(&result->steps, line);
	else
		free(line);
}
