/* SPDX-License-Identifier: GPL-2.0 */
/* Jansson's objects are the runner's hash tables. Their keys keep the order of arrival. */
#ifndef PMUCHECK_TABLE_H
#define PMUCHECK_TABLE_H

#include <jansson.h>

#define for_each_key(key, object)                                                   \
	for (const char *key = json_object_iter_key(json_object_iter(object)); key; \
	     key = json_object_iter_key(                                            \
		     json_object_iter_next(object, json_object_key_to_iter(key))))
/* The member @key of @object, which is first made with @make if it is absent. */
json_t *member(json_t *object, const char *key, json_t *(*make)(void));

#endif
