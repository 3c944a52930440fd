#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char LICENSE[] SEC("license") = "GPL";

SEC("nice=set_user_nice %x1:s64")
int on_nice(void *ctx, int err, long nice)
{
	bpf_printk("nice %ld", nice);
	return 0;
}
