"""The console and its Python in one HTML file."""
