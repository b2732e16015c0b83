/* SPDX-License-Identifier: GPL-2.0 */
/* Which CPUs are online, and which of them share a core, a cache, a die, a package or a node. */
#ifndef PMUCHECK_TOPOLOGY_H
#define PMUCHECK_TOPOLOGY_H

#include "base/cpuset.h"
#include "capture.h"

enum domain {
	DOMAIN_UNKNOWN,
	DOMAIN_CORE,
	DOMAIN_L2,
	DOMAIN_L3,
	DOMAIN_DIE, /* the package, where the kernel names no dies */
	DOMAIN_PACKAGE,
	DOMAIN_NODE,
	DOMAIN_MACHINE,
	NR_DOMAINS
};

struct topology {
	const struct capture *capture;
	struct cpuset online; /* empty if the capture does not tell */
};

void topology_read(struct topology *topology, const struct capture *capture);
const char *domain_name(enum domain domain);
/*
 * For each online CPU, the lowest online CPU in the same @domain; NULL if that is not known for
 * all of them. The table is kept, for one topology per process.
 */
const int *topology_leaders(const struct topology *topology, enum domain domain);
/* The online CPUs that share @domain with @cpu; none if that is not known. */
struct cpuset topology_peers(const struct topology *topology, enum domain domain, int cpu);
/* The online CPUs of a NUMA node. Returns false if the capture has no such node. */
bool topology_node_cpus(const struct topology *topology, int node, struct cpuset *cpus);
/* The list of CPUs that share @cpu's data or unified cache of @level, or NULL if it has none. */
const char *topology_cache_list(const struct topology *topology, int cpu, int level);

#endif
