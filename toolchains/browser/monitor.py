"""Inside a worker: serves a page's requests, and records what goes wrong."""

import base64
import re
from urllib.parse import unquote, urlsplit

from toolchains.base import Diagnostic, warning
from toolchains.browser.devtools import Message, Tab
from toolchains.browser.site import HOME, Website
from toolchains.text import shorten, valid

_MOST_OF_A_KIND = 5
_LONGEST_ADDRESS = 100
_KINDS = {
    "Script": "script",
    "Stylesheet": "style sheet",
    "Font": "font",
    "Image": "picture",
    "Media": "video or sound",
    "Document": "page",
}
# A missing font is substituted. A page that lacks one of these is really broken.
_VITAL = ("Script", "Stylesheet", "Image")
_TYPEFACES = re.compile(r"\b(fonts?|typekit|fontsource)\b(?!.?awesome|/bootstrap-icons)", re.I)
# The browser detects any other kind from its content.
_MEDIA = {
    "html": "text/html",
    "js": "text/javascript",
    "css": "text/css",
    "json": "application/json",
    "svg": "image/svg+xml",
}
_FRAME = re.compile(rf"({re.escape(HOME)}\S*?):(\d+):(\d+)")
_STACK = re.compile(r"\n\s+at .*")
_PLACEHOLDER = re.compile(r"%[sdifoOc]")
_CHATTER = re.compile("React DevTools|React Router Future Flag")


class PageMonitor:
    def __init__(self, tab: Tab, site: Website, *, quiet: bool = False) -> None:
        self._tab, self._site, self._quiet = tab, site, quiet
        self._errors: dict[int, Diagnostic] = {}
        self._blocked: list[Diagnostic] = []
        self._remarks: list[Diagnostic] = []
        self._component_line: int | None = None
        self._scripts: dict[str, str] = {}
        tab.on_event = self._hear
        tab.send("Fetch.enable")
        for domain in ("Page", "Runtime", "Log", "Debugger"):
            tab.send(f"{domain}.enable")
        tab.call("Debugger.setBreakpointsActive", active=False)  # or `debugger;` would stop it

    def diagnostics(self) -> list[Diagnostic]:
        """What was blocked comes first: an error is often only its consequence."""
        blocked = sorted(self._blocked, key=lambda each: (each.severity, each.line or 0, str(each)))
        errors = [
            each.model_copy(update={"line": each.line or self._component_line})
            for each in self._errors.values()
        ]
        return [*_few(blocked), *_few(errors), *_few(self._remarks)]

    def line_running(self) -> int | None:
        """Interrupts a script that does not end."""
        self._tab.send("Debugger.pause")
        frames = self._tab.wait_for("Debugger.paused")["callFrames"]
        places = [frame["location"] for frame in frames]
        return self._line([{**at, "url": self._scripts.get(at["scriptId"], "")} for at in places])

    def _hear(self, name: str, event: Message) -> None:
        match name:
            case "Fetch.requestPaused":
                self._serve(event["requestId"], event["request"]["url"], event["resourceType"])
            case "Page.javascriptDialogOpening":
                self._tab.send("Page.handleJavaScriptDialog", accept=False)
                self._remarks.append(warning(f"It opens a dialog as it loads: {event['message']}"))
            case "Debugger.scriptParsed":
                self._scripts[event["scriptId"]] = event["url"]
            case "Runtime.exceptionThrown":
                self._thrown(event["exceptionDetails"])
            case "Runtime.exceptionRevoked":  # a rejected promise got its handler after all
                self._errors.pop(event["exceptionId"], None)
            case "Runtime.consoleAPICalled":
                self._console(event["type"], _text(event["args"]), _frames(event))
            case "Log.entryAdded":
                self._logged(event["entry"])

    def _serve(self, request: str, url: str, kind: str) -> None:
        name = self._site.name_of(url)
        if name and (content := self._site.content(name)) is not None:
            media = _MEDIA.get(name.rpartition(".")[2], "text/plain")
            self._tab.send(
                "Fetch.fulfillRequest",
                requestId=request,
                responseCode=200,
                responseHeaders=[{"name": "Content-Type", "value": f"{media}; charset=utf-8"}],
                body=base64.b64encode(content).decode(),
            )
            return
        self._tab.send("Fetch.failRequest", requestId=request, errorReason="Aborted")
        self._block(url if name is None else name, kind, is_remote=name is None)

    def _block(self, address: str, kind: str, *, is_remote: bool) -> None:
        brief = shorten(address, _LONGEST_ADDRESS)
        what = f"The {_KINDS[kind]} {brief} was not loaded" if kind in _KINDS else None
        why = "there is no network" if is_remote else "there is no such file beside the program"
        parts = urlsplit(address)
        spellings = (address, unquote(address), (parts.netloc + parts.path).rstrip("/"))
        is_vital = kind in _VITAL and not (kind == "Stylesheet" and _TYPEFACES.search(address))
        self._blocked.append(
            Diagnostic(
                severity="error" if is_vital else "warning",
                message=f"{what or f'The request for {brief} failed'}: {why}.",
                line=next(filter(None, map(self._site.line_with, spellings)), None),
            )
        )

    def _thrown(self, details: Message) -> None:
        text = _text([details["exception"]]) if "exception" in details else details["text"]
        line = self._line([*_frames_in(text), *_frames(details), details])
        if bare := re.search('Failed to resolve module specifier "(.*?)"', text):  # it has no place
            line = self._site.line_with(f'"{bare[1]}"') or self._site.line_with(f"'{bare[1]}'")
        self._errors[details["exceptionId"]] = Diagnostic(
            message=f"Uncaught {_without_stack(text)}", line=line
        )

    def _console(self, kind: str, text: str, frames: list[Message]) -> None:
        if _CHATTER.search(text):
            return
        if text.startswith("The above error occurred in"):
            self._component_line = self._component_in(text)
        elif kind in ("error", "warning", "assert"):
            line = self._line(frames) or self._component_in(text)
            said = _without_stack(text).removeprefix("Warning: ")
            self._remarks.append(warning(f"In the console: {said}", line))
        elif not self._quiet:
            print(valid(text))

    def _logged(self, entry: Message) -> None:
        """The browser's own complaints, other than those about requests that were blocked."""
        text = entry["text"]
        if local := re.match("Not allowed to load local resource: (.*)", text):
            message = f"{local[1]} was not loaded: a page cannot read files."
            self._blocked.append(Diagnostic(message=message, line=self._site.line_with(local[1])))
        elif socket := re.match("WebSocket connection to '(.*)' failed", text):
            self._block(socket[1], "WebSocket", is_remote=True)
        elif entry["level"] == "error" and entry["source"] != "network":
            self._console("error", text, [*_frames(entry), entry])

    def _component_in(self, text: str) -> int | None:
        """React reports a fault from its own code, but lists the components around it."""
        definitions = (
            f"{keyword} {name}"
            for name in re.findall(r"\n\s+at ([A-Z]\w*)", text)
            for keyword in ("function", "const", "class")
        )
        return next(filter(None, map(self._site.line_with, definitions)), None)

    def _line(self, frames: list[Message]) -> int | None:
        """The innermost that belongs to the program."""
        lines = (
            self._site.program_line(name, frame["lineNumber"], frame.get("columnNumber", 0))
            for frame in frames
            if "lineNumber" in frame and (name := self._site.name_of(frame.get("url", "")))
        )
        return next(filter(None, lines), None)


