"""`rulerun lsp` in a process of its own, driven by a client over standard input and output."""

import asyncio
import json
import subprocess
import sys
from unittest import mock

import pytest
from lsprotocol import types
from pygls.lsp.client import LanguageClient

from rulerun import compiler
from rulerun.assist import analyse
from rulerun.cli import run
from rulerun.diagnostics import Source
from rulerun.lsp import server

BASE = """\
language: 1
name: Pebbles
players: [ann, bob]
board: {grid: square, columns: 2, rows: 2}
pieces:
  stone: {about: A grey pebble.}
turn:
  main:
    place:
      choose: spot in empty
      do: put stone on spot
end: if no empty then I win
"""
# The emoji is one character, but two UTF-16 units.
VARIANT = (
    "extends: base.game\r\n"
    "turn:\r\n"
    "  main:\r\n"
    "    place: {about: 😀 Put., require: spot not in stnoe}\r\n"
)
WORD = len("    place: {about: ") + 2 + len(" Put., require: spot not in ")


class Editor:
    def __init__(self):
        self.client = LanguageClient("test", "1")
        self.published = asyncio.Queue()

        @self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def _published(params):
            self.published.put_nowait(params)

    async def diagnostics(self, uri):
        params = await self.published.get()
        assert params.uri == uri
        return list(params.diagnostics)

    def open(self, uri, text, language="rulerun"):
        item = types.TextDocumentItem(uri, language, 1, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def change(self, uri, text):
        change = types.TextDocumentContentChangeWholeDocument(text)
        document = types.VersionedTextDocumentIdentifier(2, uri)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))


async def session(folder):
    base, uri = folder / "base.game", (folder / "my variant.game").as_uri()
    base.write_text(BASE)
    editor, document = Editor(), types.TextDocumentIdentifier(uri)
    client, cursor = editor.client, types.Position(3, WORD + 2)
    word = types.Range(types.Position(3, WORD), types.Position(3, WORD + 5))
    await client.start_io(sys.executable, "-c", "from rulerun.cli import main; main()", "lsp")
    try:
        await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
        client.initialized(types.InitializedParams())

        editor.open((folder / "other.yaml").as_uri(), "not: rules")
        editor.open("git:/project/other.yaml", "not: rules")
        editor.open(uri, VARIANT)
        [found] = await editor.diagnostics(uri)
        assert (found.code, found.range) == ("unknown-name", word)
        assert "`stone`" in found.message
        items = await client.text_document_completion_async(
            types.CompletionParams(document, cursor)
        )
        assert next(item.text_edit.range for item in items if item.label == "stone") == word

        editor.change(uri, VARIANT.replace("stnoe", "stone"))
        assert await editor.diagnostics(uri) == []
        hover = await client.text_document_hover_async(types.HoverParams(document, cursor))
        assert (hover.contents.value, hover.range) == ("piece stone\n\nA grey pebble.", word)
        place = await client.text_document_definition_async(
            types.DefinitionParams(document, cursor)
        )
        assert (place.uri, place.range.start) == (base.as_uri(), types.Position(5, 2))

        # Only sampled play finds this fault, and it is in the parent.
        base.write_text(BASE.replace("put stone on", "take stone from"))
        saved = types.TextDocumentIdentifier(base.as_uri())
        client.text_document_did_save(types.DidSaveTextDocumentParams(saved))
        [found] = await editor.diagnostics(uri)
        where = found.related_information[0].location
        assert (found.range.start.line, where.uri, where.range.start.line) == (3, base.as_uri(), 10)

        client.text_document_did_close(types.DidCloseTextDocumentParams(document))
        assert await editor.diagnostics(uri) == []
        assert await client.text_document_hover_async(types.HoverParams(document, cursor)) is None

        editor.open("untitled:1", "")
        assert [d.code for d in await editor.diagnostics("untitled:1")] == ["not-a-rule-file"]

        editor.open("untitled:2", "language: python\nextends: base.yml\n", "yaml")  # no answer
        editor.open("untitled:3", BASE.replace("put stone", "put stnoe"), "yaml")
        assert [d.code for d in await editor.diagnostics("untitled:3")] == ["unknown-name"]
        editor.change("untitled:3", "some: other yaml")
        assert await editor.diagnostics("untitled:3") == []

        (folder / "base.game").write_text(BASE)
        near = (folder / "near.game").as_uri()
        for address, text, codes in [
            (near.replace("file://", "file://localhost"), VARIANT, ["unknown-name"]),
            (near.replace("file://", "git:") + "?%7B%22ref%22%7D", "extends: base.game", []),
            ("git:/shipped.game", "extends: sputnk", ["missing-parent"]),
            (near, "extends: gone.game", ["missing-parent"]),
        ]:
            editor.open(address, text, "yaml")
            assert [d.code for d in await editor.diagnostics(address)] == codes
    finally:
        await client.shutdown_async(None)
        client.exit(None)
        await client.stop()


def test_an_editing_session(tmp_path):
    asyncio.run(asyncio.wait_for(session(tmp_path), 120))


def test_a_text_is_compiled_once_for_its_analysis_and_its_whole_check():
    text = BASE.replace("put stone on", "take stone from")
    with mock.patch.object(compiler, "Lowered", wraps=compiler.Lowered) as lowered:
        file = server._OpenFile(Source("a.game", text), None, 1, analyse(text, "a.game"))
        assert [found.code for found in server._check(file)] == ["missing-piece"]
    assert lowered.call_count == 1


def test_the_schema_is_printed(capsys):
    assert run(["schema"]) == 0
    assert "turn" in json.loads(capsys.readouterr().out)["properties"]


@pytest.mark.parametrize(("goodbye", "status"), [(["shutdown"], 0), ([], 1)])
def test_the_exit_status_says_whether_it_was_shut_down(goodbye, status):
    messages = [
        {"id": 0, "method": "initialize", "params": {"capabilities": {}}},
        *({"id": 1, "method": method} for method in goodbye),
        {"method": "exit"},
    ]
    bodies = [json.dumps({"jsonrpc": "2.0", **message}) for message in messages]
    sent = "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies)
    command = [sys.executable, "-m", "rulerun", "lsp"]
    done = subprocess.run(command, input=sent.encode(), capture_output=True, timeout=120)
    assert (done.returncode, done.stderr) == (status, b"")
