"""One session on the page. The server draws each region; the browser follows and patches."""

from ui.page.workspace import acts, files, follow, view

ROUTERS = (view.router, follow.router, acts.router, files.router)
