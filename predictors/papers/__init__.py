"""The two published systems: LOCSVMPSI (Xie et al. 2005) and GO-AA (Lei and Dai 2006)."""
