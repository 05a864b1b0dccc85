"""One request on standard input, one answer on standard output."""

import json
import os
import sys


def sign(guest, state_dir):
    if not guest.strip():
        return {"result": {"status": "invalid", "reason": "empty_guest", "fix": "Give a name."}, "exit_code": 2}
    # Two calls may run at once, and appending a line loses neither.
    with open(os.path.join(state_dir, "guests.jsonl"), "a+", encoding="utf-8") as book:
        book.write(json.dumps(guest) + "\n")
        book.seek(0)
        return {"result": {"guests": [json.loads(line) for line in book]}}


def answer(request):
    arguments = request["arguments"]
    if request["kind"] == "probe":
        return {"result": {"ok": True, "name": "hello", "version": "1.0.0", "aamio_addon": 2}}
    if request["name"] in ("sign", "aamio_addon_hello_sign"):
        return sign(arguments["guest"], request["state_dir"])
    greeting = os.environ.get("HELLO_GREETING", "Hello")
    return {"result": {"greeting": f"{greeting}, {arguments.get('to') or 'world'}!"}}


if __name__ == "__main__":
    json.dump(answer(json.load(sys.stdin.buffer)), sys.stdout)
