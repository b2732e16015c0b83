// SPDX-License-Identifier: GPL-2.0
/* The name and the terms of each event. */
#include <inttypes.h>
#include <string.h>

#include "checks.h"
#include "model/encode.h"

#define for_each_term(term, event) for (const char *rest = (event)->terms; next_term(&rest, term);)

static void fail_event(const struct event *event, const char *expected, const char *seen)
{
	rule_fail(str("events/%s", event->name), expected, str("%s in \"%s\"", seen, event->terms));
}

void check_event_syntax(const struct pmu *pmu)
{
	struct term term;

	for_each_event(event, pmu) {
		for_each_term(&term, event) {
			if (breached(term.malformed)) {
				fail_event(event,
					   "terms such as edge, event=0x1 or core=?, with commas "
					   "between",
					   *event->terms ? "a malformed term" : "no term");
				break;
			}
		}
	}
}

void check_terms_known(const struct pmu *pmu)
{
	struct field field;
	struct term term;

	for_each_event(event, pmu)
		for_each_term(&term, event)
			if (breached(!term.malformed && !term_field(pmu, term.name, &field)))
				fail_event(event, str("a file format/%s", term.name),
					   str("the unknown term %s", term.name));
}

void check_terms_fit(const struct pmu *pmu)
{
	bool compared = false;
	struct field field;
	struct term term;

	for_each_event(event, pmu) {
		for_each_term(&term, event) {
			if (term.malformed || !term_field(pmu, term.name, &field) || !field.mask)
				continue;
			compared = true;
			if (breached(!field_holds(field, term.value)))
				fail_event(event,
					   str("%s within %d bits", term.name,
					       __builtin_popcountll(field.mask)),
					   str("0x%" PRIx64, term.value));
		}
	}
	if (!compared)
		rule_skip(
			"no term of any event has a valid format to fit; see the rules on formats "
			"and terms");
}

/* Compares each term with those before it, until @clash reports one. */
static void compare_terms(const struct pmu *pmu,
			  bool (*clash)(const struct pmu *, const struct event *,
					const struct term *, const struct term *))
{
	static struct term terms[NR_CONFIG_WORDS * 64];

	for_each_event(event, pmu) {
		bool reported = !breached(strchr(event->terms, ','));
		const char *rest = event->terms;

		for (struct term *term = terms;
		     !reported && term < terms + COUNT_OF(terms) && next_term(&rest, term); term++)
			for (const struct term *earlier = terms; !reported && earlier < term;
			     earlier++)
				reported = !term->malformed && !earlier->malformed &&
					   clash(pmu, event, earlier, term);
	}
}

static bool repeats(const struct pmu *pmu, const struct event *event, const struct term *a,
		    const struct term *b)
{
	(void)pmu;
	if (strcmp(a->name, b->name) != 0)
		return false;
	fail_event(event, "each term once", str("%s twice", a->name));
	return true;
}

void check_terms_once(const struct pmu *pmu)
{
	compare_terms(pmu, repeats);
}

/* "config=0x1" claims only the bits that it sets; a format claims its whole field. */
static struct field claimed_by(const struct pmu *pmu, const struct term *term)
{
	struct field field;

	term_field(pmu, term->name, &field);
	if (!pmu_format(pmu, term->name))
		field.mask &= term->value;
	return field;
}

static uint64_t set_by(const struct pmu *pmu, const struct term *term)
{
	struct field field;

	term_field(pmu, term->name, &field);
	return field_pack(field, term->value);
}

static bool collides(const struct pmu *pmu, const struct event *event, const struct term *a,
		     const struct term *b)
{
	struct field first = claimed_by(pmu, a), second = claimed_by(pmu, b);
	uint64_t shared = first.word == second.word ? first.mask & second.mask : 0;
	bool disagree;

	if (!shared || strcmp(a->name, b->name) == 0)
		return false;
	/* Terms that agree on their shared bits still give the right encoding. */
	disagree =
		a->is_parameter || b->is_parameter || ((set_by(pmu, a) ^ set_by(pmu, b)) & shared);
	(disagree ? rule_fail : rule_warn)(str("events/%s", event->name),
					   "terms with bits of their own",
					   str("%s and %s share bits 0x%" PRIx64 " in \"%s\"",
					       a->name, b->name, shared, event->terms));
	return disagree;
}

void check_terms_apart(const struct pmu *pmu)
{
	compare_terms(pmu, collides);
}

void check_event_name_case(const struct pmu *pmu)
{
	/* perf's own names for cache events, which POWER repeats in sysfs. */
	static const char *const cache_names[] = { "L1-[di]cache-*", "LLC-*", "[di]TLB-*" };

	for_each_event(event, pmu) {
		bool mixed = strpbrk(event->name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") &&
			     strpbrk(event->name, "abcdefghijklmnopqrstuvwxyz");

		for (size_t i = 0; mixed && i < COUNT_OF(cache_names); i++)
			mixed = !glob_matches(cache_names[i], event->name);
		if (breached(mixed))
			rule_fail(str("events/%s", event->name), "all lower case or all upper case",
				  "mixed case");
	}
}
