// SPDX-License-Identifier: GPL-2.0
#include "cgroups.h"

#include <dirent.h>
#include <fcntl.h>
#include <mntent.h>
#include <stdio.h>
#include <string.h>

#include "engine/rule.h"
#include "probes/lines.h"

#define CONTROLLER "perf_event"

static const char *find_mount(bool is_version_1)
{
	FILE *mounts = setmntent("/proc/self/mounts", "re");
	const struct mntent *mount;
	const char *found = NULL;

	while (mounts && !found && (mount = getmntent(mounts)))
		if (is_version_1 ?
			    !strcmp(mount->mnt_type, "cgroup") && hasmntopt(mount, CONTROLLER) :
			    !strcmp(mount->mnt_type, "cgroup2"))
			found = str("%s", mount->mnt_dir);
	if (mounts)
		endmntent(mounts);
	return found;
}

static int open_other(const char *root, const char *own)
{
	DIR *folder = opendir(root);
	const struct dirent *entry;
	int fd = -1;

	while (folder && fd < 0 && (entry = readdir(folder)))
		if (entry->d_name[0] != '.' &&
		    !after_prefix(str("%s/", own), str("/%s/", entry->d_name)))
			fd = openat(dirfd(folder), entry->d_name,
				    O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (folder)
		closedir(folder);
	return fd;
}

struct cgroups find_cgroups(void)
{
	const char *old = find_line("/proc/self/cgroup", "*[:,]" CONTROLLER "[:,]*");
	const char *line = old ?: find_line("/proc/self/cgroup", "0::*");
	const char *root = find_mount(old), *own = line ? strchr(line, '/') : NULL;
	int fd;

	if (!root || !own)
		rule_skip("no cgroup file system has the " CONTROLLER " controller; mount cgroup2");
	/* A container may have only its own part mounted, and then the path leads nowhere. */
	fd = open(str("%s%s", root, own), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (fd < 0)
		rule_skip("our own cgroup is not below %s; run outside the container", root);
	return (struct cgroups){ fd, open_other(root, own) };
}

void skip_without_controller(void)
{
	if (!find_line("/proc/cgroups", CONTROLLER "\t*\t1"))
		rule_skip("the kernel has no " CONTROLLER
			  " controller; it takes CONFIG_CGROUP_PERF");
}
