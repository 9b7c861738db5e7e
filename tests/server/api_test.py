#!/usr/bin/env python3
"""The routes: who may call them, how members get in, and what comes back."""

import json
import os
import re
import subprocess
import unittest
from urllib.parse import quote, urlencode

from support import BUILD, PROGRAM, SOURCE, ServerCase

# Stated here so that a slip in the table of operations cannot vouch for itself.
FOR_ADMINISTRATORS = {
    *("deploy-source", "undeploy", "reload", "set-state", "set-variables", "signal", "trigger", "fire", "query"),
    *("feed", "run-jobs", "fetch-jobs", "parked-jobs", "retry-job", "delete-job", "add-user", "remove-user"),
    *("add-group", "add-member", "remove-member", "set-role"),
}
ONLY_IN_THE_PROGRAM = {
    *("init", "check", "serve", "graph", "deploy", "definition", "worker", "batch", "help", "set-password"),
    *("copy", "export", "restore", "import", "purge", "verify"),
}


def sample(name, schema, instance):
    known = {"id": instance, "workflow": "leave", "user": "other", "to": "other", "password": "long enough to do"}
    by_type = {"integer": 1, "boolean": True, "array": ["other"], "object": {}, "string": "2031-01-04"}
    return known.get(name) or schema.get("enum", [by_type[schema.get("type", "integer")]])[0]


def sample_request(path, operation, instance):
    """A URL and a body with every member that is required."""
    query = {}
    for parameter in operation["parameters"]:
        if parameter.get("required"):
            value = sample(parameter["name"], parameter["schema"], instance)
            path = path.replace("{" + parameter["name"] + "}", str(value))
            if parameter["in"] == "query":
                query[parameter["name"]] = value
    content = operation.get("requestBody", {}).get("content", {})
    if "application/octet-stream" in content:
        return f"{path}?name=note", b"bytes"
    if not content:
        return f"{path}?{urlencode(query, doseq=True)}", None
    schema = content["application/json"]["schema"]
    return path, {name: sample(name, schema["properties"][name], instance) for name in schema.get("required", [])}


class Routes(ServerCase):
    def operations(self):
        paths = self.nobody.get("/api/openapi.json")["paths"]
        return [(method.upper(), path, about) for path in paths for method, about in paths[path].items()]

    def test_every_operation_has_a_route_of_its_own(self):
        overview = subprocess.run([PROGRAM, "help", "--all"], capture_output=True, text=True, check=True).stdout
        operations = self.operations()
        shapes = {(method, re.sub(r"{.*?}", "{}", path)) for method, path, _ in operations}
        self.assertEqual(len(shapes), len(operations))
        served = {about["summary"] for _, _, about in operations}
        verbs = re.findall(r"^  ([a-z][-a-z]*)  +(.*)", overview, re.M)
        self.assertEqual({verb for verb, summary in verbs if summary not in served}, ONLY_IN_THE_PROGRAM)

    def check_route(self, method, path, about, people):
        def send(caller, instance=None):
            self.add_user("other")
            instance = instance or ("{id}" in path and self.start_leave().rpartition("/")[2]) or 1
            return caller.send(method, *sample_request(path, about, int(instance)))

        access = about["x-access"]
        self.expect(401, send(self.nobody), "unauthenticated")
        for caller in people["root"], self.application:
            reply = send(caller)
            self.assertTrue(reply.status < 500 and reply.status != 401, reply.body)
            self.assertNotIn(b"administrators", reply.body if reply.status == 403 else b"")
        stranger, participant = send(people["eve"]), send(people["ann"])
        if access == "administrator":
            self.expect(403, stranger)
            self.expect(403, participant)
            return
        self.assertNotIn(about["operationId"], FOR_ADMINISTRATORS)
        self.assertTrue(participant.status < 500 and participant.status != 401, participant.body)
        if "{id}" in path:
            absent = send(people["eve"], 999999)
            self.assertGreaterEqual(stranger.status, 400)
            self.assertEqual(re.sub(rb"\d+", b"", stranger.body), re.sub(rb"\d+", b"", absent.body))
            if method == "GET" and path.count("{") == 1:
                self.expect(200, participant)

    def test_every_route_as_each_kind_of_caller(self):
        people = {"ann": self.person("ann"), "eve": self.person("eve")}
        people["root"] = self.person("root", role="administrator")
        operations = self.operations()
        self.assertLessEqual(FOR_ADMINISTRATORS, {about["operationId"] for _, _, about in operations})
        self.assertEqual([about["operationId"] for _, _, about in operations if "security" in about], ["sign-in"])
        for method, path, about in operations:
            if about["operationId"] != "sign-in":
                with self.subTest(about["operationId"]):
                    self.check_route(method, path, about, people)


