// SPDX-License-Identifier: GPL-2.0
/* The program runs as root, so nothing of a RESULT reaches it but numbers and quoted text. */
#include "program.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/escape.h"
#include "engine/trace_text.h"
#include "model/encode.h"
#include "parts.h"
#include "scenario.h"

#define MAX_SLOT 4095
#define FIELD_BYTES "abcdefghijklmnopqrstuvwxyz_1234"
#define SAMPLE_CYCLES "open 3 0 -1 -1 0 type=0 sample_period=100003; samples 3 1; close 3"

struct program {
	const struct record *record;
	const struct result *result;
	const char *pmu; /* its name in sysfs */
	FILE *body;
	uint64_t used; /* a bit for each of the parts */
	bool is_decisive;
};

static NORETURN void reject(const struct program *program, const char *step)
{
	die("%s: %s has a malformed step at \"%s\"; was the log's line damaged?",
	    program->record->path, program->result->name, step);
}

static void put_string(FILE *out, const char *text)
{
	fputc('"', out);
	for (; *text; text++)
		fprintf(out, *text < ' ' || *text > '~' || strchr("\"\\?", *text) ? "\\%03o" : "%c",
			(unsigned char)*text);
	fputc('"', out);
}

static const struct part *use(struct program *program, const char *step)
{
	for_each(part, parts, nr_parts) {
		if (strcmp(part->step, step) != 0)
			continue;
		program->used |= 1ULL << (part - parts);
		return part;
	}
	reject(program, step);
}

static void put_number(struct program *program, const char *word, bool is_slot)
{
	const char *rest = word + (*word == '-');
	uint64_t value;

	if (!scan_number(&rest, &value) || *rest || (is_slot && value > MAX_SLOT))
		reject(program, word);
	fprintf(program->body, after_prefix(word, "0x") ? "%s0x%" PRIx64 : "%s%" PRIu64,
		*word == '-' ? "-" : "", value);
}

static void put_attributes(struct program *program, char *rest)
{
	fputs("ATTR(", program->body);
	while (rest) {
		char *value = strsep(&rest, " "), *name = strsep(&value, "=");

		if (!value || !*name || name[strspn(name, FIELD_BYTES)])
			reject(program, name);
		if (strcmp(name, "pmu") == 0) {
			unescape(value);
			fputs(".type = atoi(first_line(DEVICES ", program->body);
			put_string(program->body, value);
			fputs(" \"/type\"))", program->body);
		} else {
			fprintf(program->body, ".%s = ", name);
			put_number(program, value, false);
		}
		fputs(rest ? ", " : ")", program->body);
	}
}

static void put_step(struct program *program, char *rest)
{
	const char *name = strsep(&rest, " "), *comma = "";
	const struct part *part;
	bool is_open = strcmp(name, "open") == 0;

	if (strcmp(name, DECISIVE_STEP) == 0) {
		program->is_decisive = true;
		return;
	}
	part = use(program, name);
	fprintf(program->body, "\t%s(", part->function);
	if (part->takes_pmu) {
		fputs("DEVICES ", program->body);
		put_string(program->body, program->pmu);
		fputs(" \"/cpumask\"", program->body);
		comma = ", ";
	}
	for (int i = 0; i < part->nr_numbers; i++, comma = ", ") {
		fputs(comma, program->body);
		put_number(program, strsep(&rest, " ") ?: name,
			   strstr(part->text, "(int slot") && (!i || (is_open && i == 3)));
	}
	if (is_open || strcmp(name, "race") == 0) {
		if (!rest)
			reject(program, name);
		fputs(comma, program->body);
		put_attributes(program, rest);
	}
	fputs(");\n", program->body);
}

static void put_steps(struct program *program, const char *line)
{
	char *copy = xstrdup(line), *rest = copy, *step;

	while ((step = strsep(&rest, ";")))
		put_step(program, step + strspn(step, " "));
	free(copy);
}

/* A splat is seen after its rule has ended, so it may have no steps. A plain event stands in. */
static void put_plain_event(struct program *program, const struct pmu *pmu, bool races)
{
	struct encoding encoding = { 0 };
	struct cpuset cpus = pmu_cpus(pmu);
	char *line = NULL;
	size_t size;
	FILE *out = allocated(open_memstream(&line, &size));

	if (pmu->driver.probe)
		encode_terms(pmu, pmu->driver.probe, &encoding);
	for (size_t i = 0; !pmu->driver.probe && i < pmu->nr_events &&
			   !encode_event(pmu, &pmu->events[i], &encoding);
	     i++)
		encoding = (struct encoding){ 0 };
	if (pmu->driver.terms)
		encode_terms(pmu, pmu->driver.terms, &encoding);
	if (races)
		fputs("race", out);
	else
		fprintf(out, "open 3 -1 %d -1 0",
			cpuset_first(&cpus) < 0 ? 0 : cpuset_first(&cpus));
	fputs(" pmu=", out);
	put_escaped(out, pmu->name, strlen(pmu->name), " ;");
	fprintf(out, " config=%#" PRIx64 " config1=%#" PRIx64 " config2=%#" PRIx64 " disabled=1",
		encoding.config[0], encoding.config[1], encoding.config[2]);
	fputs(races ? "" : "; enable 3 0; close 3", out);
	fclose(out);
	put_steps(program, allocated(line));
	free(line);
	if (!races && is_core_pmu(pmu))
		put_steps(program, SAMPLE_CYCLES);
}

