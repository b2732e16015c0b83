/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Included before a driver that has system registers of its vendor's own, which QEMU lacks. They
 * become words of the device's first range. The headers come first, and keep the real ones.
 */
#include <linux/io.h>
#include <linux/perf_event.h>

/* The helper module maps it. */
extern u64 __iomem *pmucheck_registers;

#define PMUCHECK_IS_VENDORS(reg) (sys_reg_Op0(reg) == 3 && (sys_reg_CRn(reg) & 11) == 11)
#define PMUCHECK_PLACE(reg) (pmucheck_registers + ((reg) >> Op2_shift & 0x3fff))

#undef read_sysreg_s
#define read_sysreg_s(reg)                                               \
	({                                                               \
		u64 value_;                                              \
		if (PMUCHECK_IS_VENDORS(reg))                            \
			value_ = readq(PMUCHECK_PLACE(reg));             \
		else                                                     \
			asm volatile(__mrs_s("%0", reg) : "=r"(value_)); \
		value_;                                                  \
	})

#undef write_sysreg_s
#define write_sysreg_s(value, reg)                                                \
	({                                                                        \
		if (PMUCHECK_IS_VENDORS(reg))                                     \
			writeq(value, PMUCHECK_PLACE(reg));                       \
		else                                                              \
			asm volatile(__msr_s(reg, "%x0") : : "rZ"((u64)(value))); \
	})
