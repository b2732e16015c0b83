// SPDX-License-Identifier: GPL-2.0
/* From a log, which may hold several runs, whole or cut short, to one record. */
#include <stdlib.h>
#include <string.h>

#include "base/escape.h"
#include "console.h"
#include "formats.h"
#include "model/snapshot.h"
#include "results/tap.h"
#include "results/tap_parse.h"

#define MAX_PLAN MAX_TEXT_LINES

struct run {
	struct record record;
	unsigned int first_line;
	uint64_t last_number;
	bool past_head, summed_up, greener_than_summary;
	char *running, *crash; /* the rule that was announced and gave no result */
	char *snapshot; /* if it is whole */
};

struct reader {
	struct console console;
	struct tap_parser parser;
	struct run kept, current;
	int plan; /* announced, and not yet claimed by a run; else -1 */
	FILE *snapshot;
	char *snapshot_text;
	size_t snapshot_size;
	unsigned int snapshot_line;
};

static void run_free(struct run *run)
{
	record_free(&run->record);
	free(run->running);
	free(run->crash);
	free(run->snapshot);
	*run = (struct run){ 0 };
}

static bool overlaps(struct run *earlier, const struct run *later)
{
	for_each_result(result, &later->record.results)
		if (record_find(&earlier->record, result->name))
			return true;
	return false;
}

static void add_running_rule(struct run *run)
{
	struct result result;

	if (!run->running || record_find(&run->record, run->running))
		return;
	result =
		result_new(run->running, VERDICT_ERROR,
			   "the log stops while this rule was running: the kernel crashed or hung, "
			   "or the run was killed");
	if (run->crash)
		result_add_finding(&result, "kernel log", "no crash", run->crash);
	*APPEND(run->record.results.items, run->record.results.count) = result;
}

static void append_run(struct run *kept, struct run *later)
{
	struct record *record = &kept->record;
	const char *after = facts_get(&later->record.facts, "after");
	size_t total = record->results.count + later->record.planned;

	/* With --after, the later plan is the rest of the earlier one. */
	if (!after) {
		add_running_rule(kept);
		record->planned += later->record.planned;
	} else if (total > record->planned) {
		record->planned = total;
	}
	for_each_result(result, &later->record.results) {
		if (record_find(record, result->name))
			result_free(result);
		else
			*APPEND(record->results.items, record->results.count) = *result;
	}
	later->record.results.count = 0;
	if (after && kept->running && kept->crash && record_find(record, kept->running))
		result_add_finding((struct result *)record_find(record, kept->running),
				   "kernel log", "no crash", kept->crash);
	result_set_text(&kept->running, later->running);
	result_set_text(&kept->crash, later->crash);
	kept->greener_than_summary |= later->greener_than_summary;
	if (!kept->snapshot && later->snapshot)
		kept->snapshot = xstrdup(later->snapshot);
}

/* Runs that complete each other add up. A repeat, or a run on another kernel, replaces. */
static void end_run(struct reader *reader)
{
	struct run *kept = &reader->kept, *run = &reader->current;
	bool resumed = facts_get(&run->record.facts, "resumed");
	bool related = kept->first_line && !differing_fact(&kept->record.facts, &run->record.facts);

	tap_parser_free(&reader->parser);
	if (!run->first_line)
		return;
	if (run->running && reader->console.crash)
		result_set_text(&run->crash, textfile_trim(reader->console.crash));
	if (related && resumed && !run->summed_up && !run->running &&
	    run->record.results.count <= kept->record.results.count) {
		/* It was cut short while it repeated the earlier results. */
	} else if (related && !resumed && !overlaps(kept, run)) {
		append_run(kept, run);
	} else {
		if (kept->first_line && !resumed)
			fprintf(stderr, "pmucheck: %s:%u: this run replaces the one at line %u\n",
				reader->console.file->path, run->first_line, kept->first_line);
		if (related && resumed && !run->snapshot && kept->snapshot)
			run->snapshot = xstrdup(kept->snapshot);
		run_free(kept);
		*kept = *run;
		*run = (struct run){ 0 };
	}
	run_free(run);
}

static void begin_run(struct reader *reader, const char *version)
{
	const struct textfile *file = reader->console.file;

	if (parse_decimal(version) != TAP_FORMAT_VERSION)
		textfile_reject(file, "log version %s; this pmucheck reads version %d", version,
				TAP_FORMAT_VERSION);
	if (reader->plan < 0 || reader->plan > MAX_PLAN)
		textfile_reject(
			file, "this run's plan (1..N) is missing, damaged or past the limit of %d",
			MAX_PLAN);
	end_run(reader);
	reader->console.crash = NULL;
	reader->current.first_line = file->line_number;
	reader->current.record.planned = reader->plan;
	reader->plan = -1;
}

static void drop_snapshot(struct reader *reader)
{
	if (reader->snapshot)
		fclose(reader->snapshot);
	free(reader->snapshot_text);
	reader->snapshot = NULL;
	reader->snapshot_text = NULL;
}

