"""The wiki as a language server. It offers hovers and nothing else, so it runs beside a language's own."""

from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from wikigen.errors import WikigenError
from wikigen.server.hover import BufferReasons


def make_server(wiki: Path) -> LanguageServer:
    reasons = BufferReasons(wiki)
    # pygls takes a form feed for a line end, so it would apply an incremental change to the wrong line.
    server = LanguageServer("wikigen", "", text_document_sync_kind=types.TextDocumentSyncKind.Full)
    told: set[str] = set()

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        reasons.forget(Path(to_fs_path(params.text_document.uri) or ""))

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def saved(params: types.DidSaveTextDocumentParams) -> None:
        reasons.forget(Path(to_fs_path(params.text_document.uri) or ""))

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    def hover(params: types.HoverParams) -> types.Hover | None:
        uri = params.text_document.uri
        if not (file := to_fs_path(uri)):
            return None
        try:
            text = server.workspace.get_text_document(uri).source
            found = reasons.at(Path(file), text, params.position.line + 1)
        except (WikigenError, OSError, UnicodeDecodeError) as error:
            if str(error) not in told:  # A hover comes at every pause of the mouse.
                told.add(str(error))
                server.window_show_message(types.ShowMessageParams(types.MessageType.Warning, str(error)))
            return None
        if found is None:
            return None
        if _shows_markdown(server.client_capabilities):
            return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, found.markdown()))
        return types.Hover(types.MarkupContent(types.MarkupKind.PlainText, found.plain_text()))

    return server


def _shows_markdown(client: types.ClientCapabilities) -> bool:
    hover = client.text_document and client.text_document.hover
    return bool(hover and types.MarkupKind.Markdown in (hover.content_format or ()))
