// SPDX-License-Identifier: GPL-2.0
/* Puts a suite's rules in order, as they register themselves before main(). */
#include <limits.h>
#include <string.h>

#include "rule.h"

static bool runs_before(const struct registered_rule *one, const struct registered_rule *other)
{
	int by_name = strcmp(one->file, other->file);

	if (one->rule->may_damage != other->rule->may_damage)
		return other->rule->may_damage;
	if (one->file_order != other->file_order)
		return (one->file_order ?: INT_MAX) < (other->file_order ?: INT_MAX);
	return by_name ? by_name < 0 : one->place_in_file < other->place_in_file;
}

void register_rule(struct suite *suite, struct registered_rule entry)
{
	struct registered_rule *place = APPEND(suite->rules, suite->nr_rules);

	for (; place > suite->rules && runs_before(&entry, place - 1); place--)
		*place = place[-1];
	*place = entry;
}
