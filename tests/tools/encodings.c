// SPDX-License-Identifier: GPL-2.0
/* encodings SYSROOT: prints "pmu event config config1 config2" for each event that is complete. */
#include <inttypes.h>

#include "engine/options.h"
#include "engine/source.h"
#include "model/encode.h"

int main(int argc, char **argv)
{
	static struct machine machine;

	options.sysroot = argv[argc - 1];
	load_machine(&machine, true);
	for_each_pmu(pmu, &machine) {
		for_each_event(event, pmu) {
			struct encoding code = { 0 };

			if (encode_terms(pmu, event->terms, &code) && !code.has_parameters)
				printf("%s %s %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", pmu->name,
				       event->name, code.config[0], code.config[1], code.config[2]);
		}
	}
	return 0;
}
