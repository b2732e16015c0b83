// SPDX-License-Identifier: GPL-2.0
/* From a log, which may hold several runs, whole or cut short, to one record. */
#include <stdlib.h>
#include <string.h>

#include "base/escape.h"
#include "console.h"
#include "formats.h"
#include "incidents.h"
#include "log_lines.h"
#include "log_runs.h"
#include "model/snapshot.h"
#include "results/older.h"
#include "results/tap.h"
#include "results/tap_parse.h"

#define MAX_PLAN MAX_TEXT_LINES

struct reader {
	struct console console;
	struct tap_parser parser;
	struct runs earlier;
	struct run current;
	struct incidents incidents;
	int plan; /* announced, and not yet claimed by a run; else -1 */
	FILE *snapshot;
	char *snapshot_text;
	size_t snapshot_size;
	unsigned int snapshot_line;
	struct snapshot_sum snapshot_sum;
};

/* @is_told: a result that has just arrived has it. */
static void end_crash(struct reader *reader, bool is_told)
{
	struct console *console = &reader->console;

	if (console->death_line && !is_told)
		incidents_add(&reader->incidents, console->death_line,
			      &(struct finding){ FINDING_SPLAT, KERNEL_LOG, .expected = "no crash",
						 .seen = textfile_trim(console->crash) });
	console->crash = NULL;
	console->death_line = 0;
}

static void end_run(struct reader *reader)
{
	struct run *run = &reader->current;

	tap_parser_free(&reader->parser);
	if (!run->summed_up && reader->console.crash)
		result_set_text(&run->crash, textfile_trim(reader->console.crash));
	end_crash(reader, false);
	if (run->first_line)
		runs_add(&reader->earlier, run, &reader->incidents, reader->console.file->path);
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
	reader->current.first_line = file->line_number;
	reader->current.record.planned = reader->plan;
	reader->plan = -1;
	reader->incidents.has_run = true;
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
		reader->snapshot_sum = (struct snapshot_sum){ 0 };
	}
	reader->current.record.had_snapshot = true;
	if (!reader->snapshot)
		return;
	snapshot_sum_line(&reader->snapshot_sum, line);
	/* Each line keeps its number, for the snapshot parser's messages. */
	for (; reader->snapshot_line < reader->console.file->line_number; reader->snapshot_line++)
		fputc('\n', reader->snapshot);
	fputs(line, reader->snapshot);
	if (after_prefix(line, "# end of ") && !fflush(reader->snapshot)) {
		free(reader->current.snapshot);
		reader->current.snapshot = snapshot_is_damaged(&reader->snapshot_sum) ?
						   NULL :
						   xstrdup(reader->snapshot_text);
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

static void begin_headless_run(struct reader *reader)
{
	unsigned int line = reader->console.file->line_number;

	end_run(reader);
	reader->current = (struct run){
		.first_line = line,
		.headless = true,
		.damage = xasprintf("the run at line %u has lost its first lines", line),
	};
}

/* Between runs, such a line shows that one has begun unseen. */
static bool is_from_within_run(const struct run *ended, const char *line)
{
	return after_prefix(line, "# pmucheck-version: ") || after_prefix(line, "# verdict: ") ||
	       names_our_result(after_prefix(line, TAP_RUN_PREFIX)) || is_our_result(line, "ok ") ||
	       is_our_result(line, "not ok ") ||
	       (failures_in_totals(line) && failures_in_totals(line) > run_failures(ended));
}

/* Unless the run has that failure, or has lost a result, the summary is that of another run. */
static void take_summarised_failure(struct reader *reader, struct result *result)
{
	struct run *run = &reader->current;
	const struct result *twin =
		run->first_line ? record_find(&run->record, result->name) : NULL;

	if (twin ? is_failure(twin->verdict) : !run_is_complete(run)) {
		run->tells_of_failure = true;
		result_free(result);
		return;
	}
	if (!run->headless)
		begin_headless_run(reader);
	run_put(run, result);
}

static void read_totals(struct run *run, const char *line, bool more_passes)
{
	run->summed_up = true;
	result_set_text(&run->running, NULL);
	if (run->damage)
		return;
	if (more_passes)
		run->damage = xstrdup("it has more passes than its own summary");
	else if (run_is_complete(run) && run_failures(run) < failures_in_totals(line))
		run->damage = xstrdup("it has fewer failures than its own summary");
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
	} else if (after_prefix(line, TAP_BESIDE_PREFIX)) {
		run->next_company++;
	} else if ((rest = after_prefix(line, TAP_RUN_PREFIX)) && is_result_name(rest)) {
		result_set_text(&run->running, rest);
		run->company = run->next_company;
		run->next_company = 0;
		run->past_head = true;
	} else if ((rest = after_prefix(line, "# Totals: pass:")) &&
		   scan_digits(&rest, 10, &passed)) {
		read_totals(run, line,
			    *rest == ' ' &&
				    results_count(&run->record.results, VERDICT_PASS) > passed);
	} else if ((rest = after_prefix(line, SNAPSHOT_PREFIX))) {
		read_snapshot_line(reader, rest);
	} else if (!run->past_head) {
		read_fact(run, line + 2);
	}
}

