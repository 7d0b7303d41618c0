"""Turns a provider's failure into what happened, and what to do about it."""

import contextlib
import json
import os
import re
import time
from email.utils import mktime_tz, parsedate_tz

from paircoder.providers.keys import NO_KEY, ProviderError, key_variable
from paircoder.records.seats import SeatSpec
from toolchains.text import one_line, valid

_LIBRARY_WORDS = re.compile(
    r"litellm\.\w+:\s*|\b\w+(Error\s*[:-]|Exception\s*[:-]?)\s+|Original exc.*", re.DOTALL
)
_MESSAGE_IN_JSON = re.compile(r'"(?:message|error)":\s*("(?:[^"\\]|\\.)+")')
_ABOUT_PICTURES = re.compile(r"image|\bvision|multi-?modal|mmproj", re.IGNORECASE)
# Errors about the model, rather than about one picture's size or format.
_TAKES_NONE = re.compile(
    r"(n[o']t|only) (\w+ ){0,2}(support|accept|allow|enabled|multi-?modal|vision)|text.only|mmproj"
    r"|unknown variant|no endpoints|\bno (image|vision)|at most 0|unsupported (content|input)",
    re.IGNORECASE,
)
_OF_ONE_PICTURE = re.compile(r"\b(format|mime|size|pixels|dimensions|retry)\b", re.IGNORECASE)
_TOO_LONG = re.compile(r"maximum (model|context) length", re.IGNORECASE)
# No wait helps these. Not "billing" or "quota" alone: ordinary rate limits speak of those too.
_BEYOND_QUOTA = re.compile(
    r"insufficient.(quota|balance|credit)|credit balance|request too large for", re.IGNORECASE
)
_WAIT_IN_WORDS = re.compile(r"(?:retry|try again) (?:in|after) (\d+(?:\.\d+)?) ?s", re.IGNORECASE)
_UNREACHABLE = re.compile(r"connection error|cannot connect|connection refused", re.IGNORECASE)
_LONGEST_DETAIL = 300
_SHORTEST_SECRET = 8


