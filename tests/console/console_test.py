#!/usr/bin/python3
"""The console, in headless Chromium. The interpreter is the system's, which has Debian's selenium."""

import os
import re
import sys
import unittest
from pathlib import Path

sys.dont_write_bytecode = True
HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE / "../server"))

from browser import Browser, Keys  # noqa: E402
from support import PASSWORD, SOURCE, ServerCase  # noqa: E402

MARKUP = '<img src=x onerror="alert(1)"><b>回家过年</b> &amp; "quotes"'
LISTS = ["inbox", "mine", "handled", "copies", "new", "settings", "search", "workflows", "waits", "jobs", "users"]
VALIDATION = 'if (transientVars.get("days") == 13) throw new InvalidInputException("days", "<b>十三</b> is unlucky");'
LEAVE = (SOURCE / "etc/leave.xml").read_text("utf-8")
PURCHASE = (HERE / "purchase.jpdl.xml").read_text("utf-8")
ONE_ACTIVITY = """<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:f="http://flowable.org/bpmn">
  <process id="{name}">
    <startEvent id="start"/><sequenceFlow id="in" sourceRef="start" targetRef="work"/>
    {activity}
    <sequenceFlow id="out" sourceRef="work" targetRef="Event_0x1y2z3"/><endEvent id="Event_0x1y2z3"/>
  </process>
</definitions>"""

browser = None


def shown_id():
    return int(browser.driver.current_url.rsplit("/", 1)[1])