/* A driver may be mended by withdrawing or changing what the offending file says. */
static bool put_offending_file(struct program *program, const struct pmu *pmu)
{
	const struct finding *first = program->result->findings;
	const char *value =
		pmu && program->result->nr_findings ? pmu_file(pmu, first->offender) : NULL;

	/* Calls follow the owning CPU of their own boot, so its file may differ. */
	if (!value || (program->result->steps.count && !strchr(first->offender, '/')))
		return false;
	fprintf(program->body, "\t%s(DEVICES ", use(program, "file")->function);
	put_string(program->body, pmu->name);
	fputs(", ", program->body);
	put_string(program->body, first->offender);
	fputs(", ", program->body);
	put_string(program->body, value);
	fprintf(program->body, ", %d);\n",
		parse_decimal(capture_get(&pmu->machine->capture, NUL_MARK "%s/%s", pmu->name,
					  first->offender)));
	return true;
}

static void put_body(struct program *program)
{
	const struct result *result = program->result;
	const struct machine *machine = program->record->machine;
	const char *command = result->advice[ADVICE_REPRODUCE] ?: "";
	const struct pmu *pmu = machine ? find_pmu_labelled(machine, program->pmu) : NULL;
	bool has_splat = result_has_splat(result), races = ends_with(result->name, ".races");
	bool has_file = put_offending_file(program, pmu);

	program->pmu = pmu ? pmu->name : program->pmu;
	if (pmu && has_splat && (races || !result->steps.count))
		put_plain_event(program, pmu, races);
	else if (result->steps.count)
		for_each(line, result->steps.items, result->steps.count)
			put_steps(program, *line);
	else if (has_file && result->reproducer.kind == TAG_SHOWS_FILE)
		program->is_decisive = true;
	else if (*command && !has_splat)
		die("%s needs no program; this shows it: %s", result->name, command);
	else if (has_splat && !machine)
		die("%s: the PMU's events are needed, but %s", program->record->path,
		    why_no_machine(program->record));
	else
		die("%s: %s has no calls to repeat; if an older pmucheck made it, run again",
		    program->record->path, result->name);
}

/* With spaces where its text could end the comment, or join two lines. */
static void put_comment(const char *label, const char *text)
{
	if (!text)
		return;
	printf(" * %s", label);
	for (; *text; text++)
		printf(after_prefix(text, "*/") || after_prefix(text, "/*") ||
				       after_prefix(text, "??") ?
			       "%c " :
			       "%c",
		       *text);
	puts("");
}

static void put_preface(const struct program *program)
{
	const struct result *result = program->result;
	const struct finding *first = result->nr_findings ? result->findings : NULL;

	puts("/*");
	put_comment("", result->name);
	put_comment("Rule:     ", result->says);
	put_comment("Cause:    ", result->verdict == VERDICT_ERROR ? result->cause : NULL);
	if (first) {
		put_comment("Offender: ", first->offender);
		put_comment("Expected: ", first->expected);
		put_comment("Seen:     ", first->seen);
		put_comment("Check:    ", first->caller ?: first->place);
	}
	put_comment("Source:   ", result->advice[ADVICE_SOURCE]);
	put_comment("Kernel:   ", facts_get(&program->record->facts, "kernel"));
	puts(" *\n * cc -o repro repro.c && sudo ./repro\n *");
	if (result_has_splat(result))
		puts(" * THIS MAY CRASH THE KERNEL. It exits 1 if the kernel logs a call trace, "
		     "and else 0.");
	else if (program->is_decisive)
		puts(" * It exits 1 if the kernel answers as in the failing run, 0 if not, and 2 "
		     "if it cannot try.");
	else
		puts(" * This only sets up the same events, prints what they count, and exits 2. "
		     "The rule also does\n"
		     " * what the lines above describe, which you have to add.");
	puts(" */");
}

static void put_calls(const struct program *program, const char *body)
{
	bool has_splat = result_has_splat(program->result);

	fputs(program_head, stdout);
	for_each(part, parts, nr_parts)
		if (program->used >> (part - parts) & 1)
			fputs(part->text, stdout);
	printf("\nvoid make_the_calls(void)\n{\n%s}\n", body);
	if (!has_splat)
		printf("\n#define DECISIVE %d\n", program->is_decisive);
	fputs(has_splat ? splat_main : plain_main, stdout);
}

void program_write(const struct record *record, const struct result *result)
{
	char *body = NULL, *label = xstrdup(name_part(result->name, NAME_PMU));
	size_t size;
	struct program program = { record, result, label, allocated(open_memstream(&body, &size)),
				   0,	   false };
	static struct scenario scenario;
	struct counter counter;
	bool is_scenario = read_scenario(record, result, &counter, &scenario);

	program.is_decisive = is_scenario;
	if (!is_scenario)
		put_body(&program);
	fclose(program.body);
	put_preface(&program);
	if (is_scenario)
		put_scenario(&counter, &scenario);
	else
		put_calls(&program, body);
	free(body);
	free(label);
}
