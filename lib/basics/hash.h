/* uthash, made safe for a library. After each HASH_ADD, `item->hh.tbl == NULL` means that memory ran out. */
#ifndef OSF_BASICS_HASH_H
#define OSF_BASICS_HASH_H

#include <osflow/sys/support.h>

#define HASH_NONFATAL_OOM 1
#define uthash_malloc(size) osf_heap_resize(NULL, size)
#define uthash_free(block, size) osf_heap_free(block)
#include <uthash.h>

#endif
