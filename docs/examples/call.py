"""osflow from Python, through osf_call(). Run it in the directory that docs/tutorial.md sets up."""

import ctypes
import json
import sys
from typing import Any

_library = ctypes.CDLL("libosflow.so.0")
_library.osf_call.argtypes = [ctypes.c_void_p, ctypes.c_char_p, ctypes.POINTER(ctypes.c_char_p)]
_library.osf_free.argtypes = [ctypes.c_void_p]
_library.osf_free.restype = None


class OsflowError(Exception):
    """A request failed. `code` is such as "invalid-input", and `fields` has the complaints about inputs."""

    def __init__(self, reply: dict[str, Any]) -> None:
        super().__init__(reply["message"])
        self.code: str = reply["error"]
        self.fields: list[dict[str, Any]] = reply.get("fields", [])


def call(op: str, caller: str | None = None, **members: object) -> dict[str, Any]:
    """Run an operation on the default configuration. Write a member such as business-key as business_key."""
    request = {"op": op, "as": caller} | {name.replace("_", "-"): value for name, value in members.items()}
    text = ctypes.c_char_p()
    _library.osf_call(None, json.dumps(request).encode(), ctypes.byref(text))
    if text.value is None:
        raise MemoryError
    try:
        reply: dict[str, Any] = json.loads(text.value)
    finally:
        _library.osf_free(text)
    if not reply["ok"]:
        raise OsflowError(reply)
    return reply


def main() -> None:
    claim = call("initialize", "ann", workflow="expense", inputs={"amount": 40, "purpose": "Taxi"})["id"]
    try:
        call("do", "ann", id=claim, action="approve")
    except OsflowError as error:
        print(f"ann is refused with {error.code}")
    call("do", "bo", id=claim, action="approve", comment="Fine")
    print(f"Claim {claim} is {call('show', id=claim)['state']}")


if __name__ == "__main__":
    try:
        main()
    except OsflowError as error:
        sys.exit(str(error))
