/* SPDX-License-Identifier: GPL-2.0 */
/* The calls of QEMU's plugin interface that the models use. Debian ships no header for it. */
#ifndef PMUCHECK_LAB_QEMU_H
#define PMUCHECK_LAB_QEMU_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef INTERFACE_VERSION
#define INTERFACE_VERSION 4
#endif
#define READS_NO_REGISTERS 0
#define READS_REGISTERS 1

enum accesses { STORES = 2, LOADS_AND_STORES = 3 };

struct translation;
struct instruction;
struct physical;

struct emulator {
	const char *target;
};

/* Both of GLib's arrays start so. */
struct array {
	char *data;
	unsigned int length;
};

struct register_description {
	void *handle;
	const char *name;
};

#if INTERFACE_VERSION < 7
#define TRANSLATION_PARAMETERS \
	__attribute__((unused)) uint64_t plugin, struct translation *translation
#else
#define TRANSLATION_PARAMETERS \
	struct translation *translation, __attribute__((unused)) void *context
#endif

typedef void on_translation(TRANSLATION_PARAMETERS);
typedef void on_execution(unsigned int cpu, void *context);
typedef void on_access(unsigned int cpu, uint32_t access, uint64_t address, void *context);

int qemu_plugin_install(uint64_t plugin, const struct emulator *emulator, int argc, char **argv);

/* Before version 7, the context is ignored. */
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t plugin, on_translation *callback,
					   void *context);
void qemu_plugin_register_vcpu_tb_exec_cb(struct translation *translation, on_execution *callback,
					  int flags, void *context);
/* The callback comes before the instruction. */
void qemu_plugin_register_vcpu_insn_exec_cb(struct instruction *instruction, on_execution *callback,
					    int flags, void *context);
/* The callback comes after the access. */
void qemu_plugin_register_vcpu_mem_cb(struct instruction *instruction, on_access *callback,
				      int flags, enum accesses accesses, void *context);

size_t qemu_plugin_tb_n_insns(const struct translation *translation);
uint64_t qemu_plugin_tb_vaddr(const struct translation *translation);
struct instruction *qemu_plugin_tb_get_insn(const struct translation *translation, size_t index);
size_t qemu_plugin_insn_size(const struct instruction *instruction);
size_t qemu_plugin_insn_data(const struct instruction *instruction, void *bytes, size_t size);
bool qemu_plugin_mem_is_store(uint32_t access);
struct physical *qemu_plugin_get_hwaddr(uint32_t access, uint64_t address);
uint64_t qemu_plugin_hwaddr_phys_addr(const struct physical *physical);

/* Of the CPU that is running. Reading appends to @bytes. */
struct array *qemu_plugin_get_registers(void);
void qemu_plugin_read_register(void *handle, struct array *bytes);
struct array *g_byte_array_new(void);
unsigned int g_array_get_element_size(struct array *array);

#endif
