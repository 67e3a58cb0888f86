"""Slides from an outline in Markdown: for a browser, for paper and for PowerPoint."""
