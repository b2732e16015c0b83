// SPDX-License-Identifier: GPL-2.0
#include "table.h"

#include "base/util.h"

json_t *member(json_t *object, const char *key, json_t *(*make)(void))
{
	if (!json_object_get(object, key))
		json_object_set_new_nocheck(object, key, make());
	return allocated(json_object_get(object, key));
}
