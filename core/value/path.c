/* :path, the name of a kernel's file, path or dentry from the root. */
#include "value/operator.h"
#include "value/showing.h"

static int select_members(struct pp_showing *s, struct pp_object *object, const char *first,
			  const char *second)
{
	if (pp_select_member(s->scope, object, first, s->err))
		return -1;
	return second ? pp_select_member(s->scope, object, second, s->err) : 0;
}

static int offset_in(struct pp_showing *s, const char *type, const char *first, const char *second,
		     int32_t *out)
{
	const struct pp_builder *b = &s->scope->builder;
	struct pp_object object = { .bit_count = 0 };

	if (pp_kernel_struct(s->scope, type, &object.type, s->err) ||
	    pp_location_in_memory(b, pp_expr_constant(b, 0), false, &object.location, s->err) ||
	    select_members(s, &object, first, second))
		return -1;
	*out = (int32_t)(object.bit_offset / 8);
	return 0;
}

static int find_mount_offsets(struct pp_showing *s, int32_t *offsets)
{
	int32_t inside;

	if (offset_in(s, "vfsmount", "mnt_root", NULL, &offsets[PP_VFSMOUNT_ROOT]) ||
	    offset_in(s, "mount", "mnt", NULL, &inside) ||
	    offset_in(s, "mount", "mnt_parent", NULL, &offsets[PP_MOUNT_PARENT]) ||
	    offset_in(s, "mount", "mnt_mountpoint", NULL, &offsets[PP_MOUNT_POINT]))
		return -1;
	offsets[PP_MOUNT_START] = -inside;
	offsets[PP_MOUNT_PARENT] -= inside;
	offsets[PP_MOUNT_POINT] -= inside;
	return 0;
}

static int pointer_in(struct pp_showing *s, struct pp_object record, const char *member,
		      const struct pp_expr **out)
{
	struct pp_number pointer;

	if (select_members(s, &record, member, NULL) ||
	    pp_number_of(s->scope, &record, &pointer, s->err))
		return -1;
	*out = pointer.expr;
	return 0;
}

static bool is_struct(const struct pp_object *object, const char *name)
{
	return object->type.kind == PP_SHAPE_RECORD &&
	       object->type.ops->is_called(&object->type, name);
}

int pp_show_path(struct pp_showing *s, struct pp_object *object, struct pp_shown *out)
{
	struct pp_read read = { PP_READ_PATH, .size = s->options->max_bytes };
	struct pp_type_view given = object->type;

	if (given.kind == PP_SHAPE_POINTER && pp_object_follow(s->scope, object, false, s->err))
		return -1;
	if (pp_image_probe_kind(s->scope->image) != PP_KPROBE ||
	    !(is_struct(object, "file") || is_struct(object, "path") ||
	      is_struct(object, "dentry")))
		return pp_fail_type(&given,
				    ", and :path needs the kernel's struct file, path or dentry",
				    s->err);
	if ((is_struct(object, "file") && select_members(s, object, "f_path", NULL)) ||
	    (is_struct(object, "dentry") ? pp_object_address(s->scope, object, &read.expr, s->err)
					 : pointer_in(s, *object, "dentry", &read.expr) ||
						   pointer_in(s, *object, "mnt", &read.second) ||
						   find_mount_offsets(s, read.offsets)) ||
	    offset_in(s, "dentry", "d_parent", NULL, &read.offsets[PP_DENTRY_PARENT]) ||
	    offset_in(s, "dentry", "d_name", "name", &read.offsets[PP_DENTRY_NAME]))
		return -1;
	out->form = PP_FORM_PATH;
	return pp_add_read(s, read, out);
}
