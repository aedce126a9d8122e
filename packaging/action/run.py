#!/usr/bin/env python3
"""The GitHub Action: installs `skew`, checks the repository, and keeps one comment on the pull request up to date.

action.yml passes its inputs as INPUT_* variables, so that no input is ever read by a shell.
"""

from __future__ import annotations

import json
import os
import shlex
import subprocess
import sys
import tempfile
import urllib.parse
import urllib.request
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from pack import released_platform, wheel_name, workspace_value

PAGE = 100
UNUSABLE = 2
GREEN = "## ✅"


def given(name: str) -> str:
    return os.environ.get(f"INPUT_{name}", "").strip()


def annotate(level: str, message: str) -> None:
    escaped = message.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
    print(f"::{level} title=Skew::{escaped}", flush=True)


def append(variable: str, text: str) -> None:
    if path := os.environ.get(variable):
        with open(path, "a", encoding="utf-8") as file:
            file.write(f"{text}\n")


def released_wheel() -> str:
    """The address of this machine's wheel, in the release that this action belongs to."""
    repository = f"{os.environ['GITHUB_SERVER_URL']}/{os.environ['SKEW_REPOSITORY']}"
    return f"{repository}/releases/download/v{workspace_value('version')}/{wheel_name(released_platform())}"


def install() -> Path:
    folder = Path(tempfile.mkdtemp(prefix="skew-", dir=os.environ.get("RUNNER_TEMP")))
    package = given("PACKAGE") or released_wheel()
    options = ["--quiet", "--disable-pip-version-check", "--no-deps", "--only-binary=:all:", "--target", str(folder)]
    if subprocess.run([sys.executable, "-m", "pip", "install", *options, package], check=False).returncode:
        annotate("error", f"Cannot install {package}.")
        sys.exit(UNUSABLE)
    command = next(folder.glob("*/skew.exe" if os.name == "nt" else "bin/skew"))
    append("GITHUB_PATH", str(command.parent))
    return command


def check_arguments(event: dict[str, Any]) -> list[str]:
    base = event.get("pull_request", {}).get("base", {}).get("sha") or event.get("merge_group", {}).get("base_sha")
    # A new branch's first push has no commit before it.
    pushed_over = event.get("before") if event.get("before", "").strip("0") and not event.get("forced") else None
    flags = {"--against": given("AGAINST") or base or pushed_over, "--fail-on": given("FAIL_ON")}
    return ["check", *(f"{flag}={value}" for flag, value in flags.items() if value), *shlex.split(given("ARGS"))]


class Comments:
    """The comments of one pull request."""

    def __init__(self, number: int) -> None:
        self.issues = f"{os.environ['GITHUB_API_URL']}/repos/{os.environ['GITHUB_REPOSITORY']}/issues"
        self.own = f"{self.issues}/{number}/comments"
        # Each project in a repository keeps its own comment.
        project = urllib.parse.quote(f"{given('WORKING_DIRECTORY')} {given('ARGS')}".strip(" ."), safe="")
        self.marker = f"<!-- skew {project} -->"

    def request(self, method: str, url: str, body: str | None = None) -> Any:
        data = None if body is None else json.dumps({"body": f"{self.marker}\n{body}"}).encode()
        headers = {"Accept": "application/vnd.github+json", "Content-Type": "application/json"}
        request = urllib.request.Request(url, data, headers, method=method)
        request.add_unredirected_header("Authorization", f"Bearer {given('TOKEN')}")
        with urllib.request.urlopen(request, timeout=30) as response:
            return json.load(response)

    def existing(self) -> Iterator[dict[str, Any]]:
        for page in count(1):
            comments = self.request("GET", f"{self.own}?per_page={PAGE}&page={page}")
            yield from comments
            if len(comments) < PAGE:
                return

    def keep(self, body: str, is_news: bool) -> None:
        """Updates Skew's comment. Without one, it comments only if there is news."""
        earlier = next((it for it in self.existing() if (it.get("body") or "").startswith(self.marker)), None)
        if earlier:
            self.request("PATCH", f"{self.issues}/comments/{earlier['id']}", body)
        elif is_news:
            self.request("POST", self.own, body)


def main() -> int:
    event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_text("utf-8"))
    command = [str(install()), *check_arguments(event)]
    environment = {name: value for name, value in os.environ.items() if name != "INPUT_TOKEN"}
    with tempfile.TemporaryDirectory() as folder:
        comment, report = Path(folder, "comment.md"), Path(folder, "report.json")
        outputs = ["--output=github", f"--write=markdown={comment}", f"--write=json={report}"]
        done = subprocess.run(
            [*command, *outputs], stderr=subprocess.PIPE, encoding="utf-8", env=environment, check=False
        )
        if report.exists():
            body = comment.read_text("utf-8")
            answer = json.loads(report.read_text("utf-8"))
            status = answer["assessment"]["status"] if answer.get("changed", True) else "unchanged"
        else:
            annotate("error", done.stderr.strip())
            body, status = "## ❌ Schemas: Can't be checked\n\nThe job's log has the error.", "invalid"
    append("GITHUB_STEP_SUMMARY", body)
    append("GITHUB_OUTPUT", f"status={status}")
    if "pull_request" in event and given("COMMENT") != "false":
        try:
            Comments(event["pull_request"]["number"]).keep(body, status != "unchanged" or not body.startswith(GREEN))
        except OSError as error:
            # A pull request from a fork has a token that cannot write. That must not change the check's result.
            annotate("warning", f"Cannot comment ({error}). The job needs `pull-requests: write`. See its summary.")
    return done.returncode


if __name__ == "__main__":
    sys.exit(main())
