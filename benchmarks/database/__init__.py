"""Times the database and the site at several sizes, on synthetic proteomes."""
