// SPDX-License-Identifier: GPL-2.0
/* The fields of each generation's event code: in sysfs, and as event_init takes them. */
#include "drivers/power.h"
#include "probes/contract.h"
#include "probes/expect.h"

FILE_ORDER(2);

/* Cycles on PMC4, where POWER9 wants an event of the L2 and L3 units. */
#define CARRIER 0x4001e
/* The bits above are Linux's own, for event-based branches. */
#define HARDWARE_BITS 60

/* clang-format off */
static const struct power_format {
	uint64_t families;
	const char *name, *bits;
	uint64_t legal; /* a value to try, if any */
	enum feature feature;
} formats[] = {
	{ POWER_FALLBACK,		 "event",	 "config:0-19",  0, 0 },
	{ POWER_8,			 "event",	 "config:0-49",  0, 0 },
	{ POWER_9,			 "event",	 "config:0-51",  0, 0 },
	{ POWER_10_ON,			 "event",	 "config:0-59",  0, 0 },
	{ POWER_8_ON | POWER_FALLBACK,	 "pmcxsel",	 "config:0-7",   0xfe, 0 },
	{ POWER_8_ON,			 "mark",	 "config:8",     1, 0 },
	{ POWER_10_ON,			 "radix_scope",	 "config:9",     1, POWER10_RADIX_SCOPE },
	{ POWER_8,			 "combine",	 "config:11",    1, 0 },
	{ POWER_9_ON,			 "combine",	 "config:10-11", 3, 0 },
	{ POWER_8_ON,			 "unit",	 "config:12-15", 0xf, 0 },
	{ POWER_8_ON | POWER_FALLBACK,	 "pmc",		 "config:16-19", 3, 0 },
	{ POWER_8 | POWER_9,		 "cache_sel",	 "config:20-23", 0xf, 0 },
	{ POWER_10_ON,			 "cache_sel",	 "config:20-21", 3, 0 },
	{ POWER_10_ON,			 "sdar_mode",	 "config:22-23", 3, 0 },
	{ POWER_8_ON,			 "sample_mode",	 "config:24-28", 0x1c, 0 },
	{ POWER_8_ON,			 "thresh_sel",	 "config:29-31", 7, 0 },
	{ POWER_8_ON,			 "thresh_stop",	 "config:32-35", 0xe, 0 },
	{ POWER_8_ON,			 "thresh_start", "config:36-39", 0xe, 0 },
	{ POWER_8 | POWER_9,		 "thresh_cmp",	 "config:40-49", 0x3ff, 0 },
	{ POWER_9,			 "sdar_mode",	 "config:50-51", 3, POWER9_SDAR_MODE },
	{ POWER_10_ON,			 "l2l3_sel",	 "config:40-44", 0x1f, 0 },
	{ POWER_10_ON,			 "src_sel",	 "config:45-46", 3, 0 },
	{ POWER_10_ON,			 "invert_bit",	 "config:47",    1, 0 },
	{ POWER_10_ON,			 "src_mask",	 "config:48-53", 0x3f, 0 },
	{ POWER_10_ON,			 "src_match",	 "config:54-59", 0x3f, 0 },
	{ POWER_10_ON,			 "thresh_cmp",	 "config1:0-17", 0x3ffff, POWER10_THRESH_CMP },
};
/* clang-format on */

static struct field field_of(const struct power_format *format)
{
	struct field field;

	parse_format(format->bits, &field);
	return field;
}

static bool is_expected(const struct pmu *pmu, const struct power_format *format)
{
	return (format->families & power_family(pmu)) &&
	       (pmu_format(pmu, format->name) || !release_excuses(pmu, format->feature));
}

static void check_formats(const struct pmu *pmu)
{
	for_each(format, formats, COUNT_OF(formats))
		if (is_expected(pmu, format))
			expect_format_is(pmu, format->name, format->bits);
}

RULE({
	.id = "formats",
	.says = "format/ has each field of this generation's event code, at its own bits.",
	.source = "arch/powerpc/perf/power*-pmu.c: the raw event encoding",
	.oracle = BY_DRIVER,
	.breach = WRONG_COUNT,
	.fix = "Correct the PMU_FORMAT_ATTR(), or add it to the driver's list.",
	.applies = has_power_tables,
	.check = check_formats,
});

static void check_fields_open(const struct pmu *pmu)
{
	struct probe probe = generic_probe(pmu, PERF_TYPE_RAW, CARRIER);

	open_control(&probe);
	for_each(format, formats, COUNT_OF(formats)) {
		struct encoding encoding = { .config = { CARRIER } };
		struct field field = field_of(format);
		int error;

		if (!format->legal || !is_expected(pmu, format))
			continue;
		encoding.config[field.word] &= ~field.mask;
		encoding.config[field.word] |= field_pack(field, format->legal);
		probe_set_encoding(&probe, &encoding);
		error = probe_errno(&probe);
		expect_open(str("format/%s", format->name), 0, error,
			    .expected = str("%s opens", probe_text(&probe)));
	}
}

RULE({
	.id = "fields-open",
	.says = "An event opens with a legal value in any field of its code.",
	.source = "arch/powerpc/perf/isa207-common.c: is_event_valid",
	.oracle = BY_DRIVER,
	.breach = NOT_COUNTED,
	.fix = "Make the mask of valid bits follow the driver's formats.",
	.applies = has_power_tables,
	.needs = LIVE_KERNEL,
	.check = check_fields_open,
});

static void check_reserved_bits(const struct pmu *pmu)
{
	struct probe probe = generic_probe(pmu, PERF_TYPE_RAW, CARRIER);
	uint64_t defined = 0;

	open_control(&probe);
	for_each(format, formats, COUNT_OF(formats))
		if (format->legal && (format->families & power_family(pmu)))
			defined |= field_of(format).mask;
	for (int bit = 0; bit < HARDWARE_BITS; bit++) {
		probe.attr.config = CARRIER | 1ULL << bit;
		if (!(defined >> bit & 1))
			expect_refused(&probe, EINVAL);
	}
}

static bool has_reserved_bits(const struct pmu *pmu)
{
	return is_power_of(pmu, POWER_8 | POWER_9);
}

RULE({
	.id = "reserved-bits",
	.says = "An event code with a bit outside every field is refused with EINVAL.",
	.source = "arch/powerpc/perf/isa207-common.c: is_event_valid",
	.oracle = BY_DRIVER,
	.breach = WRONG_COUNT,
	.fix = "Use this generation's mask of valid bits.",
	.applies = has_reserved_bits,
	.needs = LIVE_KERNEL,
	.check = check_reserved_bits,
});
