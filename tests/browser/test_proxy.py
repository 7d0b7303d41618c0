"""Behind a proxy that adds TLS."""

import httpx
import pytest

from paircoder import Task, pair
from sessions.runner import Runner
from ui.examples import FOLDER


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_links_and_the_cookie_follow_a_proxy_on_another_host(password, site, home, scheme):
    session = pair(Task(target=FOLDER / "fox.svg"), store=Runner(home).store).session
    forwarded = {"Host": "class.example", "X-Forwarded-Proto": scheme}
    with httpx.Client(transport=httpx.HTTPTransport(local_address="127.0.0.2")) as proxy:
        cookie = proxy.post(site, data={"password": password}, headers=forwarded).headers[
            "set-cookie"
        ]
        forwarded["Cookie"] = cookie.partition(";")[0]
        api = f"{site}/api/sessions/{session.id}"
        proxy.post(f"{api}/links?role=watch", headers=forwarded)
        dialog = proxy.get(f"{api}/dialogs/share", headers=forwarded).text
    assert ("Secure" in cookie) == (scheme == "https")
    assert f"{scheme}://class.example/join/" in dialog
