#!/usr/bin/env python
"""The same as the `locdb` command."""

from locdb.cli import main

if __name__ == "__main__":
    main()
