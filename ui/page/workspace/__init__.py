"""One session on the page. The server draws each region; the browser follows and patches."""
