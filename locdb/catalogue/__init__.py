"""What the database holds: proteins, the builds that they belong to, and the releases that list those."""
