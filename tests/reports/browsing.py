"""Opening the report's page in a browser. Any error in the page, and any request that it makes, fails the test."""

from contextlib import contextmanager


@contextmanager
def opened(browser, project, fragment="", **options):
    url = (project.root / "slicedrift-report/index.html").as_uri()
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"], offline=True, **options) as context:
        page, trouble = context.new_page(), []
        page.on(
            "console", lambda message: trouble.append(message.text) if message.type in ("error", "warning") else None
        )
        page.on("pageerror", lambda error: trouble.append(error.message))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: None if request.url.startswith(url) else trouble.append(request.url))
        page.goto(url + fragment)
        yield page
        assert trouble == []