class Requests(ServerCase):
    def test_a_person_cannot_vouch_or_send_what_is_not_declared(self):
        ann = self.person("ann")
        leave = {"workflow": "leave", "inputs": {"days": 2}}
        self.expect(403, ann.post("/api/instances", leave | {"as": "bo"}))
        self.expect(403, ann.get("/api/inbox?groups=hr"))
        for field, inputs in ("manager", {"days": 2, "manager": "friend"}), ("days", {"days": 99}):
            reply = self.expect(422, ann.post("/api/instances", leave | {"inputs": inputs}), "invalid-input")
            self.assertEqual([complaint["field"] for complaint in reply["fields"]], [field])

    def test_mistakes_get_their_status(self):
        call, leave = self.application, self.start_leave()
        as_json = {"Content-Type": "application/json; charset=utf-8"}
        self.expect(401, self.nobody.get("/api/nothing"))
        self.expect(404, call.get("/api/nothing"))
        self.expect(404, call.get("/api" + "/a" * 40))
        self.expect(404, call.get("/api/instances/999999"))
        self.assertEqual(self.expect(405, call.send("DELETE", "/api/instances")).headers["Allow"], "POST, GET, HEAD")
        self.assertNotIn("Allow", self.expect(401, self.nobody.send("DELETE", "/api/instances")).headers)
        self.expect(405, self.nobody.post("/"))
        self.expect(415, call.post("/api/instances", b"workflow=leave", {"Content-Type": "text/plain"}))
        self.expect(415, call.post("/api/instances", {}, {"Content-Encoding": "gzip"}))
        for body in b"{", b"[]", b'{"workflow":"\xff"}', b'{"workflow":1}', b'{"workflow":"leave","wrong":1}':
            self.expect(400, call.post("/api/instances", body, as_json), "bad-request")
        for path in "instances/one", "instances/1%00", "instances/%zz", "instances/1?id=2", "inbox?limit=0", "mine?%ff":
            json.loads(self.expect(400, call.get(f"/api/{path}")).body.decode())
        self.expect(400, call.post("/api/instances?workflow=leave"))
        self.expect(409, call.post(f"{leave}/actions/resubmit", {"as": "bo"}), "invalid-action")
        broken = {"workflow": "broken", "source": "<workflow>\n<oops"}
        self.assertEqual(self.expect(422, call.post("/api/deployments", broken), "bad-definition")["line"], 2)

    def test_a_body_may_begin_with_a_byte_order_mark(self):
        body = '\ufeff{"workflow":"leave","as":"ann","inputs":{"days":2}}\r\n'.encode()
        self.expect(201, self.application.post("/api/instances", body, {"Content-Type": "application/json"}))

    def test_full_replies_are_as_described(self):
        call, source = self.application, (SOURCE / "etc/expense.bpmn").read_text()
        self.expect(201, call.post("/api/deployments", {"workflow": "expense", "source": source}))
        request = {"workflow": "expense", "as": "al", "inputs": {"purpose": "饭", "amount": 5}}
        claim, bo = call.post("/api/instances", request).headers["Location"], self.person("bo", group="managers")
        self.add_user("di")
        self.expect(200, bo.post(f"{claim}/add-signer", {"signer": "di"}))
        task = bo.get(claim)["tasks"][0]["id"]
        self.expect(200, bo.post(f"{claim}/comments", {"text": "Why?", "task": task}))
        self.expect(201, bo.post(f"{claim}/attachments?name=a&task={task}", b"a"))
        self.expect(200, call.post(f"{claim}/cc", {"to": ["bo"]}))
        self.expect(200, bo.send("PUT", "/api/substitutes/di", {"until": "2099-01-01"}))
        task = f"{claim}/tasks/{task}"
        for path, member in (
            *((claim, "jobs"), (task, "comments"), (task, "attachments"), (f"{task}/return-targets", "targets")),
            *((f"{claim}/{name}", name) for name in ("signers", "offers", "actions", "attachments")),
            *((f"{claim}/timeline", "events"), ("/api/workflows/expense", "steps"), ("/api/startable", "starts")),
            *(("/api/copies", "instances"), ("/api/substitutes", "substitutes")),
        ):
            self.assertTrue(self.expect(200, bo.get(path))[member], path)

    def test_a_name_stays_one_segment(self):
        name = "a/b+c 张%41?"
        self.add_user(quote(name, safe=""), group="odd")
        self.assertEqual(self.application.get("/api/users?group=odd")["users"][0]["name"], name)
        self.assertEqual(self.application.get("/api/groups?" + urlencode({"user": name}))["groups"], ["odd"])

    def test_a_repeat_under_a_key_changes_nothing_on_any_server(self):
        request = {"workflow": "leave", "as": "repeater", "inputs": {"days": 2}}
        key = {"Idempotency-Key": '"k1"'}
        first = self.expect(201, self.application.post("/api/instances", request, key))
        again = self.expect(201, self.application.on(self.another_server()).post("/api/instances", request, key))
        self.assertEqual(again.headers["Location"], first.headers["Location"])
        self.assertEqual(self.application.get("/api/instances/count?test=initiator=repeater")["count"], 1)
        self.expect(400, self.application.post("/api/tokens", {"name": "x", "application": True}, key))

    def test_if_match_refuses_a_change_to_what_has_changed(self):
        call, leave = self.application, self.start_leave()
        seen = {"If-Match": call.get(leave).headers["ETag"]}
        self.expect(200, call.post(f"{leave}/comments", {"text": "first"}, seen))
        self.expect(412, call.post(f"{leave}/comments", {"text": "second"}, seen), "conflict")
        self.expect(412, call.post(f"{leave}/comments", {"text": "second"}, {"If-Match": 'W/"2"'}))
        self.expect(409, call.post(f"{leave}/comments", {"text": "second", "revision": 1}), "conflict")
        self.assertEqual([comment["text"] for comment in call.get(leave)["comments"]], ["first"])

    def test_cursors_lead_through_all_pages(self):
        started = [self.start_leave("pager") for _ in range(5)]
        found, query = [], {"where": json.dumps({"initiator": "pager"}), "limit": 2, "descending": "true"}
        for _ in range(3):
            page = self.expect(200, self.application.get("/api/instances?" + urlencode(query)))
            found += [f"/api/instances/{instance['id']}" for instance in page["instances"]]
            query["after"] = page["next"]
        self.assertEqual((found, query["after"]), (started[::-1], None))

    def test_attachments_travel_as_bytes_that_no_browser_runs(self):
        call, leave = self.application, self.start_leave()
        name = '病假 "1";.html'
        types = {"text/html": "application/octet-stream", "application/json": "application/octet-stream"}
        for given, served in (types | {"image/png": "image/png"}).items():
            content = bytes(range(256)) * 1000
            made = call.post(f"{leave}/attachments?name={quote(name)}", content, {"Content-Type": given})
            reply = self.expect(200, call.get(self.expect(201, made).headers["Location"]))
            self.assertEqual((reply.body, reply.headers["Content-Type"]), (content, served))
            self.assertEqual(reply.headers["Content-Disposition"], f"attachment; filename*=UTF-8''{quote(name)}")
            self.assertEqual(reply.headers["X-Content-Type-Options"], "nosniff")
            self.assertIn("sandbox", reply.headers["Content-Security-Policy"])
        made = self.expect(201, call.post(f"{leave}/attachments", {"name": "a", "content": {"$bytes": "00ff"}}))
        self.assertEqual(
            call.get(made.headers["Location"], {"Accept": "application/json"})["content"]["$bytes"], "00ff"
        )

    def test_bodies_are_bounded(self):
        ann, leave = self.person("ann"), self.start_leave()
        as_json = {"Content-Type": "application/json"}
        self.expect(413, self.server.try_password("ann", "x" * 20000))
        self.expect(413, ann.post(f"{leave}/comments", {"text": "x" * 2**20}))
        self.expect(413, ann.post(f"{leave}/comments", iter([b" " * 2**16] * 17), as_json))
        self.expect(413, ann.post(f"{leave}/attachments?name=a", b"x" * (2**24 + 1)))
        self.expect(413, ann.post(f"{leave}/attachments?name=a", None, {"Content-Length": str(2**40)}))


