// SPDX-License-Identifier: GPL-2.0
/* The buffer that samples go to, and its first page. */
#include "engine/rule.h"

SUITE_MAIN("ring", "the software PMU, or a core PMU", mapping_topic, flow_topic, fields_topic,
	   side_band_topic, descriptions_topic, clocks_topic, counts_topic, page_clock_topic)
