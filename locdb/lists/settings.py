"""Limits on what visitors send: lists, jobs and searches by sequence."""

from django.conf import global_settings

from locdb.environment import env

# Bytes, pasted or uploaded, both as sent and unpacked.
DATA_UPLOAD_MAX_MEMORY_SIZE = 100_000_000
DATA_UPLOAD_MAX_NUMBER_FILES = 2
FILE_UPLOAD_HANDLERS = ["locdb.lists.limits.UploadLimit", *global_settings.FILE_UPLOAD_HANDLERS]

# Requests a minute from one client; 0 is no limit. The machine's own users have none unless one is set.
SUBMISSION_RATE = env.int("LOCDB_SUBMISSION_RATE", 120)
LOCAL_SUBMISSION_RATE = env.int("LOCDB_SUBMISSION_RATE", 0)

KEEP_DAYS = env.float("LOCDB_KEEP_DAYS", 14)
LIST_STORAGE = env.int("LOCDB_LIST_STORAGE_MB", 2000) * 1_000_000
