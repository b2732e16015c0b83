// SPDX-License-Identifier: GPL-2.0
/* The code behind each named event, and the codes that a chip's errata rule out. */
#include <inttypes.h>

#include "drivers/power.h"
#include "model/generic_events.h"
#include "probes/contract.h"
#include "probes/expect.h"

FILE_ORDER(3);

#define P8 POWER_8
#define P9 POWER_9
#define P10 POWER_10_ON
#define DD1 POWER_10_DD1
#define DD2 POWER_10_DD2
#define P12 POWER_12
#define ISA POWER_FALLBACK

#define NO_EVENTS "the driver lists no events"
#define PVR_SCALE_UP 0x2000
#define PVR_REVISION 0x0f0f

/* clang-format off */
static const struct power_event {
	const char *name;
	uint64_t families;
	uint64_t code;
	enum feature feature;
} events[] = {
	{ "cpu-cycles",			P8 | P9,		0x1e, 0 },
	{ "cpu-cycles",			P10 | ISA,		0x600f4, 0 },
	{ "instructions",		P8 | P9,		0x2, 0 },
	{ "instructions",		P10 | ISA,		0x500fa, 0 },
	{ "stalled-cycles-frontend",	P8 | P9 | ISA,		0x100f8, 0 },
	{ "stalled-cycles-backend",	P8,			0x4000a, 0 },
	{ "stalled-cycles-backend",	P9,			0x1e054, 0 },
	{ "branch-instructions",	P8 | P12,		0x10068, 0 },
	{ "branch-instructions",	P9 | DD1,		0x4d05e, 0 },
	{ "branch-instructions",	DD2,			0x2f04a, 0 },
	{ "branch-misses",		P8 | P9 | DD1 | ISA,	0x400f6, 0 },
	{ "branch-misses",		DD2,			0x3e098, 0 },
	{ "branch-misses",		P12,			0x27098, 0 },
	{ "cache-references",		P8,			0x100ee, 0 },
	{ "cache-references",		P9 | P10,		0x100fc, 0 },
	{ "cache-misses",		P8 | DD1,		0x3e054, 0 },
	{ "cache-misses",		P9,			0x2c04e, 0 },
	{ "cache-misses",		DD2 | P12 | ISA,	0x400f0, 0 },
	{ "mem_access",			P8,			0x10401e0, POWER8_MEM_ACCESS },
	{ "mem-loads",			P9,			0x34340401e0, POWER9_MEMORY_EVENTS },
	{ "mem-loads",			P10,			0x35340401e0, 0 },
	{ "mem-stores",			P9,			0x343c0401e0, POWER9_MEMORY_EVENTS },
	{ "mem-stores",			P10,			0x353c0401e0, 0 },
	{ "L1-dcache-loads",		P8,			0x100ee, 0 },
	{ "L1-dcache-loads",		P9 | P10,		0x100fc, 0 },
	{ "L1-dcache-load-misses",	P8 | P10,		0x3e054, 0 },
	{ "L1-dcache-load-misses",	P9,			0x2c04e, 0 },
	{ "L1-dcache-load-misses",	ISA,			0x400f0, 0 },
	{ "L1-dcache-store-misses",	P8 | P9 | P10 | ISA,	0x300f0, 0 },
	{ "L1-dcache-prefetches",	P8,			0xd8b8, 0 },
	{ "L1-dcache-prefetches",	P9,			0x20054, 0 },
	{ "L1-dcache-prefetches",	P10,			0x1002c, 0 },
	{ "L1-icache-loads",		P8 | P9 | P10,		0x4080, 0 },
	{ "L1-icache-load-misses",	P8 | P9,		0x200fd, 0 },
	{ "L1-icache-load-misses",	P10 | ISA,		0x200fc, 0 },
	{ "L1-icache-prefetches",	P8,			0x408e, 0 },
	{ "L1-icache-prefetches",	P9,			0x488c, 0 },
	{ "L1-icache-prefetches",	P10,			0x40a0, 0 },
	{ "LLC-loads",			P8 | P9,		0x4c042, 0 },
	{ "LLC-loads",			DD1 | DD2,		0x1340000001c040, 0 },
	{ "LLC-loads",			P12,			0x10340000003c040, 0 },
	{ "LLC-load-misses",		P8 | P9 | P10 | ISA,	0x300fe, 0 },
	{ "LLC-stores",			P8,			0x17080, 0 },
	{ "LLC-stores",			DD2 | P12,		0x10000046080, POWER10_CACHE_EVENTS },
	{ "LLC-store-misses",		P8,			0x17082, 0 },
	{ "LLC-store-misses",		DD2 | P12,		0x26880, POWER10_CACHE_EVENTS },
	{ "LLC-prefetches",		P8 | P9,		0x4e052, 0 },
	{ "LLC-prefetches",		DD2 | P12,		0x100000016080, POWER10_CACHE_EVENTS },
	{ "branch-loads",		P8,			0x10068, 0 },
	{ "branch-loads",		P9 | P10,		0x4d05e, 0 },
	{ "branch-load-misses",		P8 | P9 | P10 | ISA,	0x400f6, 0 },
	{ "dTLB-load-misses",		P8 | P9 | P10 | ISA,	0x300fc, 0 },
	{ "iTLB-load-misses",		P8 | P9 | P10 | ISA,	0x400fc, 0 },
};

