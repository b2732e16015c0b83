// SPDX-License-Identifier: GPL-2.0
/* pmucheck match: holds a run to signs from a file, as the register holds it to its own. */
#include <stdlib.h>
#include <string.h>

#include "base/cli.h"
#include "commands.h"
#include "formats/record.h"
#include "results/sign.h"

#define SIGNS_FORMAT "pmucheck-signs"
#define MATCHES_FORMAT "pmucheck-matches"
#define VERSION 1

struct query {
	struct sign sign;
	struct evidence evidence;
};

static json_t *read_signs(const char *path)
{
	const char *format = "";
	struct textfile file;
	json_error_t error;
	json_t *root, *signs;
	int version = 0;

	textfile_load(&file, path);
	root = json_loads(file.next, JSON_REJECT_DUPLICATES, &error);
	if (!root)
		die("%s:%d: not valid JSON: %s", path, error.line, error.text);
	free(file.data);
	json_unpack(root, "{sssi}", "format", &format, "version", &version);
	if (strcmp(format, SIGNS_FORMAT) != 0 || version != VERSION)
		die("%s:1: expected the format \"" SIGNS_FORMAT "\", in version %d", path, VERSION);
	signs = json_incref(json_object_get(root, "signs"));
	json_decref(root);
	if (!json_is_array(signs))
		die("%s:1: the list \"signs\" is missing", path);
	return signs;
}

/* A misspelt key would widen a sign, so it is refused. */
static struct query read_query(const char *path, json_t *signs, size_t number)
{
	struct query query = { 0 };
	json_t *fields = NULL;
	json_error_t error;

	if (json_unpack_ex(json_array_get(signs, number), &error, JSON_STRICT, "{sss?ss?ss?ss?o}",
			   "results", &query.sign.results, "offender", &query.sign.offender, "seen",
			   &query.evidence.seen, "measured", &query.evidence.measured, "finding",
			   &fields))
		die("%s: sign %zu: %s", path, number, error.text);
	if (fields && !json_is_object(fields))
		die("%s: sign %zu: \"finding\" must be an object", path, number);
	for_each_key(key, fields) {
		const char *glob = json_string_value(json_object_get(fields, key));
		enum finding_field field = 0;

		while (field < NR_FINDING_FIELDS && strcmp(key, finding_keys[field]) != 0)
			field++;
		if (field == NR_FINDING_FIELDS)
			die("%s: sign %zu: a finding has no field \"%s\"", path, number, key);
		if (!glob)
			die("%s: sign %zu: \"%s\" must be a string", path, number, key);
		query.evidence.fields[field] = glob;
	}
	return query;
}

static void add_matches(json_t *matches, const struct query *query, size_t number,
			const struct result *result)
{
	if (result->verdict == VERDICT_PASS || result->verdict == VERDICT_SKIP)
		return;
	for (size_t i = 0; i < (result->nr_findings ?: 1); i++) {
		const struct finding *finding = result->nr_findings ? &result->findings[i] : NULL;

		if (sign_fits(&query->sign, &query->evidence, result, finding))
			json_array_append_new(matches,
					      json_pack("{sIssss*}", "sign", (json_int_t)number,
							"result", result->name, "offender",
							finding ? finding->offender : NULL));
	}
}

int command_match(int argc, char **argv)
{
	static const struct cli_option *const tables[] = { NULL };
	static struct record record;
	static struct strings paths;
	static json_t *signs, *root;

	paths = cli_parse(
		argc, argv,
		"Usage: pmucheck match RESULT SIGNS\n\n"
		"Prints, as JSON, each finding of a run that shows one of the signs of a\n"
		"defect which the JSON file SIGNS lists.\n"
		"Exit status: 2 on bad usage or input; else 0.",
		tables);
	if (paths.count != 2)
		die("match takes a result and a file of signs");
	record_read(&record, paths.items[0]);
	signs = read_signs(paths.items[1]);
	root = allocated(
		json_pack("{sssis[]}", "format", MATCHES_FORMAT, "version", VERSION, "matches"));
	for (size_t number = 0; number < json_array_size(signs); number++) {
		struct query query = read_query(paths.items[1], signs, number);

		for_each_result(result, &record.results)
			add_matches(json_object_get(root, "matches"), &query, number, result);
	}
	json_dumpf(root, stdout, JSON_INDENT(1) | JSON_ENSURE_ASCII);
	putchar('\n');
	return EXIT_PASSED;
}
