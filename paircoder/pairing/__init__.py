"""The pairing method: its rules, prompts and replies. `docs/method.md` describes it."""
