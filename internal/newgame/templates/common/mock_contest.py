"""A mock contest on this machine, for trying "evofarm submit". Start it in the project's folder.

POST /NAME takes an answer to the problem NAME, and scores it with your own judge.
"""

import argparse
import json
import subprocess
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import unquote

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--port", type=int, default=8170)
parser.add_argument("--problems", type=Path, default="problems", help="the folder of problems")
parser.add_argument("--program", help="your own program, if the game is in Go")
args = parser.parse_args()
if not args.problems.is_dir():
    parser.error(f"the folder {args.problems} does not exist; say where the problems are with --problems")


def verdict(name: str, answer: bytes) -> tuple[int, dict[str, str]]:
    """Returns an HTTP status and a reply."""
    problem = next((file for file in args.problems.rglob("*") if file.stem == name and file.is_file()), None)
    if problem is None:
        return 404, {"error": f"the folder {args.problems} has no problem {name!r}; start the mock contest with --problems FOLDER"}
    command = [args.program, "score"] if args.program else ["evofarm", "score", "--game", "."]
    try:
        judged = subprocess.run([*command, str(problem), "-"], input=answer, capture_output=True)
    except OSError as fault:
        return 500, {"error": f"cannot run {command[0]}: {fault.strerror}"}
    if judged.returncode == 0:
        return 200, {"score": judged.stdout.decode().strip()}
    message = " ".join(judged.stderr.decode(errors="replace").split())
    _, invalid, reason = message.partition("invalid answer: ")
    return (422, {"error": reason}) if invalid else (500, {"error": message})


class Contest(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        answer = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status, reply = verdict(unquote(self.path[1:]), answer)
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())


if __name__ == "__main__":
    with HTTPServer(("127.0.0.1", args.port), Contest) as server:
        print(f"the mock contest is at http://127.0.0.1:{server.server_port}", flush=True)
        server.serve_forever()
