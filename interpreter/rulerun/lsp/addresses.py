"""Which of an editor's documents are rule files, and where they lie on this computer."""

import os
import re
from urllib.parse import unquote, urlsplit

from pygls.uris import to_fs_path

from rulerun import shipped

_OPENING = re.compile(r"""^(language|extends) *: *["']?([^"'#\r\n]*)""", re.MULTILINE)


def is_rule_file(uri: str, language: str | None, text: str) -> bool:
    """A client that knows rule files only as YAML sends all the others too."""
    address = urlsplit(uri)
    if unquote(address.path).lower().endswith(".game"):
        return True
    if address.scheme != "untitled":
        return False
    return language == "rulerun" or any(
        _opens_rules(key, value.strip()) for key, value in _OPENING.findall(text)
    )


def _opens_rules(key: str, value: str) -> bool:
    if key == "language":
        return value.isdigit()
    return value in shipped.games() or value.lower().endswith(".game")


def local_path(uri: str) -> str | None:
    """None for a text that lies elsewhere, such as in version control or on another computer."""
    address = urlsplit(uri)
    if address.scheme != "file":
        return None
    if address.netloc.lower() in ("", "localhost"):
        return to_fs_path(address._replace(netloc="").geturl())
    return to_fs_path(uri) if os.name == "nt" else None  # only Windows has paths to other hosts
