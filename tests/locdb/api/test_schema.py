"""The served API against its own OpenAPI schema, and the examples of the manual against the served API."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from django.core.management import call_command

MANUAL = (Path(__file__).parents[3] / "docs" / "api.md").read_text()
# No schema can say which texts are queries or cursors, so a request that fits it may yet be refused.
# This site has no worker, so a job has no result to download.
CHECKS = """
[checks]
positive_data_acceptance.expected-statuses = ["2xx", "300", "400", "404", "409", "410", "414", "429"]
negative_data_rejection.expected-statuses = ["400", "404", "405", "413", "414", "415"]
"""


def test_the_schema_is_valid_and_made_without_warnings(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", file=tmp_path / "schema.yaml")
    assert "/api/v1/proteins/{accession}" in (tmp_path / "schema.yaml").read_text()


def test_schemathesis_passes(site, tmp_path):
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{site}/api/v1/schema"]
    command += ["--seed=1", "--max-examples=15", "--phases=examples,fuzzing", "--suppress-health-check=all"]
    command += ["--request-timeout=120"]
    (tmp_path / "schemathesis.toml").write_text(CHECKS)
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize(
    ("language", "program", "expected"),
    [
        (
            "sh",
            ["bash", "-e", "-o", "pipefail", "-c"],
            ['"gene":"TP53"', "P06748\tNPM1\t10", ">sp|P15646|FBRL_YEAST"],
        ),
        ("python", [sys.executable, "-c"], ["P04637 nucleus 9", "P06748 NPM1"]),
    ],
)
def test_the_manuals_examples_run(site, tmp_path, language, program, expected):
    code = "\n".join(re.findall(rf"```{language}\n(.*?)```", MANUAL, re.S)).replace(
        "http://127.0.0.1:8000", site
    )
    environment = os.environ | {"no_proxy": "127.0.0.1"}
    result = subprocess.run([*program, code], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert [text for text in expected if text not in result.stdout] == []
    assert '"error"' not in result.stdout
