/* Run a command beside a throw-away PostgreSQL server that has an empty database `osflow`. */
#include "tests/support/postgresql.h"

int main(int argc, char **argv)
{
    test_postgresql_run("CREATE DATABASE osflow");
    return test_run_beside_server(argv, "OSFLOW_TEST_POSTGRESQL_PORT", test_postgresql()->port);
}
