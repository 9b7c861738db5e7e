"""A throw-away `osflow serve` on loopback with the leave sample, and callers of it."""

import http.client
import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("OSFLOW_BUILD_DIR", ".")).resolve()
PROGRAM = BUILD / "tools/osflow"
PASSWORD = "correct horse 电池"
os.environ.pop("OSFLOW_CONFIG", None)


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    def __getitem__(self, member):
        return json.loads(self.body)[member]


def check_shape(value, schema, place):
    """Stricter than OpenAPI, in that an object has no member beyond those described."""
    types = {"object": dict, "array": list, "string": str, "integer": int, "boolean": bool}
    allowed = [types[each["type"]] for each in schema.get("oneOf", [schema]) if "type" in each]
    if value is None:
        assert schema.get("nullable"), f"{place} is null"
        return
    assert not allowed or type(value) in allowed, f"{place} is {value!r}"
    if schema.get("format") == "date-time":
        assert re.fullmatch(r"[-\d]{10}T[:.\d]+Z", value), f"{place} is {value!r}"
    for item in value if "items" in schema else []:
        check_shape(item, schema["items"], f"{place}[]")
    if "properties" in schema:
        assert set(schema.get("required", [])) <= set(value) <= set(schema["properties"]), f"{place} has {list(value)}"
        for name in value:
            check_shape(value[name], schema["properties"][name], f"{place}.{name}")


class Caller:
    def __init__(self, server, headers=None):
        self.server = server
        self.headers = headers or {}

    def send(self, method, path, body=None, headers=None):
        """A dict goes as JSON. A header that is None is left out."""
        is_json = isinstance(body, dict)
        headers = ({"Content-Type": "application/json"} if is_json else {}) | self.headers | (headers or {})
        connection = self.server.connect()
        try:
            sent = {name: value for name, value in headers.items() if value is not None}
            connection.request(method, path, json.dumps(body) if is_json else body, sent)
            response = connection.getresponse()
            reply = Reply(response.status, response.headers, response.read())
        finally:
            connection.close()
        if reply.headers["Content-Type"] == "application/json":
            self.server.check_reply(method, path, reply)
        return reply

    def get(self, path, headers=None):
        return self.send("GET", path, None, headers)

    def post(self, path, body=None, headers=None):
        return self.send("POST", path, body, headers)

    def on(self, server):
        return Caller(server, self.headers)


class Server:
    def __init__(self, directory, *options, tls=None):
        command = [PROGRAM, "serve", "--json", "--port", "0", *options]
        self.process = subprocess.Popen(command, cwd=directory, stdout=subprocess.PIPE)
        greeting = json.loads(self.process.stdout.readline())
        self.address, self.password = greeting["address"], greeting["password"]
        self.port = int(self.address.rpartition(":")[2])
        self.tls = tls
        self.nobody = Caller(self)

    @cached_property
    def paths(self):
        return self.nobody.get("/api/openapi.json")["paths"]

    def check_reply(self, method, url, reply):
        """Every reply that any test gets must be as the OpenAPI file says."""
        if url == "/api/openapi.json":
            return
        fitting = [path for path in self.paths if re.fullmatch(re.sub("{.*?}", "[^/]+", path), url.partition("?")[0])]
        about = self.paths[min(fitting, key=lambda path: path.count("{"))][method.lower()]
        content = about["responses"][str(reply.status)]["content"]
        if "application/json" in content:
            check_shape(json.loads(reply.body), content["application/json"]["schema"], about["operationId"])

    def connect(self):
        if self.tls:
            return http.client.HTTPSConnection("127.0.0.1", self.port, timeout=60, context=self.tls)
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)

    def try_password(self, name, password, headers=None):
        return self.nobody.post("/api/session", {"name": name, "password": password}, headers)

    def sign_in(self, name, password=PASSWORD):
        reply = self.try_password(name, password)
        assert reply.status == 200, reply
        cookies = "; ".join(cookie.partition(";")[0] for cookie in reply.headers.get_all("Set-Cookie"))
        return Caller(self, {"Cookie": cookies, "X-CSRF-Token": reply["csrf"]})

    def bearer(self, secret):
        return Caller(self, {"Authorization": f"Bearer {secret}"})

    def stop(self):
        """Under a sanitizer, a leak shows in the exit status."""
        self.process.send_signal(signal.SIGTERM)
        self.process.communicate(timeout=60)
        assert self.process.returncode == 0, self.process.returncode


class ServerCase(unittest.TestCase):
    """The tests of a class share a store and a server."""

    @classmethod
    def setUpClass(cls):
        cls.directory = Path(tempfile.mkdtemp(prefix="osflow-http-"))
        cls.addClassCleanup(shutil.rmtree, cls.directory)
        cls.osflow("init")
        cls.configure()
        cls.server = Server(cls.directory)
        cls.addClassCleanup(cls.server.stop)
        cls.nobody = cls.server.nobody
        cls.application = cls.server.bearer(cls.osflow("create-token", "tests", "--application")["secret"])

    @classmethod
    def configure(cls):
        """For a class that needs other files than those of `osflow init`."""

    @classmethod
    def osflow(cls, *words, given=""):
        command = [PROGRAM, "--json", *words]
        done = subprocess.run(command, cwd=cls.directory, input=given.encode(), capture_output=True, timeout=60)
        return json.loads(done.stdout)

    def another_server(self, *options, tls=None):
        server = Server(self.directory, *options, tls=tls)
        self.addCleanup(server.stop)
        return server

    def expect(self, status, reply, code=None):
        self.assertEqual(reply.status, status, reply.body)
        if status >= 400:
            self.assertEqual(reply.headers["Content-Type"], "application/problem+json")
            self.assertEqual(reply["status"], status)
        if code:
            self.assertEqual(reply["code"], code)
        return reply

    def eventually(self, condition):
        deadline = time.monotonic() + 30
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.05)

    def add_user(self, name, group=None, password=None, role=None):
        self.expect(200, self.application.send("PUT", f"/api/users/{name}"))
        if group:
            self.expect(200, self.application.send("PUT", f"/api/groups/{group}"))
            self.expect(200, self.application.send("PUT", f"/api/groups/{group}/members/{name}"))
        if password:
            self.expect(200, self.application.send("PUT", f"/api/users/{name}/password", {"password": password}))
        if role:
            self.expect(200, self.application.send("PUT", f"/api/users/{name}/role", {"role": role}))

    def token_for(self, name):
        return self.expect(201, self.application.post("/api/tokens", {"name": "tests", "user": name}))["secret"]

    def person(self, name, **details):
        self.add_user(name, **details)
        return self.server.bearer(self.token_for(name))

    def start_leave(self, applicant="ann"):
        """The path of a new request."""
        request = {"workflow": "leave", "as": applicant, "inputs": {"days": 2}}
        return self.expect(201, self.application.post("/api/instances", request)).headers["Location"]
