/* Every ABI, in the order that the documentation uses. Its file defines pp_arch_NAME. */
#ifndef PP_REGISTRY_H
#define PP_REGISTRY_H

#define PP_ARCHITECTURES(X) \
	X(x86_64)           \
	X(i386)             \
	X(aarch64)          \
	X(arm)              \
	X(ppc64le)          \
	X(ppc64)            \
	X(s390x)            \
	X(riscv64)          \
	X(loongarch64)

#define PP_DECLARE_ARCH(name) extern const struct pp_arch pp_arch_##name;
PP_ARCHITECTURES(PP_DECLARE_ARCH)

#endif
