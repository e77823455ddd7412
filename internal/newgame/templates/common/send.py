"""send.py URL NAME ANSWER sends one answer to the contest. "evofarm submit" runs it.

Its last line is the official score, "accepted", or "invalid: REASON".
Anything else, such as an exception, is a failure. The answer is then sent again.
"""

import json
import os
import sys
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.parse import quote
from urllib.request import Request, urlopen


# REPLACE: the request and the replies. These suit mock_contest.py.
def send(url: str, name: str, answer: bytes) -> str:
    headers = {"Authorization": "Bearer " + os.environ.get("CONTEST_KEY", "none")}
    try:
        with urlopen(Request(f"{url}/{quote(name)}", answer, headers)) as reply:
            return str(json.load(reply)["score"])
    except HTTPError as reply:
        # Say "invalid" only if the answer is at fault, because that answer is not sent again.
        if reply.code == 422:
            return "invalid: " + str(json.load(reply)["error"])
        sys.exit(f"{reply}: {reply.read(500).decode(errors='replace')}")
    except URLError as fault:
        sys.exit(f"cannot reach {url}: {fault.reason}")


if __name__ == "__main__":
    print(send(sys.argv[1], sys.argv[2], Path(sys.argv[3]).read_bytes()))