static void read_snapshot_line(struct reader *reader, const char *line)
{
	if (after_prefix(line, "# pmucheck snapshot ")) {
		drop_snapshot(reader);
		reader->snapshot =
			allocated(open_memstream(&reader->snapshot_text, &reader->snapshot_size));
		reader->snapshot_line = 1;
	}
	if (!reader->snapshot)
		return;
	/* Each line keeps its number, for the snapshot parser's messages. */
	for (; reader->snapshot_line < reader->console.file->line_number; reader->snapshot_line++)
		fputc('\n', reader->snapshot);
	fputs(line, reader->snapshot);
	if (after_prefix(line, "# end of ") && !fflush(reader->snapshot)) {
		free(reader->current.snapshot);
		reader->current.snapshot = xstrdup(reader->snapshot_text);
		drop_snapshot(reader);
	}
}

static void read_fact(struct run *run, const char *comment)
{
	const char *value = strstr(comment, ": ");
	char *key = allocated(strndup(comment, value ? value - comment : 0));

	if (strcmp(key, "verdict") == 0 || strcmp(key, "note") == 0 || strcmp(key, "measured") == 0)
		run->past_head = true;
	else if (value && strcmp(key, "left out") == 0)
		strings_add(&run->record.left_out, printable_copy(value + 2));
	else if (value)
		facts_add(&run->record.facts, key, value + 2);
	free(key);
}

static void read_comment(struct reader *reader, const char *line)
{
	struct run *run = &reader->current;
	const char *rest;
	uint64_t passed;

	if ((rest = after_prefix(line, "# Stale ")) && run->summed_up) {
		strings_add(&run->record.stale, printable_copy(rest));
	} else if (run->summed_up) {
		return;
	} else if ((rest = after_prefix(line, TAP_RUN_PREFIX)) && is_result_name(rest)) {
		result_set_text(&run->running, rest);
		run->past_head = true;
	} else if ((rest = after_prefix(line, "# Totals: pass:")) &&
		   scan_digits(&rest, 10, &passed)) {
		run->summed_up = true;
		run->greener_than_summary =
			*rest == ' ' && results_count(&run->record.results, VERDICT_PASS) > passed;
		result_set_text(&run->running, NULL);
	} else if ((rest = after_prefix(line, SNAPSHOT_PREFIX))) {
		read_snapshot_line(reader, rest);
	} else if (!run->past_head) {
		read_fact(run, line + 2);
	}
}

/* Returns whether it keeps @result. */
static bool take_result(struct reader *reader, const struct result *result)
{
	const struct textfile *file = reader->console.file;
	struct run *run = &reader->current;
	uint64_t number = reader->parser.number;
	const struct result *twin = record_find(&run->record, result->name);

	/* Another program's result, or a line that the end of the file may have cut. */
	if (!is_result_name(result->name) || (file->ends_mid_line && number < run->record.planned))
		return false;
	if (reader->plan >= 0 && number == 1 && run->last_number)
		textfile_reject(file,
				"a run whose \"# pmucheck-format:\" line is missing or damaged");
	if (run->summed_up ||
	    (twin && twin->verdict == result->verdict && number <= run->last_number))
		return false;
	if (twin)
		textfile_reject(file, "a second result named %s", result->name);
	if (number <= run->last_number || number > run->record.planned)
		textfile_reject(file, "%s is out of order, or beyond the plan of %zu", result->name,
				run->record.planned);
	reader->console.crash = NULL;
	run->last_number = number;
	run->past_head = true;
	result_set_text(&run->running, NULL);
	*APPEND(run->record.results.items, run->record.results.count) = *result;
	return true;
}

static void add_losses(struct run *run)
{
	struct record *record = &run->record;
	size_t arrived = record->results.count;

	add_running_rule(run);
	record_expect_plan(record, arrived, "log");
	if (run->greener_than_summary)
		record_add_loss(record,
				"the log is damaged: it has more passes than its own summary");
}

void log_parse(struct record *record, struct textfile *file)
{
	struct reader reader = { .console.file = file, .parser.lossy = true, .plan = -1 };
	const char *line, *rest;
	struct result result;

	while ((line = console_next(&reader.console))) {
		if (after_prefix(line, "TAP version ")) {
			reader.plan = -1;
		} else if ((rest = after_prefix(line, "1.."))) {
			reader.plan = parse_decimal(rest);
		} else if ((rest = after_prefix(line, "# pmucheck-format: "))) {
			begin_run(&reader, rest);
			drop_snapshot(&reader);
		} else if (reader.current.first_line) {
			reader.parser.number = reader.current.last_number;
			if (*line == '#')
				read_comment(&reader, line);
			if (tap_parse_line(&reader.parser, line, &result) &&
			    !take_result(&reader, &result))
				result_free(&result);
		}
	}
	end_run(&reader);
	drop_snapshot(&reader);
	if (!reader.kept.first_line)
		textfile_reject(file,
				"no pmucheck run in it; expected a --json file, or a log with the "
				"line \"# pmucheck-format: %d\"",
				TAP_FORMAT_VERSION);
	add_losses(&reader.kept);
	*record = reader.kept.record;
	record->path = file->path;
	if (reader.kept.snapshot)
		record_take_snapshot(record, reader.kept.snapshot);
	free(reader.kept.running);
	free(reader.kept.crash);
}
