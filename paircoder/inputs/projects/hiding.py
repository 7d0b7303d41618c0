"""What in a project no program, prompt or export gets to see."""

import re
from collections.abc import Collection
from enum import StrEnum

from paircoder.records.projects import is_plain

BYTES_SEARCHED = 64_000

_KEY_NAME = re.compile(
    r"id_(rsa|dsa|ecdsa|ed25519).*|_netrc|kaggle\.json|kubeconfig|paircoder\.db.*"
    r"|.*\.(env|pem|key|p8|p12|pfx|jks|keystore|kdbx|ppk|gpg|ovpn|tfvars|tfstate)"
    r"|env\.(local|dev|prod|production)|tokens?\.(json|txt|pickle)|token"
    r"|(.*[-_ ])?(secrets?|credentials?|passwords?|api[-_ ]?keys?|(access|auth|api)[-_]?tokens?)"
    r"(\.(json|txt|ya?ml|toml|ini|cfg|conf|py|js|sh|xml|csv|pickle|properties))?"
    r"|(client_secret|service[-_]?account).*\.json|.*_accesskeys\.csv",
    re.I,
)
_BACKUP = re.compile(r"(~|\.(bak|backup|old|orig))$", re.I)
_KEY_TEXT = re.compile(
    rb"-----BEGIN [A-Z ]*PRIVATE KEY|PuTTY-User-Key-File"
    rb"|sk-(?<![\w-]sk-)(?=[\w-]{0,40}[A-Z\d]{2})[\w-]{32,}"
    rb"|AKIA(?<![\w+/]AKIA)(?=[A-Z]{0,15}\d)[A-Z\d]{16}(?![\w+/])"
    rb"|gh[pousr]_[A-Za-z\d]{36}|github_pat_\w{40}|hf_[A-Za-z]{34}\b|xox[bp]-\d{10}"
    rb"|AIzaSy[\w-]{33}"
)
_TOOL_FOLDERS = {"__pycache__", "node_modules", "__MACOSX", "site-packages"}
_TOOL_SIGNS = {"pyvenv.cfg", "conda-meta", "paircoder.db"}


class Hidden(StrEnum):
    """Why, in words that follow the path."""

    DOTTED = "is hidden"
    KEY = "looks like a key or a password"
    TOOLS = "holds installed software, or a program's own files"
    LINK = "is a link that leads out of the project"
    ODD = "is not an ordinary file, or has a name that cannot be used"
    UNNAMED = "is not the script's alone, so only what the script names in it is visible"
    CROWDED = "has more files than the limit leaves room for"


def by_path(path: str) -> Hidden | None:
    """For a path from the project's top. What is in a hidden folder is hidden too."""
    if not is_plain(path):
        return Hidden.ODD
    for part in path.removesuffix("/").split("/"):
        if part.startswith("."):
            return Hidden.DOTTED
        if part in _TOOL_FOLDERS:
            return Hidden.TOOLS
        if _KEY_NAME.fullmatch(_BACKUP.sub("", part)):
            return Hidden.KEY
    return None


def by_entries(names: Collection[str]) -> Hidden | None:
    """For a folder that holds these."""
    return None if _TOOL_SIGNS.isdisjoint(names) else Hidden.TOOLS


def by_content(content: bytes) -> Hidden | None:
    start = content[:BYTES_SEARCHED]
    return Hidden.KEY if b"\0" not in start[:1000] and _KEY_TEXT.search(start) else None
