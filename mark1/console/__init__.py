"""The live front panel. The simulator runs here, in Python; the page in `page/` draws its state and sends actions."""
