"""Settings of the API."""

from locdb.environment import env

API_APPS = ["rest_framework", "drf_spectacular", "drf_spectacular_sidecar", "corsheaders"]
API_MIDDLEWARE = ["corsheaders.middleware.CorsMiddleware"]

# Requests a minute from one client; 0 is no limit. The machine's own users have none unless one is set.
RATE_LIMIT = env.int("LOCDB_RATE_LIMIT", 12_000)
LOCAL_RATE_LIMIT = env.int("LOCDB_RATE_LIMIT", 0)

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_PERMISSION_CLASSES": [],
    "UNAUTHENTICATED_USER": None,
    "DEFAULT_RENDERER_CLASSES": ["locdb.api.rendering.JsonRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "locdb.api.rendering.AlwaysJson",
    "DEFAULT_THROTTLE_CLASSES": ["locdb.api.throttling.ClientThrottle"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "DEFAULT_METADATA_CLASS": None,
    "EXCEPTION_HANDLER": "locdb.api.errors.handle",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "locdb",
    "DESCRIPTION": "Where proteins are in the cell: predictions with their evidence, and curated locations.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SORT_OPERATION_PARAMETERS": False,
    "POSTPROCESSING_HOOKS": ["locdb.api.schema.add_structs"],
}

# Any site may read. No cookie is accepted, so another site gains nothing that it could not fetch itself.
CORS_URLS_REGEX = r"^/api/"
CORS_ALLOW_ALL_ORIGINS = True
CORS_ALLOW_METHODS = ["GET", "HEAD", "OPTIONS", "POST"]
CORS_ALLOW_HEADERS = ["accept", "content-type", "if-none-match"]
CORS_EXPOSE_HEADERS = [
    *("Link", "X-Total-Results", "X-Release", "X-Corrected-Query"),
    *("ETag", "Retry-After", "Location", "Content-Disposition"),
]