/* Whether @result is one of this run. Dies if it can be neither that nor a stray line. */
static bool fits_run(struct reader *reader, const struct result *result)
{
	const struct textfile *file = reader->console.file;
	struct run *run = &reader->current;
	uint64_t number = reader->parser.number;
	const struct result *twin = record_find(&run->record, result->name);

	if (!is_result_name(result->name))
		return false;
	if (run->headless)
		return names_our_result(result->name);
	/* The end of the file may have cut this line. */
	if (file->ends_mid_line && number < run->record.planned)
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
	return true;
}

static void take_result(struct reader *reader, struct result *result)
{
	struct run *run = &reader->current;

	if (!fits_run(reader, result)) {
		result_free(result);
		return;
	}
	if (result->verdict == VERDICT_PASS && result->says && !run->damage)
		run->damage = xasprintf("%s passes, and yet breaks its rule", result->name);
	type_older_result(result);
	end_crash(reader, result_has_splat(result));
	run->last_number = reader->parser.number;
	run->past_head = true;
	result_set_text(&run->running, NULL);
	run_put(run, result);
}

static void read_line(struct reader *reader, const char *line)
{
	struct run *run = &reader->current;
	struct result result;

	if (strstr(line, " selftests: ") &&
	    incidents_read(&reader->incidents, reader->console.file->line_number, line,
			   reader->plan, run_failures(run) || !run_is_complete(run)))
		return;
	if (parse_summarised_failure(line, &result)) {
		take_summarised_failure(reader, &result);
		return;
	}
	if ((!run->first_line || run->summed_up) && is_from_within_run(run, line))
		begin_headless_run(reader);
	if (!run->first_line)
		return;
	run->tells_of_failure |= tells_of_failure(line);
	reader->parser.number = run->last_number;
	if (*line == '#')
		read_comment(reader, line);
	if (tap_parse_line(&reader->parser, line, &result))
		take_result(reader, &result);
}

bool log_parse(struct record *record, struct textfile *file)
{
	struct reader reader = { .console.file = file, .parser.lossy = true, .plan = -1 };
	const char *line, *rest;
	bool has_run;

	while ((line = console_next(&reader.console))) {
		if (after_prefix(line, "TAP version ")) {
			reader.plan = -1;
		} else if ((rest = after_prefix(line, "1.."))) {
			reader.plan = parse_decimal(rest);
		} else if ((rest = after_prefix(line, "# pmucheck-format: "))) {
			begin_run(&reader, rest);
			drop_snapshot(&reader);
		} else {
			read_line(&reader, line);
		}
	}
	end_run(&reader);
	drop_snapshot(&reader);
	has_run = runs_sum(&reader.earlier, record, &reader.incidents, file->path);
	incidents_report(&reader.incidents, file->line_number, record);
	return has_run;
}