def _few(found: list[Diagnostic]) -> list[Diagnostic]:
    distinct = list(dict.fromkeys(found))
    shown = [
        each.model_copy(update={"message": shorten(each.message.replace(HOME, "/"))})
        for each in distinct[:_MOST_OF_A_KIND]
    ]
    more = len(distinct) - len(shown)
    return [*shown, warning(f"…and {more} more of that kind.")] if more else shown


def _without_stack(text: str) -> str:
    return " ".join(_STACK.sub("", text).split())


def _frames(event: Message) -> list[Message]:
    return list(event.get("stackTrace", {}).get("callFrames", []))


def _frames_in(text: str) -> list[Message]:
    return [
        {"url": url, "lineNumber": int(line) - 1, "columnNumber": int(column) - 1}
        for url, line, column in _FRAME.findall(text)
    ]


def _text(values: list[Message]) -> str:
    """As a console shows them, with `%s` and the like filled in."""
    first, *rest = map(_shown, values or [{"value": ""}])

    def fill(placeholder: re.Match[str]) -> str:
        value = rest.pop(0) if rest else placeholder[0]
        return "" if placeholder[0] == "%c" else value

    return " ".join([_PLACEHOLDER.sub(fill, first), *rest])


def _shown(value: Message) -> str:
    members = value.get("preview", {}).get("properties", [])
    if value.get("subtype") == "array":
        return "[" + ", ".join(each.get("value", "…") for each in members) + "]"
    if value.get("className") == "Object":
        return "{" + ", ".join(f"{m['name']}: {m.get('value', '…')}" for m in members) + "}"
    if value.get("type") == "boolean":
        return "true" if value["value"] else "false"
    return str(value.get("description", value.get("subtype") or value.get("value", "undefined")))
