#include "lib/basics/curl.h"

#include <dlfcn.h>
#include <pthread.h>

#ifdef HAVE_CURL

#define FIND(name) found = found && (*(void **)&osf_curl.name = dlsym(library, "curl_" #name));

struct osf_curl osf_curl;
static bool ready;

static void load(void)
{
    void *library = dlopen("libcurl.so.4", RTLD_NOW | RTLD_LOCAL);
    bool found = library;

    OSF_CURL_FUNCTIONS(FIND)
    ready = found && osf_curl.global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
}

bool osf_curl_load(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, load);
    return ready;
}

#endif
