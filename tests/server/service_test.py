#!/usr/bin/env python3
"""Signing in, and the server as a process."""

import re
import signal
import socket
import sqlite3
import ssl
import subprocess
import unittest
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

from support import PASSWORD, PROGRAM, SOURCE, Caller, Server, ServerCase

TIMER = """<process name="timed" xmlns="http://jbpm.org/4.4/jpdl"><start><transition to="wait"/></start>
<state name="wait"><transition name="late" to="end"><timer duedate="0 seconds"/></transition></state>
<end name="end"/></process>"""


class SigningIn(ServerCase):
    def test_only_the_first_start_makes_an_administrator(self):
        admin = self.server.sign_in("admin", self.server.password)
        self.assertEqual(admin.get("/api/session")["role"], "administrator")
        self.assertIsNone(self.another_server().password)
        self.expect(403, admin.send("PUT", "/api/users/admin/role", {"role": "user"}))
        self.expect(403, admin.send("DELETE", "/api/users/admin"))

    def test_credentials_survive_an_export_and_a_restore(self):
        self.add_user("flo", password=PASSWORD, role="administrator")
        callers = self.server.sign_in("flo"), self.server.bearer(self.token_for("flo")), self.application
        self.assertTrue(self.osflow("export", "all.jsonl")["ok"])
        self.assertTrue(self.osflow("init", "restored")["ok"])
        self.assertTrue(self.osflow("--config", "restored/osworkflow.xml", "restore", "all.jsonl")["ok"])
        restored = Server(self.directory / "restored")
        self.addCleanup(restored.stop)
        self.assertIsNone(restored.password)
        for caller in *callers, restored.sign_in("flo"):
            self.expect(200, caller.on(restored).get("/api/feed"))

    def test_a_session_needs_its_csrf_token_and_its_own_site(self):
        self.add_user("ann", group="staff")
        self.assertTrue(self.osflow("set-password", "ann", given=f"\ufeff{PASSWORD}\r\n")["ok"])
        reply = self.expect(200, self.server.try_password("ann", PASSWORD))
        self.assertEqual((reply["name"], reply["role"], reply["groups"]), ("ann", "user", ["staff"]))
        for cookie in reply.headers.get_all("Set-Cookie"):
            self.assertIn("; HttpOnly; SameSite=Strict", cookie)

        ann, leave = self.server.sign_in("ann"), {"workflow": "leave", "inputs": {"days": 2}}
        for wrong in {"X-CSRF-Token": None}, {"X-CSRF-Token": reply["csrf"]}, {"Origin": "http://other.example"}:
            self.expect(403, ann.post("/api/instances", leave, wrong))
        self.expect(421, ann.get("/api/session", {"Host": "other.example"}), "wrong-host")
        self.expect(201, ann.post("/api/instances", leave, {"Origin": self.server.address}))
        self.expect(200, ann.send("DELETE", "/api/session"))
        self.expect(401, ann.get("/api/inbox"))

    def test_a_new_password_ends_other_access_on_every_server(self):
        token = self.person("bo")
        self.add_user("bo", password=PASSWORD)
        self.expect(401, token.get("/api/inbox"))
        here, there = self.server.sign_in("bo"), self.server.sign_in("bo").on(self.another_server())
        self.expect(200, there.get("/api/inbox"))

        def change(**members):
            return here.send("PUT", "/api/users/bo/password", {"password": "another long one"} | members)

        self.expect(400, change())
        self.expect(403, change(**{"current-password": "wrong"}))
        self.expect(400, change(**{"current-password": PASSWORD, "password": "short"}))
        self.expect(200, change(**{"current-password": PASSWORD}))
        self.expect(401, there.post("/api/tokens", {"name": "too late"}))
        self.eventually(lambda: there.get("/api/inbox").status == 401)
        self.expect(200, here.get("/api/inbox"))
        self.expect(401, self.server.try_password("bo", PASSWORD))
        self.expect(403, here.send("PUT", "/api/users/admin/password", {"password": PASSWORD}))

    def test_tokens_are_their_holder_s_and_can_be_revoked(self):
        self.add_user("cy", password=PASSWORD)
        cy, eve = self.server.sign_in("cy"), self.person("eve")
        made = self.expect(201, cy.post("/api/tokens", {"name": "script", "days": 1}))
        script = self.server.bearer(made["secret"])
        self.assertEqual(script.get("/api/session")["name"], "cy")
        self.assertEqual(
            [(token["name"], "secret" in token) for token in cy.get("/api/tokens")["tokens"]], [("script", False)]
        )
        self.expect(401, self.server.bearer(made["token"]).get("/api/inbox"))
        for caller, members in (cy, {"application": True}), (cy, {"user": "eve"}), (script, {}):
            self.expect(403, caller.post("/api/tokens", {"name": "more"} | members))
        self.expect(403, eve.get("/api/tokens?user=cy"))
        self.expect(404, eve.send("DELETE", made.headers["Location"]))
        self.assertTrue(self.osflow("revoke-token", made["token"])["ok"])
        self.eventually(lambda: script.get("/api/inbox").status == 401)

        stored = b"".join(file.read_bytes() for file in self.directory.glob("osflow.db*"))
        self.assertIn(b"$argon2id$", stored)
        for secret in PASSWORD, made["secret"], re.search("session=([0-9a-f]+)", cy.headers["Cookie"])[1]:
            self.assertNotIn(secret.encode(), stored)

    def test_access_ends_with_a_role_and_with_the_user(self):
        boss = self.person("boss", role="administrator")
        self.expect(200, boss.get("/api/feed"))
        self.assertTrue(self.osflow("set-role", "boss", "user")["ok"])
        self.eventually(lambda: boss.get("/api/feed").status == 401)

        leaver = self.person("leaver", password=PASSWORD, role="administrator")
        self.expect(200, self.application.send("DELETE", "/api/users/leaver"))
        self.add_user("leaver")
        self.expect(401, leaver.get("/api/session"))
        self.expect(401, self.server.try_password("leaver", PASSWORD))
        self.assertNotIn("leaver", self.osflow("administrators")["administrators"])

    def test_guessing_is_limited_alike_for_any_name_and_spares_a_known_browser(self):
        self.add_user("di", password=PASSWORD)
        browser = self.server.sign_in("di")
        servers = [self.server, self.another_server()]
        replies = {}
        for name in "di", "nobody":
            replies[name] = [servers[turn % 2].try_password(name, "a wrong guess") for turn in range(11)]
            self.assertEqual([reply.status for reply in replies[name]], [401] * 10 + [429])
        self.assertEqual(replies["di"][0].body, replies["nobody"][0].body)
        refused = self.expect(429, self.server.try_password("di", PASSWORD), "too-many-attempts")
        self.assertLessEqual(int(refused.headers["Retry-After"]), 901)
        self.expect(429, self.server.try_password("di", PASSWORD, {"Cookie": "osflow-browser=" + "0" * 80}))
        self.expect(200, self.server.try_password("di", PASSWORD, browser.headers))
        self.add_user("di", password=PASSWORD)
        self.expect(200, self.server.try_password("di", PASSWORD))


