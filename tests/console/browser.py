"""A headless Chromium that uses the console as a person would."""

import os
import re
import shutil

from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import WebDriverWait

PATIENCE_SECONDS = 30
MOST_TABS = 40


class Browser:
    """It finds things by the words that a person sees, within the open dialog if there is one."""

    def __init__(self, folder, address):
        self.address = address
        self.downloads = folder / "downloads"
        self.sessions = {}
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        # The sandbox works neither for root nor in most containers. Only our own pages are opened: no name resolves.
        for argument in (
            "--headless=new",
            "--no-sandbox",
            "--disable-gpu",
            "--disable-dev-shm-usage",
            "--no-proxy-server",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-features=BackForwardCache,SpareRendererForSitePerProcess,RenderDocument",
            "--force-prefers-reduced-motion",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            "--accept-lang=en-US",
            "--window-size=1280,900",
            f"--user-data-dir={folder}/profile",
        ):
            options.add_argument(argument)
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        options.ignore_local_proxy_environment_variables()
        service = Service(shutil.which("chromedriver"), env={**os.environ, "HOME": str(folder), "LC_ALL": "C.UTF-8"})
        self.driver = webdriver.Chrome(service=service, options=options)
        self.driver.execute_cdp_cmd(
            "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(self.downloads)}
        )
        self.driver.get(address)

    def script(self, source, *arguments):
        return self.driver.execute_script(source, *arguments)

    def until(self, condition, what):
        wait = WebDriverWait(self.driver, PATIENCE_SECONDS, 0.03, [StaleElementReferenceException])
        try:
            return wait.until(lambda _: condition())
        except Exception as error:
            raise AssertionError(
                f"{what} did not come; the page says:\n{self.text('body')}\n{self.errors()}"
            ) from error

    def settle(self):
        self.until(
            lambda: self.script("return document.querySelector('h1') && !document.querySelector('[aria-busy]')"),
            "the end of loading",
        )

    def text(self, selector="main"):
        return self.script(
            "return [...document.querySelectorAll(arguments[0])]"
            ".map(found => found.innerText ?? found.textContent).join('\\n')",
            selector,
        )

    def see(self, words, selector="main"):
        self.until(lambda: words in self.text(selector), f"{words!r} in {selector}")
        self.settle()

    def find(self, selector, words):
        source = """const scope = [...document.querySelectorAll('dialog[open]')].pop() ?? document;
            return [...scope.querySelectorAll(arguments[0])].find(found => found.checkVisibility() &&
                (found.ariaLabel ?? found.textContent).replace(' *', '').trim() === arguments[1])"""
        return self.until(lambda: self.script(source, selector, words), f"{selector} {words!r}")

    def press(self, words):
        self.find("a, button, label", words).click()
        self.settle()

    def field(self, label):
        return self.script("return arguments[0].control", self.find("label", label))

    def fill(self, values):
        for label, value in values.items():
            control = self.field(label)
            if control.tag_name != "select":
                control.clear()
            control.send_keys(value)

    def complaint(self, label):
        """What is said beside a field, as a screen reader finds it."""
        return self.script(
            """const control = arguments[0];
            return control.ariaInvalid && document.getElementById(
                control.getAttribute('aria-describedby').split(' ').pop()).textContent""",
            self.field(label),
        )

    def decide(self, button, values=None):
        """Press a button, fill in its dialog, and send that."""
        self.press(button)
        self.fill(values or {})
        self.driver.find_element(By.CSS_SELECTOR, "dialog[open] [type=submit]").click()
        self.until(lambda: not self.text("dialog[open]"), "the closing of the dialog")
        self.settle()

    def keys(self, *keys):
        webdriver.ActionChains(self.driver, duration=0).send_keys(*keys).perform()

    def focused(self):
        return self.driver.switch_to.active_element.accessible_name

    def tab_to(self, name):
        for _ in range(MOST_TABS):
            if re.match(name, self.focused()):
                return
            self.keys(Keys.TAB)
        raise AssertionError(f"the Tab key does not reach {name!r}")

    def visit(self, page):
        """Go there without loading the console again."""
        self.driver.execute_async_script(
            """const [page, done] = arguments;
            import('./router.js').then(({refresh}) => {
                history.pushState(null, '', '#/' + page);
                done(refresh());
            })""",
            page,
        )
        self.settle()

    def load(self, page="", cookies=()):
        """Open the console afresh, with only these cookies."""
        self.driver.delete_all_cookies()
        for cookie in cookies:
            self.driver.add_cookie(cookie)
        self.driver.get(f"{self.address}?{os.urandom(4).hex()}#/{page}")
        self.settle()

    def become(self, user, password, page):
        """Each user signs in once, since hashing a password is slow on purpose."""
        self.load(page, self.sessions.get(user, ()))
        if user not in self.sessions:
            self.keys(user, Keys.TAB, password, Keys.ENTER)
            self.until(lambda: self.text(".frame h1"), "the first page")
            self.sessions[user] = self.driver.get_cookies()

    def resize(self, width, height):
        self.driver.execute_cdp_cmd(
            "Emulation.setDeviceMetricsOverride",
            {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False},
        )

    def errors(self):
        """Exceptions and breaches of the content security policy; not the server's refusals."""
        return [
            entry["message"]
            for entry in self.driver.get_log("browser")
            if not (entry["source"] == "network" and "/api/" in entry["message"])
        ]
