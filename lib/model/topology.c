// SPDX-License-Identifier: GPL-2.0
#include "topology.h"

#include <stdlib.h>
#include <string.h>

#define UNKNOWN_ID (-1)

void topology_read(struct topology *topology, const struct capture *capture)
{
	static const char *const lists[] = { "possible", "present", "online" };

	*topology = (struct topology){ .capture = capture };
	for_each(name, lists, COUNT_OF(lists)) {
		const char *list = capture_get(capture, CPU_ROOT "/%s", *name);
		const char *problem = cpuset_parse(&topology->online, list ? list : "");

		if (problem)
			die("%s: " CPU_ROOT "/%s: %s", capture_name(capture), *name, problem);
	}
}

const char *domain_name(enum domain domain)
{
	static const char *const names[] = {
		[DOMAIN_UNKNOWN] = "domain", [DOMAIN_CORE] = "core",
		[DOMAIN_L2] = "L2 cluster",  [DOMAIN_L3] = "L3 cache",
		[DOMAIN_DIE] = "die",	     [DOMAIN_PACKAGE] = "package",
		[DOMAIN_NODE] = "node",	     [DOMAIN_MACHINE] = "machine",
	};

	return names[domain];
}

bool topology_node_cpus(const struct topology *topology, int node, struct cpuset *cpus)
{
	const char *list = capture_get(topology->capture, NODE_ROOT "/node%d/cpulist", node);

	if (!list || cpuset_parse(cpus, list))
		return false;
	*cpus = cpuset_and(cpus, &topology->online);
	return true;
}

const char *topology_cache_list(const struct topology *topology, int cpu, int level)
{
	const struct capture *capture = topology->capture;
	const char *value;

	for (int i = 0;
	     (value = capture_get(capture, CPU_ROOT "/cpu%d/cache/index%d/level", cpu, i)); i++) {
		const char *type =
			capture_get(capture, CPU_ROOT "/cpu%d/cache/index%d/type", cpu, i);

		if (parse_decimal(value) == level && !(type && strcmp(type, "Instruction") == 0))
			return capture_get(capture, CPU_ROOT "/cpu%d/cache/index%d/shared_cpu_list",
					   cpu, i);
	}
	return NULL;
}

static const char *topology_file(const struct topology *topology, int cpu, const char *name)
{
	return capture_get(topology->capture, CPU_ROOT "/cpu%d/topology/%s", cpu, name);
}

static int first_in_list(const char *list)
{
	struct cpuset cpus;

	return list && !cpuset_parse(&cpus, list) ? cpuset_first(&cpus) : UNKNOWN_ID;
}

/* A number that the CPUs of one domain have in common. */
static int64_t domain_id(const struct topology *topology, enum domain domain, int cpu)
{
	int64_t package = parse_decimal(topology_file(topology, cpu, "physical_package_id"));

	switch (domain) {
	case DOMAIN_CORE:
		return first_in_list(topology_file(topology, cpu, "thread_siblings_list"));
	case DOMAIN_L2:
		return first_in_list(topology_cache_list(topology, cpu, 2));
	case DOMAIN_L3:
		return first_in_list(topology_cache_list(topology, cpu, 3));
	case DOMAIN_DIE:
		if (package == UNKNOWN_ID)
			return UNKNOWN_ID;
		return package << 32 |
		       (uint32_t)parse_decimal(topology_file(topology, cpu, "die_id"));
	case DOMAIN_PACKAGE:
		return package;
	case DOMAIN_MACHINE:
		return 0;
	default:
		return UNKNOWN_ID;
	}
}

static void read_node_ids(const struct topology *topology, int64_t *ids)
{
	struct attributes nodes = attributes_under(topology->capture->files, NODE_ROOT "/");

	for_each(node, nodes.items, nodes.count) {
		struct cpuset cpus;

		cpuset_parse(&cpus, node->value);
		for_each_cpu(cpu, &cpus)
			ids[cpu] = node - nodes.items;
	}
}

static bool find_leaders(const struct topology *topology, enum domain domain, int *leaders)
{
	static int64_t ids[MAX_CPUS];
	int domains = 0;

	for_each_cpu(cpu, &topology->online)
		ids[cpu] = domain_id(topology, domain, cpu);
	if (domain == DOMAIN_NODE)
		read_node_ids(topology, ids);
	for_each_cpu(cpu, &topology->online) {
		int leader = 0;

		if (ids[cpu] == UNKNOWN_ID)
			return false;
		while (ids[leader] != ids[cpu] || !cpuset_has(&topology->online, leader))
			leader++;
		leaders[cpu] = leader;
		domains += leader == cpu;
	}
	/* One L2 for all is what the kernel assumes when firmware describes no caches. */
	return domains > (domain == DOMAIN_L2);
}

const int *topology_leaders(const struct topology *topology, enum domain domain)
{
	static struct {
		bool tried, known;
		int leaders[MAX_CPUS];
	} tables[NR_DOMAINS];

	if (!tables[domain].tried) {
		tables[domain].tried = true;
		tables[domain].known = find_leaders(topology, domain, tables[domain].leaders);
	}
	return tables[domain].known ? tables[domain].leaders : NULL;
}

struct cpuset topology_peers(const struct topology *topology, enum domain domain, int cpu)
{
	const int *leaders = topology_leaders(topology, domain);
	struct cpuset peers = { 0 };

	if (!leaders || !cpuset_has(&topology->online, cpu))
		return peers;
	for_each_cpu(other, &topology->online)
		if (leaders[other] == leaders[cpu])
			cpuset_add(&peers, other);
	return peers;
}
