// SPDX-License-Identifier: GPL-2.0
#include "support.h"

#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define MAX_BACKENDS 16
#define MAX_DESCRIPTORS 1024

static struct backend {
	uint64_t base, size;
	char *bytes;
} backends[MAX_BACKENDS];

static bool is_backend(int fd)
{
	char path[32], target[64] = "";

	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	return readlink(path, target, sizeof(target) - 1) > 0 &&
	       strstr(target, "memory-backend-memfd");
}

/* A plugin cannot write to a guest through QEMU 10's interface. */
void map_guest_ram(uint64_t base)
{
	struct backend *next = backends;

	for (int fd = 0; fd < MAX_DESCRIPTORS && next < backends + MAX_BACKENDS; fd++) {
		if (!is_backend(fd))
			continue;
		next->base = base;
		next->size = lseek(fd, 0, SEEK_END);
		next->bytes = mmap(NULL, next->size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
		if (next->bytes == MAP_FAILED)
			err(EXIT_FAILURE, "the guest's RAM");
		base += next++->size;
	}
}

void *guest_ram(uint64_t address)
{
	for (const struct backend *each = backends; each < backends + MAX_BACKENDS; each++)
		if (address - each->base < each->size)
			return each->bytes + (address - each->base);
	errx(EXIT_FAILURE, "a model is at %#" PRIx64 ", where the machine has no RAM", address);
}

uint32_t encoding_of(const struct instruction *instruction)
{
	uint32_t encoding = 0;

	qemu_plugin_insn_data(instruction, &encoding, sizeof(encoding));
	return encoding;
}

static void *register_named(const char *name)
{
	struct array *all = qemu_plugin_get_registers();

	for (size_t i = 0; i < all->length; i++) {
		const struct register_description *each =
			(void *)(all->data + i * g_array_get_element_size(all));

		if (!strcmp(each->name, name))
			return each->handle;
	}
	errx(EXIT_FAILURE, "QEMU shows no register called %s", name);
}

uint64_t read_register(struct named_register *wanted)
{
	static struct array *bytes;

	if (!bytes)
		bytes = g_byte_array_new();
	/* The first register's handle may be null. */
	if (!wanted->is_found)
		wanted->handle = register_named(wanted->name);
	wanted->is_found = true;
	bytes->length = 0;
	qemu_plugin_read_register(wanted->handle, bytes);
	return *(uint64_t *)bytes->data;
}

void *zeroed(size_t size)
{
	void *memory = calloc(1, size);

	if (!memory)
		err(EXIT_FAILURE, "a model");
	return memory;
}
