"""A page's contents as bytes. Mirrors js/src/offline/contents.ts."""

import gzip
import json
import zlib
from base64 import b64encode

from mdswidget.display.codec import Message, pack


class Scales:
    """Weighs messages as `packed` will hold them: compressed, and each distinct array once."""

    def __init__(self) -> None:
        self._seen: set[bytes] = set()
        self._text = zlib.compressobj()

    def weigh(self, message: Message) -> int:
        """About how many bytes it adds to those weighed before."""
        parts = pack(message)
        new = set(parts["buffers"]) - self._seen
        self._seen |= new
        text = self._text.compress(json.dumps(parts["content"]).encode())
        text += self._text.flush(zlib.Z_SYNC_FLUSH)
        return len(text) + sum(len(zlib.compress(buffer, 1)) for buffer in new)


def packed(contents: Message) -> bytes:
    """The length of a JSON header, the header, and then each distinct buffer."""
    parts = pack(contents)
    numbers = {buffer: number for number, buffer in enumerate(dict.fromkeys(parts["buffers"]))}
    parts |= {"buffers": [numbers[b] for b in parts["buffers"]], "sizes": list(map(len, numbers))}
    header = json.dumps(parts, separators=(",", ":"), allow_nan=False).encode()
    return b"".join([len(header).to_bytes(4, "little"), header, *numbers])


def as_text(content: bytes) -> str:
    """Gzip in base64, in which no label can be taken for markup."""
    return b64encode(gzip.compress(content, 6, mtime=0)).decode()
