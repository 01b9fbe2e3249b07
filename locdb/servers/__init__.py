"""The servers that locdb runs: its private PostgreSQL and the site."""
