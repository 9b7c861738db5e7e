#!/usr/bin/env python3
"""Two servers on one MariaDB, which then goes away."""

import os
import subprocess
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor

from support import BUILD, PASSWORD, SOURCE, ServerCase

PORT = os.environ.get("OSFLOW_TEST_MYSQL_PORT")


class SharedDatabase(ServerCase):
    @classmethod
    def configure(cls):
        sample = (SOURCE / "etc/osworkflow-mysql.xml").read_text()
        sample = sample.replace("3306", PORT).replace('"user" value="osflow"', '"user" value="root"')
        (cls.directory / "osworkflow.xml").write_text(sample.replace('env="OSFLOW_DB_PASSWORD"', 'value=""'))

    def at_once(self, caller, servers, *request):
        with ThreadPoolExecutor(8) as pool:
            return list(pool.map(lambda server: caller.on(server).post(*request), servers * 4))

    def test_servers_agree_and_outlive_the_database(self):
        servers = [self.server, self.another_server()]
        self.add_user("ann", password=PASSWORD)
        ann, bo = self.server.sign_in("ann"), self.person("bo", group="managers")
        request = {"workflow": "leave", "inputs": {"days": 2, "reason": "<b>探亲 🏠"}}

        starts = self.at_once(ann, servers, "/api/instances", request, {"Idempotency-Key": "k"})
        (leave,) = {self.expect(201, reply).headers["Location"] for reply in starts}
        seen = {"If-Match": bo.get(leave).headers["ETag"]}
        approvals = self.at_once(bo, servers, f"{leave}/actions/approve", None, seen)
        self.assertEqual(sorted(reply.status for reply in approvals), [200] + [412] * 7)
        self.assertEqual(ann.on(servers[1]).get(leave)["variables"]["reason"], "<b>探亲 🏠")

        stopping = ["mariadb-admin", "--no-defaults", "-h127.0.0.1", f"-P{PORT}", "-uroot", "shutdown"]
        subprocess.run(stopping, check=True)
        for server in servers:
            self.eventually(lambda server=server: server.nobody.get("/healthz").status == 503)
            for reply in ann.on(server).post("/api/instances", request), server.try_password("ann", PASSWORD):
                self.expect(503, reply)
                self.assertNotIn(b"127.0.0.1", reply.body)
            self.expect(200, server.nobody.get("/metrics"))


if __name__ == "__main__":
    # It stops the database, so it needs one of its own even where the whole suite runs beside one.
    if os.environ.get("OSFLOW_TEST_OWNS_DATABASE"):
        unittest.main()
    helper = BUILD / "tests/support/with_mariadb"
    os.execve(helper, [helper, sys.executable, *sys.argv], os.environ | {"OSFLOW_TEST_OWNS_DATABASE": "1"})
