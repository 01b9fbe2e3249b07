"""Django's settings. The defaults are those of a private production site. See docs/settings.md."""

from typing import Any

from django.core.exceptions import ImproperlyConfigured
from django.utils.functional import SimpleLazyObject

from locdb.api.settings import *
from locdb.environment import LOCDB_HOME, env, secret_key
from locdb.jobs.settings import *
from locdb.lists.settings import *
from locdb.pages.settings import *
from locdb.search.settings import *

DEBUG = env.bool("LOCDB_DEBUG", False)
SECRET_KEY = env.str("LOCDB_SECRET_KEY", "") or SimpleLazyObject(secret_key)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("LOCDB_ALLOWED_HOSTS", default=[])]

INSTALLED_APPS = [
    "locdb",
    "locdb.servers",
    "locdb.catalogue",
    "locdb.releases",
    "locdb.search",
    "locdb.api",
    "locdb.pages",
    "locdb.lists",
    "locdb.jobs",
    "django.contrib.humanize",
    "django.contrib.postgres",
    "django.contrib.staticfiles",
    "django_htmx",
    *API_APPS,
    *PAGES_APPS,
]
MIDDLEWARE = [
    "locdb.servers.middleware.request_log",
    "django.middleware.security.SecurityMiddleware",
    "locdb.servers.middleware.content_security_policy",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    *API_MIDDLEWARE,
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    *PAGES_MIDDLEWARE,
]
ROOT_URLCONF = "locdb.urls"
WSGI_APPLICATION = "locdb.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": ["django.template.context_processors.request", *PAGES_CONTEXT_PROCESSORS]
        },
    }
]
USE_I18N = False
TIME_ZONE = "UTC"

DATABASE_URL = env.str("DATABASE_URL", "")
if DATABASE_URL and not DATABASE_URL.startswith(("postgres://", "postgresql://")):
    raise ImproperlyConfigured(
        "DATABASE_URL must start with postgresql://, or be unset for the private database"
    )
_database: dict[str, Any] = (
    env.db_url_config(DATABASE_URL)
    if DATABASE_URL
    else {"ENGINE": "locdb.servers.embedded", "NAME": "postgres", "USER": "locdb"}
)
_database["OPTIONS"] = {"connect_timeout": 5, **_database.get("OPTIONS", {})}
DATABASES = {"default": {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True, **_database}}
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
STATEMENT_TIMEOUT = env.float("LOCDB_STATEMENT_TIMEOUT", 10)

# A larger release has downloads for each proteome only, so that adding one does not rewrite them all.
COMBINED_DOWNLOAD_LIMIT = env.int("LOCDB_COMBINED_DOWNLOAD_LIMIT", 1_000_000)

# Static files are served from the installed package, so there is nothing to collect.
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

CONTENT_SECURITY_POLICY = (
    "default-src 'self'; img-src 'self' data:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)

# The number of reverse proxies in front of the site. Forwarded headers count only when there are some.
PROXIES = env.int("LOCDB_PROXIES", 0)
if PROXIES:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
if env.bool("LOCDB_HTTPS", False):
    SECURE_SSL_REDIRECT = CSRF_COOKIE_SECURE = SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_REDIRECT_EXEMPT = ["^healthz$", "^readyz$"]

LOG_FORMAT = env.str("LOCDB_LOG_FORMAT", "text")
if LOG_FORMAT not in ("text", "json"):
    raise ImproperlyConfigured("LOCDB_LOG_FORMAT must be text or json")
LOGGING: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"text": {"format": "%(message)s"}, "json": {"()": "locdb.servers.logs.JsonFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": LOG_FORMAT}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "locdb": {"level": env.str("LOCDB_LOG_LEVEL", "INFO").upper()},
    },
}
