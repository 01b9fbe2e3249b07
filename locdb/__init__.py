"""The Django project: catalogue, releases, search, API, pages and jobs."""
