// SPDX-License-Identifier: GPL-2.0
/* The results of a run taken together: their counts, the exit code and the verdict. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "result.h"
#include "sentences.h"

size_t results_count(const struct results *results, enum verdict verdict)
{
	size_t count = 0;

	for_each_result(result, results)
		count += result->verdict == verdict;
	return count;
}

void results_note_denial(struct results *results, const char *cause)
{
	for_each_result(result, results)
		if (cause && !results->denial && result->tag.kind == TAG_NO_ACCESS)
			result_set_text(&results->denial, cause);
}

int results_exit_code(const struct results *results)
{
	if (results_count(results, VERDICT_FAIL) || results_count(results, VERDICT_ERROR))
		return EXIT_FAILED;
	/* What sysfs says of a PMU is no check of it. */
	if (results->denial)
		return EXIT_NOTHING_CHECKED;
	/* That a core PMU exists must not pass a run in which all that was asked for skipped. */
	for_each_result(result, results)
		if (result->verdict != VERDICT_SKIP &&
		    (results->count == 1 || strcmp(result->name, CORE_PMU_RESULT) != 0))
			return EXIT_PASSED;
	return EXIT_NOTHING_CHECKED;
}

static void name_defects(FILE *out, const struct results *results)
{
	struct strings sentences = { 0 };

	for_each_result(result, results) {
		char *sentence;

		if (result->tag.kind != TAG_EXPECTED_DEFECT && result->tag.kind != TAG_KNOWN_CRASH)
			continue;
		sentence = tag_sentence(result->tag);
		if (strings_add_once(&sentences, sentence))
			fprintf(out, " %c%s.", toupper(*sentence), sentence + 1);
		else
			free(sentence);
	}
	strings_free(&sentences);
}

static const char *headline(const struct results *results)
{
	switch (results_exit_code(results)) {
	case EXIT_PASSED:
		return "PASSED";
	case EXIT_FAILED:
		return "FAILED";
	default:
		return results->denial ? "NO PMU WAS CHECKED" : "NOTHING WAS CHECKED";
	}
}

char *results_verdict_text(const struct results *results)
{
	static const char *const words[NR_VERDICTS] = {
		[VERDICT_PASS] = "passed",
		[VERDICT_FAIL] = "failed",
		[VERDICT_WARN] = "warned",
		[VERDICT_SKIP] = "could not be made",
		[VERDICT_KNOWN] = "failed under a waiver",
		[VERDICT_ERROR] = "ended in an error",
	};
	static const enum verdict order[] = { VERDICT_FAIL,  VERDICT_ERROR, VERDICT_PASS,
					      VERDICT_KNOWN, VERDICT_WARN,  VERDICT_SKIP };
	size_t size, left = results->count;
	char *text = NULL;
	FILE *out = allocated(open_memstream(&text, &size));

	fprintf(out, "%s. ", headline(results));
	fprintf(out, left ? "Of %zu check%s" : "No check applies here", left, left == 1 ? "" : "s");
	for_each(verdict, order, COUNT_OF(order)) {
		size_t count = results_count(results, *verdict);
		bool ends_list = count == left && left < results->count;

		if (count)
			fprintf(out, "%s %zu %s", ends_list ? " and" : ",", count, words[*verdict]);
		left -= count;
	}
	fputc('.', out);
	if (results->denial)
		fprintf(out, " No event could be opened: %s.", results->denial);
	name_defects(out, results);
	fclose(out);
	return allocated(text);
}

void results_free(struct results *results)
{
	for_each_result(result, results)
		result_free(result);
	free(results->items);
	free(results->denial);
	*results = (struct results){ 0 };
}
