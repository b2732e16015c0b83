// SPDX-License-Identifier: GPL-2.0
#include "catalogue.h"

#include <string.h>

#include "qualify.h"

static void add_rule(struct catalogue *catalogue, const struct suite_program *suite, char *line)
{
	struct rule_text *rule = APPEND(catalogue->rules, catalogue->count);
	const char **fields[] = { &rule->id,   &rule->level,  &rule->scope, &rule->needs,
				  &rule->says, &rule->source, &rule->fix };

	rule->suite = suite;
	for_each(field, fields, COUNT_OF(fields))
		**field = strsep(&line, "\t");
	if (!rule->fix)
		die("pmucheck-%s describes its rules in a form that this runner does not know",
		    suite->name);
}

const struct catalogue *catalogue_load(bool with_own)
{
	static const struct strings no_arguments;
	static struct catalogue catalogue;
	/* Copies, so that a plan's answers are not disturbed. */
	static struct suite_program *asked;
	static size_t nr_asked;

	if (nr_asked)
		return &catalogue;
	for_each_suite(suite)
		APPEND(asked, nr_asked)->name = suite->name;
	for_each(suite, asked, nr_asked) {
		suite_ask(suite, &no_arguments, "--rules");
		if (suite->failure)
			die("pmucheck-%s: %s", suite->name, suite->failure);
		for_each(line, suite->lines.items, suite->lines.count)
			add_rule(&catalogue, suite, (char *)*line);
		if (with_own)
			*APPEND(catalogue.rules, catalogue.count) = (struct rule_text){
				suite,
				"starts",
				"MUST",
				"system",
				"the suite's program",
				"The suite starts, and gives its plan.",
				"docs/architecture.md",
				"Keep the suites in the runner's own folder, all from one build."
			};
	}
	if (with_own)
		qualify_describe(&catalogue);
	return &catalogue;
}

bool names_rule(const char *name, const struct rule_text *rule)
{
	const char *rest = after_prefix(name, rule->suite->name), *id;

	if (!rest || *rest != '.')
		return rest && !*rest;
	id = strrchr(rest, '.');
	return strcmp(id + 1, rule->id) == 0 && (id == rest || id == strchr(rest + 1, '.'));
}
