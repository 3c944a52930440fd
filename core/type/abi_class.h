#ifndef PP_TYPE_ABI_CLASS_H
#define PP_TYPE_ABI_CLASS_H

#include "type/type.h"

int pp_abi_class_of(const struct pp_type_view *type, struct pp_abi_type *out, struct pp_error *err);

#endif
