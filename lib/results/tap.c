// SPDX-License-Identifier: GPL-2.0
#include "tap.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

#include <kselftest.h>

#include "base/escape.h"
#include "folds.h"

static bool colored;
static int write_error;
static void (*follower)(const char *name, bool is_done);

void tap_divert(void (*follow)(const char *name, bool is_done))
{
	follower = follow;
}

void tap_begin(size_t planned, bool color)
{
	static char buffer[1 << 16];

	colored = color;
	errno = 0;
	ksft_print_header();
	/* kselftest asks for a write per line; we flush where it matters instead. */
	tap_flush();
	setvbuf(stdout, buffer, _IOFBF, sizeof(buffer));
	ksft_set_plan(planned);
	tap_comment("pmucheck-format: %d", TAP_FORMAT_VERSION);
}

int tap_flush(void)
{
	if ((fflush(stdout) || ferror(stdout)) && !write_error)
		write_error = errno ? errno : EIO;
	return write_error;
}

void tap_comment(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = xvasprintf(format, args);
	va_end(args);
	fputs("# ", stdout);
	put_printable(stdout, text);
	putchar('\n');
	free(text);
}

void tap_beside(const char *name)
{
	if (follower)
		return;
	fputs(TAP_BESIDE_PREFIX, stdout);
	put_printable(stdout, name);
	putchar('\n');
}

void tap_announce(const char *name)
{
	if (follower)
		follower(name, false);
	else
		printf(TAP_RUN_PREFIX "%s\n", name);
	tap_flush();
}

void tap_drain(void)
{
	if (follower)
		return;
	/* Each applies to one kind of output, a terminal or a file, and is refused by the rest. */
	tcdrain(STDOUT_FILENO);
	fdatasync(STDOUT_FILENO);
}

static void print_tag(const char *key, struct tag tag)
{
	if (tag.kind)
		tap_comment("%s: %s%s%s", key, tag_name(tag.kind), *tag.subject ? " " : "",
			    tag.subject);
}

static void print_diagnostics(const struct result *result)
{
	if (result->verdict != VERDICT_PASS)
		tap_comment("verdict: %s", verdict_name(result->verdict));
	for_each_note(note, result) {
		tap_comment("note: %s", note->text);
		print_tag("note-tag", note->tag);
	}
	for_each_measurement(measured, result) {
		char *text = measurement_text(measured);

		tap_comment("measured: %s", text);
		free(text);
	}
	if (result->says && result->verdict != VERDICT_WARN)
		tap_comment("rule: %s", result->says);
	for_each_finding(finding, result) {
		char *data = finding_data(finding);

		tap_comment("offender: %s", finding->offender);
		tap_comment("expected: %s", finding->expected);
		tap_comment("seen: %s", finding->seen);
		tap_comment("data: %s", data);
		free(data);
	}
	if (result->says && result->verdict == VERDICT_WARN)
		tap_comment("warning: %s", result->says);
	if (result->cause)
		tap_comment("cause: %s", result->cause);
	print_tag("cause-tag", result->tag);
	for (enum advice kind = 0; kind < NR_ADVICE; kind++)
		if (result->advice[kind])
			tap_comment("%s: %s", advice_keys[kind], result->advice[kind]);
	print_tag("reproduce-tag", result->reproducer);
	for_each(line, result->steps.items, result->steps.count)
		tap_comment("steps: %s", *line);
}

void tap_result(const struct result *result)
{
	static const struct {
		const char *directive, *color;
	} styles[NR_VERDICTS] = {
		[VERDICT_PASS] = { "", "32" },		[VERDICT_FAIL] = { "", "1;31" },
		[VERDICT_WARN] = { "", "33" },		[VERDICT_SKIP] = { " # SKIP", "36" },
		[VERDICT_KNOWN] = { " # XFAIL", "33" }, [VERDICT_ERROR] = { "", "1;35" },
	};

	if (follower) {
		follower(result->name, true);
		return;
	}
	print_diagnostics(result);
	if (colored)
		printf("\033[%sm", styles[result->verdict].color);
	/* The one call that every kselftest.h has, and that keeps the name before the directive. */
	ksft_test_result(!is_failure(result->verdict), "%s%s%s\n", result->name,
			 styles[result->verdict].directive, colored ? "\033[0m" : "");
}

static void print_problem(const struct fold *fold, const char *label)
{
	const struct result *result = fold->first;
	const struct finding *first = result->findings;
	char *name = fold->count == 1 ?
			     xstrdup(result->name) :
			     xasprintf("%s, and on %zu like PMUs", result->name, fold->count - 1);

	if (!first || result->cause)
		tap_comment("%s %s: %s", label, name, result->cause ? result->cause : "");
	else if (result->nr_findings == 1)
		tap_comment("%s %s: %s: %s; expected: %s", label, name, first->offender,
			    first->seen, first->expected);
	else
		tap_comment("%s %s: %s: %s; expected: %s (and %zu more)", label, name,
			    first->offender, first->seen, first->expected, result->nr_findings - 1);
	free(name);
}

static bool is_problem(const struct result *result, const void *context)
{
	(void)context;
	return result->verdict != VERDICT_PASS && result->verdict != VERDICT_SKIP;
}

static int by_text(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void print_skip_causes(const struct results *results)
{
	struct strings causes = { 0 };

	for_each_result(result, results)
		if (result->verdict == VERDICT_SKIP)
			strings_add(&causes, result->cause ? result->cause : "no cause given");
	if (!causes.items)
		return;
	qsort(causes.items, causes.count, sizeof(*causes.items), by_text);
	for (size_t first = 0, next = 0; first < causes.count; first = next) {
		while (next < causes.count && strcmp(causes.items[first], causes.items[next]) == 0)
			next++;
		tap_comment("Skipped %zu: %s", next - first, causes.items[first]);
	}
	free(causes.items);
}

void tap_totals(const struct results *results)
{
	fputs("# Totals:", stdout);
	for (enum verdict verdict = VERDICT_PASS; verdict < NR_VERDICTS; verdict++)
		printf(" %s:%zu", verdict_name(verdict), results_count(results, verdict));
	putchar('\n');
}

/* ksft_print_cnts() knows only what this process printed, and takes every "ok" for a pass. */
void tap_kselftest_totals(const struct results *results)
{
	tap_comment("Totals: pass:%zu fail:%zu xfail:%zu xpass:0 skip:%zu error:%zu",
		    results_count(results, VERDICT_PASS) + results_count(results, VERDICT_WARN),
		    results_count(results, VERDICT_FAIL), results_count(results, VERDICT_KNOWN),
		    results_count(results, VERDICT_SKIP), results_count(results, VERDICT_ERROR));
}

void tap_summary(const struct results *results)
{
	static const char *const labels[NR_VERDICTS] = {
		[VERDICT_FAIL] = "Failed",
		[VERDICT_WARN] = "Warned",
		[VERDICT_KNOWN] = "Known",
		[VERDICT_ERROR] = "Error",
	};
	struct folds problems = fold_results(results, is_problem, NULL);

	for_each_fold(fold, &problems) print_problem(fold, labels[fold->first->verdict]);
	folds_free(&problems);
	print_skip_causes(results);
}

void tap_verdict(const struct results *results)
{
	char *text = results_verdict_text(results);

	tap_comment("Verdict: %s", text);
	free(text);
}
