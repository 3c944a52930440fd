/* Source types that BTF describes. Only a build with libbpf has any. */
#ifndef PP_TYPE_BTF_H
#define PP_TYPE_BTF_H

#include "type/type.h"

struct btf;

int pp_type_of_btf(const struct btf *btf, uint32_t id, struct pp_type_view *out,
		   struct pp_error *err);
/* 1 if the BTF defines a struct or union of that name, 0 if not, or -1. */
int pp_btf_struct_named(const struct btf *btf, const char *name, struct pp_type_view *out,
			struct pp_error *err);
/* The same for any type. */
int pp_btf_type_named(const struct btf *btf, enum pp_type_keyword keyword, const char *name,
		      struct pp_type_view *out, struct pp_error *err);
/* Appends every enum. */
int pp_btf_enums(const struct btf *btf, struct pp_type_views *out, struct pp_error *err);
/* NULL for an empty name, or an offset outside the strings. */
const char *pp_btf_name(const struct btf *btf, uint32_t offset);

#endif
