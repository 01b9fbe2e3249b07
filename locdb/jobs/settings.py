"""The size of the queue, and mail."""

from django.core.exceptions import ImproperlyConfigured

from locdb.environment import env

# In sequences: those that wait for a worker, and those of all jobs that have not expired.
QUEUE_SIZE = env.int("LOCDB_QUEUE_SIZE", 200_000)
JOB_STORAGE = env.int("LOCDB_JOB_STORAGE", 2_000_000)

# A mail's link is made from SITE_URL, never from a request, whose host the sender chooses.
_email_url = env.str("LOCDB_EMAIL_URL", "")
SENDS_MAIL = bool(_email_url)
SITE_URL = env.str("LOCDB_SITE_URL", "").rstrip("/")
DEFAULT_FROM_EMAIL = env.str("LOCDB_EMAIL_FROM", "")
EMAIL_TIMEOUT = 20
if SENDS_MAIL:
    if not (DEFAULT_FROM_EMAIL and SITE_URL.startswith(("https://", "http://"))):
        raise ImproperlyConfigured(
            "LOCDB_EMAIL_URL needs LOCDB_EMAIL_FROM, and LOCDB_SITE_URL as https://HOST"
        )
    _email = env.email_url_config(_email_url)
    EMAIL_BACKEND, EMAIL_HOST, EMAIL_PORT = (
        _email["EMAIL_BACKEND"],
        _email["EMAIL_HOST"],
        _email["EMAIL_PORT"] or 25,
    )
    EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = _email["EMAIL_HOST_USER"], _email["EMAIL_HOST_PASSWORD"]
    EMAIL_USE_TLS, EMAIL_USE_SSL = _email.get("EMAIL_USE_TLS", False), _email.get("EMAIL_USE_SSL", False)
