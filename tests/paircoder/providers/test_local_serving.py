"""Real models behind the real `transformers serve`."""

import json
import subprocess
import sys

import httpx
import psutil
import pytest

from paircoder.events import Prompt
from paircoder.log.store import MemoryStore
from paircoder.providers.keys import Keyring
from paircoder.providers.local import servers
from paircoder.providers.provider import provider_for
from paircoder.records.seats import seat_at
from paircoder.runtime import background
from tests.paircoder.children import children, gone, until
from tests.paircoder.samples import encoded, flag

pytestmark = pytest.mark.extra

SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"
FIRST_REPLY = """
import dataclasses, json, sys
from paircoder import events, pair
from tests.paircoder.samples import DRAW

seen = []
for news in pair(dataclasses.replace(DRAW, prompt="A flag."), model=sys.argv[1]):
    seen.append(type(news).__name__)
    if isinstance(news, events.Replied):
        print(json.dumps([seen, news.usage.output_tokens, "torch" in sys.modules]), flush=True)
        input()
"""
TEMPLATE = (
    "{% for message in messages %}{% for part in message.content %}"
    "{{ part.text or '<|vision_start|><|image_pad|><|vision_end|>' }}{% endfor %}{% endfor %}"
)


def test_a_text_model_answers_blind_and_ends_when_paircoder_is_killed(monkeypatch):
    monkeypatch.setenv("PAIRCODER_LOCAL_TOKENS", "8")
    command = [sys.executable, "-c", FIRST_REPLY, f"local/{SMOL}"]
    with psutil.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        try:
            seen, tokens, has_torch = json.loads(parent.stdout.readline())
            [server] = [each for each in parent.children() if servers.WORKER in str(each.cmdline())]
            family = [server, *server.children(recursive=True)]
        finally:
            parent.kill()
    assert "Blinded" in seen
    assert 0 < tokens <= 8
    assert not has_torch
    until(lambda: all(map(gone, family)))


@pytest.fixture
def tiny_vision_model(tmp_path):
    """The default model's architecture and processor, untrained."""
    import tokenizers
    import transformers as t

    words = ["word", "<|image_pad|>", "<|video_pad|>", "<|vision_start|>", "<|vision_end|>"]
    vocabulary = tokenizers.models.WordLevel({each: at for at, each in enumerate(words)}, "word")
    tokenizer = t.PreTrainedTokenizerFast(tokenizer_object=tokenizers.Tokenizer(vocabulary))
    tokenizer.add_tokens(words[1:], special_tokens=True)
    pictures = t.Qwen2VLImageProcessor(patch_size=16)
    processor = t.Qwen3VLProcessor(pictures, tokenizer, t.Qwen3VLVideoProcessor(), TEMPLATE)
    sizes = {"hidden_size": 16, "intermediate_size": 16}
    heads = {"num_attention_heads": 1, "num_key_value_heads": 1}
    config = t.Qwen3VLConfig(
        text_config=sizes | heads | {"vocab_size": len(words), "num_hidden_layers": 1},
        vision_config=sizes | {"depth": 1, "num_heads": 1, "out_hidden_size": 16},
        image_token_id=1,
        video_token_id=2,
        vision_start_token_id=3,
        vision_end_token_id=4,
    )
    model = t.Qwen3VLForConditionalGeneration(config)
    model.generation_config.suppress_tokens = [1, 2, 3, 4]
    for part in (processor, model):
        part.save_pretrained(tmp_path / "tiny")
    yield str(tmp_path / "tiny")
    for process in children(servers.WORKER):
        process.kill()


def test_a_folders_model_gets_pictures_and_serves_only_paircoder(tiny_vision_model, monkeypatch):
    monkeypatch.setenv("PAIRCODER_LOCAL_TOKENS", "3")
    provider = provider_for(seat_at(f"local/{tiny_vision_model}", None), Keyring())
    blobs = MemoryStore()

    def prompt_tokens(*parts):
        asking = provider.ask(Prompt(system="word", parts=parts), blobs, lambda *_: None)
        return background.start(asking).result().usage.input_tokens

    assert prompt_tokens("word", blobs.put(encoded(flag()))) > prompt_tokens("word") + 4

    async def address():
        async with servers.serving(tiny_vision_model, print) as found:
            return found

    server = background.start(address()).result()
    [process] = children(servers.WORKER)
    listening = [each.laddr.ip for each in process.net_connections() if each.status == "LISTEN"]
    assert listening == ["127.0.0.1"]
    with httpx.Client(base_url=server.url.removesuffix("/v1"), trust_env=False) as client:
        request = {"model": SMOL, "messages": [{"role": "user", "content": "word"}]}
        for path in ("/v1/chat/completions", "/load_model", "/reset"):
            assert client.post(path, json=request).status_code == 401
        with_key = {"Authorization": f"Bearer {server.key}"}
        assert "pinned" in client.post("/v1/chat/completions", json=request, headers=with_key).text