class Transient(ProviderError):
    """Worth another try."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class RateLimited(Transient):
    pass


class BrokeOff(Transient):
    """The provider had begun to reply, so the attempt is billed."""


class PictureTrouble(Transient):
    """A vague error about a picture. Some servers give it when the model takes no pictures."""


class PictureRefused(ProviderError):
    """The model takes no pictures at all."""


def explain(error: Exception, seat: SeatSpec, key: str | None, pictures: bool) -> ProviderError:
    status, kind = getattr(error, "status_code", None), type(error).__name__
    detail = _without_keys(_own_words(error), key)[:_LONGEST_DETAIL]
    said = f"It said: {detail.rstrip('.')}."
    place = seat.api_base or f"The {'server' if seat.weights else 'provider'} of {seat.model}"
    if kind == "ContextWindowExceededError" or status == 413 or _TOO_LONG.search(detail):
        return ProviderError(f"The prompt is too long for {seat.model}. {said}")
    if pictures and status in (400, 404, 415, 422, 500) and _about_pictures(detail, seat):
        takes_none = _TAKES_NONE.search(detail) and not _OF_ONE_PICTURE.search(detail)
        failure = PictureRefused if takes_none else PictureTrouble
        return failure(f"{seat.model} refused a picture. {said}")
    if status in (401, 403):
        refused = f"refused {'the key' if status == 401 else 'access'}"
        refused = "needs a key" if key == NO_KEY else refused
        return ProviderError(f"{place} {refused} (HTTP {status}). {_key_advice(seat)} {said}")
    if status == 404:
        unknown = f"{place} does not know {seat.model} (HTTP 404)."
        return ProviderError(f"{unknown} {said} Check the model's name.{_address_advice(seat)}")
    if _BEYOND_QUOTA.search(f"{error} {getattr(error, 'body', '')}"):
        return ProviderError(f"{place} says that the account's credit or quota is too low. {said}")
    if status == 429:
        return RateLimited(f"{place} is limiting requests (HTTP 429). {said}", _retry_after(error))
    return _lapse(error, seat, place, detail)


def _lapse(error: Exception, seat: SeatSpec, place: str, detail: str) -> ProviderError:
    """A failure that is not one of the usual refusals."""
    status, kind = getattr(error, "status_code", None), type(error).__name__
    said = f"It said: {detail.rstrip('.')}."
    if kind == "MidStreamFallbackError":
        return BrokeOff(f"The reply from {seat.model} broke off: {detail.rstrip('.')}.")
    if isinstance(error, TimeoutError) or (kind == "Timeout" and "connect" not in detail.lower()):
        return BrokeOff(f"{seat.model} was silent for too long.")
    if _UNREACHABLE.search(detail):
        return Transient(f"{place} cannot be reached. Is it running, and is the address right?")
    if status is None or status == 408 or status >= 500:
        code = f" (HTTP {status})" if status else ""
        return Transient(f"{place} failed{code}. {said}", _retry_after(error))
    return ProviderError(f"{place} refused the request (HTTP {status}). {said}")


def empty(seat: SeatSpec) -> str:
    """A web page in place of a stream reads as an empty one."""
    return f"{seat.model} sent an empty reply.{_address_advice(seat)}"


def refuses(error: Exception, parameter: str) -> bool:
    return getattr(error, "status_code", None) in (400, 422) and parameter in str(error)


def _own_words(error: Exception) -> str:
    """For some providers litellm passes on the whole body, and even as the `repr` of its bytes."""
    text = str(error)
    if "b'{" in text:
        text = re.sub(r"\\([\\'])", r"\1", text)
    if message := _MESSAGE_IN_JSON.search(text):
        with contextlib.suppress(ValueError):
            text = json.loads(message[1])
    return one_line(valid(_LIBRARY_WORDS.sub("", text)))


def _address_advice(seat: SeatSpec) -> str:
    """These providers' addresses have no /v1."""
    own_protocol = seat.model.startswith(("azure", "anthropic/", "gemini/", "ollama", "bedrock/"))
    doubtful = seat.api_base and not own_protocol and not seat.api_base.endswith("/v1")
    return " Should the endpoint end in /v1?" if doubtful else ""


def _about_pictures(detail: str, seat: SeatSpec) -> bool:
    """The model's own name does not count: "llama3.2-vision not found" is no refusal."""
    name = re.escape(seat.model.rpartition("/")[2])
    return bool(_ABOUT_PICTURES.search(re.sub(rf"(?<!\w){name}(?!\w)", "", detail)))


def _key_advice(seat: SeatSpec) -> str:
    if seat.api_base is None and seat.key_from != "typed":
        return "Check the provider's key in the environment, or enter one under Models."
    if variable := key_variable(seat):
        return f"Check {variable}, or enter a key under Models."
    return "Check the key under Models."


def _without_keys(text: str, key: str | None) -> str:
    """Providers echo keys in their errors, and errors are stored."""
    in_environment = [
        value
        for name, value in os.environ.items()
        if re.search("KEY|TOKEN|SECRET", name) and len(value) >= _SHORTEST_SECRET
    ]
    for secret in filter(None, [key if key != NO_KEY else None, *in_environment]):
        # A stand-in key, such as "x", would otherwise be found inside ordinary words.
        edge = r"\w" if len(secret) < _SHORTEST_SECRET else "(?!)"
        text = re.sub(f"(?<!{edge}){re.escape(secret)}(?!{edge})", "[key]", text)
    return text


def _retry_after(error: Exception) -> float | None:
    """Gemini gives it only in its message."""
    value = (getattr(error, "litellm_response_headers", None) or {}).get("retry-after", "")
    if re.fullmatch(r"\d+(\.\d+)?", value):
        return float(value)
    if date := parsedate_tz(value):
        return max(0, mktime_tz(date) - time.time())
    wait = _WAIT_IN_WORDS.search(str(error))
    return float(wait[1]) if wait else None
