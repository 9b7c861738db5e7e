#include "tests/configuration/fixture.h"

#include "lib/definitions/catalog.h"
#include "lib/kernel/configuration.h"

#include <pthread.h>
#include <stdio.h>
#include <time.h>

static pthread_mutex_t log_lock = PTHREAD_MUTEX_INITIALIZER;
static char logged[1 << 16];

const char *marked(const char *mark)
{
    return text_of("<workflow><initial-actions><action id='1' name='start'><results>\n"
                   "<unconditional-result old-status='Done' status='Open' step='1'/></results></action>\n"
                   "</initial-actions><steps><step id='1' name='%s'/></steps></workflow>",
                   mark);
}

const char *write_settings(const char *elements)
{
    return test_write("osworkflow.xml", text_of("<osworkflow>\n%s</osworkflow>", elements));
}

osf_configuration *load_with_factory(const char *class_name, const char *properties)
{
    const char *elements =
        text_of("<persistence class='memory'/><factory class='%s'>%s</factory>", class_name, properties);
    osf_configuration *configuration;

    assert_ok(osf_configuration_load(write_settings(elements), &configuration, &err));
    return configuration;
}

const char *mark_of(osf_configuration *configuration, const char *name)
{
    const osf_definition *definition;

    assert_ok(osf_catalog_newest(configuration->engine.catalog, configuration->engine.store, name, &definition, &err));

    const char *mark = text_of("%s", definition->descriptor.steps[0]->name);
    osf_definition_release(definition);
    return mark;
}

void await_mark(osf_configuration *configuration, const char *name, const char *mark)
{
    for (int tries = 0; tries < 2000 && strcmp(mark_of(configuration, name), mark) != 0; tries++)
        sleep_ms(10);
    assert_string_equal(mark_of(configuration, name), mark);
}

osf_status try_newest(osf_configuration *configuration, const char *name, osf_error **err)
{
    const osf_definition *definition = NULL;
    osf_status status =
        osf_catalog_newest(configuration->engine.catalog, configuration->engine.store, name, &definition, err);

    osf_definition_release(definition);
    return status;
}

static void keep_line(const char *category, osf_log_level level, const char *message, void *data)
{
    pthread_mutex_lock(&log_lock);
    size_t size = strlen(logged);
    snprintf(logged + size, sizeof logged - size, "%s: %s\n", category, message);
    pthread_mutex_unlock(&log_lock);
}

void capture_log(osf_log_level level)
{
    logged[0] = '\0';
    osf_set_log(keep_line, level, NULL);
}

size_t count_logged(const char *part)
{
    size_t count = 0;

    pthread_mutex_lock(&log_lock);
    for (const char *at = strstr(logged, part); at; at = strstr(at + 1, part))
        count++;
    pthread_mutex_unlock(&log_lock);
    return count;
}

void sleep_ms(int milliseconds)
{
    nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000L}, NULL);
}