/* Events that miscount on scale-out POWER9 chips of one revision. */
static const struct erratum {
	uint32_t code;
	bool on_dd21, on_dd22;
} errata[] = {
	{ 0x100f4, true, false }, { 0x10134, true, false }, { 0x1f056, true, false },
	{ 0x20112, true, false }, { 0x2d024, true, false }, { 0x3006c, true, false },
	{ 0x3405e, true, false }, { 0x3e15c, true, false }, { 0x3f056, true, false },
	{ 0x4e014, true, false }, { 0x4003c, true, true },
	{ 0x1c058, false, true }, { 0x1c05a, false, true }, { 0x1c05c, false, true },
	{ 0x1d15c, false, true }, { 0x2c056, false, true }, { 0x2c05a, false, true },
	{ 0x2d152, false, true }, { 0x2d156, false, true }, { 0x2d15e, false, true },
	{ 0x3c056, false, true }, { 0x3d152, false, true }, { 0x3d156, false, true },
	{ 0x4c056, false, true }, { 0x4c05a, false, true }, { 0x4c15e, false, true },
};
/* clang-format on */

/* What gave the driver the bulk of its list. */
static enum feature list_of(enum power_family family)
{
	if (family == POWER_FALLBACK)
		return POWER_FALLBACK_EVENTS;
	return family == POWER_8 ? POWER8_EVENT_NAMES : ALWAYS;
}

/* The first fallback driver had cycles and instructions on the programmable counters. */
static bool is_early_fallback_code(const struct pmu *pmu, uint64_t expected, uint64_t seen)
{
	return power_uses_fallback(pmu) &&
	       ((expected == 0x600f4 && seen == 0x1e) || (expected == 0x500fa && seen == 0x2)) &&
	       release_excuses(pmu, POWER_FALLBACK_EVENTS);
}

static bool has_code(const struct pmu *pmu, const struct event *event, uint64_t code)
{
	struct encoding encoding = { 0 };

	return encode_terms(pmu, event->terms, &encoding) && !encoding.config[1] &&
	       (encoding.config[0] == code ||
		is_early_fallback_code(pmu, code, encoding.config[0]));
}

static void check_event_codes(const struct pmu *pmu)
{
	enum power_family family = power_family(pmu);
	size_t checked = 0;

	for_each(event, events, COUNT_OF(events)) {
		const struct event *found = pmu_event(pmu, event->name);

		if (!(event->families & family) ||
		    (!found && (release_excuses(pmu, list_of(family)) ||
				release_excuses(pmu, event->feature))))
			continue;
		checked += found != NULL;
		if (may_lack_part_of(pmu, found))
			continue;
		expect_that(found && has_code(pmu, found, event->code),
			    str("events/%s", event->name),
			    str("\"event=0x%02" PRIx64 "\"", event->code),
			    quoted(found ? found->terms : NULL));
	}
	if (!checked) {
		need_feature(pmu, list_of(family));
		rule_skip(NO_EVENTS);
	}
	if (checked < pmu->nr_events)
		rule_note("not checked: %zu events that are not in this generation's table",
			  pmu->nr_events - checked);
}

