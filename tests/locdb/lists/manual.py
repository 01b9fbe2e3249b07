import os
import re
import subprocess
from pathlib import Path


def run_examples(page, site, folder):
    """The output of the shell examples on a page of the manual."""
    text = (Path(__file__).parents[3] / "docs" / page).read_text().replace("http://127.0.0.1:8000", site)
    command = ["bash", "-e", "-c", "\n".join(re.findall(r"```sh\n(.*?)```", text, re.S))]
    return subprocess.check_output(command, cwd=folder, env=os.environ | {"no_proxy": "127.0.0.1"}, text=True)