class Running(ServerCase):
    def open_socket(self, server):
        return self.enterContext(socket.create_connection(("127.0.0.1", server.port), timeout=30))

    def gauge(self, server, name):
        return int(re.search(rf"^osflow_http_{name} (\d+)", server.nobody.get("/metrics").body.decode(), re.M)[1])

    def test_wrong_options_say_what_is_wrong(self):
        self.assertTrue(self.server.address.startswith("http://127.0.0.1:"))
        for options, part in (
            (["--port", str(self.server.port)], "cannot listen"),
            (["--port", str(self.server.port), "--host", "0.0.0.0"], "need TLS"),
            (["--port", "0", "--url", "example.com"], "--url must be like"),
            (["--port", "0", "--tls-key", "leave.xml"], "go together"),
            (["--port", "0", "--tls-key", "leave.xml", "--tls-certificate", "leave.xml"], "PEM"),
            (["--port", "0", "--console", "leave.xml"], "a folder"),
        ):
            self.assertIn(part, self.osflow("serve", *options)["message"])

    def test_the_greeting_says_that_groups_are_missing(self):
        def greeting():
            with subprocess.Popen([PROGRAM, "serve", "--port", "0"], cwd=self.directory, stdout=subprocess.PIPE) as run:
                run.stdout.readline()
                run.terminate()
                return run.stdout.read()

        self.assertIn(b"managers and hr", greeting())
        self.add_user("bo", group="managers")
        self.assertNotIn(b"managers", greeting())

    def test_tls_and_a_public_name(self):
        making = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=127.0.0.1"
        making += " -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out chain.pem"
        subprocess.run(making.split(), cwd=self.directory, check=True, capture_output=True)
        options = ["--tls-certificate", "chain.pem", "--tls-key", "key.pem", "--url", "https://flow.example:443/"]
        server = self.another_server(*options, tls=ssl.create_default_context(cafile=self.directory / "chain.pem"))
        public = {"Host": "flow.example", "Origin": "https://flow.example"}
        reply = self.expect(200, server.try_password("admin", self.server.password, public))
        self.assertRegex(reply.headers["Set-Cookie"], "^__Host-osflow-session=.*; Secure$")
        self.expect(200, Caller(server, {"Cookie": reply.headers["Set-Cookie"].partition(";")[0]}).get("/api/inbox"))
        self.expect(403, server.nobody.get("/metrics", public | {"Origin": "http://flow.example"}))
        self.expect(421, server.nobody.get("/metrics", {"Host": "flow.example.other.example"}))

    def test_pages_are_built_in_or_come_from_one_folder(self):
        for file in (SOURCE / "tools/console").glob("*.*"):
            if file.suffix in (".html", ".css", ".js", ".svg"):
                self.assertEqual(self.nobody.get(f"/{file.name}").body, file.read_bytes(), file)
        (self.directory / "pages").mkdir()
        (self.directory / "pages/index.html").write_text("<p>mine")
        (self.directory / "outside.html").write_text("<p>not served")
        visitor = self.another_server("--console", "pages").nobody
        page = self.expect(200, visitor.get("/"))
        self.assertEqual(page.body, b"<p>mine")
        self.assertRegex(page.headers["Content-Security-Policy"], "^default-src 'self';(?!.*unsafe)")
        self.expect(304, visitor.get("/", {"If-None-Match": page.headers["ETag"]}))
        self.assertEqual(visitor.send("HEAD", "/").headers["Content-Length"], "7")
        for path in "/../outside.html", "/..%2Foutside.html", "/missing.js":
            self.expect(404, visitor.get(path))

    def test_health_and_metrics(self):
        server = self.another_server()
        self.expect(200, server.nobody.get("/healthz", {"Host": "probe.example"}))
        for path in "/api/instances/888888", "/api/instances/999999", "/api/unheard-of":
            self.application.on(server).get(path)
        metrics = server.nobody.get("/metrics").body.decode()
        self.assertIn('osflow_http_requests_total{operation="show",status="4xx"} 2\n', metrics)
        self.assertIn('osflow_http_request_duration_seconds_bucket{operation="show",le="+Inf"} 2\n', metrics)
        self.assertEqual(set(re.findall('operation="(.*?)"', metrics)), {"show", "other"})

    def test_it_runs_jobs(self):
        self.expect(201, self.application.post("/api/deployments", {"workflow": "timed", "source": TIMER}))
        timed = self.expect(201, self.application.post("/api/instances", {"workflow": "timed"})).headers["Location"]
        self.eventually(lambda: self.application.get(timed)["state"] == "completed")

    def test_connections_are_bounded_in_number_and_time(self):
        server = self.another_server("--connections", "2")
        held = [self.open_socket(server) for _ in range(2)]
        self.assertEqual(self.open_socket(server).recv(1), b"")
        held[0].sendall(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n")
        self.assertIn(b" 200 ", held[0].recv(1000))

        server = self.another_server("--timeout", "1")
        idle, slow = self.open_socket(server), self.open_socket(server)
        slow.sendall(b"GET /healthz HTTP/1.1\r\nSlow: ")

        def is_dropped():
            with suppress(OSError):
                return not slow.send(b"x")
            return True

        self.eventually(is_dropped)
        self.assertEqual(idle.recv(1), b"")

    def test_waiting_requests_hold_up_no_other_and_are_finished_on_sigterm(self):
        server = self.another_server("--job-threads", "0")
        call, request = self.application.on(server), {"workflow": "leave", "as": "late", "inputs": {"days": 2}}
        self.expect(201, call.post("/api/instances", request))

        def is_closed():
            with suppress(ConnectionError), socket.create_connection(("127.0.0.1", server.port)):
                return False
            return True

        with ThreadPoolExecutor(16) as pool, closing(sqlite3.connect(self.directory / "osflow.db")) as database:
            database.execute("BEGIN IMMEDIATE")
            replies = [pool.submit(call.post, "/api/instances", request) for _ in range(16)]
            self.eventually(lambda: self.gauge(server, "requests_in_flight") == 17)
            server.process.send_signal(signal.SIGTERM)
            self.eventually(is_closed)
            self.assertIsNone(server.process.poll())
        self.assertEqual([reply.result().status for reply in replies], [201] * 16)
        self.assertEqual(server.process.wait(30), 0)


if __name__ == "__main__":
    unittest.main()