class ConsoleTest(ServerCase):
    @classmethod
    def setUpClass(cls):
        global browser
        super().setUpClass()
        for name, shown, group in (("ann", "Ann <i>安</i>", "staff"), ("bo", "Bo", "managers"), ("cy", "Cy", "hr")):
            cls().add_user(name, group, PASSWORD)
            cls.call(f"PUT /users/{name}", {"display-name": shown})
        leave = LEAVE.replace("InvalidInputException;", "InvalidInputException;" + VALIDATION)
        cls.call("POST /deployments", {"workflow": "leave", "source": leave})
        cls.call("POST /deployments", {"source": PURCHASE})
        browser = Browser(cls.directory, cls.server.address + "/")
        cls.addClassCleanup(browser.driver.quit)

    @classmethod
    def call(cls, route, members=None):
        """Use the API as an application; `route` is such as "GET /instances/1"."""
        method, path = route.split()
        reply = cls.application.send(method, "/api" + path, members)
        assert reply.status < 300, reply.body
        return reply

    def start(self, workflow, applicant, **inputs):
        return self.call("POST /instances", {"workflow": workflow, "as": applicant, "inputs": inputs})["id"]

    def show(self, id):
        return self.call(f"GET /instances/{id}")

    def become(self, user, page="inbox"):
        browser.become(user, self.server.password if user == "admin" else PASSWORD, page)

    def tearDown(self):
        browser.script("localStorage.clear()")
        self.assertEqual(browser.errors(), [])

    def assert_only_text(self):
        self.assertEqual(browser.script("return document.querySelectorAll('main img, main i, main b b').length"), 0)

    def test_three_people_take_a_leave_request_to_approval(self):
        self.become("ann", "new")
        browser.press("Leave request")
        browser.fill({"Days": "90", "Reason": MARKUP})
        browser.press("Submit")
        self.assertIn("0.5 to 60", browser.complaint("Days"))
        browser.fill({"Days": "13"})
        browser.press("Submit")
        self.assertEqual(browser.complaint("Days"), "<b>十三</b> is unlucky")
        self.assertIsNone(browser.complaint("Reason"))
        browser.fill({"Days": "５"})
        browser.press("Submit")
        browser.see("In progress", "h1")
        id = shown_id()
        self.assertNotIn("Approve", browser.text("main button"))

        self.become("bo")
        browser.see("Ann <i>安</i>")
        browser.press(f"Leave request #{id}")
        browser.see(MARKUP, ".facts")
        self.assertEqual(browser.text(".node.current"), "Manager review")
        browser.decide("Approve", {"Comment": "同意 <script>alert(2)</script>"})
        self.assertEqual(browser.text(".node.current"), "HR review")
        self.assertEqual(browser.text(".edge.taken"), "Apply\nApprove")
        browser.press("Handled")
        browser.see(f"Leave request #{id}")

        self.become("cy")
        browser.press("简体中文")
        browser.press(f"请假申请 #{id}")
        browser.see("同意 <script>alert(2)</script>", ".timeline")
        browser.decide("同意", {"意见": "假期愉快"})
        browser.see("已批准", "h1")
        self.assert_only_text()
        request = self.show(id)
        self.assertEqual(
            (request["state"], request["variables"]["days"], request["variables"]["reason"]), ("completed", 5, MARKUP)
        )

    def test_the_keyboard_alone_is_enough(self):
        def enter(name, then):
            browser.tab_to(name)
            browser.keys(Keys.ENTER)
            browser.until(lambda: re.match(then, browser.focused()), f"the focus on {then!r}")

        self.become("ann", "new")
        enter("Leave request", then="Leave request$")
        browser.see("Days")
        browser.tab_to("Days")
        browser.keys("soon", Keys.TAB, "探亲")
        enter("Submit", then="Days")
        self.assertEqual(browser.complaint("Days"), "Enter a number.")
        browser.keys(Keys.END, Keys.BACKSPACE * 4, "4", Keys.ENTER)
        browser.see("In progress", "h1")
        id = shown_id()

        for approver in ("bo", "cy"):
            self.become(approver)
            enter(f"Leave request #{id}$", then=f"Leave request #{id} In progress")
            enter("Reject", then="Comment")
            browser.keys(Keys.ESCAPE)
            self.assertEqual(browser.focused(), "Reject")
            browser.driver.switch_to.active_element.send_keys(Keys.SHIFT, Keys.TAB)
            enter("Approve", then="Comment")
            browser.keys("好")
            enter("Approve", then=f"Leave request #{id}")
        self.assertEqual(self.show(id)["state"], "completed")

    def test_a_double_click_and_a_stale_page_do_no_harm(self):
        self.become("ann", "new/leave")
        browser.fill({"Days": "7"})
        before = self.call("GET /instances/count")["count"]
        # The first reply is lost on its way back, so that the person sends the form again.
        browser.script("""const real = fetch;
            window.fetch = (...request) => real(...request).then(() => { window.fetch = real; throw new Error(); })""")
        browser.press("Submit")
        browser.see("The server does not answer")
        browser.script("arguments[0].click(); arguments[0].click()", browser.find("button", "Submit"))
        browser.see("In progress", "h1")
        self.assertEqual(self.call("GET /instances/count")["count"], before + 1)

        id = shown_id()
        self.become("bo", f"request/{id}")
        self.call(f"PATCH /instances/{id}/variables", {"inputs": {"days": 55}})
        browser.press("Approve")
        browser.press("Approve")
        browser.see("has changed since you opened it", "dialog")
        browser.see("55", ".facts")
        self.assertEqual(self.show(id)["steps"][0]["name"], "Manager review")

    def test_a_request_is_returned_and_amended(self):
        id = self.start("purchase", "ann", item="Desk", amount=9000, kind="equipment", needed="2030-05-06")
        self.become("bo", f"request/{id}")
        browser.decide("Return", {"Comment": "Too dear"})
        browser.see("returned the request to the applicant", ".timeline")
        self.assertNotIn("Cancelled", browser.text(".timeline"))

        self.become("ann", f"request/{id}")
        browser.decide("Resubmit", {"Amount": "6000"})
        browser.see("Equipment\nNeeded by\nMay 6, 2030", ".facts")
        self.assertEqual(self.show(id)["variables"]["amount"], 6000)
        self.assertNotIn("Resubmit", browser.text(".timeline"))
        browser.decide("Cancel the request")
        browser.see("Cancelled", "h1")

    def test_a_request_is_countersigned_and_copied(self):
        id = self.start("purchase", "ann", item="Desk", amount=9000)
        self.become("bo", f"request/{id}")
        browser.decide("Approve")
        browser.decide("Add a signer", {"Signer": "admin"})
        browser.see("added by Bo")
        browser.decide("Remove a signer")
        browser.see("removed admin as a signer", ".timeline")
        browser.decide("Send a copy", {"To": "admin，cy"})
        browser.see("sent a copy to admin, Cy", ".timeline")

        self.call("POST /deployments", {"source": PURCHASE + "<!-- version 2 -->"})
        self.call(f"POST /instances/{id}/migrate")
        self.become("cy", "copies")
        browser.see("Unread")
        browser.press(f"Purchase #{id}")
        browser.see("read the copy", ".timeline")
        browser.see("moved to version 2", ".timeline")

    def test_a_bpmn_task_has_its_form_and_its_name_in_the_diagram(self):
        self.call(
            "POST /deployments", {"workflow": "expense", "source": (SOURCE / "etc/expense.bpmn").read_text("utf-8")}
        )
        id = self.start("expense", "ann", purpose="Taxi", amount=12.5)
        self.become("bo", f"request/{id}")
        self.assertIn("Expense claim", browser.text("h1"))
        self.assertEqual(browser.text(".node.current"), "Manager review")
        browser.press("Complete")
        browser.press("Complete")
        browser.see("This is required", "dialog")
        browser.press("No")
        browser.press("Complete")
        browser.see("Rejected", "h1")

    def test_the_task_of_a_called_workflow_is_reached_from_its_caller(self):
        for name, activity in (
            ("booking", '<userTask id="work" name="Book a seat" f:assignee="ann"/>'),
            ("trip", '<callActivity id="work" calledElement="booking"/>'),
        ):
            self.call("POST /deployments", {"source": ONE_ACTIVITY.format(name=name, activity=activity)})
        id = self.start("trip", "ann")
        self.become("ann", f"request/{id}")
        browser.find("[aria-label='Waiting for'] a", f"#{self.show(id)['children'][0]}").click()
        browser.see("Booking", "h1")
        browser.decide("Complete")
        browser.see("Finished", "h1")

    def test_the_signers_tally_is_not_shown_as_data(self):
        source = (SOURCE / "etc/purchase.xml").read_text("utf-8")
        self.call("POST /deployments", {"workflow": "order", "source": source})
        id = self.start("order", "ann", item="Desk", amount=90)
        self.call(f"POST /instances/{id}/actions/approve", {"as": "bo", "inputs": {"reviewers": ["cy"]}})
        self.call(f"POST /instances/{id}/actions/approve", {"as": "cy"})
        self.become("cy", f"request/{id}")
        self.assertIn("tally", self.show(id)["variables"])
        self.assertNotIn("Tally", browser.text())

    def test_a_comment_and_a_file_come_back_as_they_were(self):
        id = self.start("leave", "ann", days=1)
        file = self.directory / "病假 <1>+.html"
        file.write_bytes(bytes(range(256)))
        self.become("ann", f"request/{id}")
        browser.fill({"Add a comment": MARKUP})
        browser.press("Post")
        browser.see(MARKUP, ".timeline")
        browser.decide("Attach a file", {"File": str(file)})
        browser.press(file.name)
        saved = browser.until(lambda: list(browser.downloads.glob("*.html")), "the download")
        self.assertEqual(saved[0].read_bytes(), file.read_bytes())
        self.assert_only_text()

    def test_an_administrator_adds_a_user_who_changes_the_password(self):
        self.become("admin", "users")
        browser.press("Add a user")
        browser.fill({"User name": "bo", "Full name": "Di", "Password": PASSWORD})
        browser.press("hr")
        browser.press("Save")
        self.assertIn("already has this name", browser.complaint("User name"))
        browser.fill({"User name": "di"})
        browser.press("Save")
        browser.see("Di", "table")

        self.become("di", "users")
        browser.see("You may not do that")
        self.assertNotIn("Administration", browser.text("nav"))
        browser.press("Settings")
        browser.see("Groups\nhr", ".facts")
        browser.decide("Name a substitute", {"Substitute": "bo", "Until": f"01022099{Keys.TAB}0900A"})
        browser.see("Jan 2, 2099")
        browser.press("Create a token")
        browser.fill({"Purpose": "script"})
        browser.press("Create a token")
        secret = browser.find("input", "The token").get_property("value")
        self.assertEqual(self.server.bearer(secret).get("/api/session")["name"], "di")
        browser.press("Close")
        browser.fill({"Current password": PASSWORD, "New password": "another one", "New password again": "another one"})
        browser.press("Change password")
        browser.see("Done", "#notices")
        browser.press("Sign out")
        browser.see("Sign in", "h1")
        browser.keys("di", Keys.TAB, PASSWORD, Keys.ENTER)
        browser.see("The user name or the password is wrong")

    def test_an_upload_shows_the_findings_before_it_deploys(self):
        file = self.directory / "travel.xml"
        source = LEAVE.replace("Leave request", "Travel")
        file.write_text(source.replace('step="4"', 'step="44"'), "utf-8")
        self.become("admin", "workflows")
        for verdict, button in (("step 44, which does not exist", "Close"), ("found nothing wrong", "Deploy")):
            browser.press("Upload a definition")
            browser.fill({"File": str(file)})
            browser.press("Check")
            browser.see(verdict, "dialog")
            self.assertNotIn("travel", self.call("GET /workflows")["workflows"])
            browser.press(button)
            file.write_text(source, "utf-8")
        browser.see("Travel", "h1")
        browser.see("Version 1")

    def test_an_administrator_finds_what_is_stuck(self):
        waiting = self.start("leave", "cy", days=2)
        stuck = self.start("purchase", "ann", item="Pen", amount=3)
        self.call(f"POST /instances/{stuck}/tasks/Manager/complete", {"transition": "approve", "as": "bo"})
        job = self.call("POST /jobs/fetch", {"topic": "ledger", "worker": "w"})["jobs"][0]["id"]
        self.call(f"POST /instances/{stuck}/jobs/{job}/fail", {"worker": "w", "message": MARKUP, "park": True})
        self.become("admin", "jobs")
        browser.see(MARKUP)
        browser.press("Retry")
        browser.see("No job has failed")
        self.assertFalse(self.show(stuck)["jobs"][0]["parked"])

        browser.press("Waiting times")
        browser.see("Manager review", ".chart")
        browser.press("Search")
        browser.fill({"Applicant": "cy"})
        browser.keys(Keys.ENTER)
        browser.see("Clear")
        self.assertEqual(browser.text("td:first-child"), f"Leave request #{waiting}")

    def test_every_page_fits_a_phone_and_labels_its_controls(self):
        id = self.start("purchase", "ann", item="x" * 200, amount=1)
        self.become("admin", "inbox")
        browser.resize(360, 700)
        self.addCleanup(browser.resize, 1280, 800)
        for page in [*LISTS, "workflows/purchase", "new/purchase", f"request/{id}"]:
            with self.subTest(page):
                browser.visit(page)
                self.assertNotIn("cannot be shown", browser.text("h1"))
                self.assertLessEqual(browser.script("return document.documentElement.scrollWidth"), 360)
                self.assertEqual(
                    browser.script("""return [...document.querySelectorAll('a, button, input, select, textarea')]
                    .filter(control => !(control.labels?.[0] ?? control).textContent.trim() && !control.ariaLabel)
                    .map(control => control.outerHTML)"""),
                    [],
                )
        browser.press("Menu")
        browser.press("Handled")
        browser.see("Handled", "h1")

    def test_nothing_in_a_diagram_overlaps(self):
        browser.load()
        clashes = browser.driver.execute_async_script((HERE / "overlaps.js").read_text())
        self.assertEqual(clashes, [])

    def test_both_languages_have_every_key_and_the_browser_chooses(self):
        browser.load()
        english, chinese = browser.driver.execute_async_script("""import('./language.js').then(
            ({languages}) => arguments[0](Object.values(languages).map(({words}) => words)))""")
        blanks = [
            {key: sorted(re.findall(r"{\w+}", text)) for key, text in words.items()} for words in (english, chinese)
        ]
        self.assertEqual(*blanks)
        self.assertEqual([key for key, text in chinese.items() if text == english[key]], ["request.title"])

        def speak(languages):
            browser.driver.execute_cdp_cmd(
                "Emulation.setUserAgentOverride", {"userAgent": "test", "acceptLanguage": languages}
            )
            browser.load()

        self.addCleanup(speak, "en-US")
        speak("de,zh-CN,en")
        self.assertEqual(
            (browser.text("h1"), browser.script("return document.documentElement.lang")), ("登录", "zh-CN")
        )
        browser.press("English")
        browser.load()
        self.assertEqual(browser.text("h1"), "Sign in")

    def test_every_file_is_built_in(self):
        sources = SOURCE / "tools/console"
        listed = re.findall(r"tools/console/(\S+)", (sources / "Makefile.inc").read_text())
        self.assertEqual(sorted([*listed, "Makefile.inc"]), sorted(file.name for file in sources.iterdir()))


if __name__ == "__main__":
    if "-fsanitize" in os.environ.get("CFLAGS", ""):
        print("The pages are the same in every build, and tests/server drives the sanitized server.")
        sys.exit(77)
    unittest.main(verbosity=2)
