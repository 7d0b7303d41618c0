"""A prompt, as the arguments that litellm takes."""

import base64
import re
from typing import Any

from paircoder.events import Prompt
from paircoder.records.blobs import Blob, Blobs
from paircoder.records.pictures import media_type

# Google advises against any temperature but the default from Gemini 3 on: replies can loop.
_KEEPS_ITS_TEMPERATURE = re.compile(r"gemini-(?![12]\b)", re.IGNORECASE)


def messages(prompt: Prompt, blobs: Blobs, gap: str) -> list[dict[str, Any]]:
    """`gap` follows each text that stands among pictures."""
    content: str | list[dict[str, Any]]
    if prompt.pictures:
        content = [_part(part, blobs, gap) for part in prompt.parts]
    else:  # some text-only servers refuse a list, even of text
        content = "\n\n".join(map(str, prompt.parts))
    return [{"role": "system", "content": prompt.system}, {"role": "user", "content": content}]


def optional_parameters(prompt: Prompt, model: str) -> dict[str, Any]:
    """Optional parameters, which are dropped if a server refuses them."""
    wanted: dict[str, Any] = {"stream_options": {"include_usage": True}}
    if prompt.temperature is not None and not _KEEPS_ITS_TEMPERATURE.search(model):
        wanted["temperature"] = prompt.temperature
    return wanted


def _part(part: str | Blob, blobs: Blobs, gap: str) -> dict[str, Any]:
    if isinstance(part, str):
        return {"type": "text", "text": part + gap}
    content = blobs.get(part)
    url = f"data:{media_type(content)};base64,{base64.b64encode(content).decode()}"
    return {"type": "image_url", "image_url": {"url": url}}
