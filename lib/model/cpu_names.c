// SPDX-License-Identifier: GPL-2.0
#include "cpu_names.h"

struct name {
	unsigned long id;
	const char *name;
};

/* clang-format off */
/* MIDR implementer << 12 | part */
static const struct name arm_cores[] = {
	{ 0x00051, "QEMU max" },
	{ 0x41c07, "Cortex-A7" },	{ 0x41c08, "Cortex-A8" },	{ 0x41c09, "Cortex-A9" },
	{ 0x41c0e, "Cortex-A17" },	{ 0x41c0f, "Cortex-A15" },	{ 0x41d03, "Cortex-A53" },
	{ 0x41d04, "Cortex-A35" },	{ 0x41d05, "Cortex-A55" },	{ 0x41d07, "Cortex-A57" },
	{ 0x41d08, "Cortex-A72" },	{ 0x41d09, "Cortex-A73" },	{ 0x41d0a, "Cortex-A75" },
	{ 0x41d0b, "Cortex-A76" },	{ 0x41d0c, "Neoverse-N1" },	{ 0x41d0d, "Cortex-A77" },
	{ 0x41d40, "Neoverse-V1" },	{ 0x41d41, "Cortex-A78" },	{ 0x41d44, "Cortex-X1" },
	{ 0x41d46, "Cortex-A510" },	{ 0x41d47, "Cortex-A710" },	{ 0x41d48, "Cortex-X2" },
	{ 0x41d49, "Neoverse-N2" },	{ 0x41d4d, "Cortex-A715" },	{ 0x41d4e, "Cortex-X3" },
	{ 0x41d4f, "Neoverse-V2" },	{ 0x41d80, "Cortex-A520" },	{ 0x41d81, "Cortex-A720" },
	{ 0x42516, "ThunderX2 (Broadcom Vulcan)" },
	{ 0x430a1, "ThunderX" },	{ 0x430af, "ThunderX2" },
	{ 0x46001, "A64FX" },		{ 0x48d01, "TaiShan v110" },
	{ 0x51201, "Qualcomm Kryo" },	{ 0x51205, "Qualcomm Kryo Gold" },
	{ 0x51211, "Qualcomm Kryo Silver" }, { 0x51c00, "Qualcomm Falkor" },
	{ 0x61022, "Apple M1 Icestorm" },	{ 0x61023, "Apple M1 Firestorm" },
	{ 0x61024, "Apple M1 Pro Icestorm" },	{ 0x61025, "Apple M1 Pro Firestorm" },
	{ 0x61028, "Apple M1 Max Icestorm" },	{ 0x61029, "Apple M1 Max Firestorm" },
	{ 0xc0ac3, "AmpereOne" },
};

static const struct name intel_models[] = {
	{ 63, "Haswell-EP" },	{ 79, "Broadwell-EP" },	{ 85, "Skylake-SP" },
	{ 106, "Ice Lake-SP" },	{ 143, "Sapphire Rapids" },
};

static const struct name intel_hybrid_models[] = {
	{ 151, "Alder Lake" },	{ 154, "Alder Lake" },	{ 170, "Meteor Lake" },
	{ 183, "Raptor Lake" },	{ 186, "Raptor Lake" },	{ 191, "Raptor Lake" },
	{ 189, "Lunar Lake" },	{ 197, "Arrow Lake" },	{ 198, "Arrow Lake" },
};

static const struct name s390_machines[] = {
	{ 2827, "zEC12" },	{ 2964, "z13" },	{ 2965, "z13s" },	{ 3906, "z14" },
	{ 3907, "z14" },	{ 8561, "z15" },	{ 8562, "z15" },	{ 3931, "z16" },
};
/* clang-format on */

static const char *look_up(const struct name *names, size_t count, unsigned long id)
{
	for_each(entry, names, count)
		if (entry->id == id)
			return entry->name;
	return NULL;
}

const char *arm_core_name(unsigned long implementer, unsigned long part)
{
	return look_up(arm_cores, COUNT_OF(arm_cores), implementer << 12 | part);
}

const char *intel_model_name(int family_6_model, bool *is_hybrid)
{
	const char *name =
		look_up(intel_hybrid_models, COUNT_OF(intel_hybrid_models), family_6_model);

	*is_hybrid = name;
	return name ? name : look_up(intel_models, COUNT_OF(intel_models), family_6_model);
}

const char *s390_machine_name(unsigned long type)
{
	return look_up(s390_machines, COUNT_OF(s390_machines), type);
}
