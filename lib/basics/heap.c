#include <osflow/sys/support.h>
#include <stdlib.h>

static void *(*resize_block)(void *block, size_t size) = realloc;
static void (*release_block)(void *block) = free;

void osf_set_allocator(void *(*resize)(void *block, size_t size), void (*release)(void *block))
{
    resize_block = resize;
    release_block = release;
}

void *osf_heap_resize(void *block, size_t size)
{
    size = size ? size : 1;
    return !block && resize_block == realloc ? malloc(size) : resize_block(block, size);
}

void *osf_heap_new(size_t size)
{
    void *block = osf_heap_resize(NULL, size);

    return block ? memset(block, 0, size) : NULL;
}

void osf_heap_free(void *block)
{
    if (block)
        release_block(block);
}
