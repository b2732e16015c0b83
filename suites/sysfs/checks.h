/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCHECK_SYSFS_CHECKS_H
#define PMUCHECK_SYSFS_CHECKS_H

#include "engine/rule.h"

#define for_each_file(file, folder) for_each(file, (folder).items, (folder).count)

/* terms.c */
void check_event_syntax(const struct pmu *pmu);
void check_terms_known(const struct pmu *pmu);
void check_terms_fit(const struct pmu *pmu);
void check_terms_once(const struct pmu *pmu);
void check_terms_apart(const struct pmu *pmu);
void check_event_name_case(const struct pmu *pmu);

/* companions.c */
bool has_companions(const struct pmu *pmu);
bool has_scales(const struct pmu *pmu);
bool has_units(const struct pmu *pmu);
bool has_flags(const struct pmu *pmu);
void check_scale(const struct pmu *pmu);
void check_unit(const struct pmu *pmu);
void check_event_flags(const struct pmu *pmu);
void check_companions(const struct pmu *pmu);

/* cpus.c */
bool has_cpu_lists(const struct pmu *pmu);
void check_cpu_lists(const struct pmu *pmu);
void check_cpumask_present(const struct pmu *pmu);
bool system_pmu_lists_cpus(const struct pmu *pmu);
void check_cpumask_online(const struct pmu *pmu);
bool has_known_domain(const struct pmu *pmu);
void check_cpumask_domains(const struct pmu *pmu);
bool has_associated_cpus(const struct pmu *pmu);
void check_cpumask_associated(const struct pmu *pmu);
bool core_pmu_lists_cpus(const struct pmu *pmu);
void check_cpus_disjoint(const struct pmu *pmu);

/* naming.c */
void check_instance_name(const struct pmu *pmu);
bool has_system_formats(const struct pmu *pmu);
void check_formats_nest(const struct pmu *pmu);
bool has_documented_parameters(const struct pmu *pmu);
void check_parameters(const struct pmu *pmu);

#endif
