// SPDX-License-Identifier: GPL-2.0
/*
 * What a driver under test needs of a stock kernel: a way to raise its interrupts, a way to make
 * its calls fail, a reset controller, and a place for system registers. It changes nothing in the
 * driver's own code.
 */
#include <linux/interrupt.h>
#include <linux/io.h>
#include <linux/kprobes.h>
#include <linux/module.h>
#include <linux/of.h>
#include <linux/reset-controller.h>

#define MAX_CALLS 64

/* The functions that can be made to fail, and what each then returns. */
static char *calls[MAX_CALLS];
static long failures[MAX_CALLS];
static int nr_calls;
module_param_array(calls, charp, &nr_calls, 0);
module_param_array(failures, long, NULL, 0);

static struct kprobe probes[MAX_CALLS];
static atomic_t calls_left;
static char failed[KSYM_NAME_LEN];
module_param_string(failed, failed, sizeof(failed), 0444);

static int before_call(struct kprobe *probe, struct pt_regs *regs)
{
	unsigned long caller = procedure_link_pointer(regs);

	if (caller >= MODULES_END || atomic_dec_return(&calls_left))
		return 0;
	strscpy(failed, probe->symbol_name, sizeof(failed));
	regs_set_return_value(regs, failures[probe - probes]);
	instruction_pointer_set(regs, caller);
	return 1;
}

/* Of the calls that modules make from now on, the one of this number fails; with 0, none does. */
static int set_failing(const char *text, const struct kernel_param *param)
{
	int number, error = kstrtoint(text, 10, &number);

	if (error)
		return error;
	failed[0] = '\0';
	atomic_set(&calls_left, number);
	for (int i = 0; number && i < nr_calls && !probes[i].symbol_name; i++) {
		probes[i].symbol_name = calls[i];
		probes[i].pre_handler = before_call;
		register_kprobe(&probes[i]);
	}
	return 0;
}

static const struct kernel_param_ops failing_ops = { .set = set_failing };
module_param_cb(failing, &failing_ops, NULL, 0200);

static int set_raise(const char *text, const struct kernel_param *param)
{
	unsigned int irq;

	return kstrtouint(text, 10, &irq) ?:
					    irq_set_irqchip_state(irq, IRQCHIP_STATE_PENDING, true);
}

static const struct kernel_param_ops raise_ops = { .set = set_raise };
module_param_cb(raise, &raise_ops, NULL, 0200);

static int obey(struct reset_controller_dev *controller, unsigned long line)
{
	return 0;
}

static const struct reset_control_ops reset_ops = {
	.reset = obey, .assert = obey, .deassert = obey, .status = obey
};
static struct reset_controller_dev resets = { .ops = &reset_ops,
					      .owner = THIS_MODULE,
					      .nr_resets = 256 };

/* See pmucheck_system_registers.h. */
static unsigned long registers_at;
module_param(registers_at, ulong, 0);
u64 __iomem *pmucheck_registers;
EXPORT_SYMBOL(pmucheck_registers);

/* It has no exit, so its probes never outlive it. */
static int __init helper_init(void)
{
	if (registers_at)
		pmucheck_registers = ioremap(registers_at, SZ_128K);
	resets.of_node = of_find_node_by_path("/pmucheck-resets");
	return resets.of_node ? reset_controller_register(&resets) : 0;
}
module_init(helper_init);

MODULE_DESCRIPTION("pmucheck's help in judging a PMU driver");
MODULE_LICENSE("GPL");
