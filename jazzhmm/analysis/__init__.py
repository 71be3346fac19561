"""The systems that analyse a chart, and the analysis that they give."""
