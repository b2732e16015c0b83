// SPDX-License-Identifier: GPL-2.0
/* The name and the terms of each event. */
#include <inttypes.h>
#include <string.h>

#include "engine/rule.h"
#include "model/encode.h"

FILE_ORDER(3);

#define ABI "Documentation/ABI/testing/sysfs-bus-event_source-devices"
#define PERF_TOOL "tools/perf/util/pmu.c"
#define for_each_term(term, event) for (const char *rest = (event)->terms; next_term(&rest, term);)

static const char *file_of(const struct event *event)
{
	return str("events/%s", event->name);
}

static const char *found_in(const struct event *event, const char *what)
{
	return str("%s in \"%s\"", what, event->terms);
}

static void check_event_syntax(const struct pmu *pmu)
{
	struct term term;

	for_each_event(event, pmu) {
		for_each_term(&term, event) {
			if (!expect_that(
				    !term.malformed, file_of(event),
				    "terms such as edge, event=0x1 or core=?, with commas between",
				    found_in(event,
					     *event->terms ? "a malformed term" : "no term")))
				break;
		}
	}
}

RULE({
	.id = "event-syntax",
	.says = "Each event is a list of term, term=number or term=?.",
	.source = ABI "-events",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Print the event as event=0x1,umask=0x2, with 0x before hexadecimal digits.",
	.applies = has_events,
	.check = check_event_syntax,
});

static void check_terms_known(const struct pmu *pmu)
{
	struct field field;
	struct term term;

	for_each_event(event, pmu)
		for_each_term(&term, event)
			expect_that(term.malformed || term_field(pmu, term.name, &field),
				    file_of(event), str("a file format/%s", term.name),
				    found_in(event, str("the unknown term %s", term.name)),
				    .excused = may_be_left_out(pmu));
}

RULE({
	.id = "terms-known",
	.says = "Each term of an event is a format, or built into perf.",
	.source = ABI "-events",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Add the format attribute, or correct the term's spelling.",
	.applies = has_events,
	.check = check_terms_known,
});

/* Compares each term with those before it, until @clash reports one. */
static void compare_terms(const struct pmu *pmu,
			  bool (*clash)(const struct pmu *, const struct event *,
					const struct term *, const struct term *))
{
	static struct term terms[NR_CONFIG_WORDS * 64];

	for_each_event(event, pmu) {
		bool reported = evidence(!strchr(event->terms, ','));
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
	/* A value that is merged with itself still gives the right encoding. */
	bool disagree = a->value != b->value || a->is_parameter != b->is_parameter;

	(void)pmu;
	if (strcmp(a->name, b->name) != 0)
		return false;
	rule_breach(file_of(event), "each term once",
		    str("%s twice in \"%s\"", a->name, event->terms), .warns = !disagree);
	return disagree;
}

static void check_terms_once(const struct pmu *pmu)
{
	compare_terms(pmu, repeats);
}

RULE({
	.id = "terms-once",
	.says = "No event repeats a term.",
	.source = PERF_TOOL ": pmu_config_term",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Remove the repeat; perf would merge the two values.",
	.applies = has_events,
	.check = check_terms_once,
});

static void check_terms_fit(const struct pmu *pmu)
{
	bool compared = false;
	struct field field;
	struct term term;

	for_each_event(event, pmu) {
		for_each_term(&term, event) {
			if (term.malformed || !term_field(pmu, term.name, &field) || !field.mask)
				continue;
			compared = true;
			expect_that(field_holds(field, term.value), file_of(event),
				    str("%s within %d bits", term.name,
					__builtin_popcountll(field.mask)),
				    found_in(event, str("0x%" PRIx64, term.value)));
		}
	}
	if (!compared)
		rule_skip(
			"no term of any event has a valid format to fit; see the rules on formats "
			"and terms");
}

RULE({
	.id = "terms-fit",
	.says = "Each value fits the bits of its format.",
	.source = PERF_TOOL ": pmu_config_term",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Widen the format or correct the value; perf refuses the event as it is.",
	.applies = has_events,
	.check = check_terms_fit,
});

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
	rule_breach(file_of(event), "terms with bits of their own",
		    str("%s and %s share bits 0x%" PRIx64 " in \"%s\"", a->name, b->name, shared,
			event->terms),
		    .warns = !disagree);
	return disagree;
}

static void check_terms_apart(const struct pmu *pmu)
{
	compare_terms(pmu, collides);
}

RULE({
	.id = "terms-apart",
	.says = "Terms used in one event do not collide, though formats may overlap.",
	.source = "commit f87e9114b5e5 (perf/arm-cmn: Move overlapping wp_combine field)",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Move one of the two fields to free bits.",
	.applies = has_events,
	.check = check_terms_apart,
});

static void check_event_name_case(const struct pmu *pmu)
{
	/* perf's own names for cache events, which POWER repeats in sysfs. */
	static const char *const cache_names[] = { "L1-[di]cache-*", "LLC-*", "[di]TLB-*" };

	for_each_event(event, pmu) {
		bool mixed = strpbrk(event->name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") &&
			     strpbrk(event->name, "abcdefghijklmnopqrstuvwxyz");

		for (size_t i = 0; mixed && i < COUNT_OF(cache_names); i++)
			mixed = !glob_matches(cache_names[i], event->name);
		expect_that(!mixed, file_of(event), "all lower case or all upper case",
			    "mixed case");
	}
}

RULE({
	.id = "event-name-case",
	.says = "An event's name is all lower case or all upper case.",
	.source = ABI "-events",
	.oracle = BY_ABI,
	.breach = UNTIDY,
	.fix = "Use lower case; perf looks a name up in one case, then the other.",
	.applies = has_events,
	.check = check_event_name_case,
});
