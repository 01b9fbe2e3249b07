import sys
from typing import Any

from django.core.management import BaseCommand

from locdb.cli import explain


class Command(BaseCommand):
    help = "Say what this installation lacks, and how to mend it."
    requires_system_checks: list[str] = []

    def handle(self, *args: Any, **options: Any) -> None:
        from locdb.servers.doctor import CHECKS

        sound = True
        for name, check in CHECKS.items():
            try:
                verdict, finding = "ok", check()
            except Exception as error:
                verdict, finding, sound = "PROBLEM", explain(error) or repr(error), False
            self.stdout.write(f"{verdict:<9}{name:<16}{' '.join(finding.split())}")
        if not sound:
            sys.exit(1)
