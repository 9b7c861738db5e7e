/* Run a command beside a throw-away MariaDB server that has an empty database `osflow`. */
#include "tests/support/mariadb.h"
#include "tests/support/server.h"

int main(int argc, char **argv)
{
    test_mariadb_run("CREATE DATABASE osflow");
    return test_run_beside_server(argv, "OSFLOW_TEST_MYSQL_PORT", test_mariadb_port());
}