class Clients(ServerCase):
    def test_the_manual_s_examples_work(self):
        manual = (SOURCE / "docs/http.md").read_text()
        script = "".join(re.findall(r"^```sh\n(.*?)^```", manual, re.M | re.S))
        script = script.replace("http://127.0.0.1:8080", self.server.address)
        environment = os.environ | {"PATH": f"{PROGRAM.parent}:{os.environ['PATH']}", "no_proxy": "*"}
        done = subprocess.run(
            ["sh", "-e"], input=script.encode(), cwd=self.directory, env=environment, capture_output=True
        )
        self.assertEqual(done.returncode, 0, done)
        self.assertIn(b'{"ok":true,"id":1}', done.stdout)
        self.assertEqual(self.application.get("/api/instances/1")["state"], "completed")
        routes = re.findall(r"`([A-Z]+) (/[^`]*)`", manual)
        paths = self.nobody.get("/api/openapi.json")["paths"]
        self.assertEqual([path for method, path in routes if method.lower() not in paths.get(f"/api{path}", {})], [])


class GeneratedClient(ServerCase):
    @unittest.skipUnless((BUILD / "tests/server/client/node_modules").is_dir(), "./bootstrap test installs the tools")
    def test_the_description_is_valid_and_a_client_made_from_it_completes_a_request(self):
        for name, group in ("ann", None), ("bo", "managers"), ("cy", "hr"):
            self.add_user(name, group)
        (self.directory / "openapi.json").write_bytes(self.nobody.get("/api/openapi.json").body)
        command = ["node", SOURCE / "tests/server/client/leave.mjs", BUILD / "tests/server/client/package.json"]
        tokens = [self.token_for(name) for name in ("ann", "bo", "cy")]
        subprocess.run([*command, self.server.address, *tokens], cwd=self.directory, check=True)
        history = self.application.get("/api/instances/1")["history"]
        self.assertLessEqual({"bo", "cy"}, {step["caller"] for step in history})


if __name__ == "__main__":
    unittest.main()
