"""Chromium, and the console as a user works it: by the labels that it shows."""

import contextlib
import shutil

from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=20_000)


@contextlib.contextmanager
def chromium():
    """The one on the PATH, or else Playwright's own. It can look up no host's name."""
    flags = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        with contextlib.closing(browser):
            yield browser


class Console:
    def __init__(self, browser, link, **options):
        self.url = link.partition("#")[0]
        self.context = browser.new_context(viewport={"width": 1440, "height": 860}, **options)
        self.page = page = self.context.new_page()
        page.set_default_timeout(20_000)
        self.faults = []
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("dialog", lambda dialog: (self.faults.append(dialog.message), dialog.accept()))
        page.on("request", self._check_request)
        page.on("console", self._check_message)
        self.form = page.get_by_role("complementary", name="Node")
        self.preview = page.get_by_role("region", name="Preview")
        self.dialog = page.get_by_role("dialog")
        page.goto(link)

    def _check_request(self, request):
        if not request.url.startswith((self.url, "blob:", "data:")):
            self.faults.append(request.url)

    def _check_message(self, message):
        # The API's errors are HTTP's too.
        if message.type == "error" and "Failed to load resource" not in message.text:
            self.faults.append(message.text)

    def close(self):
        self.context.close()
        assert self.faults == [], self.faults

    def _top(self):
        return self.dialog if self.dialog.count() else self.page

    def open(self, route):
        self.page.goto(f"{self.url}#/{route}")

    def press(self, name):
        self._top().get_by_role("button", name=name, exact=True).click()

    def follow(self, name):
        self.page.get_by_role("main").get_by_role("link", name=name, exact=True).click()

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def field(self, label):
        return self._top().get_by_label(label, exact=True).last

    def fill(self, values):
        """Types, chooses or ticks, as each field takes it."""
        for label, value in values.items():
            field = self.field(label)
            if isinstance(value, bool):
                field.set_checked(value)
            elif field.evaluate("element => element.tagName") == "SELECT":
                field.select_option(label=value)
            else:
                field.fill(value)

    def submit(self, verb):
        self.press(verb)
        expect(self.dialog).to_have_count(0)

    def create(self, noun, values):
        self.press(f"New {noun}")
        self.fill(values)
        self.submit("Create")

    def new_job(self, name):
        self.open("jobs")
        self.create("job", {"Name": name})

    def add_node(self, kind, values=None):
        self.press("Add node")
        self.submit(kind)
        self.fill(values or {})

    def node(self, name):
        return self.page.locator(".react-flow__node").filter(
            has=self.page.get_by_title(name, exact=True)
        )

    def run(self, state="Succeeded"):
        self.page.get_by_role("button", name="run").first.click()
        self.sees_fact("State", state)

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def sees_fact(self, name, value):
        expect(self.page.locator(f"dt:text-is('{name}') + dd")).to_have_text(value)

    def sees_column(self, number, values, within=None):
        """Of a list or a grid, from 1."""
        cells = (within or self.page).locator(f"tbody td:nth-of-type({number})")
        expect(cells).to_have_text(values)

    def query(self, sql):
        self.open("query")
        self.fill({"SQL": sql})
        self.keys("Control+Enter")
