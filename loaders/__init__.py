"""Outside files and services, read into typed records."""
