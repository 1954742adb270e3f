"""Uses a Mercato that pip has installed: python -m tests.cli.installed PATH/bin/mercato"""

import subprocess
import sys

import httpx

from tests.cli.demo import read_until_serving

_REGISTERED = "{ deals(box: FINISHED) { nodes { id } } }"
_PREVIEW = "query ($file: Upload!) { squadPreview(file: $file) { report { rows { name } } } }"


def use(demo):
    """Each step needs files of the package that are not Python."""
    headers = {"Authorization": f"Bearer {demo.keys['buying owner']}"}
    with httpx.Client(base_url=demo.url, headers=headers, trust_env=False, timeout=60) as http:
        assert "main.js" in http.get("/").text
        http.get("/console/main.js").raise_for_status()

        [deal] = http.post("/graphql", json={"query": _REGISTERED}).json()["data"]["deals"]["nodes"]
        assert http.get(f"/deals/{deal['id']}/term-sheet.pdf").content.startswith(b"%PDF")

        parts = {"operations": f'{{"query": "{_PREVIEW}", "variables": {{"file": null}}}}'}
        parts["map"] = '{"0": ["variables.file"]}'
        squad = ("squad.csv", b"Nombre\nRui Costa\n")
        assert "Rui Costa" in http.post("/graphql", data=parts, files={"0": squad}).text


if __name__ == "__main__":
    command = [sys.argv[1], "demo", "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd="/", **pipes) as process:
        try:
            use(read_until_serving(process))
        finally:
            process.terminate()
    print("The installed package works.")
