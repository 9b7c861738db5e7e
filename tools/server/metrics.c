/* Figures for Prometheus. No label comes from a request, so their number is fixed. */
#include "tools/server/server.h"

#include <inttypes.h>

static const struct {
    int64_t microseconds;
    const char *label;
} buckets[OSV_BUCKETS] = {{1000, "0.001"},  {5000, "0.005"}, {10000, "0.01"}, {25000, "0.025"},   {100000, "0.1"},
                          {250000, "0.25"}, {1000000, "1"},  {5000000, "5"},  {INT64_MAX, "+Inf"}};

void osv_count(const osv_exchange *exchange)
{
    osv_tally *tally = exchange->route ? &exchange->route->tally : &exchange->server->other;
    int64_t took = osv_ticks() - exchange->started;
    size_t bucket = 0;

    while (took > buckets[bucket].microseconds)
        bucket++;
    tally->replies[exchange->http_status / 100 - 2]++;
    tally->buckets[bucket]++;
    tally->microseconds += (uint64_t)took;
}

static void put_replies(osf_buffer *text, const char *name, const osv_tally *tally)
{
    for (int i = 0; i < OSV_STATUS_CLASSES; i++) {
        uint64_t count = tally->replies[i];
        if (count)
            osf_buffer_format(text, "osflow_http_requests_total{operation=\"%s\",status=\"%dxx\"} %" PRIu64 "\n", name,
                              i + 2, count);
    }
}

static void put_durations(osf_buffer *text, const char *name, const osv_tally *tally)
{
    static const char metric[] = "osflow_http_request_duration_seconds";
    uint64_t sum = tally->microseconds;
    uint64_t count = 0;

    if (!sum)
        return;
    for (size_t i = 0; i < OSV_BUCKETS; i++) {
        count += tally->buckets[i];
        osf_buffer_format(text, "%s_bucket{operation=\"%s\",le=\"%s\"} %" PRIu64 "\n", metric, name, buckets[i].label,
                          count);
    }
    osf_buffer_format(text, "%s_sum{operation=\"%s\"} %" PRIu64 ".%06" PRIu64 "\n", metric, name, sum / 1000000,
                      sum % 1000000);
    osf_buffer_format(text, "%s_count{operation=\"%s\"} %" PRIu64 "\n", metric, name, count);
}

static void put_each(osf_buffer *text, const osv_server *server,
                     void (*put)(osf_buffer *text, const char *name, const osv_tally *tally))
{
    for (size_t i = 0; i < server->route_count; i++)
        put(text, server->routes[i].operation->name, &server->routes[i].tally);
    put(text, "other", &server->other);
}

static void introduce(osf_buffer *text, const char *name, const char *type, const char *help)
{
    osf_buffer_format(text, "# HELP osflow_http_%s %s\n# TYPE osflow_http_%s %s\n", name, help, name, type);
}

const char *osv_metrics(const osv_server *server, osf_arena *arena)
{
    osf_buffer text = {.arena = arena};

    introduce(&text, "requests_total", "counter", "Requests answered.");
    put_each(&text, server, put_replies);
    introduce(&text, "request_duration_seconds", "histogram", "From a request's headers until its reply is ready.");
    put_each(&text, server, put_durations);
    introduce(&text, "requests_in_flight", "gauge", "Requests under way.");
    osf_buffer_format(&text, "osflow_http_requests_in_flight %zu\n", atomic_load(&server->requests));
    introduce(&text, "connections", "gauge", "Open connections.");
    osf_buffer_format(&text, "osflow_http_connections %zu\n", atomic_load(&server->connections));
    return osf_buffer_finish(&text);
}
