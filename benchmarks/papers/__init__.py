"""The experiments of the LOCSVMPSI and GO-AA papers, on stand-in sets. See docs/papers.md."""
