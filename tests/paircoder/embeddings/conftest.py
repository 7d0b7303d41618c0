"""Tiny models, saved as open_clip and transformers save real ones."""

import json

import pytest

TEXT = {"context_length": 4, "vocab_size": 16, "width": 16, "heads": 1, "layers": 1}
CLIP = {
    "embed_dim": 16,
    "vision_cfg": {"image_size": 32, "layers": 1, "width": 64, "patch_size": 16},
    "text_cfg": TEXT,
}
SIGLIP = {
    "embed_dim": 64,
    "init_logit_bias": -10,
    "custom_text": True,
    "vision_cfg": {
        "image_size": 160,
        "timm_model_name": "test_vit",
        "timm_pool": "map",
        "timm_proj": "none",
    },
    "text_cfg": {**TEXT, "no_causal_mask": True, "pool_type": "last"},
}


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """A folder with the folders `clip`, `siglip` and `dino`."""
    import open_clip
    import torch
    import transformers
    from safetensors.torch import save_file

    torch.manual_seed(0)
    root = tmp_path_factory.mktemp("models")
    for name, config in (("clip", CLIP), ("siglip", SIGLIP)):
        (folder := root / name).mkdir()
        (folder / "open_clip_config.json").write_text(json.dumps({"model_cfg": config}))
        model = open_clip.create_model(f"local-dir:{folder}")
        save_file(model.state_dict(), folder / "open_clip_model.safetensors")
    config = transformers.Dinov2Config(hidden_size=16, num_hidden_layers=1, num_attention_heads=1)
    transformers.Dinov2Model(config).save_pretrained(root / "dino")
    transformers.BitImageProcessor().save_pretrained(root / "dino")
    return root