RULE({
	.id = "event-codes",
	.says = "events/ has each of this generation's events, with its own code.",
	.source = "arch/powerpc/perf/power*-events-list.h",
	.oracle = BY_DRIVER,
	.breach = WRONG_COUNT,
	.fix = "Correct the code, or the choice of list: POWER10 DD1 has its own.",
	.applies = has_power_tables,
	.check = check_event_codes,
});

static void expect_refused_unless_listed(const struct pmu *pmu, uint32_t type, uint64_t config)
{
	struct probe probe = generic_probe(pmu, type, config);
	struct generic_event listed;

	for_each_event(event, pmu)
		if (generic_event_named(event->name, &listed) && listed.type == type &&
		    listed.config == config)
			return;
	expect_refused(&probe, EOPNOTSUPP, EINVAL, ENOENT);
}

static void check_unlisted_generic(const struct pmu *pmu)
{
	/* The one event that the native drivers map and do not list. */
	uint64_t icache_fills = CACHE_CONFIG(PERF_COUNT_HW_CACHE_L1I, PERF_COUNT_HW_CACHE_OP_WRITE,
					     PERF_COUNT_HW_CACHE_RESULT_ACCESS);

	working_event(pmu, THAT_OPENS);
	if (!has_events(pmu))
		rule_skip(NO_EVENTS);
	for (uint64_t id = 0; id < PERF_COUNT_HW_MAX; id++)
		expect_refused_unless_listed(pmu, PERF_TYPE_HARDWARE, id);
	for (uint64_t cache = 0; cache < PERF_COUNT_HW_CACHE_MAX; cache++) {
		for (uint64_t i = 0; i < 2ULL * PERF_COUNT_HW_CACHE_OP_MAX; i++) {
			uint64_t config = CACHE_CONFIG(cache, i / 2, i % 2);

			if (config != icache_fills)
				expect_refused_unless_listed(pmu, PERF_TYPE_HW_CACHE, config);
		}
	}
}

RULE({
	.id = "unlisted-generic",
	.says = "A generic or cache event that sysfs does not list is refused.",
	.source = "arch/powerpc/perf/power*-pmu.c: generic_events, cache_events",
	.oracle = BY_DRIVER,
	.breach = UNTIDY,
	.fix = "Put 0 or -1 in the map for an event that the CPU lacks, or list it.",
	.applies = has_power_tables,
	.needs = LIVE_KERNEL,
	.check = check_unlisted_generic,
});

static void check_errata_events(const struct pmu *pmu)
{
	uint32_t revision = pmu->machine->identity.pvr & (PVR_SCALE_UP | PVR_REVISION);
	struct probe probe = generic_probe(pmu, PERF_TYPE_RAW, 0x1e);

	open_control(&probe);
	need_feature(pmu, POWER9_ERRATA);
	for_each(erratum, errata, COUNT_OF(errata)) {
		probe.attr.config = erratum->code;
		if ((revision == 0x0201 && erratum->on_dd21) ||
		    (revision == 0x0202 && erratum->on_dd22))
			expect_refused(&probe, EINVAL);
		else
			probe_close(expect_opens(&probe));
	}
}

static bool is_power9(const struct pmu *pmu)
{
	return is_power_of(pmu, POWER_9);
}

RULE({
	.id = "errata-events",
	.says = "POWER9 refuses the events that miscount on its revision, and no others of "
		"them.",
	.source = "arch/powerpc/perf/power9-pmu.c: init_power9_pmu",
	.oracle = BY_DRIVER,
	.breach = WRONG_COUNT,
	.fix = "Choose the list by the PVR's revision, for scale-out chips only.",
	.applies = is_power9,
	.needs = LIVE_KERNEL,
	.check = check_errata_events,
});
